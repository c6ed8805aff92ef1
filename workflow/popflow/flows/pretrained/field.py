"""The flows between all zones, in a form that needs no array of all pairs when there are very many."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from popflow.flows.pretrained.destinations import Destinations


@dataclass(frozen=True)
class FlowField:
    """`flows` is origins × their `destinations`. A cell shares its arrivals among its zones by their people.

    `ties`, zones × zones, are further flows between pairs that are known one by one.
    """

    flows: np.ndarray
    destinations: Destinations
    ties: sparse.csr_array

    @cached_property
    def _matrix(self) -> np.ndarray | sparse.csr_array:
        if self.destinations.is_exact:
            return self.flows
        (origins, entries), nodes = self.flows.shape, self.destinations.nodes
        parts = self.flows.ravel(), nodes.ravel(), np.arange(origins + 1, dtype=nodes.dtype) * entries
        return sparse.csr_array(parts, shape=(origins, self.destinations.members.shape[0]))

    def sent(self, by_destination: np.ndarray) -> np.ndarray:
        """Each origin's sum of its flows, each times its destination's value. Values may have several columns."""
        return self._matrix @ (self.destinations.members @ by_destination) + self.ties @ by_destination

    def received(self, by_origin: np.ndarray) -> np.ndarray:
        """Each destination's sum of its flows, each times its origin's value."""
        return self.destinations.members.T @ (self._matrix.T @ by_origin) + self.ties.T @ by_origin

    def total(self) -> float:
        return float(self.flows.sum() + self.ties.sum())

    def times(self, factor: Callable[[np.ndarray, np.ndarray], np.ndarray | float]) -> "FlowField":
        """With each flow times `factor(origins, destinations)`. A cell's is that of its largest zone."""
        flows, largest, ties = np.empty_like(self.flows), self.destinations.largest_members(), self.ties.tocoo()
        for rows, nodes in self.destinations.blocks():
            flows[rows[:, 0]] = self.flows[rows[:, 0]] * factor(rows, largest[nodes])
        scaled = sparse.csr_array((ties.data * factor(*ties.coords), ties.coords), shape=ties.shape)
        return replace(self, flows=flows, ties=scaled)

    def rows(self, origins: np.ndarray) -> np.ndarray:
        """These origins × all zones."""
        to_zones = self._matrix[origins] @ self.destinations.members + self.ties[origins]
        return to_zones if isinstance(to_zones, np.ndarray) else to_zones.toarray()

    def pairs(self, by_origin: np.ndarray, by_destination: np.ndarray, smallest: float) -> sparse.coo_array:
        """The flows of the pairs that would reach the `smallest` if scaled by these factors, and of all the ties."""
        members, found = self.destinations.members, []
        reach = np.maximum.reduceat(members.data * by_destination[members.indices], members.indptr[:-1])
        for rows, nodes in self.destinations.blocks():
            flows = self.flows[rows[:, 0]]
            kept = np.nonzero(flows * by_origin[rows] * reach[nodes] >= smallest)
            to_nodes = flows[kept], (kept[0], np.broadcast_to(nodes, flows.shape)[kept])
            to_zones = (sparse.csr_array(to_nodes, shape=(len(rows), members.shape[0])) @ members).tocoo()
            is_large = to_zones.data * by_origin[rows[to_zones.row, 0]] * by_destination[to_zones.col] >= smallest
            found.append((to_zones.data[is_large], rows[to_zones.row[is_large], 0], to_zones.col[is_large]))
        flows, origins, zones = map(np.concatenate, zip(*found, strict=True))
        large, tied = sparse.csr_array((flows, (origins, zones)), shape=self.ties.shape), self.ties.tocoo()
        of_ties = sparse.csr_array((self._between(*tied.coords), tied.coords), shape=tied.shape)
        return (large.maximum(of_ties) + self.ties).tocoo()

    def _between(self, origins: np.ndarray, zones: np.ndarray) -> np.ndarray:
        """The law's part of these pairs' flows."""
        if self.destinations.is_exact or not len(origins):
            return self.flows[origins, zones * self.destinations.is_exact]
        holders = self.destinations.members.T.tocsr()[zones].tocoo()
        return np.bincount(holders.row, holders.data * self._matrix[origins[holders.row], holders.col], len(origins))
