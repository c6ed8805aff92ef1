"""The few places that each locality gets most of its movers from, and sends most to."""

import numpy as np
import pandas as pd

from popflow.migration.accounts import Accounts
from popflow.migration.model import Migration

LISTED = 6
SMALLEST_SHARE = 0.005


def main_flows(migration: Migration, accounts: Accounts) -> pd.DataFrame:
    """`id, direction, other, flow, percent, moves`, for an average year of the forecast, largest first.

    The `direction` is "from" for arrivals and "to" for departures, and `percent` is of all the locality's.
    """
    ids, flows = pd.Index(accounts.components.id.unique()), accounts.balanced
    by_origin, by_destination = flows.largest_factors()
    arrivals, departures = flows.arrivals.mean(axis=1), flows.departures.mean(axis=1)
    arriving = migration.field.pairs(by_origin, by_destination / arrivals, SMALLEST_SHARE)
    leaving = migration.field.pairs(by_origin / departures, by_destination, SMALLEST_SHARE)
    tables = []
    for direction, pairs, (own, other), total in (
        ("from", arriving, arriving.coords[::-1], arrivals),
        ("to", leaving, leaving.coords, departures),
    ):
        years = zip(flows.by_origin.T, flows.by_destination.T, strict=True)
        flow = pairs.data * np.mean([start[pairs.row] * end[pairs.col] for start, end in years], axis=0)
        table = pd.DataFrame({"id": own, "other": other, "flow": flow, "percent": 100 * flow / total[own]})
        largest = table.sort_values(["flow", "other"], ascending=[False, True]).groupby("id").head(LISTED)
        tables.append(largest[largest.percent >= 100 * SMALLEST_SHARE].assign(direction=direction))
    found = pd.concat(tables).sort_values("id", kind="stable", ignore_index=True)
    found = found.assign(id=ids[found.id], other=ids[found.other], moves=migration.level.basis)
    return found[["id", "direction", "other", "flow", "percent", "moves"]]
