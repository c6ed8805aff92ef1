"""Localities halved again and again, so that those far from an origin can be taken a cell at a time."""

from concurrent.futures import ThreadPoolExecutor
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numba import njit

from popflow.geography.neighbours import TIE_KM, Neighbours
from popflow.geography.sphere import EARTH_RADIUS_KM

# Beyond this many localities nothing holds all their pairs, which would take about 100 MB.
MOST_EXACT = 6000
TIE_CHORD = TIE_KM / EARTH_RADIUS_KM
ORIGINS_AT_ONCE = 2048
compiled = njit(cache=True, nogil=True)


class Tree(NamedTuple):
    """Node k < N is the locality `members[k]`. A later node is a cell of the localities `first` to `end` in that order,
    which all lie within its `radius` of its `centre`, as chords of the unit sphere. Cells come before their
    `children`."""

    members: np.ndarray
    children: np.ndarray
    first: np.ndarray
    end: np.ndarray
    centre: np.ndarray
    radius: np.ndarray


def grow_tree(points: np.ndarray) -> Tree:
    return Tree(*_grow(points))


def merge_far(tree: Tree, entries: int, threads: int = 1) -> Neighbours:
    """For each locality in the tree's order, `entries` nodes that hold every other locality once, nearest first."""
    size = len(tree.members)
    shape = size, min(entries, size - 1)
    found = Neighbours(np.empty(shape, np.uint32), np.zeros(shape, bool))
    with ThreadPoolExecutor(threads) as pool:
        starts = range(0, size, ORIGINS_AT_ONCE)
        list(pool.map(lambda at: _list(tree, at, min(at + ORIGINS_AT_ONCE, size), found.order, found.tied), starts))
    return found


@compiled
def gather(tree: Tree, values: np.ndarray) -> np.ndarray:
    """From localities × columns to nodes × columns, a cell having the sum of its members."""
    size = len(tree.members)
    sums = np.empty((2 * size - 1, values.shape[1]), values.dtype)
    for node in range(size):
        sums[node] = values[tree.members[node]]
    for node in range(len(sums) - 1, size - 1, -1):
        for column in range(values.shape[1]):
            sums[node, column] = sums[tree.children[node, 0], column] + sums[tree.children[node, 1], column]
    return sums


@compiled
def spread(tree: Tree, values: np.ndarray) -> np.ndarray:
    """The transpose: each locality has the sum over the nodes that hold it."""
    size, sums = len(tree.members), values.copy()
    for node in range(size, len(sums)):
        for child in tree.children[node]:
            for column in range(values.shape[1]):
                sums[child, column] += sums[node, column]
    found = np.empty((size, values.shape[1]), values.dtype)
    for node in range(size):
        found[tree.members[node]] = sums[node]
    return found


@compiled
def apart(tree: Tree, node: int, other: int) -> float:
    at = tree.centre
    return np.sqrt(
        (at[node, 0] - at[other, 0]) ** 2 + (at[node, 1] - at[other, 1]) ** 2 + (at[node, 2] - at[other, 2]) ** 2
    )


@compiled
def _grow(points: np.ndarray) -> tuple[np.ndarray, ...]:
    size, nodes = len(points), 2 * len(points) - 1
    members, children, first = np.arange(size), np.zeros((nodes, 2), np.int64), np.arange(nodes)
    end, centre, radius = first + 1, np.empty((nodes, 3)), np.zeros(nodes)
    first[size], end[size], made = 0, size, size + 1
    for node in range(size, nodes):
        own = points[members[first[node] : end[node]]]
        centre[node] = own.sum(axis=0) / len(own)
        offsets = own - centre[node]
        radius[node] = np.sqrt((offsets**2).sum(axis=1).max()) + 1e-15
        along = offsets[:, (offsets**2).sum(axis=0).argmax()]
        order = np.argsort(along, kind="mergesort")
        members[first[node] : end[node]] = members[first[node] : end[node]][order]
        # Cutting near the middle of the land, and not of the count, keeps an island apart from its mainland.
        cut = np.searchsorted(along[order], (along.min() + along.max()) / 2)
        cut = first[node] + min(max(cut, len(own) // 5, 1), len(own) - max(len(own) // 5, 1))
        for side, (low, high) in enumerate(((first[node], cut), (cut, end[node]))):
            children[node, side] = low if high - low == 1 else made
            if high - low > 1:
                first[made], end[made], made = low, high, made + 1
    centre[:size] = points[members]
    return members, children, first, end, centre, radius


@compiled
def _list(tree: Tree, start: int, stop: int, order: np.ndarray, tied: np.ndarray) -> None:
    """Always opens the cell that would do most harm whole."""
    size, entries = len(tree.members), order.shape[1]
    nodes, distances = np.empty(entries, np.int64), np.empty(entries)
    for origin in range(start, stop):
        closed, single = [(-np.inf, size)], 0
        while closed and (single + len(closed) < entries or closed[0][0] == -np.inf):
            for child in tree.children[heappop(closed)[1]]:
                if child >= size:
                    holds_origin = tree.first[child] <= origin < tree.end[child]
                    heappush(closed, (-np.inf if holds_origin else -_harm(tree, origin, child), child))
                elif child != origin:
                    nodes[single], single = child, single + 1
        for at, (_, cell) in enumerate(closed):
            nodes[single + at] = cell
        for at in range(entries):
            distances[at] = apart(tree, origin, nodes[at])
        ranked = np.argsort(distances)
        for rank in range(entries):
            order[origin, rank] = nodes[ranked[rank]]
            if rank:
                tied[origin, rank - 1] = distances[ranked[rank]] - distances[ranked[rank - 1]] <= TIE_CHORD


@compiled
def _harm(tree: Tree, origin: int, cell: int) -> float:
    """A cell blurs the order of its members by its radius over its distance. That matters less the further off it is,
    since the law's flows have mostly stopped by then."""
    radius, distance = tree.radius[cell], apart(tree, origin, cell)
    return radius / (max(distance - radius, distance / 20) + 1e-9) ** 2
