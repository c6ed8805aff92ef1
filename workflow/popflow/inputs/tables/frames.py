"""A user's DataFrame of places, under the names that the library uses."""

import numpy as np
import pandas as pd

from popflow.errors import InputError
from popflow.inputs.tables import aliases
from popflow.inputs.tables.headers import fold


def located(table: pd.DataFrame) -> pd.DataFrame:
    """With `lon` and `lat` from columns like those, or else from a geometry, which also gives polygons' `area_km2`."""
    spelt = {fold(str(column)): column for column in table.columns}
    for name in ("lon", "lat"):
        if found := [spelt[title] for title in aliases.POSITION[name] if title in spelt]:
            table = table.rename(columns={found[0]: name})
    if {"lon", "lat"} <= set(table) or getattr(table, "active_geometry_name", None) is None:
        return table
    from popflow.geography.shapes import measure  # GeoPandas is slow to import.

    table = table.to_crs(4326) if table.crs else table
    if (np.abs(table.total_bounds) > [360, 90, 360, 90]).any():
        raise InputError("The geometry is not in degrees, and has no coordinate system. Give it one with set_crs.")
    return measure(table if table.active_geometry_name == "geometry" else table.rename_geometry("geometry"))


def indexed_by_id(table: pd.DataFrame) -> pd.DataFrame:
    """A column like `id` becomes the index, unless the table has an index of its own and the column another name."""
    spelt = {fold(str(column)): column for column in table.columns}
    titles = aliases.ZONE_ID if table.index.name is None and pd.api.types.is_integer_dtype(table.index) else ["id"]
    found = [spelt[fold(title)] for title in titles if fold(title) in spelt]
    return table.set_index(found[0]) if found else table
