"""Each locality's growth between censuses, with the counts that break with their series weighed down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.forecast.robust import SD_PER_MAD, by_size, median
from popflow.inputs.census import Censuses

# A change this many standard deviations from what its series suggests keeps half its weight, and is flagged.
OUTLYING = 4.5
# Smaller surprises are weighed down like any other, but are not worth a user's time.
SMALLEST_FLAGGED = 0.05
# How much of its usual growth, relative to the median locality, a series is expected to repeat.
PERSISTENCE = 0.7
SMALLEST_SD = 1e-4


@dataclass(frozen=True)
class Growth:
    """Changes in log population, localities × intervals. NaN across a series break and before the first count.

    `local` is the cleaned change less the median locality's, `national` the cleaned change of the whole country,
    `surprise` the raw change less what the series suggests, and `outlying` marks the surprises that break with it.
    """

    times: np.ndarray
    raw: np.ndarray
    local: np.ndarray
    national: np.ndarray
    surprise: np.ndarray
    outlying: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.times)

    @property
    def middles(self) -> np.ndarray:
        return self.times[1:] - self.lengths / 2

    def recency(self, half_life: float) -> np.ndarray:
        return 0.5 ** ((self.times[-1] - self.middles) / half_life)

    def rate(self, changes: np.ndarray, half_life: float) -> np.ndarray:
        """The change per year, recent intervals counting most. NaN where there are none."""
        weights = self.recency(half_life) * ~np.isnan(changes)
        years = weights @ self.lengths
        return np.nansum(changes * weights, axis=-1) / np.where(years > 0, years, np.nan)


def measure_growth(censuses: Censuses, populations: np.ndarray, breaks: Sequence[int]) -> Growth:
    counted, times = censuses.counts.notna().to_numpy(), censuses.times.to_numpy()
    within_series = (
        np.maximum.accumulate(counted, axis=1)[:, :-1] & np.maximum.accumulate(counted[:, ::-1], axis=1)[:, -2::-1]
    )
    raw = np.where(within_series & ~np.isin(censuses.years[1:], breaks), np.diff(np.log(populations)), np.nan)
    typical = median(raw, axis=0)
    rates = (raw - typical) / np.diff(times)
    expected = PERSISTENCE * _usual(rates) * np.diff(times)
    surprise = raw - typical - expected
    size = populations[:, -1]
    deviations = surprise / _limit(surprise, size)
    local = expected + surprise / (1 + deviations**4)
    limit = _limit(raw - typical, size)
    local = np.clip(local, -limit, limit)
    national = _national(raw, typical + local, typical, populations, counted)
    outlying = (np.abs(deviations) > 1) & (np.abs(surprise) > SMALLEST_FLAGGED)
    return Growth(times, raw, local, national, surprise, outlying)


def _national(
    raw: np.ndarray, cleaned: np.ndarray, typical: np.ndarray, populations: np.ndarray, counted: np.ndarray
) -> np.ndarray:
    """The cleaned change of the localities counted at both ends, unless new ones were carved out of them.

    New localities count as carved out, and not just missed before, unless their people take the country's change
    well away from the median locality's. If they hold over a hundredth of it, the raw totals then serve.
    """
    start = np.where(np.isnan(raw), 0, populations[:, :-1])
    covered = np.where(start.any(axis=0), start.sum(axis=0), np.nan)
    old, tidy = (np.nansum(start * np.exp(change), axis=0) / covered for change in (raw, cleaned))
    new = (populations[:, 1:] * (counted[:, 1:] & ~np.maximum.accumulate(counted, axis=1)[:, :-1])).sum(
        axis=0
    ) / covered
    carved = (new > 0.01) & (np.abs(np.log(old + new) - typical) < np.abs(np.log(old) - typical) + new / 2)
    return np.log(np.where(carved, old + new, tidy))


def _usual(rates: np.ndarray) -> np.ndarray:
    """The median of a series' other rates. If they are few, the rate itself and zero help to outvote a slip."""
    others = np.column_stack([median(np.delete(rates, at, axis=1), axis=1) for at in range(rates.shape[1])])
    known = (~np.isnan(rates)).sum(axis=1, keepdims=True)
    cautious = median(np.pad(rates, ((0, 0), (0, 1))), axis=1)[:, None]
    return np.where(known > 3, others, cautious * (known > 1))


def _limit(deviations: np.ndarray, size: np.ndarray) -> np.ndarray:
    limits = np.empty_like(deviations)
    for group in by_size(size):
        limits[group] = OUTLYING * np.fmax(SD_PER_MAD * median(np.abs(deviations[group]), axis=0), SMALLEST_SD)
    return limits


def flagged_counts(censuses: Censuses, growth: Growth) -> pd.DataFrame:
    """`id, year, count, expected, kind` for each count that breaks with its series.

    A "spike" is at least a quarter undone by the change on its other side. A "step" stays, and a "latest" count has no
    later one to tell which it is. A count "missing" from the last census is listed too.
    """
    surprise = np.pad(np.nan_to_num(growth.surprise), ((0, 0), (1, 1)))
    counts, filled, found = censuses.counts.to_numpy(), censuses.filled().to_numpy(), {}
    for row, interval in zip(*np.nonzero(growth.outlying), strict=True):
        before, here, after = surprise[row, interval : interval + 3]
        census, excess, kind = interval + 1, here, "latest" if interval + 2 == len(growth.times) else "step"
        if max(-before / here, -after / here) > 0.25:
            census, excess = (
                (interval, (before - here) / 2) if -before / here > -after / here else (census, (here - after) / 2)
            )
            kind = "spike"
        # A change across a gap shows at the next real count.
        census += int(np.argmax(~np.isnan(counts[row, census:])))
        count = counts[row, census]
        found[row, census] = (
            censuses.counts.index[row],
            censuses.years[census],
            count,
            max(count, 0.5) * np.exp(-excess),
            kind,
        )
    last = censuses.years[-1]
    for row in np.flatnonzero(np.isnan(counts[:, -1])):
        found[row, counts.shape[1]] = (censuses.counts.index[row], last, np.nan, filled[row, -1], "missing")
    return pd.DataFrame([found[key] for key in sorted(found)], columns=["id", "year", "count", "expected", "kind"])
