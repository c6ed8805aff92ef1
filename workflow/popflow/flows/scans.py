"""The radiation model's inner loops: one scan per origin over its destinations, nearest first.

With C the sum of U over the origin i and the destinations passed, destination j receives
T_i U_i U_j / (C_before C_after). Tied destinations form one step and share its C_before and C_after. The scans work
on the `source` T_i U_i and on the `exposure` of j, which is the sum over origins of source / (C_before C_after).
Arrays of floats have a row per locality and a lane per realisation.
"""

from typing import Any

import numpy as np
from numba import njit

from popflow.flows.lanes import load, store

Array = np.ndarray


@njit(cache=True, nogil=True)
def add_exposure(order: Array, tied: Array, first: int, last: int, pull: Array, source: Array, exposure: Array) -> None:
    """Add what origins `first` to `last` contribute to every destination's exposure."""
    for origin in range(first, last):
        destinations, ties = order[origin], tied[origin]
        strength, before = load(source, origin), load(pull, origin)
        after, waiting = before, 0
        for rank in range(len(destinations)):
            after = after + load(pull, destinations[rank])
            if ties[rank]:
                waiting += 1
                continue
            share = strength / (before * after)
            store(exposure, destinations[rank], load(exposure, destinations[rank]) + share)
            while waiting:
                earlier = destinations[rank - waiting]
                store(exposure, earlier, load(exposure, earlier) + share)
                waiting -= 1
            before = after


@njit(cache=True, nogil=True)
def add_gradients(
    order: Array,
    tied: Array,
    first: int,
    last: int,
    pull: Array,
    source: Array,
    upstream: Array,
    inverse: Array,
    by_pull: Array,
    by_source: Array,
) -> None:
    """Carry the gradient g on arrivals back to pull and source. `inverse` is room for one origin's 1 / C.

    An origin's flows telescope, so that it adds source × Σ (g_next − g) / C over its steps to the loss. A locality's U
    is in every C from its own step outward, so the scan runs inward and gathers those terms.
    """
    for origin in range(first, last):
        destinations, ties = order[origin], tied[origin]
        strength, total = load(source, origin), load(pull, origin)
        zero, one = total - total, total / total
        store(inverse, 0, one / total)
        for rank in range(len(destinations)):
            total = total + load(pull, destinations[rank])
            store(inverse, rank + 1, one / total)
        gathered, beyond, following = zero, zero, zero
        tied_outward = False
        for rank in range(len(destinations) - 1, -1, -1):
            gradient, after = load(upstream, destinations[rank]), load(inverse, rank + 1)
            tied_inward = rank > 0 and ties[rank - 1]
            if tied_outward:
                gradient = following
            elif tied_inward:
                start = rank - 1
                while start > 0 and ties[start - 1]:
                    start -= 1
                scale = strength * load(inverse, start) * after
                gradient = _split_tie(destinations[start : rank + 1], pull, upstream, scale, by_pull)
            term = (following - gradient) * after
            gathered, beyond, following, tied_outward = gathered + term, beyond + term * after, gradient, tied_inward
            store(by_pull, destinations[rank], load(by_pull, destinations[rank]) - strength * beyond)
        term = following * load(inverse, 0)
        store(by_pull, origin, load(by_pull, origin) - strength * (beyond + term * load(inverse, 0)))
        store(by_source, origin, gathered + term)


@njit(cache=True, nogil=True)
def _split_tie(members: Array, pull: Array, upstream: Array, scale: Any, by_pull: Array) -> Any:
    """A tied step's g is its members' mean, weighted by pull. Also adds the gradient that flows through the weights."""
    weight, weighted = scale - scale, scale - scale
    for member in members:
        weight, weighted = weight + load(pull, member), weighted + load(pull, member) * load(upstream, member)
    mean = weighted / weight
    for member in members:
        store(by_pull, member, load(by_pull, member) + scale * (load(upstream, member) - mean))
    return mean
