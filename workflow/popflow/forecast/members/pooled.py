"""A locality's long-run growth, pooled with its neighbours'."""

import numpy as np

from popflow.forecast.members import Forecast
from popflow.forecast.national import project_nation
from popflow.study.base_period import BasePeriod
from popflow.study.robust import median

NEIGHBOURS = 10
HALF_LIFE = 20
OWN_SHARE, NEIGHBOURS_SHARE = 0.5, 0.25
# Rates are stated for this many years ahead, and fade with this time constant.
REFERENCE_YEARS, FADING_YEARS = 5, 20


def around(base: BasePeriod, values: np.ndarray, neighbours: int = NEIGHBOURS) -> np.ndarray:
    """The median of the nearest localities' values, or zero if they have none."""
    return np.nan_to_num(median(values[base.nearest[:, :neighbours]], axis=1))


def faded(years: np.ndarray) -> np.ndarray:
    """The years' worth of a fading rate that these years hold."""
    return REFERENCE_YEARS * np.expm1(-years / FADING_YEARS) / np.expm1(-REFERENCE_YEARS / FADING_YEARS)


def grow(base: BasePeriod, change: np.ndarray, years: np.ndarray) -> np.ndarray:
    """The forecast in which log shares change by this much, localities × years."""
    return project_nation(base).scale(base.jump_off[:, None] * np.exp(change), years)


def at_fading_rate(base: BasePeriod, rate: np.ndarray) -> Forecast:
    """The forecast in which each log share changes at its own yearly rate, which fades."""
    return lambda years: grow(base, np.outer(rate, faded(years)), years)


def fit(base: BasePeriod) -> Forecast:
    own = base.growth.rate(base.growth.local, HALF_LIFE)
    return pooled_with(base, own, around(base, own))


def pooled_with(base: BasePeriod, own: np.ndarray, nearby: np.ndarray) -> Forecast:
    rate = OWN_SHARE * np.where(np.isnan(own), nearby, own) + NEIGHBOURS_SHARE * nearby
    return at_fading_rate(base, rate)
