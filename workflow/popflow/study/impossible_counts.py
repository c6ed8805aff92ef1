"""Counts that would give a wrong forecast, and that only the user can correct or vouch for."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from popflow.errors import InputError, refuse, some
from popflow.inputs.census.censuses import FEW_GAPS, FULL_ENOUGH
from popflow.study.base_period import BasePeriod, latest_base_period
from popflow.study.gaps import unexplained_by_neighbours
from popflow.study.study import Study

# No place changes by this factor beyond its trend while its region's total changes by so much. A slipped digit is a
# factor of about ten, so among large places or earlier censuses, only that is refused.
IMPOSSIBLE_FACTOR, SLIPPED_DIGIT = 3, 8
REGION_JUMP, REGION_JUMP_A_YEAR = 0.05, 0.003
FEWEST_MOVED, LARGE_PLACE, MANY_MOVED = 2000, 10_000, 50_000
# A place under this size that changes by over this factor has been settled or emptied, unless many moved.
SMALL_PLACE, SETTLED_FACTOR = 1000, 30


def check_counts(study: Study, source: object, section: str = "census") -> None:
    """`source` names the census's file, and `section` its settings."""
    censuses = study.censuses
    if len(censuses.years) < 2:
        partial = some(censuses.partial.years if censuses.partial else [])
        raise InputError(f"{source}: a forecast needs two censuses of most places, and {partial} counts only some.")
    if unknown := sorted(set(study.confirmed) - set(study.localities.index)):
        raise InputError(f'Setting "{section}.confirmed": no locality has the id {some(unknown)}. Correct it.')
    if len(only_partly := censuses.counts.index[censuses.counts.isna().all(axis=1)]):
        raise InputError(
            f"{source}: {some(only_partly)} is counted only in a year that counts few places. If it is new, list the "
            "place that it was carved out of in changes.file."
        )
    base = latest_base_period(study)
    faults = [*_mergers(base, section), *_jumps(base, section), *_partial_jumps(study, base, section)]
    refuse(f"{source}: {fault}" for fault in faults)


def _mergers(base: BasePeriod, section: str) -> Iterator[str]:
    counted = base.censuses.counts.iloc[:, -2:].notna().sum()
    lacking = base.censuses.counts.index[base.censuses.counts[base.launch].isna()].difference(base.confirmed)
    people = base.censuses.counts.iloc[:, -2:].sum()
    has_fewer_places = counted.iloc[1] < min(FULL_ENOUGH * counted.iloc[0], counted.iloc[0] - FEW_GAPS)
    if has_fewer_places and people.iloc[1] > 0.95 * people.iloc[0] and len(lacking):
        yield (
            f"{base.launch} has about all of the country's people, but no count for {some(lacking)}. List the places "
            f"that they were merged into in changes.file, or if they are gaps, list their ids in {section}.confirmed."
        )
        return
    for merger in base.gaps.mergers[base.gaps.mergers.is_large.astype(bool)].itertuples():
        yield (
            f"{_named(base, merger.id)} has no count in {merger.year}, and {_named(base, merger.heir)} seems to have "
            f'gained its people. If they merged, add a row like "{merger.year - 1},{merger.id},{merger.heir}" under '
            f'date,from,to in changes.file. If it is only a gap, list "{merger.id}" in {section}.confirmed.'
        )


def _jumps(base: BasePeriod, section: str) -> Iterator[str]:
    growth, people = base.growth, base.populations
    is_undone = (growth.spikes[:, :-1] != 0) | (growth.spikes[:, 1:] != 0)
    for at, length in enumerate(growth.lengths):
        surprise = np.where(is_undone[:, at], 0, np.nan_to_num(growth.surprise[:, at]))
        factor = IMPOSSIBLE_FACTOR if at + 1 == len(growth.lengths) else SLIPPED_DIGIT
        expected = people[:, at + 1] * np.exp(-surprise)
        for row in _impossible(base, people[:, at + 1], expected, factor, length):
            counts = zip(people[row, at : at + 2], base.censuses.years[at : at + 2], strict=True)
            yield _jump_message(base, row, list(counts), section)


def _partial_jumps(study: Study, base: BasePeriod, section: str) -> Iterator[str]:
    every = study.censuses.with_partial()
    for year in study.partial_targets(base.launch):
        years = every.times[year] - base.time
        expected = base.jump_off * np.exp(years * np.nan_to_num(base.growth.rate(base.growth.national, np.inf)))
        counts = every.counts[year].fillna(pd.Series(expected, base.localities.index)).clip(0.5).to_numpy()
        for row in _impossible(base, counts, expected, IMPOSSIBLE_FACTOR, years):
            yield _jump_message(base, row, [(base.jump_off[row], base.launch), (counts[row], year)], section)


def _impossible(base: BasePeriod, counts: np.ndarray, expected: np.ndarray, factor: float, years: float) -> np.ndarray:
    """The positions of the counts too far from those expected, whose people no neighbour lost or gained."""
    moved, smaller = counts - expected, np.minimum(counts, expected)
    ratio = np.maximum(counts, expected) / smaller
    regions = pd.factorize(base.localities.region)[0]
    region = np.bincount(regions, expected)[regions]
    region_jump = np.abs(np.log(np.maximum(region + moved, 0.5) / region))
    is_felt = (region_jump > REGION_JUMP + REGION_JUMP_A_YEAR * years) & (ratio > factor)
    is_slip = (expected >= LARGE_PLACE) & (ratio > SLIPPED_DIGIT) & (np.abs(moved) >= MANY_MOVED)
    is_settlement = (smaller < SMALL_PLACE) & (ratio > SETTLED_FACTOR) & (np.abs(moved) < MANY_MOVED)
    rows = np.flatnonzero((is_felt | is_slip) & ~is_settlement & (np.abs(moved) >= FEWEST_MOVED))
    # Land passes between neighbours, also to localities that are new.
    is_new = ~base.gaps.present.all(axis=1)
    rows = rows[unexplained_by_neighbours(np.where(is_new, counts, moved), rows, base.nearest) > 0.5]
    return rows[~base.localities.index[rows].isin(base.confirmed)]


def _jump_message(base: BasePeriod, row: int, counts: list[tuple[float, int]], section: str) -> str:
    key = base.localities.index[row]
    before, after = (f"{count:,.0f} in {year}" for count, year in counts)
    return (
        f"{_named(base, key)} goes from {before} to {after}, which neither it nor its region could. Correct the "
        f'count, or if it is right, list "{key}" in {section}.confirmed.'
    )


def _named(base: BasePeriod, key: str) -> str:
    name = base.localities.name[key]
    return key if name == key else f"{name} ({key})"
