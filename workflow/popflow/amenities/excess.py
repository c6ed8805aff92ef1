"""Amenities beyond what a locality's people and land would suggest."""

import numpy as np

from popflow.study.base_period import BasePeriod


def amenity_excess(base: BasePeriod) -> np.ndarray:
    """Localities × types: log(1 + count), less its regression on the population that it stands for and the area.

    It has no columns if the base period has no amenities.
    """
    if base.amenities is None:
        return np.zeros((len(base.localities), 0))
    census = base.censuses.years.index(base.censuses.nearest(base.amenities.census + 0.5))
    size, counts = np.log(base.populations[:, census]), np.log1p(base.amenities.counts.to_numpy(float))
    predictors = np.column_stack([np.ones(len(size)), size, size**2, np.log(base.localities.area_km2)])
    return (counts - predictors @ np.linalg.lstsq(predictors, counts)[0])[:, np.ptp(counts, axis=0) > 0]
