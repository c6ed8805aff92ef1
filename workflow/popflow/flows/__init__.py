"""Movers between localities."""
