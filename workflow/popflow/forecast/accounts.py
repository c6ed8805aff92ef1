"""The births, deaths and moves behind each year of the forecast."""

from itertools import pairwise

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from popflow.flows.calibration import calibrate, gross_moves
from popflow.flows.listing import list_flows
from popflow.flows.radiation import Radiation
from popflow.forecast.base_period import BasePeriod


def account_for(
    base: BasePeriod, forecast: pd.DataFrame, law: Radiation, gross_rate: float, progress: bool = False
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The components and the flows of the twelve months to 1 July of each year after the first, and
    the law's own errors in the first of them.

    Births − deaths + arrivals − departures + residual is the forecast's change. The residual is what is `external` to
    the country's births and deaths, and whatever the flows could not carry.
    """
    people = forecast.pivot(index="id", columns="year", values="population").loc[base.localities.index]
    components, flows, errors = [], [], None
    for before, year in tqdm(list(pairwise(people.columns)), desc="Modelling flows", unit="year", disable=not progress):
        middle, change = (people[year] + people[before]).to_numpy() / 2, (people[year] - people[before]).to_numpy()
        births, deaths = (_events(base, name, year, middle) for name in ("births", "deaths"))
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
    return table, pd.concat(flows, ignore_index=True), np.asarray(errors)


def _events(base: BasePeriod, name: str, year: int, people: np.ndarray) -> np.ndarray:
    """The country's births or deaths, shared out by local rates where there are any."""
    rates = base.national.rates
    total = people.sum() * np.interp([year - 1, year], rates.index, rates[name]).mean()
    local = base.local_rates.recent(name) * people
    if base.rates.empty:
        return local
    shares = local if local.any() else people
    return total * shares / shares.sum()
