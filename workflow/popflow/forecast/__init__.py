"""Forecasters, their backtests and their scores."""
