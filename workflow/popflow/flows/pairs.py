"""All origin-destination pairs, a few origins at a time, so that no model holds an array of them all."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd
from numba import njit
from threadpoolctl import ThreadpoolController

from popflow.geography.neighbours import Neighbours, distances_km
from popflow.geography.sphere import unit_vectors

# Few enough for the processor's cache, and enough that threads seldom wait for Python.
PAIRS_AT_ONCE = 2**18
BLOCKS_AHEAD = 32
SHORTEST_KM = 0.01
# The mean distance between two points of a disc, in radii.
ACROSS_A_DISC = 128 / (45 * np.pi)
Value = TypeVar("Value")
_libraries = cache(ThreadpoolController)


@dataclass(frozen=True)
class Zones:
    """`table` has `lon`, `lat` and perhaps `area_km2` and `region`. `mass` and `attractiveness` are above zero."""

    table: pd.DataFrame
    mass: np.ndarray
    attractiveness: pd.DataFrame
    features: pd.DataFrame

    def __len__(self) -> int:
        return len(self.mass)

    @property
    def area_km2(self) -> np.ndarray:
        """Ones, if the zones have no areas."""
        return np.asarray(self.table.get("area_km2", np.ones(len(self))), dtype=float)


class Pairs:
    """Without other `destinations` the zones are both, and trips `within` one count only if asked for.

    `costs` (origins × destinations) replace distances. Pairs with none cannot be travelled.
    """

    def __init__(
        self, origins: Zones, destinations: Zones | None, costs: np.ndarray | None, within: bool, threads: int
    ) -> None:
        self.origins, self.destinations = origins, destinations or origins
        self.square, self.within, self.costs, self.threads = (
            destinations is None,
            within and not destinations,
            costs,
            threads,
        )
        if costs is None:
            self.points = unit_vectors(origins.table.lon, origins.table.lat)
            self.axes = unit_vectors(self.destinations.table.lon, self.destinations.table.lat).T.copy()
        else:
            self.dearest = np.nanmax(costs)
        self._neighbours = Neighbours.unsorted(len(origins), len(self.destinations) - self.square)
        self._sorted = np.zeros(len(origins), dtype=bool)

    def map(self, work: Callable[["Block"], Value], rows: np.ndarray) -> Iterator[Value]:
        """Blocks are the same and come in the same order on any number of threads, so sums round alike."""
        size = max(PAIRS_AT_ONCE // len(self.destinations), 4)
        blocks = [rows[first : first + size] for first in range(0, len(rows), size)]

        def quietly(rows: np.ndarray) -> Value:
            # A trial step may overflow. Its loss is then not finite, and it is taken back.
            with np.errstate(all="ignore"):
                return work(Block(self, rows))

        with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(self.threads) as pool:
            for first in range(0, len(blocks), BLOCKS_AHEAD):
                yield from pool.map(quietly, blocks[first : first + BLOCKS_AHEAD])

    def neighbours(self, block: "Block") -> Neighbours:
        if not self._sorted[block.rows].all():
            self._neighbours.sort(block.rows, block.cost, block.rows if self.square else None)
            self._sorted[block.rows] = True
        return self._neighbours


class Block:
    """Some origins (`rows`) against every destination. `own` indexes the pairs of a zone with itself."""

    def __init__(self, pairs: Pairs, rows: np.ndarray) -> None:
        self.pairs, self.rows = pairs, rows
        self.own = (np.arange(len(rows)), rows) if pairs.square else (rows[:0], rows[:0])
        self.origin_mass, self.mass = pairs.origins.mass[rows, None], pairs.destinations.mass
        # Not functools.cached_property, whose one lock in Python 3.11 would make the threads take turns.
        self._cost: np.ndarray | None = None
        self._intervening: np.ndarray | None = None

    @property
    def cost(self) -> np.ndarray:
        """Within a zone, unless given, it is that across a disc of its area, or else half that to the nearest."""
        if self._cost is None:
            pairs = self.pairs
            if pairs.costs is None:
                cost = distances_km(pairs.points[self.rows], pairs.axes, SHORTEST_KM)
            else:
                cost = np.nan_to_num(pairs.costs[self.rows], nan=2 * pairs.dearest, copy=False)
            if pairs.within and pairs.costs is None and "area_km2" in pairs.origins.table:
                cost[self.own] = ACROSS_A_DISC * np.sqrt(pairs.origins.table.area_km2.to_numpy()[self.rows] / np.pi)
            elif pairs.within:
                given = np.nan if pairs.costs is None else pairs.costs[self.rows, self.rows]
                cost[self.own] = np.inf
                cost[self.own] = np.where(np.isnan(given), cost.min(axis=1) / 2, given)
            self._cost = cost
        return self._cost

    @property
    def intervening(self) -> np.ndarray:
        """Two arrays: the mass nearer than each destination, and the mass of its step."""
        if self._intervening is None:
            self._intervening = self.passed(self.mass)
        return self._intervening

    def passed(self, values: np.ndarray) -> np.ndarray:
        """The sum of the values of nearer destinations, and of those in the same step: itself and any that tie."""
        neighbours = self.pairs.neighbours(self)
        return _passed(neighbours.order, neighbours.tied, self.rows, values, self.pairs.square)

    def close(self, weights: np.ndarray) -> np.ndarray:
        """Set to zero, in place, the pairs that have no trips by definition."""
        if self.pairs.costs is not None:
            closed = np.isnan(self.pairs.costs[self.rows])
            closed[self.own] = False
            weights[closed] = 0
        if not self.pairs.within:
            weights[self.own] = 0
        return weights


@njit(cache=True, nogil=True)
def _passed(order: np.ndarray, tied: np.ndarray, rows: np.ndarray, values: np.ndarray, square: bool) -> np.ndarray:
    sums = np.empty((2, len(rows), len(values)))
    for at, row in enumerate(rows):
        nearer, steps, destinations, ties = sums[0, at], sums[1, at], order[row], tied[row]
        if square:
            nearer[row], steps[row] = 0, values[row]
        before, step, first = 0.0, 0.0, 0
        for rank in range(len(destinations)):
            step += values[destinations[rank]]
            if not ties[rank]:
                for member in range(first, rank + 1):
                    nearer[destinations[member]], steps[destinations[member]] = before, step
                before, step, first = before + step, 0.0, rank + 1
    return sums
