"""Population forecasts for every town, from censuses, boundaries and OpenStreetMap."""

from importlib import import_module
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    # Loaded on first use, so that reading the settings stays quick.
    if name == "amenities":
        return import_module("popflow.amenities")
    raise AttributeError(f"module 'popflow' has no attribute {name!r}")
