"""Gradient-boosted trees that learn, from earlier launches, which localities went on to grow."""

from collections.abc import Iterator

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from popflow.amenities.excess import amenity_excess
from popflow.forecast.members import Forecast
from popflow.forecast.members.pooled import REFERENCE_YEARS, around, at_fading_rate, faded
from popflow.study.base_period import BasePeriod, base_period

HALF_LIVES = (1, 5, 30)
FEWEST_EXAMPLES = 200
MOST_EARLIER_LAUNCHES = 12


def has_examples(base: BasePeriod) -> bool:
    return sum(np.isfinite(rate).sum() for _, _, rate in _examples(base)) >= FEWEST_EXAMPLES


def _examples(base: BasePeriod) -> Iterator[tuple[int, float, np.ndarray]]:
    """Each earlier launch, the length of the span after it that is nearest to five years, and growth over that span."""
    growth = base.growth
    for launch in base.launches()[:-1][-MOST_EARLIER_LAUNCHES:]:
        start = base.censuses.years.index(launch)
        end = start + 1 + np.abs(growth.times[start + 1 :] - growth.times[start] - REFERENCE_YEARS).argmin()
        length = growth.times[end] - growth.times[start]
        yield launch, length, growth.local[:, start:end].sum(axis=1) / faded(length)


def fit(base: BasePeriod) -> Forecast:
    features, targets, weights, amenities = [], [], [], amenity_excess(base)
    for launch, length, rate in _examples(base):
        earlier = base_period(base, launch)
        rows = base.localities.index.get_indexer(earlier.localities.index)
        seen = ~np.isnan(rate[rows])
        if seen.any():
            features.append(_features(earlier, amenities[rows])[seen])
            targets.append(rate[rows][seen] - np.median(rate[rows][seen]))
            weights.append(np.full(seen.sum(), length))
    trees = HistGradientBoostingRegressor(
        loss="absolute_error",
        learning_rate=0.06,
        max_depth=4,
        min_samples_leaf=50,
        early_stopping=False,
        random_state=0,
    )
    trees.fit(np.vstack(features), np.concatenate(targets), np.concatenate(weights))
    rate = trees.predict(_features(base, amenities))
    return at_fading_rate(base, rate)


def _features(then: BasePeriod, amenities: np.ndarray) -> np.ndarray:
    """Past growth near and far, size, density and amenities. All are relative, so that launches compare."""
    rates = [then.growth.rate(then.growth.local, half_life) for half_life in HALF_LIVES]
    people, nearest = then.jump_off, then.nearest[:, :10]
    sizes = [people, people / then.localities.area_km2.to_numpy(), people[nearest].mean(axis=1)]
    columns = [
        *rates,
        *(around(then, rate) for rate in rates),
        around(then, rates[-1], neighbours=40),
        np.average(np.nan_to_num(rates[-1])[nearest], axis=1, weights=people[nearest]),
        *(np.log(size / np.median(size)) for size in sizes),
        amenities,
    ]
    return np.nan_to_num(np.column_stack(columns))
