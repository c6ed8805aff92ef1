"""Gradient-boosted trees that learn, from earlier launches, which localities went on to grow."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from popflow.forecast.known import Known, known_at
from popflow.forecast.members.pooled import REFERENCE_YEARS, around, faded, grow

HALF_LIVES = (1, 5, 30)
FEWEST_EXAMPLES = 200
MOST_EARLIER_LAUNCHES = 12


def boosting(known: Known, years: np.ndarray) -> np.ndarray | None:
    """None until there is an earlier launch to learn from."""
    growth, features, targets, weights = known.growth, [], [], []
    for launch in known.launches()[:-1][-MOST_EARLIER_LAUNCHES:]:
        start = known.censuses.years.index(launch)
        end = start + 1 + np.abs(growth.times[start + 1 :] - growth.times[start] - REFERENCE_YEARS).argmin()
        length = growth.times[end] - growth.times[start]
        earlier = known_at(known, launch, later_amenities=True)
        rows = known.localities.index.get_indexer(earlier.localities.index)
        rate = growth.local[rows, start:end].sum(axis=1) / faded(length)
        if (seen := ~np.isnan(rate)).any():
            features.append(_features(earlier, known, rows)[seen])
            targets.append(rate[seen] - np.median(rate[seen]))
            weights.append(np.full(seen.sum(), length))
    if sum(map(len, targets)) < FEWEST_EXAMPLES:
        return None
    trees = HistGradientBoostingRegressor(
        loss="absolute_error",
        learning_rate=0.06,
        max_depth=4,
        min_samples_leaf=50,
        early_stopping=False,
        random_state=0,
    )
    trees.fit(np.vstack(features), np.concatenate(targets), np.concatenate(weights))
    rate = trees.predict(_features(known, known, np.arange(len(known.population))))
    return grow(known, np.outer(rate, faded(years)), years)


def _features(then: Known, now: Known, rows: np.ndarray) -> np.ndarray:
    """Past growth near and far, size, density and amenities per head. All are relative, so that launches compare."""
    rates = [then.growth.rate(then.growth.local, half_life) for half_life in HALF_LIVES]
    people, nearest = then.population, then.nearest[:, :10]
    sizes = [people, people / then.localities.area_km2.to_numpy(), people[nearest].mean(axis=1)]
    amenities = now.amenity_counts(now.populations[:, len(then.censuses.years) - 1]).to_numpy(float)[rows]
    columns = [
        *rates,
        *(around(then, rate) for rate in rates),
        around(then, rates[-1], neighbours=40),
        np.average(np.nan_to_num(rates[-1])[nearest], axis=1, weights=people[nearest]),
        *(np.log(size / np.median(size)) for size in sizes),
        amenities / people[:, None],
    ]
    return np.nan_to_num(np.column_stack(columns))
