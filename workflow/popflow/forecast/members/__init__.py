"""Forecasters: each takes what was known at a launch and the years ahead, and returns people by locality."""
