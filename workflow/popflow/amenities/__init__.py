"""Amenities: extracted from OpenStreetMap, counted by locality and backcast to earlier censuses."""

from popflow import lazy_names

__getattr__ = lazy_names(__name__, {"extract": "popflow.amenities.osm.extraction:extract"})
