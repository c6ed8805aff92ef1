"""The radiation law for very many localities: near destinations one by one, and far ones a cell at a time.

A cell is one destination with all its members' pull, and shares its arrivals among them by pull. So the scans need no
change, and people are conserved exactly.
"""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

from popflow.geography.tree import TIE_CHORD, Tree, apart, gather, grow_tree, merge_far, spread, sum_within
from popflow.radiation.law import Radiation

# Destinations for each origin. Pulls that are calibrated to a forecast are rougher than people, and need more.
ENTRIES, CALIBRATED_ENTRIES = 256, 512
# Beyond it, each doubling adds a level to the tree, and a quarter more entries hold the error level.
USUAL_SIZE = 50_000
# Of destinations checked, and of each one's nearest origins that are all taken. Further ones are drawn ever more
# thinly.
CHECKED, NEAREST_CHECKED = 200, 400


class MergedRadiation(Radiation):
    def __init__(self, points: np.ndarray, threads: int = 1, entries: int = ENTRIES) -> None:
        self._tree = grow_tree(points)
        entries = round(entries * (1 + max(np.log2(len(points) / USUAL_SIZE), 0) / 4))
        super().__init__(merge_far(self._tree, entries, threads), threads)

    def _arrivals(self, pull: Tensor, source: Tensor) -> Tensor:
        pulls = _Sweep.apply(pull, self._tree, True)
        sources = torch.nn.functional.pad(source[torch.from_numpy(self._tree.members)], (0, 0, 0, len(pull) - 1))
        return pull * _Sweep.apply(super()._arrivals(pulls, sources) / pulls, self._tree, False)

    def _nodes(self, pulls: np.ndarray) -> tuple[np.ndarray, ...]:
        return gather(self._tree, pulls), self._tree.members, self._tree.first, self._tree.end

    def errors(self, pull: np.ndarray, movers: np.ndarray) -> np.ndarray:
        """The relative errors of the arrivals at a sample of localities."""
        tree, random = self._tree, np.random.default_rng(0)
        pulls, sources = gather(tree, pull[:, None])[:, 0], (movers * pull)[tree.members]
        exposures, errors = (self.totals(pull, movers)[0] / pull)[tree.members], []
        chances = np.minimum(NEAREST_CHECKED / np.arange(1, len(pull)), 1)
        for destination in random.permutation(len(pull))[:CHECKED]:
            nearest = np.argsort(((tree.centre[: len(pull)] - tree.centre[destination]) ** 2).sum(axis=1))
            drawn = random.random(len(chances)) < chances
            origins = nearest[nearest != destination][drawn]
            excess = _excess(tree, self.neighbours.order, self.neighbours.tied, pulls, origins, destination)
            excess = (sources[origins] * excess / chances[drawn]).sum()
            errors.append(excess / (exposures[destination] - excess))
        return np.array(errors)


class _Sweep(torch.autograd.Function):
    """Up the tree or down it. Each is the other's transpose."""

    @staticmethod
    def forward(context: Any, values: Tensor, tree: Tree, upward: bool) -> Tensor:
        context.back = tree, not upward
        return torch.from_numpy((gather if upward else spread)(tree, values.detach().contiguous().numpy()))

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return _Sweep.apply(upstream, *context.back), None, None


@njit(cache=True)
def _excess(
    tree: Tree, order: np.ndarray, tied: np.ndarray, pulls: np.ndarray, origins: np.ndarray, destination: int
) -> np.ndarray:
    """From each origin, 1 / (C_before C_after) as merged less that as it truly is."""
    excess, waiting = np.empty(len(origins)), np.empty(128, np.int64)
    for at, origin in enumerate(origins):
        before = after = pulls[origin]
        passed = False
        for rank, node in enumerate(order[origin]):
            after, passed = after + pulls[node], passed or tree.first[node] <= destination < tree.end[node]
            if not tied[origin, rank]:
                if passed:
                    break
                before = after
        distance = apart(tree, origin, destination)
        nearer = max(sum_within(tree, pulls, origin, distance - TIE_CHORD, waiting), pulls[origin])
        excess[at] = 1 / (before * after) - 1 / (
            nearer * sum_within(tree, pulls, origin, distance + TIE_CHORD, waiting)
        )
    return excess
