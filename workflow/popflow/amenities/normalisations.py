"""Ways to put features on one scale. Each takes a feature's values at the fit, and returns a frozen transform."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

CONSTANT = "constant"
Transform = Callable[[np.ndarray], np.ndarray]


def unchanged(fitted: np.ndarray) -> Transform:
    return lambda values: values


def min_max(fitted: np.ndarray) -> Transform:
    """ln(1 + x), stretched so that the fitted values span 0 to 1."""
    low, span = np.log1p(fitted).min(), np.ptp(np.log1p(fitted)) or 1
    return lambda values: np.maximum((np.log1p(values) - low) / span, 0)


def adjusted_z_score(fitted: np.ndarray) -> Transform:
    """The z-score of ln(1 + x) plus one, and never below zero."""
    z_score = _z_score(np.log1p(fitted))
    return lambda values: np.maximum(z_score(np.log1p(values)) + 1, 0)


def logistic_z_score(fitted: np.ndarray) -> Transform:
    """The logistic function of x's z-score."""
    z_score = _z_score(fitted)
    return lambda values: (1 + np.tanh(z_score(values) / 2)) / 2


def percentile(fitted: np.ndarray) -> Transform:
    """x's rank among the fitted values over their number. Equal values share their mean rank."""
    levels, times = np.unique(fitted, return_counts=True)
    ranks = (np.cumsum(times) - (times - 1) / 2) / len(fitted)
    return lambda values: np.interp(values, levels, ranks)


def _z_score(fitted: np.ndarray) -> Transform:
    mean, deviation = fitted.mean(), fitted.std() if np.ptp(fitted) else 1
    return lambda values: (values - mean) / deviation


NORMALISATIONS: dict[str, Callable[[np.ndarray], Transform]] = {
    "none": unchanged,
    "min-max": min_max,
    "adjusted-z-score": adjusted_z_score,
    "logistic-z-score": logistic_z_score,
    "percentile": percentile,
}


class Normaliser:
    """A normalisation frozen at a fitted table. Features that are the same everywhere say nothing, and are left out."""

    def __init__(self, normalisation: str, fitted: "pd.DataFrame") -> None:
        varying = fitted.columns[fitted.nunique() > 1]
        self._transforms = {name: NORMALISATIONS[normalisation](fitted[name].to_numpy(float)) for name in varying}
        self.names = list(varying) or [CONSTANT]

    def __call__(self, table: "pd.DataFrame") -> np.ndarray:
        columns = [transform(table[name].to_numpy(float)) for name, transform in self._transforms.items()]
        return np.column_stack(columns or [np.ones(len(table))])
