"""A sample of each origin's destinations, on which the learners train."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from popflow.flows.estimation.moments import listed_in
from popflow.flows.pairs import Block


@dataclass(frozen=True)
class Choices:
    """Origins × sampled destinations. Each stands for `weight` destinations, so that sums over a row are unbiased."""

    destination: np.ndarray
    weight: np.ndarray
    trips: np.ndarray


def sample_choices(block: Block, observed: sparse.csr_array, size: int, seed: int) -> Choices:
    """Priority sampling (Duffield et al., 2007), which favours destinations with many trips, or large and near."""
    at, flows = listed_in(observed, block.rows)
    trips, columns = np.zeros(block.cost.shape), len(block.mass)
    trips.put(at, flows)
    appeal = block.close(block.mass / block.cost**1.5)
    favour = block.close(
        np.sum([part / part.sum(axis=1, keepdims=True) for part in (trips, appeal)], axis=0) + 0.2 / columns
    )
    # Each origin has its own stream, so its sample does not depend on the block.
    priority = favour / [1 - np.random.default_rng([seed, row]).random(columns) for row in block.rows]
    ranked = np.argsort(-priority, axis=1)[:, : size + 1]
    chosen = ranked[:, :size]
    threshold = np.take_along_axis(priority, ranked[:, size:], axis=1).sum(axis=1, keepdims=True)
    favoured = np.take_along_axis(favour, chosen, axis=1)
    weight = np.where(favoured > 0, np.maximum(1, threshold / favoured), 0)
    return Choices(chosen, weight, weight * np.take_along_axis(trips, chosen, axis=1))
