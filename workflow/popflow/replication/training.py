"""The generalized radiation model, and its training as published."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from popflow.radiation.law import Radiation
from popflow.replication.descent import descend
from popflow.replication.losses import LOSSES

# Of the mean size of the weighted sums. Much lower, and single precision loses the gradient.
PULL_FLOOR = 1e-4


@dataclass(frozen=True)
class Training:
    """The start and the stopping rule. See `training` in the settings."""

    realisations: int
    steps: int
    learning_rate: float
    start_alpha: float
    start_spread: float
    seed: int
    loss: str = "squared"

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Training":
        return cls(**settings["training"], seed=settings["seed"])


@dataclass(frozen=True)
class Fit:
    """Unit-length `weights` (features × realisations) and yearly `alpha` (localities × realisations)."""

    weights: np.ndarray
    alpha: np.ndarray


def pull(features: Tensor, weights: Tensor) -> Tensor:
    """U = Σ w f for each realisation, held above a small floor, since weights may be negative and U may not."""
    total = features @ weights
    size = total.abs().mean(dim=0)
    return torch.maximum(total, PULL_FLOOR * torch.where(size > 0, size, 1))


def net_migration(law: Radiation, features: Tensor, weights: Tensor, movers: Tensor) -> Tensor:
    arrivals, departures = law(pull(features, weights), movers)
    return arrivals - departures


def train(
    law: Radiation,
    features: np.ndarray,
    population: np.ndarray,
    observed: np.ndarray,
    training: Training,
    whole: np.ndarray | None = None,
    shared_alpha: bool = False,
    label: str | None = None,
) -> Fit:
    """Fit w and α to the `observed` net migration per year, in which NaN marks a locality left unobserved.

    Relative losses divide a year's error by `whole`: the people at the end of the interval over its length.
    """
    weights, logits = _start(training, features.shape[1], 1 if shared_alpha else len(population))
    # Counting in mean populations keeps Adam's small constants equally small in every country.
    unit = population.mean()
    inputs = torch.tensor(features, dtype=torch.float32)
    people, target, seen = (
        torch.tensor(values[:, None], dtype=torch.float32)
        for values in (population / unit, np.nan_to_num(observed / unit), ~np.isnan(observed))
    )

    size = torch.tensor(np.maximum(population if whole is None else whole, 0.1)[:, None] / unit, dtype=torch.float32)

    def loss() -> Tensor:
        # Only w's direction matters, so nothing else keeps Adam from drifting through zero along it.
        weights.data /= weights.data.norm(dim=0)
        predicted = net_migration(law, inputs, weights, torch.sigmoid(logits) * people)
        return LOSSES[training.loss]((predicted - target) * seen, size).sum()

    descend(loss, [logits, weights] if len(weights) > 1 else [logits], training.steps, training.learning_rate, label)
    direction = weights.detach().numpy().astype(float)
    alpha = 1 / (1 + np.exp(-logits.detach().numpy().astype(float)))
    return Fit(
        direction / np.linalg.norm(direction, axis=0), np.broadcast_to(alpha, (len(population), alpha.shape[1])).copy()
    )


def _start(training: Training, features: int, alphas: int) -> tuple[Tensor, Tensor]:
    """Each realisation draws from its own stream, so asking for more leaves the first ones' starts unchanged."""
    streams = np.random.default_rng(training.seed).spawn(training.realisations)
    weights = np.column_stack([1 - stream.random(features) for stream in streams])
    centre = np.log(training.start_alpha / (1 - training.start_alpha))
    logits = np.column_stack([stream.normal(centre, training.start_spread, alphas) for stream in streams])
    return (
        torch.tensor(weights / np.linalg.norm(weights, axis=0), dtype=torch.float32, requires_grad=True),
        torch.tensor(logits, dtype=torch.float32, requires_grad=True),
    )
