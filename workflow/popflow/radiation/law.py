"""The generalized radiation law, differentiable and batched over realisations.

T_ij = T_i U_i U_j / ((U_i + v_ij) (U_i + U_j + v_ij)), where U is a locality's pull and v_ij the pull of all the
localities nearer to i than j is. With U the population this is the radiation model of Simini et al. (2012).
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from popflow.geography.neighbours import Neighbours
from popflow.radiation.lanes import LINE_BYTES
from popflow.radiation.on_device import OnDevice, device_for
from popflow.radiation.scans import add_exposure, add_gradients, list_pairs

# Origins are split the same way on any number of threads, so that sums round the same way too.
CHUNKS = 8


class Radiation:
    """The law on one set of localities."""

    def __init__(self, neighbours: Neighbours, threads: int = 1) -> None:
        self.neighbours = neighbours
        self._has_ties = neighbours.tied.any(axis=1)
        self._pool = ThreadPoolExecutor(threads)
        self._on_device: OnDevice | None = None

    def __call__(self, pull: Tensor, movers: Tensor) -> tuple[Tensor, Tensor]:
        """Arrivals and departures for positive `pull` U and would-be `movers` T, both localities × realisations.

        The share U_i / ΣU of the would-be movers finds nowhere better, and stays.
        """
        pull = pull / pull.mean(dim=0)
        arrivals = self._arrivals(pull, movers * pull)
        return arrivals, movers * (1 - pull / len(pull))

    def totals(self, pull: np.ndarray, movers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Arrivals and departures of a single realisation."""
        arrivals, departures = self(*(torch.from_numpy(values[:, None].copy()) for values in (pull, movers)))
        return arrivals.numpy()[:, 0], departures.numpy()[:, 0]

    def pairs(self, pull: np.ndarray, movers: np.ndarray, smallest: float = 0) -> pd.DataFrame:
        """The `flow` from each `origin` to each `destination` (positions) where it is at least `smallest`."""
        pulls, members, first, end = self._nodes(pull[:, None])
        order, tied = self.neighbours.order, self.neighbours.tied
        found = list_pairs(order, tied, pulls[:, 0], members, first, end, movers * pull, smallest)
        return pd.DataFrame(dict(zip(("origin", "destination", "flow"), found, strict=True)))

    def _arrivals(self, pull: Tensor, source: Tensor) -> Tensor:
        if device := device_for(self.neighbours.order.size * pull.shape[1]):
            self._on_device = self._on_device or OnDevice(self.neighbours, device)
            return self._on_device(pull, source)
        return _Arrivals.apply(pull, source, self)

    def _nodes(self, pulls: np.ndarray) -> tuple[np.ndarray, ...]:
        """The destinations' pulls, the localities in their order, and each destination's run of those."""
        each = np.arange(len(pulls))
        return pulls, each, each, each + 1

    def _scan(self, blocks: int, scan: Callable[..., None], arrays: Callable[[int, int], list[np.ndarray]]) -> None:
        edges = np.linspace(0, len(self.neighbours), CHUNKS + 1).astype(int)

        def run(task: tuple[int, int]) -> None:
            block, chunk = task
            scan(
                self.neighbours.order,
                self.neighbours.tied,
                self._has_ties,
                edges[chunk],
                edges[chunk + 1],
                *arrays(block, chunk),
            )

        list(self._pool.map(run, product(range(blocks), range(CHUNKS))))


class _Arrivals(torch.autograd.Function):
    """Keeps only its inputs for the backward pass, which scans again."""

    @staticmethod
    def forward(context: Any, pull: Tensor, source: Tensor, law: Radiation) -> Tensor:
        context.save_for_backward(pull, source)
        context.law = law
        pulls, sources = _to_blocks(pull), _to_blocks(source)
        parts = _zeros(pull, CHUNKS, *pulls.shape)
        law._scan(len(pulls), add_exposure, lambda block, chunk: [pulls[block], sources[block], parts[chunk, block]])
        return pull * _from_blocks(parts.sum(axis=0), pull)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, Tensor, None]:
        pull, source = context.saved_tensors
        inputs = [_to_blocks(values) for values in (pull, source, upstream)]
        shape = inputs[0].shape
        by_pull, by_source = _zeros(pull, CHUNKS, *shape), _zeros(pull, *shape)

        def arrays(block: int, chunk: int) -> list[np.ndarray]:
            scratch = _zeros(pull, 2, *shape[1:])
            return [*(values[block] for values in inputs), scratch, by_pull[chunk, block], by_source[block]]

        context.law._scan(shape[0], add_gradients, arrays)
        return _from_blocks(by_pull.sum(axis=0), pull), _from_blocks(by_source, pull), None


def _zeros(like: Tensor, *shape: int) -> np.ndarray:
    # PyTorch aligns its memory to cache lines, which NumPy does not.
    array = torch.empty(shape, dtype=like.dtype).numpy()
    array.fill(0)
    return array


def _to_blocks(values: Tensor) -> np.ndarray:
    """Localities × realisations as blocks × localities × lanes. Spare lanes hold ones, which divide safely."""
    lanes = LINE_BYTES // values.element_size()
    padded = torch.nn.functional.pad(values.detach(), (0, -values.shape[1] % lanes), value=1.0)
    return padded.reshape(len(values), -1, lanes).transpose(0, 1).contiguous().numpy()


def _from_blocks(blocks: np.ndarray, like: Tensor) -> Tensor:
    return torch.from_numpy(blocks).transpose(0, 1).reshape(len(like), -1)[:, : like.shape[1]].contiguous()
