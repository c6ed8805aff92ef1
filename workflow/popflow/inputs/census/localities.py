"""Boundaries and censuses joined."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from popflow.errors import Problems
from popflow.inputs.boundaries.layers import boundaries_of
from popflow.inputs.census.join import Join
from popflow.inputs.census.table import read_census_table
from popflow.inputs.sources import Source


@dataclass(frozen=True)
class Localities:
    """`shapes` and `counts` in one order, what became of the census's `rows`, and the dates `assumed` to be 1 July."""

    shapes: gpd.GeoDataFrame
    counts: pd.DataFrame
    rows: pd.DataFrame
    assumed: list[str]
    vintages: pd.DataFrame | None


def read_localities(sources: Mapping[str, Source], settings: Mapping[str, Any], prefix: str = "") -> Localities:
    """From the study's inputs by role. With the `prefix` "town_", the towns that its villages lie in.

    Names and regions are the census's where it has them, and the boundaries' otherwise.
    """
    boundaries, census = settings[f"{prefix}boundaries"], settings[f"{prefix}census"]
    problems, shapes = Problems(), None
    with problems.noted():
        shapes = boundaries_of(sources[f"{prefix}boundaries"], boundaries, section=f"{prefix}boundaries")
    with problems.noted():
        table = read_census_table(sources[f"{prefix}census"], census, problems, f"{prefix}census")
        if shapes is not None:
            matches = Path(census["matches"]) if census["matches"] else None
            join = Join(table, pd.DataFrame(shapes), matches, sources.get("changes"), prefix)
    problems.stop_if_any()
    assert shapes is not None
    shapes = _with_absorbed_land(shapes, join.absorbed).loc[join.counts.index]
    # Of several rows in one locality, the largest names it.
    rows = join.rows.sort_values(["people", "name"], ascending=False).id.drop_duplicates()
    labels = table.labels.loc[rows.index].set_axis(rows).reindex(shapes.index).fillna("")
    if not census["name"] and "name" in labels and labels["name"].eq(shapes.get("parent_0")).all():
        # The column was taken for names by its title alone.
        labels = labels.drop(columns="name")
    for role in labels.columns.intersection(["name", "region"]):
        if census[role] or not boundaries[role]:
            shapes[role] = labels[role].where(labels[role] != "", shapes[role])
    shapes["name"] = shapes["name"].where(shapes["name"] != "", shapes.index.to_series())
    shapes["parent"] = shapes.get("parent_0", shapes.region)
    listed = join.rows[join.rows.how != ""]
    listed = listed.assign(id=listed.id.where(listed.how != "former", "")).sort_values(
        ["id", "parent", "name", "people"]
    )
    kept = shapes.columns.intersection(["name", "parent", "region", "from_gadm", "area_km2", "geometry"])
    return Localities(shapes[kept], join.counts, listed.reset_index(drop=True), list(table.assumed), join.vintages)


def _with_absorbed_land(shapes: gpd.GeoDataFrame, absorbed: Mapping[str, str]) -> gpd.GeoDataFrame:
    for source, heir in absorbed.items():
        for _ in absorbed:
            heir = absorbed.get(heir, heir)
        if heir not in shapes.index:
            continue
        if "area_km2" in shapes:
            shapes.loc[heir, "area_km2"] += shapes.area_km2[source]
        else:
            shapes.loc[heir, "geometry"] = shapes.geometry[heir].union(shapes.geometry[source])
    return shapes
