"""Villages within towns, with each town's unlisted people made a locality of their own."""

from collections.abc import Mapping
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from popflow.errors import InputError, refuse, some
from popflow.geography.shapes import are_points, measure
from popflow.inputs.census.localities import Localities
from popflow.inputs.sources import Source
from popflow.inputs.tables.ids import match_ids

REST = "-rest"
# Villages may add up to this much more than their town, as rounded figures do.
EXCESS = 0.005
# The rest of a town has the land that its villages leave, or else this share of it.
LEAST_LAND = 0.01


def within_towns(
    villages: Localities, towns: Localities, sources: Mapping[str, Source]
) -> tuple[Localities, pd.Series, pd.Series]:
    """The villages, whose `parent` is their town's id, with the rests. Also each one's town, and which are rests."""
    shapes, town_shapes = measure(villages.shapes), measure(towns.shapes)
    town = _town_of(shapes.parent, town_shapes.index, sources)
    counts, left = _count_rests(villages.counts, town, towns, sources)
    rests = _shape_rests(town_shapes.loc[left.index], shapes, town).rename(lambda key: key + REST)
    shapes = pd.concat([shapes, rests]).sort_index().rename_axis("id")
    town = pd.concat([town, pd.Series(left.index, rests.index)])[shapes.index].rename_axis("id")
    shapes[["parent", "region"]] = town_shapes.loc[town, ["name", "region"]].to_numpy()
    counts = pd.concat([counts, left.set_axis(rests.index)]).reindex(shapes.index)
    return replace(villages, shapes=shapes, counts=counts), town, shapes.index.to_series().isin(rests.index)


def _town_of(parents: pd.Series, towns: pd.Index, sources: Mapping[str, Source]) -> pd.Series:
    town = match_ids(parents, towns)
    if town.isna().any():
        strays = some(f'{key} ("{parent}")' for key, parent in parents[town.isna()].items())
        fix = f"Correct it, or add the town to {sources['town_census']}"
        if town.isna().all():
            fix = "boundaries.parent must name the column of town ids"
        raise InputError(f"{sources['boundaries']}: no town has the id given for {strays}. {fix}.")
    return town


def _count_rests(
    counts: pd.DataFrame, town: pd.Series, towns: Localities, sources: Mapping[str, Source]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The villages' counts, and the people that they leave in each town that has any.

    A village left blank after it was first counted is 0 if the others hold all the town's people. Otherwise it is
    missing, and so is the rest.
    """
    path = sources["town_census"]
    if absent := [day for day in counts if day not in towns.counts]:
        raise InputError(
            f"{path}: the towns have no census on {some(absent)}, which the villages do. List the true dates in both "
            "census.dates and town_census.dates."
        )
    totals, listed = towns.counts[counts.columns], counts.groupby(town).sum(min_count=1).reindex(towns.counts.index)
    left = totals - listed.fillna(0)
    refuse(
        f"{path}: {towns.shapes.name[key]} ({key}) has {_people(totals.loc[key, day])} on {day}, "
        f"but its villages in {sources['census']} have {people:,.0f}. Correct either file."
        for (key, day), people in listed[totals.isna() | (left < -EXCESS * totals)].stack().dropna().items()
    )
    lapsed = counts.isna() & counts.ffill(axis=1).notna()
    counts = counts.mask(lapsed & (left < 1).loc[town].to_numpy(), 0)
    left = left.mask((lapsed & counts.isna()).groupby(town).any().reindex(left.index, fill_value=False))
    left = left.clip(lower=0)[(left > 0).any(axis=1) | ~left.index.isin(town)]
    # Until it has people a rest is uncounted, or a backtest would know that it was to come.
    return counts, left.mask(~(left > 0).cummax(axis=1) & left.index.isin(town)[:, None])


def _shape_rests(towns: gpd.GeoDataFrame, villages: gpd.GeoDataFrame, town: pd.Series) -> gpd.GeoDataFrame:
    land = towns.area_km2 - villages.area_km2.groupby(town).sum().reindex(towns.index, fill_value=0)
    rests = towns.assign(name="Rest of " + towns.name, area_km2=np.maximum(land, LEAST_LAND * towns.area_km2))
    centres = gpd.GeoSeries.from_xy(rests.lon, rests.lat, crs=4326)
    return rests.set_geometry(centres if are_points(villages) else _uncovered(rests, villages, town, centres))


def _people(count: float) -> str:
    return "no count" if np.isnan(count) else f"{count:,.0f} people"


def _uncovered(
    rests: gpd.GeoDataFrame, villages: gpd.GeoDataFrame, town: pd.Series, centres: gpd.GeoSeries
) -> gpd.GeoSeries:
    """Among polygons, the town's land that no village covers, or else a speck at its centre."""
    covered = villages[town.isin(rests.index)].dissolve(town).geometry.reindex(rests.index)
    land = rests.geometry.difference(covered).fillna(rests.geometry).to_numpy()
    return gpd.GeoSeries(
        np.where(shapely.area(land) > 1e-7, land, shapely.buffer(centres.to_numpy(), 1e-3)), rests.index, crs=4326
    )
