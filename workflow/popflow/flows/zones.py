"""A user's tables of zones, flows and costs, checked and put in one order."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.errors import InputError, some, suggestion
from popflow.flows.pairs import Pairs, Zones
from popflow.inputs.tables.frames import indexed_by_id, located
from popflow.inputs.tables.ids import match_ids


def zones_of(
    table: pd.DataFrame,
    mass: str,
    features: Sequence[str],
    attractiveness: Sequence[str],
    placed: bool,
    floors: dict[str, float] | None = None,
) -> Zones:
    """The zones in the order of their ids. A size of zero becomes its column's floor, so that its logarithm exists.

    `floors` keeps them from the first table that it sees: half the smallest other size, or next to nothing if that
    table had no zero, so that a store that is closed later draws nobody.
    """
    table, floors = indexed_by_id(located(table)).sort_index(), {} if floors is None else floors
    if len(repeated := table.index[table.index.duplicated()]):
        raise InputError(f"The zones have the id {some(repeated.unique())} twice. Keep one row for each.")
    if placed and not (_numbers(table, "lon").abs().le(360) & _numbers(table, "lat").abs().le(90)).all():
        raise InputError("The zones' lon and lat must be degrees. Convert them, or give costs.")
    sizes = pd.DataFrame({name: _above_zero(table, name, floors) for name in attractiveness or [mass]})
    columns = pd.DataFrame({name: _numbers(table, name) for name in features}, index=table.index)
    return Zones(table, _above_zero(table, mass, floors).to_numpy(), sizes, columns)


def logged_features(zones: Zones) -> pd.DataFrame:
    """Log mass, and log(1 + feature) with the feature's sign."""
    return (np.sign(zones.features) * np.log1p(zones.features.abs())).assign(mass=np.log(zones.mass))


def flow_matrix(flows: pd.DataFrame, pairs: Pairs) -> tuple[sparse.csr_array, pd.DataFrame]:
    """The trips of each pair that the model covers, and the rows whose origin or destination is no zone."""
    origins, destinations, trips = _positions(flows, "flow", pairs.origins, pairs.destinations)
    lost = (origins < 0) | (destinations < 0)
    kept = ~lost & (trips > 0) & ((origins != destinations) | pairs.within | (not pairs.square))
    if not kept.any():
        raise InputError(
            f"No flow joins two zones. The flows' ids look like {some(flows.origin[:2])}, and the zones' like "
            f"{some(pairs.origins.table.index[:2])}."
        )
    ids = pairs.origins.table.index
    if lost.any() and ids.name is None and ids.equals(pd.RangeIndex(len(ids))):
        raise InputError(
            "The zones have no column id, and some flows' ids are not row numbers. Name the column of ids id."
        )
    shape = len(pairs.origins), len(pairs.destinations)
    matrix = sparse.csr_array((trips[kept], (origins[kept], destinations[kept])), shape=shape)
    if matrix.nnz < kept.sum():
        twice = flows[kept][pd.Series(origins[kept] * shape[1] + destinations[kept]).duplicated().to_numpy()].iloc[0]
        raise InputError(f"The flows list {twice.origin} to {twice.destination} twice. Add up the rows of each pair.")
    if pairs.costs is not None:
        closed = kept & np.isnan(pairs.costs[origins, destinations]) & ((origins != destinations) | (not pairs.square))
        if closed.any():
            listed = some(f"{row.origin} to {row.destination}" for row in flows[closed].itertuples())
            raise InputError(f"The costs lack pairs that have trips: {listed}. Add a row for each, in that direction.")
    return matrix, flows[lost]


def cost_matrix(costs: pd.DataFrame, origins: Zones, destinations: Zones | None) -> np.ndarray:
    """NaN where there is none. A cost of zero within a zone counts as none."""
    rows, columns, values = _positions(costs, "cost", origins, destinations or origins)
    kept = (rows >= 0) & (columns >= 0) & ((values > 0) | (rows != columns) | (destinations is not None))
    if not kept.any() or not (values[kept] > 0).all():
        raise InputError("Every cost between two zones must be above zero, and its ids must be the zones'.")
    matrix = np.full((len(origins), len(destinations or origins)), np.nan)
    matrix[rows[kept], columns[kept]] = values[kept]
    if np.isfinite(matrix).sum() < kept.sum():
        raise InputError("The costs list a pair twice. Keep one row for each.")
    return matrix


def refuse_cut_off(pairs: Pairs) -> Pairs:
    """A zone with no cost to or from anywhere is most likely a mistyped id, and its trips would vanish."""
    if pairs.costs is not None:
        for zones, axis, way in ((pairs.origins, 1, "from"), (pairs.destinations, 0, "to")):
            if len(alone := zones.table.index[np.isnan(pairs.costs).all(axis=axis)]):
                raise InputError(
                    f"The costs have no row {way} {some(alone)}. Correct their ids, or leave those places out."
                )
    return pairs


def _positions(table: pd.DataFrame, value: str, origins: Zones, destinations: Zones) -> tuple[np.ndarray, ...]:
    if not {"origin", "destination", value} <= set(table):
        raise InputError(f"The {value}s need the columns origin, destination and {value}. They have {some(table)}.")
    values = pd.to_numeric(table[value], errors="coerce").to_numpy(float)
    for row in table.index[~(np.isfinite(values) & (values >= 0))][:1]:
        raise InputError(f"The {value}s, row {row}: {table[value][row]} is not a number from zero up. Correct it.")
    return position_in(table.origin, origins), position_in(table.destination, destinations), values


def position_in(ids: pd.Series | pd.Index, zones: Zones) -> np.ndarray:
    """Each id's place among the zones or −1, forgiving numbers read as text and lost leading zeros."""
    codes, distinct = pd.factorize(ids, use_na_sentinel=False)
    found = zones.table.index.get_indexer(distinct)
    if (found < 0).any():
        known = zones.table.index.astype("str")
        found = known.get_indexer(match_ids(pd.Series(distinct).astype("str"), known))
    return found[codes]


def _numbers(table: pd.DataFrame, column: str) -> pd.Series:
    if column not in table:
        raise InputError(f'The zones have no column "{column}". {suggestion(column, map(str, table.columns))}')
    values = pd.to_numeric(table[column], errors="coerce").astype(float)
    if len(wrong := table.index[~np.isfinite(values)]):
        raise InputError(f'The zones\' column "{column}" has no number for {some(wrong)}. Fill it in.')
    return values


def _above_zero(table: pd.DataFrame, column: str, floors: dict[str, float]) -> pd.Series:
    values = _numbers(table, column)
    if (values < 0).any() or not (values.any() or column in floors):
        raise InputError(f'The zones\' column "{column}" must have no negative value, and some above zero.')
    floor = floors.setdefault(column, values[values > 0].min() * (1e-9 if values.all() else 0.5))
    return values.mask(values == 0, floor)
