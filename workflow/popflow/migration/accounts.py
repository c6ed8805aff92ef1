"""The births, deaths and moves behind each year of the forecast."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from popflow.migration.calibration import calibrate, gross_moves
from popflow.progress import progress_bar
from popflow.radiation.kernel import radiation_among
from popflow.radiation.listing import list_flows
from popflow.radiation.merged import CALIBRATED_ENTRIES
from popflow.study.base_period import BasePeriod


@dataclass(frozen=True)
class Accounts:
    """`kernel_errors` are those of the radiation law's arrivals in the first year, where it merged far destinations."""

    components: pd.DataFrame
    flows: pd.DataFrame
    kernel_errors: np.ndarray


def account_for(
    base: BasePeriod, rates: pd.DataFrame, forecast: pd.DataFrame, gross_rate: float, threads: int, progress: bool
) -> Accounts:
    """For the twelve months to 1 July of each year after the forecast's first, under the projected vital `rates`.

    Births − deaths + arrivals − departures + residual is the forecast's change. The residual is what is `external` to
    the country's births and deaths, and whatever the flows could not carry.
    """
    law = radiation_among(base.localities, threads, CALIBRATED_ENTRIES)
    people = forecast.pivot(index="id", columns="year", values="population").loc[base.localities.index]
    components, flows, errors = [], [], None
    for before, year in progress_bar(list(pairwise(people.columns)), "Modelling flows", progress, unit="year"):
        middle, change = (people[year] + people[before]).to_numpy() / 2, (people[year] - people[before]).to_numpy()
        births, deaths = (_events(base, rates, name, year, middle) for name in ("births", "deaths"))
        external = base.local_rates.recent("net_international_migration") * middle
        external += (change - births + deaths - external).sum() * middle / middle.sum()
        with threadpool_limits(1):
            pull, movers = calibrate(law, *gross_moves(middle, change - births + deaths - external, gross_rate), middle)
        arrivals, departures = law.totals(pull, movers)
        errors = law.errors(pull, movers) if errors is None else errors
        parts = {
            "births": births,
            "deaths": deaths,
            "arrivals": arrivals,
            "departures": departures,
            "external": external,
        }
        residual = change - births + deaths - arrivals + departures
        components.append(
            pd.DataFrame({"id": people.index, "year": year, **parts, "residual": residual, "change": change})
        )
        flows.append(list_flows(law, people.index, pull, movers).assign(year=year))
    table = pd.concat(components).sort_values(["id", "year"], ignore_index=True)
    if base.rates.empty and base.components is None:
        table[["births", "deaths"]] = np.nan
    listed = pd.concat(flows, ignore_index=True).astype({"origin": "str", "destination": "str"})
    return Accounts(table, listed.assign(model="popflow"), np.asarray(errors))


def _events(base: BasePeriod, rates: pd.DataFrame, name: str, year: int, people: np.ndarray) -> np.ndarray:
    """The country's births or deaths, shared out by local rates where there are any."""
    total = people.sum() * np.interp([year - 1, year], rates.index, rates[name]).mean()
    local = base.local_rates.recent(name) * people
    if base.rates.empty:
        return local
    shares = local if local.any() else people
    return total * shares / shares.sum()
