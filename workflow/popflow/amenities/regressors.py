"""The backcast's candidate models. Each predicts ln(1 + count) from the residents within each radius."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVR


class Regressor(NamedTuple):
    """An estimator, whether it sees logged predictors, and the settings that tuning tries."""

    estimator: BaseEstimator
    logged: bool
    grid: dict[str, list[Any]]

    def pipeline(self) -> Pipeline:
        transform = FunctionTransformer(np.log1p if self.logged else None)
        return Pipeline([("log", transform), ("scale", StandardScaler()), ("model", self.estimator)])


REGRESSORS = {
    "power-law": Regressor(LinearRegression(), True, {}),
    "linear": Regressor(LinearRegression(), False, {}),
    "svm": Regressor(SVR(), True, {"C": [0.3, 3], "gamma": [0.02, 0.1]}),
    "gradient-boosting": Regressor(
        HistGradientBoostingRegressor(
            max_iter=40, max_bins=63, min_samples_leaf=10, early_stopping=False, random_state=0
        ),
        True,
        {"max_depth": [2, 4]},
    ),
    "nearest-neighbours": Regressor(KNeighborsRegressor(weights="uniform"), True, {"n_neighbors": [5, 15, 45]}),
}
