"""The radiation model's inner loops: one scan per origin over its destinations, nearest first.

With C the sum of U over the origin i and the destinations passed, destination j receives
T_i U_i U_j / (C_before C_after). Tied destinations form one step and share its C_before and C_after. The scans work
on the `source` T_i U_i and on the `exposure` of j, which is the sum over origins of source / (C_before C_after).
Arrays of floats have a row per locality and a lane per realisation.
"""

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
    """Carry the gradient on exposure back to pull and source. `inverse` is room for one origin's 1 / C."""
    for origin in range(first, last):
        destinations, ties = order[origin], tied[origin]
        strength, total = load(source, origin), load(pull, origin)
        zero, one = total - total, total / total
        store(inverse, 0, one / total)
        for rank in range(len(destinations)):
            total = total + load(pull, destinations[rank])
            store(inverse, rank + 1, one / total)
        # A locality's U is in every C from its own step outward, so the scan runs inward and gathers those steps.
        beyond, gathered, gradient, waiting = zero, zero, zero, 0
        after = one / total
        for rank in range(len(destinations) - 1, -1, -1):
            gradient = gradient + load(upstream, destinations[rank])
            if rank > 0 and ties[rank - 1]:
                waiting += 1
                continue
            before = load(inverse, rank)
            step = gradient * (before * after)
            change = strength * (beyond + step * after)
            store(by_pull, destinations[rank], load(by_pull, destinations[rank]) - change)
            while waiting:
                later = destinations[rank + waiting]
                store(by_pull, later, load(by_pull, later) - change)
                waiting -= 1
            gathered, beyond = gathered + step, beyond + step * (before + after)
            after, gradient = before, zero
        store(by_pull, origin, load(by_pull, origin) - strength * beyond)
        store(by_source, origin, gathered)
