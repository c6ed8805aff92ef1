"""Census counts with their exact dates."""

import calendar
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

# A count is partial if it has under this share of the places in the census before it, and lacks more than a few.
FULL_ENOUGH, FEW_GAPS = 0.75, 2


def decimal_year(day: date) -> float:
    """The start of a day as a year and its fraction."""
    return day.year + (day.timetuple().tm_yday - 1) / (365 + calendar.isleap(day.year))


@dataclass(frozen=True)
class Censuses:
    """People by locality (rows) and census year (columns), NaN where uncounted, and each census's decimal year.

    `partial` holds the counts of only some localities, from which nothing is fitted. `vintages` has, by census year
    and id, the counts as they stood in that year for the localities that a later split has changed.
    """

    counts: pd.DataFrame
    times: pd.Series
    partial: "Censuses | None" = None
    vintages: pd.DataFrame | None = None

    @classmethod
    def from_table(cls, table: pd.DataFrame, vintages: pd.DataFrame | None = None) -> "Censuses":
        """From tables whose columns are ISO dates."""
        years = [int(day[:4]) for day in table.columns]
        times = pd.Series([decimal_year(date.fromisoformat(day)) for day in table.columns], index=years)
        counts = table.set_axis(years, axis=1)
        some = _partial_years(counts, times)
        # A count that leaves most places at zero did not count them.
        is_mostly_zeros = (counts[some] == 0).sum() > (counts[some] > 0).sum() / 4
        partial = cls(counts[some].mask((counts[some] == 0) & is_mostly_zeros), times[some]) if some else None
        if vintages is not None:
            vintages = vintages.set_axis(years, axis=1).drop(columns=some)
        return cls(counts.drop(columns=some), times.drop(some), partial, vintages)

    @property
    def years(self) -> list[int]:
        return list(self.counts.columns)

    def with_partial(self) -> "Censuses":
        """Every count in one table, in order of date."""
        if self.partial is None:
            return self
        counts = self.counts.join(self.partial.counts).sort_index(axis=1)
        return Censuses(counts, pd.concat([self.times, self.partial.times]).sort_index())

    def until(self, year: int) -> "Censuses":
        """The full censuses as they could be known in one's year.

        Zeros before a locality's first people mean that it did not exist yet, and become blanks. One that is still
        empty at the last census keeps that zero, since it needs a forecast.
        """
        counts, vintages = self.counts.loc[:, :year].copy(), None
        is_latest = year >= self.years[-1]
        if self.vintages is not None:
            vintage = self.vintages.index.get_level_values("vintage")
            if not is_latest:
                then = self.vintages[vintage == counts.columns[-1]].droplevel("vintage")
                changed = counts.index.intersection(then.index)
                counts.loc[changed] = then.loc[changed, counts.columns]
            vintages = self.vintages.loc[vintage < counts.columns[-1], counts.columns]
        not_yet = (counts.fillna(0) == 0).cummin(axis=1)
        counts = counts.mask(not_yet)
        if is_latest:
            counts.loc[not_yet.iloc[:, -1] & self.counts.notna().any(axis=1), counts.columns[-1]] = 0
        return Censuses(counts, self.times.loc[:year].copy(), None, vintages)

    def outcome(self, launch: int, target: int) -> pd.Series:
        """The target census's counts, NaN for a locality whose land a split has changed since the launch."""
        if target in self.counts:
            later = self.until(target).counts
            observed = later[target]
        else:
            later, observed = self.until(self.years[-1]).counts, self.with_partial().counts[target]
        if self.vintages is None:
            return observed
        return observed.where(np.isclose(self.until(launch).counts[launch], later[launch], equal_nan=True))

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


def _partial_years(counts: pd.DataFrame, times: pd.Series) -> list[int]:
    """The years that count only some of the localities and some of the people.

    Splits and mergers change the number of localities that a census has, but it still holds everyone.
    """
    places, people = counts.notna().sum(), counts.sum()
    near_full = places.index[places >= places.max() / 2][0]
    first = people.index[(people >= people[near_full] / 2) & (people.index <= near_full)][0]
    full = [first]
    for year in counts.columns[counts.columns > first]:
        before = counts[full[-1]][counts[full[-1]] > 0]
        counted = counts[year][before.index] > 0
        # The country's last growth says what those counted should have by now. Heirs of mergers have far more.
        rate = np.log1p(people[full]).diff().iloc[-1] / times[full].diff().iloc[-1] if len(full) > 1 else 0.01
        expected = before.sum() * np.exp(rate * (times[year] - times[full[-1]]))
        share = before[counted].sum() / max(before.sum(), 1e-9)
        holds_everyone = share < 0.9 and people[year] > expected * (3 + share) / 4
        # Without a second census there is no forecast, so that one may lack more.
        enough = FULL_ENOUGH if len(full) > 1 else 0.5
        if (
            counted.mean() >= enough
            or holds_everyone
            or ((~counted).sum() <= FEW_GAPS and counted.mean() > 0.5)
            or before.empty
        ):
            full.append(year)
    return [year for year in counts.columns if year not in full]
