"""How a law's error is counted.

Each estimator gives, for expected flows μ, their loss, the weights ω and the scores: the loss's slope in log μ,
negated.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Terms = tuple[float, np.ndarray, np.ndarray]


class Estimator(NamedTuple):
    """`unlisted` treats every pair as one with no row. `listed` then replaces that for those with one."""

    unlisted: Callable[[np.ndarray], Terms]
    listed: Callable[[np.ndarray, np.ndarray], Terms]


def _poisson(flow: np.ndarray, mean: np.ndarray) -> Terms:
    return np.sum(mean - flow - flow * np.log(mean / flow)), mean, flow - mean


def _squares(flow: np.ndarray, mean: np.ndarray) -> Terms:
    return np.sum((flow - mean) ** 2) / 2, mean**2, mean * (flow - mean)


def _squares_of_zeros(mean: np.ndarray) -> Terms:
    squares = mean**2
    return squares.sum() / 2, squares, -squares


def _logs(flow: np.ndarray, mean: np.ndarray) -> Terms:
    errors = np.log(flow / mean)
    return np.sum(errors**2) / 2, np.ones(len(flow)), errors


def censored_poisson(below: float) -> Estimator:
    """An unlisted pair has fewer than `below` trips."""
    from scipy.special import gammaincc, gammaln

    count = np.ceil(below)

    def unlisted(mean: np.ndarray) -> Terms:
        weights, scores = np.zeros(mean.shape), np.zeros(mean.shape)
        # Elsewhere the chance of reaching the limit is under 1e-13.
        near = mean > np.exp((gammaln(count + 1) - 30) / count)
        large = mean[near]
        at_limit = count * np.log(large) - large - gammaln(count)
        # Far above the limit, the chance is its largest term over that term's share, near 1 − (count − 1) / μ.
        chance = gammaincc(count, large)
        log_chance = np.where(chance > 1e-250, np.log(chance), at_limit - np.log(np.abs(large - count + 1)))
        hazard = np.exp(at_limit - log_chance)
        weights[near], scores[near] = np.maximum(hazard * (count - large + hazard), 0), -hazard
        return -log_chance.sum(), weights, scores

    return Estimator(unlisted, _poisson)


ESTIMATORS = {
    "poisson": Estimator(lambda mean: (mean.sum(), mean, -mean), _poisson),
    "least-squares": Estimator(_squares_of_zeros, _squares),
    # Zero has no logarithm, so only listed pairs count.
    "log-linear": Estimator(lambda mean: (0, np.zeros(mean.shape), np.zeros(mean.shape)), _logs),
}
