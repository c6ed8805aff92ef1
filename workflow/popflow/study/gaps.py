"""Telling a blank that is a gap in a census from one that is a locality merged away, or not yet carved out."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from popflow.inputs.census.censuses import Censuses
from popflow.study.robust import SD_PER_MAD, by_size

NEIGHBOURS = 10
# How many times better a merger must explain the neighbours' counts than a gap does. A locality with `LARGE_SHARE`
# of the country needs less, since the user is then asked and not overruled.
MERGER_ODDS, LARGE_MERGER_ODDS, LARGE_SHARE = 50, 3, 0.005
# In standard deviations: how near an heir must come to the sum of the two, and the surprise of a locality that is new.
FITS_WITHIN, FROM_NOTHING = 2.5, 5
SHARE_COST = 5
SMALLEST_SD = 0.005


@dataclass(frozen=True)
class Gaps:
    """`censuses` have zeros for the localities merged away, which `mergers` lists as `id, heir, year, is_large`.

    `present` marks, by locality and census, where the country's total needs the locality's own people, counted or
    not. It is false before a locality was carved out, when they were counted in its neighbours.
    """

    censuses: Censuses
    mergers: pd.DataFrame
    present: np.ndarray

    def totals(self, areas: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
        """By area and census, the people with estimates for the gaps, and how many localities were estimated."""
        people = self.censuses.filled().where(self.present, 0)
        is_estimate = self.censuses.counts.isna() & (people > 0)
        return people.groupby(areas).sum(), is_estimate.groupby(areas).sum()


@dataclass(frozen=True)
class Expectation:
    """By locality, the `people` that a census should have had, the `sd` of their logarithm, and the `count`."""

    people: np.ndarray
    sd: np.ndarray
    count: np.ndarray

    def surprise(self, at: np.ndarray, gained: np.ndarray | float = 0) -> np.ndarray:
        """In standard deviations, if these localities have also `gained` land with so many people. NaN if uncounted."""
        expected = np.maximum(self.people[at] + gained, 0.5)
        z = np.log(np.maximum(self.count[at], 0.5) / expected) / self.sd[at]
        return np.where(self.people[at] + gained > 0, z, np.minimum(z, FROM_NOTHING))


def explain_gaps(censuses: Censuses, nearest: np.ndarray, known_gaps: Collection[str] = ()) -> Gaps:
    """`nearest` lists each locality's neighbours by position. The `known_gaps` are never taken for mergers."""
    counts, nearest = censuses.counts.to_numpy().copy(), nearest[:, :NEIGHBOURS]
    counted = ~np.isnan(counts)
    first, last = counted.argmax(axis=1), counts.shape[1] - 1 - counted[:, ::-1].argmax(axis=1)
    present = np.ones(counts.shape, dtype=bool)
    mergers: list[tuple[str, str, int, bool]] = []
    for census in range(1, counts.shape[1]):
        new = np.flatnonzero(first == census)
        gone = np.flatnonzero(
            (last == census - 1) & (counts[:, census - 1] > 0) & ~censuses.counts.index.isin(known_gaps)
        )
        if not len(new) and not len(gone):
            continue
        expectation = _expect(counts[:, : census + 1], censuses.times.to_numpy(), first == census)
        if expectation is None:
            continue
        heirs, odds = _heirs(gone, nearest[gone], expectation)
        is_large = expectation.people[gone] >= LARGE_SHARE * np.nansum(expectation.people)
        merged = odds >= np.where(is_large, LARGE_MERGER_ODDS, MERGER_ODDS)
        counts[gone[merged], census:] = 0
        ids, year = censuses.counts.index, censuses.years[census]
        mergers += zip(ids[gone[merged]], ids[heirs[merged]], [year] * merged.sum(), is_large[merged], strict=True)
        carved = _were_carved_out(new, nearest[new], replace(expectation, count=counts[:, census]))
        present[new[carved], :census] = False
    explained = pd.DataFrame(counts, index=censuses.counts.index, columns=censuses.counts.columns)
    listed = pd.DataFrame(mergers, columns=["id", "heir", "year", "is_large"])
    return Gaps(replace(censuses, counts=explained), listed, present)


def _expect(counts: np.ndarray, times: np.ndarray, is_new: np.ndarray) -> Expectation | None:
    """For the last of these censuses: the median growth, plus as much of each locality's own last as fits best."""
    with np.errstate(divide="ignore", invalid="ignore"):
        changes = np.diff(np.log(counts[:, -3:]))
    changes[~np.isfinite(changes)] = np.nan
    both = ~np.isnan(changes[:, -1])
    if not both.any():
        return None
    lengths, before = np.diff(times[: counts.shape[1]]), np.zeros(len(counts))
    if changes.shape[1] > 1 and not np.isnan(changes[:, 0]).all():
        before = np.nan_to_num(changes[:, 0] - np.nanmedian(changes[:, 0])) * lengths[-1] / lengths[-2]
    trends = [share * before + np.median((changes[:, -1] - share * before)[both]) for share in (0, 0.5, 1)]
    trend = min(trends, key=lambda trend: np.median(np.abs(changes[:, -1] - trend)[both]))
    misses = np.abs(changes[:, -1] - trend)
    sd = np.full(len(counts), SD_PER_MAD * np.median(misses[both]))
    for group in by_size(counts[both, -1]):
        rows = np.flatnonzero(both)[group]
        sd[rows] = SD_PER_MAD * np.median(misses[rows])
    people = np.where(is_new, 0, counts[:, -2] * np.exp(trend))
    return Expectation(people, np.maximum(sd, SMALLEST_SD), counts[:, -1])


def _heirs(gone: np.ndarray, neighbours: np.ndarray, expectation: Expectation) -> tuple[np.ndarray, np.ndarray]:
    """For each locality that the census lacks, its likeliest heir and the odds that it has one.

    Alone or with others, it may have joined a neighbour or been divided among those around it, old or new.
    """
    rows, people = np.arange(len(gone)), expectation.people[gone]
    surplus = np.nan_to_num(expectation.count - expectation.people, nan=-np.inf)
    largest = neighbours[rows, surplus[neighbours].argmax(axis=1)]
    together = np.bincount(largest, people, len(surplus))[largest]
    candidates = np.column_stack([neighbours, largest])
    gains = np.column_stack([np.broadcast_to(people[:, None], neighbours.shape), together])
    odds = _odds(expectation.surprise(candidates), expectation.surprise(candidates, gains))
    new_people = np.nansum(expectation.count[neighbours] * (expectation.people[neighbours] == 0), axis=1)
    with_others = people + np.sum(expectation.people[neighbours], axis=1, where=np.isin(neighbours, gone))
    misses = np.log(np.maximum(new_people, 0.5) / np.array([people, with_others])) / expectation.sd[gone]
    divided = _odds(FROM_NOTHING, misses).max(axis=0)
    divided = np.maximum(divided, _odds_of_sharing(people, neighbours, expectation))
    heirs = np.where(divided > odds.max(axis=1), largest, candidates[rows, odds.argmax(axis=1)])
    return heirs, np.maximum(odds.max(axis=1), divided)


def _odds_of_sharing(people: np.ndarray, neighbours: np.ndarray, expectation: Expectation) -> np.ndarray:
    """The odds that the neighbours with a clear surplus have shared out these people among them."""
    surprise = np.nan_to_num(expectation.surprise(neighbours))
    has_gained = surprise > FITS_WITHIN
    gained = np.sum((expectation.count - expectation.people)[neighbours], axis=1, where=has_gained)
    noise = np.sqrt(np.sum((expectation.sd * expectation.count)[neighbours] ** 2, axis=1, where=has_gained))
    # Each heir's share is free to fit, which costs its odds a factor.
    odds = np.prod(_odds(surprise, np.zeros_like(surprise)) / SHARE_COST, axis=1, where=has_gained)
    return np.where(np.abs(gained - people) < FITS_WITHIN * noise + 0.1 * people, odds * has_gained.any(axis=1), 0)


def _odds(without: np.ndarray | float, with_merger: np.ndarray) -> np.ndarray:
    """The likelihood ratio of two surprises under Student's t with four degrees of freedom."""
    ratio = ((4 + np.square(without)) / (4 + with_merger**2)) ** 2.5
    return np.nan_to_num(np.where(np.abs(with_merger) < FITS_WITHIN, ratio, 0))


def _were_carved_out(new: np.ndarray, neighbours: np.ndarray, expectation: Expectation) -> np.ndarray:
    """Which new localities' people were counted before, in others: the country or a neighbour lacks about so many."""
    lacking = np.nansum(expectation.people - expectation.count, where=expectation.people > 0)
    if lacking > expectation.count[new].sum() / 2:
        return np.ones(len(new), dtype=bool)
    given_away = expectation.surprise(neighbours, -expectation.count[new, None])
    is_no_worse = np.abs(given_away) < np.abs(expectation.surprise(neighbours)) + 0.5
    return (is_no_worse & (expectation.people[neighbours] > 0)).any(axis=1)


def unexplained_by_neighbours(moved: np.ndarray, rows: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """For the localities in `rows`, the share of the people `moved` in or out that their neighbours do not mirror."""
    opposite = (-np.sign(moved[rows, None]) * moved[nearest[rows, :NEIGHBOURS]]).clip(0).sum(axis=1)
    return (1 - opposite / np.maximum(np.abs(moved[rows]), 1e-9)).clip(0)
