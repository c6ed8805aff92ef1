"""Fisher scoring for a law's coefficients.

A constrained side has a free effect for each zone, as a regression on dummies would. They are eliminated from each
step, so no design matrix is ever built.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.errors import InputError
from popflow.flows.constraints import ratio, solve_two_way
from popflow.flows.estimation.estimators import ESTIMATORS, Estimator
from popflow.flows.estimation.moments import Moments, add_moments, block_moments
from popflow.flows.laws.law import Law, Parameter
from popflow.flows.pairs import Block, Pairs

MOST_STEPS, HALVINGS = 100, 12
LARGEST_FACTOR = 4
PLAIN_STEPS = 4


@dataclass(frozen=True)
class _Point:
    """The free coefficients, and the logarithms of each origin's and destination's effect."""

    values: np.ndarray
    rows: np.ndarray
    columns: np.ndarray


class Newton:
    """One fit. `free` names the coefficients that it moves."""

    def __init__(
        self,
        law: Law,
        pairs: Pairs,
        observed: sparse.csr_array,
        rows: np.ndarray,
        constraint: tuple[bool, bool],
        estimator: Estimator,
        fixed: Mapping[str, float],
    ) -> None:
        self._law, self._pairs, self._observed, self._rows = law, pairs, observed, rows
        self._constraint, self._estimator, self._fixed = constraint, estimator, fixed
        terms, self._kernel = law.terms(pairs, constraint), law.all_parameters(pairs)
        sizes = len(pairs.origins), len(pairs.destinations)
        every = [*(Parameter(name, 1) for side in terms for name in side), *self._kernel]
        self.names, self._free = [each.name for each in every], [each for each in every if each.name not in fixed]
        self.free = [each.name for each in self._free]
        self._sloped = [at for at, each in enumerate(self._kernel) if each.name not in fixed]
        self._designs, self._offsets = [], []
        for side, size in zip(terms, sizes, strict=True):
            self._designs.append(np.column_stack([np.ones(size), *(side[name] for name in side if name not in fixed)]))
            self._offsets.append(sum((fixed[name] * side[name] for name in side if name in fixed), np.zeros(size)))
        self._path: list[tuple[np.ndarray, np.ndarray]] = []
        self._totals = observed.sum(axis=1), observed[rows].sum(axis=0)
        self._weights = np.zeros((len(rows), sizes[1])) if all(constraint) else None

    def run(self, start: Mapping[str, float], tolerance: float) -> tuple[pd.DataFrame, bool]:
        """The coefficients with their standard errors, and whether they converged."""
        table = pd.DataFrame({"estimate": pd.Series(start, dtype=float)[self.names], "se": np.nan, "robust_se": np.nan})
        if not self.free:
            return table, True
        point = self._levelled(np.array([start[name] for name in self.free]))
        probe = np.zeros((len(point.columns), len(self.free) * self._constraint[1]))
        moments = self._moments(point, probe)
        if not np.isfinite(moments.loss):
            raise InputError("The law gives no chance to a listed pair. Check the masses, costs and fixed values.")
        last = 0.0
        for _ in range(MOST_STEPS):
            step, covariance, by_origin, probe = self._step(point, moments)
            scale = np.abs(point.values) + np.sqrt(np.abs(np.diag(covariance))) + 1e-300
            size = max(
                np.max(np.abs(step.values) / scale), np.abs(step.rows).max() / 100, np.abs(step.columns).max() / 100
            )
            # Where steps are shrinking quadratically, the next is known to be small enough without being taken.
            if converged := size < tolerance or (
                size < 1e-3
                and 10 * size**3 < tolerance * last**2
                and self._law.is_log_linear
                and self._estimator is ESTIMATORS["poisson"]
            ):
                point = self._moved(point, step, 1)
                break
            for halvings in range(HALVINGS):
                trial = self._moved(point, step, 0.5**halvings)
                if (found := self._moments(trial, probe)).loss <= moments.loss * (1 + 1e-12):
                    break
            else:
                # No step helps, so the loss is as low as its rounding lets it be.
                converged = size < 1e-3
                break
            point, moments, last = trial, found, size
        influence = by_origin @ covariance
        errors = [np.sqrt(self._dispersion(moments) * np.diag(covariance)), np.sqrt((influence**2).sum(axis=0))]
        table.loc[self.free] = np.column_stack([point.values, *np.where(np.diag(covariance) > 0, errors, np.nan)])
        return table, bool(converged)

    def _mean(self, point: _Point, sloped: list[int]) -> Callable[[Block], tuple[np.ndarray, list[np.ndarray]]]:
        origins, destinations, slopes = np.split(point.values, np.cumsum([each.shape[1] - 1 for each in self._designs]))
        by_origin = np.exp(point.rows + self._offsets[0] + self._designs[0][:, 1:] @ origins)
        by_destination = np.exp(point.columns + self._offsets[1] + self._designs[1][:, 1:] @ destinations)
        values = np.array([self._fixed.get(each.name, 0.0) for each in self._kernel])
        values[self._sloped] = slopes

        def mean(block: Block) -> tuple[np.ndarray, list[np.ndarray]]:
            weights, found = self._law.weights(block, values, sloped)
            weights *= by_origin[block.rows, None]
            weights *= by_destination
            return weights, found

        return mean

    def _levelled(self, values: np.ndarray) -> _Point:
        """The start, with effects or a constant that bring its totals near the observed."""
        point = _Point(values, *(np.zeros(len(totals)) for totals in self._totals))
        for side in (1, 0, 1, 0) if all(self._constraint) else (int(self._constraint[1]),):
            sums = self._sums(point, 1 - side)
            with np.errstate(divide="ignore"):
                if side:
                    point.columns[:] += np.log(ratio(self._totals[1], np.sum(sums, axis=0)))
                elif self._constraint[0]:
                    point.rows[self._rows] += np.log(ratio(self._totals[0][self._rows], np.concatenate(sums)))
                elif "constant" in self.free:
                    values[0] += np.log(self._totals[1].sum() / np.concatenate(sums).sum())
        return point

    def _sums(self, point: _Point, axis: int) -> list[np.ndarray]:
        mean = self._mean(point, [])
        return list(self._pairs.map(lambda block: mean(block)[0].sum(axis=axis), self._rows))

    def _moments(self, point: _Point, probe: np.ndarray) -> Moments:
        with np.errstate(over="ignore"):
            mean, terms = self._mean(point, self._sloped), (self._designs[0], self._designs[1], probe)

        def work(block: Block) -> tuple[Moments, np.ndarray]:
            part, weights = block_moments(
                block, *mean(block), self._observed, self._estimator, terms, self._constraint[1]
            )
            if self._weights is not None:
                self._weights[np.searchsorted(self._rows, block.rows)] = weights
            return part, block.rows

        total = None
        with np.errstate(all="ignore"):
            for part, rows in self._pairs.map(work, self._rows):
                total = add_moments(total, part, rows, len(point.rows))
        assert total is not None
        return total

    def _step(self, point: _Point, moments: Moments) -> tuple[_Point, np.ndarray, np.ndarray, np.ndarray]:
        """Newton's step, the inverse information, each origin's share of the gradient, and the next probe."""
        rows, columns = moments.row_weights[:, 1:], moments.column_weights[:, 1:] if self._constraint[1] else None
        by_row, by_column = self._effects(moments)
        information, gradient = moments.information, moments.row_scores[:, 1:].sum(axis=0)
        absorbed = rows.T @ by_row + (0 if columns is None else columns.T @ by_column)
        whole = np.sqrt(np.abs(np.diag(information))) + 1e-100
        information, gradient = information - absorbed[:, :-1], gradient - absorbed[:, -1]
        covariance = _inverse(information, whole)
        values = _bounded_step(
            self._corrected(information, point.values, gradient), whole, gradient, *self._room(point)
        )
        step = _Point(values, *(self._damped(each[:, -1]) - each[:, :-1] @ values for each in (by_row, by_column)))
        by_origin = moments.row_scores[:, 1:] - moments.row_scores[:, :1] * by_row[:, :-1]
        if columns is None:
            return step, covariance, by_origin, by_column[:, :0]
        return step, covariance, by_origin - moments.row_probes, np.ascontiguousarray(by_column[:, :-1])

    def _room(self, point: _Point) -> tuple[np.ndarray, np.ndarray]:
        """How far each coefficient may move. A rate, which must stay positive, changes by a limited factor."""
        low, high = np.array([(each.low, each.high) for each in self._free]).T
        positive = np.array([each.positive for each in self._free])
        low = np.where(positive, np.maximum(low, point.values / LARGEST_FACTOR), low)
        high = np.where(positive, np.minimum(high, point.values * LARGEST_FACTOR), high)
        return low - point.values, high - point.values

    def _corrected(self, information: np.ndarray, values: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        """Under a law that fits badly, Fisher's information is far from the curvature, and steps would crawl. Broyden,
        Fletcher, Goldfarb and Shanno's update mends it from the last few gradients."""
        self._path.append((values, gradient))
        if len(self._path) <= PLAIN_STEPS:
            return information
        for (before, slope_before), (after, slope_after) in pairwise(self._path[-min(len(values), PLAIN_STEPS) - 1 :]):
            step, change = after - before, slope_before - slope_after
            expected = information @ step
            if 0.02 * (step @ expected) < step @ change and step @ expected > 0:
                information = information + np.outer(change, change) / (step @ change)
                information -= np.outer(expected, expected) / (step @ expected)
        return information

    def _damped(self, effects: np.ndarray) -> np.ndarray:
        """With one side constrained, the exact step for Poisson or squared errors is log(1 + Newton's)."""
        if self._estimator is ESTIMATORS["log-linear"]:
            return effects
        return np.arcsinh(effects) if all(self._constraint) else np.log1p(np.maximum(effects, -0.99))

    def _effects(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        """The weighted regressions on the zones' dummies of each covariate, and last of the residual."""
        row_sums, rows = moments.row_weights[:, :1], np.c_[moments.row_weights[:, 1:], moments.row_scores[:, 0]]
        by_row = ratio(rows, row_sums) * self._constraint[0]
        if not self._constraint[1]:
            return by_row, np.zeros((len(self._totals[1]), rows.shape[1]))
        column_sums, columns = (
            moments.column_weights[:, :1],
            np.c_[moments.column_weights[:, 1:], moments.column_scores],
        )
        if (weights := self._weights) is None:
            return by_row, ratio(columns, column_sums)
        sums = row_sums[self._rows, 0], column_sums[:, 0]
        wanted = columns.T - by_row[self._rows].T @ weights
        by_column = np.column_stack([solve_two_way(weights, (1, 1), sums, each, 1e-4) for each in wanted])
        by_row[self._rows] -= ratio(weights @ by_column, row_sums[self._rows])
        return by_row, by_column

    def _dispersion(self, moments: Moments) -> float:
        """The variance of the errors, for the estimators that do not assume one."""
        if self._estimator.listed is ESTIMATORS["poisson"].listed:
            return 1.0
        counts = len(self._rows), int((self._totals[1] > 0).sum() if self._constraint[1] else len(self._totals[1]))
        pairs = counts[0] * counts[1] - len(self._rows) * (self._pairs.square and not self._pairs.within)
        pairs = self._observed[self._rows].nnz if self._estimator is ESTIMATORS["log-linear"] else pairs
        effects = np.dot(counts, self._constraint) - all(self._constraint)
        return 2 * moments.loss / max(pairs - effects - len(self.free), 1)

    @staticmethod
    def _moved(point: _Point, step: _Point, share: float) -> _Point:
        return _Point(
            point.values + share * step.values, point.rows + share * step.rows, point.columns + share * step.columns
        )


def _inverse(information: np.ndarray, sizes: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
    """Zero for a coefficient that the constraint leaves no information about."""
    scale = (among & (np.diag(information) > 1e-11 * sizes**2)) / sizes
    scale = np.outer(scale, scale)
    return scale * np.linalg.pinv(scale * information, rcond=1e-12, hermitian=True)


def _bounded_step(
    information: np.ndarray, sizes: np.ndarray, gradient: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """Walk toward Newton's step. A coefficient that meets a bound stays there, and the others are solved again."""
    step, moving = np.zeros(len(gradient)), ~(((low >= 0) & (gradient < 0)) | ((high <= 0) & (gradient > 0)))
    while moving.any():
        rest = _inverse(information, sizes, moving) @ (gradient - information @ step)
        reach = np.divide(np.where(rest > 0, high, low) - step, rest, out=np.full(len(rest), np.inf), where=rest != 0)
        if reach.min() >= 1:
            return step + rest
        step += reach.min() * rest
        moving[reach.argmin()] = False
    return step.clip(low, high)
