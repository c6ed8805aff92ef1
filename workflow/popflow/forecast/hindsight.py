"""The most that amenities could have added to a backtest: a correction learnt from its own errors in other regions."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from popflow.amenities.excess import amenity_excess
from popflow.forecast.ensemble import HEADLINE
from popflow.study.base_period import BasePeriod
from popflow.study.robust import huber_fit

HINDSIGHT = "hindsight"
FOLDS, LOCALITIES_PER_TYPE = 5, 10


def corrected_with_hindsight(rows: pd.DataFrame, base: BasePeriod) -> dict[str, np.ndarray] | None:
    """The forecast `predicted` with a correction by size, density and amenities, and `without` the amenities.

    `rows` are one backtest's. None if they are too few to hold regions out.
    """
    at = base.localities.index.get_indexer(rows.id)
    excess, size = amenity_excess(base)[at], np.log(rows.start.to_numpy())
    if rows.region.nunique() < FOLDS or len(rows) < LOCALITIES_PER_TYPE * (excess.shape[1] + 3):
        return None
    plain = np.column_stack([np.ones(len(size)), size, np.log(base.localities.area_km2.to_numpy()[at])])
    fold, error = pd.factorize(rows.region, sort=True)[0] % FOLDS, np.log(rows.observed / rows[HEADLINE]).to_numpy()
    found = {}
    for name, predictors in {"predicted": np.column_stack([plain, excess]), "without": plain}.items():
        correction = np.empty(len(rows))
        for held in (fold == number for number in range(FOLDS)):
            with threadpool_limits(1):
                correction[held] = predictors[held] @ huber_fit(predictors[~held], error[~held])
        found[name] = rows[HEADLINE].to_numpy() * np.exp(correction)
    return found
