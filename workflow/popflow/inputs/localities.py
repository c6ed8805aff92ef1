"""Boundaries and censuses joined."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from popflow.inputs.boundaries import read_boundaries
from popflow.inputs.census import read_census


def read_localities(
    boundaries_path: Path, census_path: Path, boundaries: Mapping[str, Any], census: Mapping[str, Any]
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """The localities and their counts in one order, from the files and their sections of the settings.

    Names and regions are the census's where it has them, and the boundaries' otherwise.
    """
    localities = read_boundaries(
        boundaries_path,
        layer=boundaries["layer"],
        level=boundaries["level"],
        id_column=boundaries["id"],
        name=boundaries["name"],
        region=boundaries["region"],
        exclude=boundaries["exclude"],
    )
    counts, labels = read_census(
        census_path,
        localities.index,
        census["id"],
        **{key: census[key] for key in ("dates", "name", "region", "columns", "sheet")},
        exclude=boundaries["exclude"],
    )
    for role in labels:
        if census[role] or not boundaries[role]:
            localities[role] = labels[role].where(labels[role] != "", localities[role])
    localities["name"] = localities["name"].where(localities["name"] != "", localities.index.to_series())
    return localities, counts
