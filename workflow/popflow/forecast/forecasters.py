"""The family of forecasters. A new one is one row here."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from popflow.forecast.members import Forecast, boosting, extrapolations, partners, pooled, state_space
from popflow.study.base_period import BasePeriod


class Forecaster(NamedTuple):
    """`fit` learns from a base period, if that is one that it `can_use`.

    `prior` is its weight in the headline model before any backtest. None keeps it out.
    """

    fit: Callable[[BasePeriod], Forecast]
    prior: float | None
    can_use: Callable[[BasePeriod], bool] = lambda base: True
    baseline: bool = False
    uses_amenities: bool = False


def _formula(method: Callable[..., np.ndarray], **options: bool) -> Callable[[BasePeriod], Forecast]:
    return lambda base: partial(method, base, **options)


# The baselines extend raw counts, as a spreadsheet would. That compounds a jump, so they are no members.
FORECASTERS = {
    "no-change": Forecaster(_formula(extrapolations.no_change), None, baseline=True),
    "national-rates": Forecaster(
        _formula(extrapolations.national_rates), None, lambda base: not base.rates.empty, baseline=True
    ),
    "constant-share": Forecaster(_formula(extrapolations.constant_share), 0, baseline=True),
    "share-of-growth": Forecaster(_formula(extrapolations.share_of_growth), None, baseline=True),
    "linear": Forecaster(_formula(extrapolations.linear), None, baseline=True),
    "exponential": Forecaster(_formula(extrapolations.exponential), None, baseline=True),
    "damped-share": Forecaster(_formula(extrapolations.damped_share), None, baseline=True),
    "wilson": Forecaster(_formula(extrapolations.wilson), None, baseline=True),
    "cleaned-linear": Forecaster(_formula(extrapolations.linear, cleaned=True), 0),
    "neighbours": Forecaster(pooled.fit, 1),
    "partners": Forecaster(partners.fit, 0, lambda base: base.flows is not None),
    "state-space": Forecaster(state_space.fit, 1),
    "gradient-boosting": Forecaster(boosting.fit, 1, boosting.has_examples, uses_amenities=True),
}


def members_of(base: BasePeriod) -> list[str]:
    """The forecasters that the headline model can combine at a launch."""
    return [name for name, member in FORECASTERS.items() if member.prior is not None and member.can_use(base)]


def fit_forecasters(base: BasePeriod, names: Iterable[str] = FORECASTERS) -> dict[str, Forecast]:
    # One thread each, so that sums round alike on any number of cores. Launches run side by side instead.
    with threadpool_limits(1):
        return {name: FORECASTERS[name].fit(base) for name in names if FORECASTERS[name].can_use(base)}


def predict_with(fitted: Mapping[str, Forecast], years: np.ndarray) -> dict[str, np.ndarray]:
    with threadpool_limits(1):
        return {name: forecast(years) for name, forecast in fitted.items()}


def run_forecasters(base: BasePeriod, years: np.ndarray, names: Iterable[str] = FORECASTERS) -> dict[str, np.ndarray]:
    return predict_with(fit_forecasters(base, names), years)
