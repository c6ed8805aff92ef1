"""The errors of one forecast, from which the intervals of localities and of any sum of them follow alike.

A locality's error in log population is that of its control area, the country or its town, plus the error in its share
of that area. The errors in shares have a part for each region, each parent unit and each locality.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from popflow.forecast.intervals.error_model import LEVELS

# No bound lies further from its forecast than this factor's logarithm.
LARGEST_MARGIN = np.log(20)


class Errors(Protocol):
    def margins(self, areas: sparse.csr_array) -> np.ndarray:
        """Areas × horizons × bounds: how far each bound's logarithm lies from the forecast's.

        `areas` has a row for each area, with the fraction of each unit's people that it holds.
        """


@dataclass(frozen=True)
class NationalErrors:
    """`sd` is the standard deviation of the country's log total at each horizon."""

    sd: np.ndarray

    def margins(self, areas: sparse.csr_array) -> np.ndarray:
        return np.broadcast_to(np.outer(self.sd, np.abs(ndtri(LEVELS))), (areas.shape[0], len(self.sd), len(LEVELS)))


@dataclass(frozen=True)
class SomeHorizons:
    errors: Errors
    positions: np.ndarray

    def margins(self, areas: sparse.csr_array) -> np.ndarray:
        return self.errors.margins(areas)[:, self.positions]


def membership(labels: np.ndarray, units: int | None = None) -> sparse.csr_array:
    """Units × localities, with a one where a locality's label is the unit's number."""
    shape = (labels.max(initial=0) + 1 if units is None else units, len(labels))
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), shape=shape)


@dataclass(frozen=True)
class CorrelatedErrors:
    """`people` and `widths` are localities × horizons, and the bounds are `multiples` of a width.

    `jump_off_widths` are the further errors of the localities that the launch missed, which no other makes up for.
    `loadings` is localities × independent causes of error, with rows of length one. `controls` is control areas ×
    localities, and `control_errors` are those areas' own. Each of `narrowings` gives, for some areas, the share of
    their variance at each horizon that a later count leaves.
    """

    people: np.ndarray
    widths: np.ndarray
    jump_off_widths: np.ndarray
    multiples: np.ndarray
    loadings: sparse.csr_array
    controls: sparse.csr_array
    control_errors: Errors
    narrowings: tuple[Callable[[sparse.csr_array], np.ndarray], ...] = ()

    def margins(self, areas: sparse.csr_array) -> np.ndarray:
        people = self.people[:, -1]
        held = (areas * people) @ self.controls.T * (1 / np.maximum(self.controls @ people, 1e-9))
        of_controls = self.control_errors.margins(sparse.csr_array(held))
        of_shares = (
            np.hypot(self._share_widths(areas) * self._scale, self._jump_off_widths(areas))[..., None] * self.multiples
        )
        for narrowing in self.narrowings:
            left = np.sqrt(narrowing(areas))[..., None]
            of_shares = of_shares * left
            # Towns have heard of the count themselves.
            if isinstance(self.control_errors, NationalErrors):
                of_controls = of_controls * left
        return np.minimum(np.hypot(of_controls, of_shares), LARGEST_MARGIN)

    @cached_property
    def _scale(self) -> np.ndarray:
        """By horizon. Making shares add up narrows them, but the widths were measured on shares that did."""
        found = self._share_widths(sparse.eye_array(len(self.people), format="csr"))
        has_others = (self.controls.T @ self.controls.sum(axis=1)) > 1
        ratios = (self.widths[has_others] + 1e-12) / (found[has_others] + 1e-12)
        return np.clip(np.median(ratios, axis=0), 1, 2) if has_others.any() else np.ones(self.people.shape[1])

    def _jump_off_widths(self, areas: sparse.csr_array) -> np.ndarray:
        missed = np.flatnonzero(self.jump_off_widths.any(axis=1))
        shares, found = _people_weighted(areas, self.people[:, 0])[:, missed], []
        for widths in self.jump_off_widths[missed].T:
            found.append(np.sqrt(((shares * widths) @ self.loadings[missed]).power(2).sum(axis=1)))
        return np.column_stack(found)

    def _share_widths(self, areas: sparse.csr_array) -> np.ndarray:
        """Areas × horizons: the width of the mean error of an area's people, less that of their control areas."""
        found = np.empty((areas.shape[0], self.people.shape[1]))
        for at, (people, widths) in enumerate(zip(self.people.T, self.widths.T, strict=True)):
            own, control = _people_weighted(areas, people), _people_weighted(self.controls, people)
            in_controls = own @ self.controls.T
            own_errors, control_errors = (own * widths) @ self.loadings, (control * widths) @ self.loadings
            # The squared length of own_errors - in_controls @ control_errors, which written out would be dense.
            own_variance = own_errors.multiply(own_errors).sum(axis=1)
            covariance = (own_errors @ control_errors.T).multiply(in_controls).sum(axis=1)
            control_variance = (in_controls @ (control_errors @ control_errors.T)).multiply(in_controls).sum(axis=1)
            variance = own_variance - 2 * covariance + control_variance
            found[:, at] = np.sqrt(np.where(variance > 1e-9 * own_variance, variance, 0))
        return found


def shared_causes(units: list[np.ndarray], correlations: tuple[float, ...]) -> sparse.csr_array:
    """Loadings for localities whose errors have these correlations within ever smaller `units`, given as labels."""
    size, blocks, shared = len(units[0]), [], 0.0
    for labels, correlation in zip(units, correlations, strict=True):
        # What all localities share is no error in their shares.
        if labels.max() > 0:
            blocks.append(membership(labels).T * np.sqrt(correlation - shared))
            shared = correlation
    return sparse.hstack([*blocks, sparse.eye_array(size) * np.sqrt(1 - shared)], format="csr")


def _people_weighted(areas: sparse.csr_array, people: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(areas * people * (1 / np.maximum(areas @ people, 1e-9))[:, None])
