"""Boundaries, from map layers and tables of points."""
