"""National birth and death rates."""

from pathlib import Path

import numpy as np
import pandas as pd

from popflow.errors import InputError
from popflow.inputs.tables import read_table

COLUMNS = {"births": "births_per_1000", "deaths": "deaths_per_1000"}
HIGHEST_PER_1000 = 200


def read_vital_rates(path: Path) -> pd.DataFrame:
    """Births and deaths per person and year, indexed by calendar year. Years that lack either rate are left out."""
    table = read_table(path, ["year", *COLUMNS.values()])
    table = table.where(table.has_digits(list(COLUMNS.values())) & table.has_digits(["year"]))
    years = table.numbers("year", whole=True)
    for row in years.index[~years.isin(range(1000, 3000))]:
        raise table.fault(row, f'"{table.cells.year[row]}" is not a year. Write it like 2015.')
    table.refuse_repeats(years.astype(int), "year")
    rates = pd.DataFrame({name: table.numbers(column, whole=False) for name, column in COLUMNS.items()})
    for row in rates.index[(rates > HIGHEST_PER_1000).any(axis=1)]:
        raise table.fault(row, f"a rate is over {HIGHEST_PER_1000}. Give births and deaths per 1,000 people.")
    rates = rates.set_axis(pd.Index(years.astype(int), name="year")).dropna().sort_index()
    if rates.empty:
        raise InputError(f"{path}: no year has both a birth rate and a death rate. Fill in both columns.")
    if 0 < rates.births.max() < 5:
        raise InputError(f"{path}: every birth rate is under 5. Give births and deaths per 1,000 people.")
    return rates / 1000


def natural_growth(rates: pd.DataFrame, start: float, end: float) -> float:
    """The factor by which births and deaths alone multiply a population between two decimal years.

    A year without rates takes them from the years around it.
    """
    years = np.arange(np.floor(start), np.ceil(end))
    overlap = np.minimum(years + 1, end) - np.maximum(years, start)
    return float(np.prod((1 + np.interp(years, rates.index, rates.births - rates.deaths)) ** overlap))
