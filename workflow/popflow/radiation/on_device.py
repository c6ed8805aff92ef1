"""The radiation law's arrivals in plain PyTorch, for a GPU. It takes a few origins at a time, and keeps none of their
work for the backward pass."""

import numpy as np
import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from popflow.geography.neighbours import Neighbours

VALUES_AT_ONCE = 2**26
# Less than this many pairs times realisations is not worth the trip to the card.
LEAST_WORK = 10**8


def device_for(work: int) -> str | None:
    return "cuda" if work >= LEAST_WORK and torch.cuda.is_available() else None


class OnDevice:
    def __init__(self, neighbours: Neighbours, device: str) -> None:
        self._order = torch.from_numpy(neighbours.order.astype(np.int32)).to(device)
        self._tied = torch.from_numpy(neighbours.tied).to(device)
        if device != "cpu":
            # Otherwise a card adds in another order each time, and one seed would not give one result.
            torch.use_deterministic_algorithms(True, warn_only=True)

    def __call__(self, pull: Tensor, source: Tensor) -> Tensor:
        there = [values.to(self._order.device) for values in (pull, source)]
        size = max(VALUES_AT_ONCE // (self._order.shape[1] * pull.shape[1]), 1)
        chunks = [slice(first, min(first + size, len(self._order))) for first in range(0, len(self._order), size)]
        exposure = sum(checkpoint(self._exposure, *there, rows, use_reentrant=False) for rows in chunks)
        return (there[0] * exposure).to(pull.device)

    def _exposure(self, pull: Tensor, source: Tensor, rows: slice) -> Tensor:
        order, tied = self._order[rows].long(), self._tied[rows]
        reached = torch.cat([pull[rows, None], pull[order]], dim=1).cumsum(dim=1)
        before, after = reached[:, :-1], reached[:, 1:]
        if tied.any():
            ranks = torch.arange(order.shape[1], device=order.device)
            firsts = torch.where(tied.roll(1, dims=1), 0, ranks).cummax(dim=1).values
            lasts = torch.where(tied, len(ranks), ranks).flip(1).cummin(dim=1).values.flip(1)
            before, after = (
                sums.gather(1, at[..., None].expand_as(sums)) for sums, at in ((before, firsts), (after, lasts))
            )
        return torch.zeros_like(pull).index_add(
            0, order.flatten(), (source[rows, None] / (before * after)).flatten(0, 1)
        )
