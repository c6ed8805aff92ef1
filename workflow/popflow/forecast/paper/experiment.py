"""The paper's experiment: fit on one interval between censuses, then forecast the next year by year.

It knows the true birth and death rates of the forecast years and a backcast fitted after the launch, so its scores
carry the protocol "paper".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import torch

from popflow.flows.radiation import Radiation
from popflow.forecast import grm
from popflow.forecast.features import Normaliser, feature_table
from popflow.forecast.study import Study
from popflow.inputs.vital_rates import natural_growth


@dataclass(frozen=True)
class Model:
    """One variant of the model. See `models` in the settings."""

    features: Sequence[str]
    normalisation: str
    alpha: str
    amenities: str


class Experiment:
    """A model between a study's base census and its calibration census, from which the forecast launches."""

    def __init__(self, study: Study, law: Radiation, model: Model, base: int, calibration: int) -> None:
        self._study, self._law, self._model = study, law, model
        self._base, self._calibration = base, calibration
        self._populations = study.censuses.until(calibration).filled()
        fitted = self._features(self._populations[base].to_numpy())
        self.normalise = Normaliser(model.normalisation, fitted)
        self._base_features = self.normalise(fitted)

    def train(self, training: grm.Training, label: str | None = None) -> grm.Fit:
        counts, times = self._study.censuses.counts, self._study.censuses.times
        start, end = times[self._base], times[self._calibration]
        migration = counts[self._calibration] - counts[self._base] * natural_growth(self._study.rates, start, end)
        return grm.train(
            self._law,
            self._base_features,
            self._populations[self._base].to_numpy(),
            migration.to_numpy() / (end - start),
            training,
            shared_alpha=self._model.alpha == "shared",
            label=label,
        )

    def forecast(self, fit: grm.Fit, until: float) -> np.ndarray:
        """People by locality and realisation at a decimal year, in yearly steps and a last, shorter one."""
        population = np.tile(self._launch_population()[:, None], fit.alpha.shape[1])
        launch = self._study.censuses.times[self._calibration]
        for start, end in pairwise([*np.arange(launch, until, 1.0), until]):
            # The realisations share one projection of the amenities, made from their mean.
            features = self.normalise(self._features(population.mean(axis=1)))
            inputs = map(torch.tensor, (features, fit.weights, fit.alpha * population))
            moved = grm.net_migration(self._law, *inputs).numpy()
            population = np.maximum(
                population * natural_growth(self._study.rates, start, end) + moved * (end - start), 0
            )
        return population

    def first_year_movers(self, fit: grm.Fit) -> tuple[np.ndarray, np.ndarray]:
        """The pull and the would-be movers of the year after the launch, at the realisations' mean w and α."""
        population = self._launch_population()
        features = torch.tensor(self.normalise(self._features(population)))
        pull = grm.pull(features, torch.tensor(fit.weights.mean(axis=1, keepdims=True)))
        return pull.numpy()[:, 0], fit.alpha.mean(axis=1) * population

    def _launch_population(self) -> np.ndarray:
        return self._populations[self._calibration].to_numpy()

    def _features(self, population: np.ndarray) -> pd.DataFrame:
        backcast, localities = self._study.backcast, self._study.localities
        if backcast is None:
            amenities = pd.DataFrame(index=localities.index)
        else:
            amenities = (
                backcast.predict(population) if self._model.amenities == "backcast" else backcast.project(population)
            )
        return feature_table(self._model.features, population, localities.area_km2, amenities)
