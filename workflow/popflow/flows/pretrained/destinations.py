"""Each origin's destinations: every zone, or among very many, the near zones and cells of the far ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

MOST_EXACT = 4000
# Destinations for each origin beyond that, and beyond the second size.
ENTRIES, FEWER_ENTRIES, MANY_ZONES = 256, 96, 100_000
PAIRS_AT_ONCE = 2**16


@dataclass(frozen=True)
class Destinations:
    """`nodes` is origins × entries, or one row for all. A node is a zone or a cell of zones.

    `members` is nodes × zones, with each zone's share of the node's people. The first nodes are the zones themselves.
    """

    nodes: np.ndarray
    members: sparse.csr_array

    @classmethod
    def among(cls, points: np.ndarray, people: np.ndarray, threads: int) -> "Destinations":
        """`points` are unit vectors."""
        size = len(people)
        if size <= MOST_EXACT:
            return cls(np.arange(size)[None], sparse.eye_array(size, format="csr"))
        from popflow.geography.tree import grow_tree, merge_far  # Numba is slow to import.

        tree = grow_tree(points)
        entries = merge_far(tree, ENTRIES if size <= MANY_ZONES else FEWER_ENTRIES, threads).order
        # The tree numbers the zones in its own order.
        renumbered, rank = np.r_[tree.members, size : len(tree.first)].astype(np.int32), np.argsort(tree.members)
        first, counts = np.r_[rank, tree.first[size:]], np.r_[np.ones(size, int), (tree.end - tree.first)[size:]]
        starts = np.r_[0, np.cumsum(counts)]
        zones = tree.members[np.arange(starts[-1]) + np.repeat(first - starts[:-1], counts)]
        shares = people[zones] / np.repeat(np.add.reduceat(people[zones], starts[:-1]), counts)
        return cls(renumbered[entries[rank]], sparse.csr_array((shares, zones, starts), shape=(len(counts), size)))

    @property
    def is_exact(self) -> bool:
        return len(self.nodes) == 1

    @property
    def shape(self) -> tuple[int, int]:
        return self.members.shape[1], self.nodes.shape[1]

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Each node's sum of its zones' values."""
        return self.members.sign() @ values

    def largest_members(self) -> np.ndarray:
        """The zone that stands for each node, where only one can, as for its region."""
        shares, starts = self.members.data, self.members.indptr
        is_largest = shares == np.repeat(np.maximum.reduceat(shares, starts[:-1]), np.diff(starts))
        return np.maximum.reduceat(np.where(is_largest, self.members.indices, 0), starts[:-1])

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A few origins at a time, as a column, and their nodes."""
        origins, entries = self.shape
        for rows in np.array_split(np.arange(origins), -(-origins * entries // PAIRS_AT_ONCE)):
            yield rows[:, None], self.nodes if self.is_exact else self.nodes[rows]
