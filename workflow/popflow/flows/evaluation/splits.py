"""Dividing zones in space, so that a model is scored on places that it has not seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from popflow.errors import InputError, suggestion
from popflow.geography.sphere import unit_vectors
from popflow.inputs.tables.headers import fold

# Zones without regions are cut into this many tiles each way.
TILES = 4


def regions_of(zones: pd.DataFrame) -> pd.Series:
    if zones.region.nunique() > 1:
        return zones.region
    across = TILES * (zones.lon.rank(method="first") - 1) // len(zones)
    up = TILES * (zones.lat.groupby(across).rank(method="first") - 1) // across.map(across.value_counts())
    return "tile " + (TILES * across + up).astype(int).astype("str")


def held_out(zones: pd.DataFrame, trips: pd.Series, listed: Sequence[str], seed: int) -> pd.Series:
    """The listed regions' zones. Else the regions are paired off by their `trips`, and one of each pair is drawn."""
    regions = regions_of(zones)
    if listed:
        return _within(regions, listed, "flows.held_out")
    ranked = trips.groupby(regions).sum().sort_values(ascending=False, kind="stable").index
    coins = np.random.default_rng(seed).integers(2, size=len(ranked)).repeat(2)[: len(ranked)]
    return regions.isin(ranked[(np.arange(len(ranked)) + coins) % 2 == 0])


def transfer_source(zones: pd.DataFrame, listed: Sequence[str]) -> pd.Series:
    """The listed regions' zones. Else whole regions with half the zones, at the west or south end of the
    longest axis."""
    regions = regions_of(zones)
    if listed:
        return _within(regions, listed, "flows.transfer_from")
    points = unit_vectors(zones.lon, zones.lat)
    along = (points - points.mean(axis=0)) @ np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
    along *= np.sign(along @ (zones.lon + zones.lat / 100).to_numpy()) or 1
    order = pd.Series(along, zones.index).groupby(regions).agg(["mean", "size"]).sort_values("mean")
    taken = (order["size"].cumsum() - len(zones) / 2).abs()[:-1].argmin()
    return regions.isin(order.index[: taken + 1])


def _within(regions: pd.Series, listed: Sequence[str], setting: str) -> pd.Series:
    spelt = {fold(region): region for region in regions.unique()}
    for name in listed:
        if fold(name) not in spelt:
            raise InputError(f'Setting "{setting}": no region "{name}". {suggestion(name, spelt.values())}')
    inside = regions.isin([spelt[fold(name)] for name in listed])
    if inside.all():
        raise InputError(f'Setting "{setting}" lists every region. Leave some out.')
    return inside
