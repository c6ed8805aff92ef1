"""The radiation law for very many localities: near destinations one by one, and far ones a cell at a time.

A cell is one destination with all its members' pull, and shares its arrivals among them by pull. So the scans need no
change, and people are conserved exactly.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from popflow.geography.tree import Tree, gather, grow_tree, merge_far, spread
from popflow.radiation.law import Radiation

# Destinations for each origin.
ENTRIES = 256
# Beyond it, each doubling adds a level to the tree, and a quarter more entries hold the error level.
USUAL_SIZE = 50_000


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


class _Sweep(torch.autograd.Function):
    """Up the tree or down it. Each is the other's transpose."""

    @staticmethod
    def forward(context: Any, values: Tensor, tree: Tree, upward: bool) -> Tensor:
        context.back = tree, not upward
        return torch.from_numpy((gather if upward else spread)(tree, values.detach().contiguous().numpy()))

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return _Sweep.apply(upstream, *context.back), None, None
