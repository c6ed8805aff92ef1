"""Amenities: extracted from OpenStreetMap, counted by locality and backcast to earlier censuses."""

from popflow.amenities.extraction import extract

__all__ = ["extract"]
