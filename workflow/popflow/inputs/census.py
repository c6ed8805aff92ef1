"""Census counts with their exact dates."""

import calendar
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from popflow.errors import InputError, some
from popflow.inputs.ids import match_rows
from popflow.inputs.tables import read_table


def decimal_year(day: date) -> float:
    """The start of a day as a year and its fraction."""
    return day.year + (day.timetuple().tm_yday - 1) / (365 + calendar.isleap(day.year))


@dataclass(frozen=True)
class Censuses:
    """People by locality (rows) and census year (columns), NaN where uncounted, and each census's decimal year."""

    counts: pd.DataFrame
    times: pd.Series

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> "Censuses":
        """From a table whose columns are ISO dates."""
        days = [date.fromisoformat(column) for column in table.columns]
        years = [day.year for day in days]
        return cls(table.set_axis(years, axis=1), pd.Series([decimal_year(day) for day in days], index=years))

    @property
    def years(self) -> list[int]:
        return list(self.counts.columns)

    def until(self, year: int) -> "Censuses":
        return Censuses(self.counts.loc[:, :year].copy(), self.times.loc[:year].copy())

    def nearest(self, time: float) -> int:
        return int((self.times - time).abs().idxmin())

    def filled(self) -> pd.DataFrame:
        """The counts with each gap interpolated as a share of the country. A locality never counted holds nobody."""
        counts = self.counts.to_numpy()
        both = ~np.isnan(counts[:, 1:] + counts[:, :-1])
        before, after = np.sum(counts[:, :-1], axis=0, where=both), np.sum(counts[:, 1:], axis=0, where=both)
        growth = np.divide(after, before, out=np.ones_like(after), where=(before > 0) & (after > 0))
        country = np.cumprod([1.0, *growth])
        times, filled = self.times.to_numpy(), np.nan_to_num(counts)
        for row in np.flatnonzero(np.isnan(counts).any(axis=1) & ~np.isnan(counts).all(axis=1)):
            seen = ~np.isnan(counts[row])
            filled[row, ~seen] = (np.interp(times, times[seen], (counts[row] / country)[seen]) * country)[~seen]
        return pd.DataFrame(filled, index=self.counts.index, columns=self.counts.columns)


def read_census(
    path: Path,
    ids: pd.Index,
    id_column: str,
    dates: Sequence[str],
    name: str | None = None,
    region: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    exclude: Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The counts (a column per ISO date) and the labels (name, region) of the localities `ids`, in that order.

    The file has a row per locality and a column per census year, which `columns` may name. Every locality must be in
    it, and every count must belong to a locality or to an id in `exclude`.
    """
    days = {(columns or {}).get(day[:4], day[:4]): day for day in sorted(dates)}
    labels = {role: column or role for role, column in {"name": name, "region": region}.items()}
    table = read_table(path, [id_column, *days, *filter(None, (name, region))], list(labels.values()), sheet)
    if unit := re.search(r"(?i)\bin (thousands|millions)\b|\((?:thousands|millions|['\u2019]?000s?)\)", table.title):
        raise InputError(f'{path}: its title says "{unit[0]}". Give the counts in people, and correct the title.')
    table, matched = match_rows(table, id_column, list(days), ids, exclude)
    table.refuse_repeats(matched, "id")
    if len(absent := ids.difference(matched)):
        raise InputError(
            f"{path}: no row for {some(absent)} of the boundaries. Add the rows, or list the ids under "
            "boundaries.exclude."
        )
    counts = pd.DataFrame({day: table.numbers(year, whole=True) for year, day in days.items()})
    for row in counts.index[counts.isna().all(axis=1)]:
        raise table.fault(row, f"{matched[row]} has no count in any census. Give it one, or 0 if nobody lives there.")
    for day in counts.columns[counts.sum() == 0]:
        raise InputError(f"{path}: column {day[:4]} counts nobody. Fill it, or remove {day} from census.dates.")
    found = pd.DataFrame(
        {role: table.cells[column] for role, column in labels.items() if column in table.cells}, index=counts.index
    )
    return counts.set_axis(matched).reindex(ids), found.set_axis(matched).reindex(ids)
