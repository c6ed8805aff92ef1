"""National birth and death rates."""

import numpy as np
import pandas as pd

from popflow.errors import InputError
from popflow.inputs.account import say
from popflow.inputs.sources import Source
from popflow.inputs.tables.columns import read_table

COLUMNS = {"births": "births_per_1000", "deaths": "deaths_per_1000"}
HIGHEST_PER_1000 = 200
LOWEST_PER_1000 = {"births": 4, "deaths": 0.5}
STALE_YEARS = 10
NO_RATES = pd.DataFrame({name: np.empty(0) for name in COLUMNS}, index=pd.Index([], dtype=int, name="year"))


def read_vital_rates(path: Source, last_census: int | None = None) -> pd.DataFrame:
    """Births and deaths per person and year, indexed by calendar year. Years that lack either rate are left out."""
    table = read_table(path, ["year", *COLUMNS.values()], role="vital rates")
    table = table.where(table.has_digits(list(COLUMNS.values())) & table.has_digits(["year"]))
    years = table.years()
    table.refuse_repeats(years, "year")
    rates = pd.DataFrame({name: table.numbers(column, whole=False) for name, column in COLUMNS.items()})
    table.refuse(
        rates.index[(rates > HIGHEST_PER_1000).any(axis=1)],
        f"a rate is over {HIGHEST_PER_1000}. Give births and deaths per 1,000 people.",
    )
    rates = rates.set_axis(pd.Index(years, name="year")).dropna().sort_index()
    if rates.empty:
        raise InputError(f"{path}: no year has both a birth rate and a death rate. Fill in both columns.")
    for name, lowest in LOWEST_PER_1000.items():
        if rates[name].max() < lowest:
            raise InputError(f"{path}: {COLUMNS[name]} is always under {lowest}. Give the rates per 1,000 people.")
    if last_census is not None and rates.index[-1] < last_census - STALE_YEARS:
        raise InputError(
            f"{path}: the rates end in {rates.index[-1]}, too long before the census of {last_census}. Add later years."
        )
    say(path, f"Rates for {len(rates)} of the years from {rates.index[0]} to {rates.index[-1]}.")
    return rates / 1000


def natural_growth(rates: pd.DataFrame, start: float, end: float) -> float:
    """The factor by which births and deaths alone multiply a population between two decimal years.

    A year without rates takes them from the years around it.
    """
    if end < start:
        return 1 / natural_growth(rates, end, start)
    years = np.arange(np.floor(start), np.ceil(end))
    overlap = np.minimum(years + 1, end) - np.maximum(years, start)
    return float(np.prod((1 + np.interp(years, rates.index, rates.births - rates.deaths)) ** overlap))
