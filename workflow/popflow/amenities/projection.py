"""The amenities known at a launch, carried to other populations."""

from typing import Any

import numpy as np
import pandas as pd

from popflow.amenities.backcast import Backcast, fit_backcast
from popflow.amenities.regressors import REGRESSORS
from popflow.study.base_period import BasePeriod


def backcast_at_launch(base: BasePeriod, **tuning: Any) -> Backcast | None:
    """Fitted on the census that the amenities stand for, or on the nearest to it in the base period."""
    if base.amenities is None:
        return None
    census = base.censuses.years.index(base.censuses.nearest(base.amenities.census_time))
    counts = base.amenities.counts.loc[:, base.amenities.counts.any()]
    return fit_backcast(counts, base.populations[:, census], base.amenities.catchments, **tuning)[0]


class AmenityProjection:
    """The observed counts times the change that a power law of residents predicts. A tree's steps make poor ratios."""

    def __init__(self, base: BasePeriod) -> None:
        self._ids = base.localities.index
        power_law = {"power-law": REGRESSORS["power-law"]}
        self._backcast = backcast_at_launch(base, test_share=0.25, folds=2, seed=0, regressors=power_law)

    def counts(self, population: np.ndarray) -> pd.DataFrame:
        """By locality and type. It has no columns if no amenities are known."""
        if self._backcast is None:
            return pd.DataFrame(index=self._ids)
        return self._backcast.project(population)
