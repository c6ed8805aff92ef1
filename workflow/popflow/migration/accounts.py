"""The births, deaths and moves behind each year of the forecast."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.migration.balancing import Balanced, balance
from popflow.migration.model import Migration
from popflow.study.base_period import BasePeriod

SMALLEST_LISTED = 1.0


@dataclass(frozen=True)
class Accounts:
    """For the twelve months to 1 July of each year after a forecast's first.

    In `components`, births − deaths + arrivals − departures + external + uncarried is the `change`.
    """

    components: pd.DataFrame
    balanced: Balanced


def account_for(base: BasePeriod, rates: pd.DataFrame, forecast: pd.DataFrame, migration: Migration) -> Accounts:
    """`rates` are the country's projected births and deaths per person."""
    table = forecast.pivot(index="id", columns="year", values="population").loc[base.localities.index]
    people, years = table.to_numpy(), table.columns[1:].to_numpy()
    middle, change = (people[:, 1:] + people[:, :-1]) / 2, np.diff(people)
    births, deaths = (_events(base, rates, name, years, middle) for name in ("births", "deaths"))
    # What the country gains beyond its births comes from outside, or from a change in the censuses' coverage.
    external = base.local_rates.recent("net_international_migration")[:, None] * middle
    external += middle * (change - births + deaths - external).sum(axis=0) / middle.sum(axis=0)
    net = change - births + deaths - external
    flows = balance(migration.field, middle / migration.people[:, None], net, migration.level.rate * middle.sum(axis=0))
    uncarried = net - flows.arrivals + flows.departures
    if base.rates.empty and base.components is None:
        births = deaths = np.full(net.shape, np.nan)
    parts = {"births": births, "deaths": deaths, "arrivals": flows.arrivals, "departures": flows.departures}
    parts |= {"residual": external + uncarried, "external": external, "uncarried": uncarried, "net_migration": net}
    for name, factor in {"low80": 1 / migration.level.doubt, "high80": migration.level.doubt}.items():
        # Were more or fewer people to move, the two would still differ by the same net migration.
        departures = np.hypot(factor * np.sqrt(flows.arrivals * flows.departures), net / 2) - net / 2
        parts |= {f"arrivals_{name}": departures + net, f"departures_{name}": departures}
    components = pd.DataFrame(
        {
            "id": table.index.repeat(len(years)),
            "year": np.tile(years, len(table)),
            **{name: values.ravel() for name, values in parts.items()},
            "vital_rates": pd.Series(_source_of_rates(base), dtype="str").repeat(len(years)).array,
            "moves": migration.level.basis,
            "change": change.ravel(),
        }
    )
    return Accounts(components, flows)


def _source_of_rates(base: BasePeriod) -> np.ndarray:
    others = "none" if base.rates.empty and base.components is None else "national"
    return np.where(base.local_rates.is_own, "local", others)


def _events(base: BasePeriod, rates: pd.DataFrame, name: str, years: np.ndarray, people: np.ndarray) -> np.ndarray:
    """The country's births or deaths, shared out by local rates where there are any."""
    local = base.local_rates.recent(name)[:, None] * people
    if base.rates.empty:
        return local
    national = (np.interp(years - 1, rates.index, rates[name]) + np.interp(years, rates.index, rates[name])) / 2
    shares = local if local.any() else people
    return national * people.sum(axis=0) * shares / shares.sum(axis=0)


def list_flows(migration: Migration, accounts: Accounts) -> pd.DataFrame:
    """`model, year, origin, destination, flow, moves` for every pair that exchanges at least one person.

    A row with no destination holds the rest of an origin's departures, and one with no origin the rest of a
    destination's arrivals, so that sums by origin and by destination are exact.
    """
    ids, years = pd.Index(accounts.components.id.unique()), accounts.components.year.unique()
    flows, nobody = accounts.balanced, np.full(len(ids), -1)
    pairs = migration.field.pairs(*flows.largest_factors(), SMALLEST_LISTED)
    listed = []
    for at, year in enumerate(years):
        movers = pairs.data * flows.by_origin[pairs.row, at] * flows.by_destination[pairs.col, at]
        kept = movers >= SMALLEST_LISTED
        origins, destinations, movers = pairs.row[kept], pairs.col[kept], movers[kept]
        arriving = flows.arrivals[:, at] - np.bincount(destinations, movers, len(ids))
        leaving = flows.departures[:, at] - np.bincount(origins, movers, len(ids))
        every = np.arange(len(ids))
        rows = np.r_[origins, nobody, every], np.r_[destinations, every, nobody], np.r_[movers, arriving, leaving]
        listed.append([np.full((rows[2] > 1e-9).sum(), year), *(column[rows[2] > 1e-9] for column in rows)])
    year, origin, destination, flow = map(np.concatenate, zip(*listed, strict=True))
    same = np.zeros(len(flow), np.int8)
    return pd.DataFrame(
        {
            "model": pd.Categorical.from_codes(same, ["popflow"]),
            "year": year,
            "origin": pd.Categorical.from_codes(origin, ids),
            "destination": pd.Categorical.from_codes(destination, ids),
            "flow": flow,
            "moves": pd.Categorical.from_codes(same, [migration.level.basis]),
        },
        copy=False,
    )
