"""Individual mobility: visits, their measures, and models that simulate them."""

from popflow import lazy_names

_HOMES = {
    "stays": ["visits"],
    "cells": ["grid_cells", "flows"],
    "measures": [
        "by_person",
        "jump_lengths",
        "waiting_times",
        "mean_squared_displacement",
        "distinct_places",
        "visit_frequency",
    ],
    "model": ["MobilityModel"],
}
__getattr__ = lazy_names(
    __name__, {name: f"{__name__}.{module}:{name}" for module, names in _HOMES.items() for name in names}
)
