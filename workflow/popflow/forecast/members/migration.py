"""The generalized radiation model, fitted so that it generalises.

It sees every earlier interval, under a robust loss on migration rates, and each α is drawn toward its neighbours'.
A locality's pull is its population times a weighted sum of features, so that the features tell pull per resident, and
times a shrunken, spatially smooth `appeal` for whatever the features miss.
"""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from popflow.flows.radiation import Radiation
from popflow.forecast.features import Normaliser
from popflow.forecast.grm import descend, positive
from popflow.forecast.growth import PERSISTENCE
from popflow.forecast.known import Known
from popflow.forecast.members.pooled import NEIGHBOURS, faded, grow
from popflow.forecast.robust import SD_PER_MAD
from popflow.geography.neighbours import sort_neighbours

HALF_LIFE = 10
# One vector register's worth. Any older have little weight left.
MOST_INTERVALS = 16
ALPHA_SHRINKAGE, APPEAL_SHRINKAGE, WEIGHT_SHRINKAGE = 0.1, 0.03, 10
# How much more of a locality's appeal comes from its neighbours' terms than from its own.
APPEAL_SHARED = 3
STEPS, LEARNING_RATE = 120, 0.1
START_ALPHA = 0.02
SMALLEST_SCALE = 1e-4
# A hamlet beside a city can be sent many times its own people in a year.
FASTEST = 0.1


class Migration:
    """The model fitted to what was known at a launch: `alpha` and `appeal` by locality, and `weights` by feature."""

    def __init__(self, known: Known, threads: int = 1) -> None:
        self._known = known
        self.law = Radiation(sort_neighbours(known.localities.lon, known.localities.lat), threads)
        self._normalise = Normaliser("logistic-z-score", self._raw_features(known.population))
        self.weights = pd.Series(0.0, index=self._normalise.names)
        self.alpha = np.full(len(known.population), START_ALPHA)
        self.appeal = np.ones(len(known.population))
        if len(intervals := np.flatnonzero(~np.isnan(known.growth.national))[-MOST_INTERVALS:]):
            self._fit(intervals)

    def pull(self, population: np.ndarray) -> np.ndarray:
        inputs = (population * self.appeal)[:, None], self._features(population)[:, None], self.weights.to_numpy()
        return _pull(*map(torch.tensor, inputs)).numpy()[:, 0]

    def net_rate(self, population: np.ndarray) -> np.ndarray:
        arrivals, departures = self.law.totals(self.pull(population), self.alpha * population)
        return (arrivals - departures) / population

    def _raw_features(self, population: np.ndarray) -> pd.DataFrame:
        """Relative to the country, so that its growth alone changes no feature."""
        share = population * self._known.population.sum() / population.sum()
        amenities = self._known.amenity_counts(share)
        return np.log1p(amenities.assign(population=share, density=share / self._known.localities.area_km2))

    def _features(self, population: np.ndarray) -> np.ndarray:
        return self._normalise(self._raw_features(population)) - 0.5

    def _fit(self, intervals: np.ndarray) -> None:
        known, growth = self._known, self._known.growth
        people = np.sqrt(known.populations[:, intervals] * known.populations[:, intervals + 1])
        other = [known.local_rates.growth_between(*growth.times[at : at + 2]) for at in intervals]
        observed = growth.local[:, intervals] / growth.lengths[intervals] - np.column_stack(other)
        seen = ~np.isnan(observed)
        # Moves within the country add up to nothing. What is left over belongs to the national projection.
        observed = np.nan_to_num(observed - np.nansum(observed * people, axis=0) / (people * seen).sum(axis=0))
        importance = (growth.recency(HALF_LIFE) * growth.lengths)[intervals]
        scale = max(SD_PER_MAD * np.median(np.abs(observed[seen] - np.median(observed[seen]))), SMALLEST_SCALE)
        features = np.stack([self._features(column) for column in people.T], axis=1)
        population, inputs, target, trust = (
            torch.tensor(values, dtype=torch.float32)
            for values in (people, features, observed, seen * importance / importance.sum())
        )
        nearest = torch.tensor(known.nearest[:, :NEIGHBOURS].copy())
        weights = torch.zeros(features.shape[2], requires_grad=True)
        logits = torch.full((len(people), 1), np.log(START_ALPHA / (1 - START_ALPHA)), requires_grad=True)

        unexplained = torch.zeros((len(people), 1), requires_grad=True)

        def appeal() -> Tensor:
            return torch.exp(unexplained + APPEAL_SHARED * unexplained[nearest].mean(dim=1))

        def loss() -> Tensor:
            alpha = torch.sigmoid(logits)
            arrivals, departures = self.law(_pull(population * appeal(), inputs, weights), alpha * population)
            misfit = _soft_absolute(((arrivals - departures) / population - target) / scale)
            roughness = _soft_absolute((alpha - alpha[nearest].mean(dim=1)) / scale)
            size = APPEAL_SHRINKAGE * unexplained.square().sum() + WEIGHT_SHRINKAGE * weights.square().sum()
            return (trust * misfit).sum() + ALPHA_SHRINKAGE * roughness.sum() + size

        descend(loss, [weights, logits, unexplained], STEPS, LEARNING_RATE)
        self.appeal = appeal().detach().numpy()[:, 0].astype(float)
        self.weights[:] = weights.detach().numpy().astype(float)
        self.alpha = torch.sigmoid(logits).detach().numpy()[:, 0].astype(float)


def _pull(population: Tensor, features: Tensor, weights: Tensor) -> Tensor:
    return population * positive(1 + features @ weights)


def _soft_absolute(values: Tensor) -> Tensor:
    """Half the square near zero and the absolute value far from it."""
    return torch.sqrt(1 + values.square()) - 1


def migration(known: Known, years: np.ndarray) -> np.ndarray:
    """Step year by year, with amenities projected again from each year's population."""
    model, path = Migration(known), [np.zeros(len(known.population))]
    effective = faded(years)
    for _ in range(int(effective.max()) + 1):
        moved = model.net_rate(known.population * np.exp(path[-1]))
        path.append(path[-1] + PERSISTENCE * np.clip(moved, -FASTEST, FASTEST) + known.local_rates.recent_growth())
    changes, whole = np.column_stack(path), effective.astype(int)
    return grow(known, changes[:, whole] + np.diff(changes)[:, whole] * (effective - whole), years)
