"""The generalized radiation model, fitted so that it generalises.

It sees every earlier interval, under a robust loss on migration rates, and each α is drawn toward its neighbours'.
A locality's pull is its population times exp(Σ w f), so that the features tell pull per resident, and times a
shrunken, spatially smooth `appeal` for whatever the features miss.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from popflow.amenities.normalisations import Normaliser
from popflow.amenities.projection import AmenityProjection
from popflow.migration.net import net_migration_rates
from popflow.radiation.descent import descend
from popflow.radiation.kernel import radiation_among
from popflow.study.base_period import BasePeriod
from popflow.study.robust import SD_PER_MAD

SIZES = ["population", "density"]
HALF_LIFE = 10
# One vector register's worth. Any older have little weight left.
MOST_INTERVALS = 16
# Of α and of appeal. Left loose they follow each locality's past, which forecasts best, but they then take the credit
# for what the features do.
FORECASTING, EXPLAINING = (0.1, 0.03), (0.5, 0.3)
WEIGHT_SHRINKAGE = 0.1
# How much more of a locality's appeal comes from its neighbours' terms than from its own.
APPEAL_SHARED = 3
STEPS, LEARNING_RATE = 120, 0.1
START_ALPHA = 0.02
SMALLEST_SCALE = 1e-4
NEIGHBOURS = 10


@dataclass(frozen=True)
class MigrationFit:
    """`weights` by feature, and `alpha` and `appeal` by locality, each with a column per fit."""

    weights: np.ndarray
    alpha: np.ndarray
    appeal: np.ndarray


class Migration:
    """The model on what was known at a launch. Its normalisation is frozen at that launch."""

    def __init__(self, base: BasePeriod, threads: int = 1) -> None:
        self._base, self._projection = base, AmenityProjection(base)
        self.law = radiation_among(base.localities, threads)
        launch = self._logged(base.jump_off)
        self.amenities = launch.columns[launch.nunique() > 1].drop(SIZES, errors="ignore")
        self.names = self.amenities.append(pd.Index(SIZES))
        self._normalise, self._centre = Normaliser("logistic-z-score", launch[self.amenities]), launch[SIZES].mean()

    def features(self, population: np.ndarray, added: pd.DataFrame | None = None) -> np.ndarray:
        """With amenities projected to this population, and then those `added`.

        Sizes stay plain logarithms. Squashed, they could not undo the factor of population, and amenities would.
        """
        logged = self._logged(population, added)
        return np.c_[self._normalise(logged)[:, : len(self.amenities)] - 0.5, logged[SIZES] - self._centre]

    def pull(self, fit: MigrationFit, population: np.ndarray, features: np.ndarray) -> np.ndarray:
        """For `population` as localities × fits."""
        return population * fit.appeal * np.exp(np.einsum("nf,fr->nr", features, fit.weights))

    def net(self, fit: MigrationFit, population: np.ndarray, pull: np.ndarray) -> np.ndarray:
        arrivals, departures = self.law(torch.tensor(pull), torch.tensor(fit.alpha * population))
        return (arrivals - departures).numpy()

    def fit(
        self,
        shrinkage: tuple[float, float] = EXPLAINING,
        emphasis: np.ndarray | None = None,
        shuffles: np.ndarray | None = None,
    ) -> MigrationFit:
        """One fit, or one for each column: of how much each locality counts, or of whose amenities it is given."""
        base, size = self._base, len(self._base.jump_off)
        fits = next((given.shape[1] for given in (emphasis, shuffles) if given is not None), 1)
        weights = torch.zeros((len(self.names), fits), requires_grad=True)
        logits = torch.full((size, fits), np.log(START_ALPHA / (1 - START_ALPHA)), requires_grad=True)
        unexplained = torch.zeros((size, fits), requires_grad=True)
        nearest = torch.tensor(base.nearest[:, :NEIGHBOURS].copy())

        def appeal() -> Tensor:
            return torch.exp(unexplained + APPEAL_SHARED * unexplained[nearest].mean(dim=1))

        if len(intervals := np.flatnonzero(~np.isnan(base.growth.national))[-MOST_INTERVALS:]):
            people, observed, importance, scale = self._evidence(intervals)
            features = np.stack([self.features(column) for column in people.T], axis=1)
            # Every tensor below is localities × fits × intervals.
            inputs = torch.tensor(features, dtype=torch.float32)[:, None].repeat(1, fits, 1, 1)
            if shuffles is not None:
                moved = self.names.get_indexer(self.amenities)
                inputs[..., moved] = inputs[:, 0][..., moved][shuffles]
            population, target, trust = (
                torch.tensor(values[:, None], dtype=torch.float32) for values in (people, observed, importance)
            )
            counts_for = torch.tensor(1.0 if emphasis is None else emphasis, dtype=torch.float32)

            def loss() -> Tensor:
                alpha = torch.sigmoid(logits)
                pull = population * appeal()[..., None] * (inputs * weights.T[:, None]).sum(dim=3).exp()
                arrivals, departures = self.law(pull.flatten(1), (alpha[..., None] * population).flatten(1))
                misfit = trust * _soft_absolute(((arrivals - departures).view_as(pull) / population - target) / scale)
                roughness = _soft_absolute((alpha - alpha[nearest].mean(dim=1)) / scale)
                local = misfit.sum(dim=2) + shrinkage[0] * roughness + shrinkage[1] * unexplained.square()
                return (counts_for * local).sum() + WEIGHT_SHRINKAGE * weights.square().sum()

            descend(loss, [weights, logits, unexplained], STEPS, LEARNING_RATE)
        return MigrationFit(
            *(values.detach().numpy().astype(float) for values in (weights, torch.sigmoid(logits), appeal()))
        )

    def _evidence(self, intervals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        """By locality and interval the people, their net migration rate and its importance; and the rates' spread."""
        growth = self._base.growth
        people, observed = net_migration_rates(self._base, intervals)
        seen, observed = ~np.isnan(observed), np.nan_to_num(observed)
        importance = (growth.recency(HALF_LIFE) * growth.lengths)[intervals]
        scale = max(SD_PER_MAD * np.median(np.abs(observed[seen] - np.median(observed[seen]))), SMALLEST_SCALE)
        return people, observed, seen * importance / importance.sum(), scale

    def _logged(self, population: np.ndarray, added: pd.DataFrame | None = None) -> pd.DataFrame:
        """Relative to the country, so that its growth alone changes no feature."""
        share = population * self._base.jump_off.sum() / population.sum()
        amenities = self._projection.counts(share)
        if added is not None and self._base.amenities is not None:
            # A removal takes its share of the projected count, so that closing the only one leaves none.
            per_observed = (amenities / self._base.amenities.counts)[added.columns]
            added = added.where(added >= 0, added * per_observed)
            amenities = amenities.add(added, fill_value=0).clip(lower=0)
        return np.log1p(amenities).assign(
            population=np.log(share), density=np.log(share / self._base.localities.area_km2)
        )


def _soft_absolute(values: Tensor) -> Tensor:
    """Half the square near zero and the absolute value far from it."""
    return torch.sqrt(1 + values.square()) - 1
