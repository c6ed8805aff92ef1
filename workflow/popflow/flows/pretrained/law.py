"""The law itself: a two-way radiation law, corrected by a small network and made symmetric.

With n the destination's people, and s the people nearer to one end than the other end is, a destination's weight is
n^1.1 s_ij^-0.5 s_ji^-0.6 times the network's factor. Each pair's flow is then the geometric mean of its two directions,
since most real moves are matched by one the other way.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from popflow.flows.pretrained.destinations import Destinations
from popflow.flows.pretrained.field import FlowField
from popflow.flows.pretrained.inputs import Surroundings, survey
from popflow.geography.sphere import unit_vectors

# People leave a zone more often when many others live near it.
LEAVING_TRAIT = "people near over its own"
# Few enough that their hidden units stay in the processor's cache.
PAIRS_IN_CACHE = 2048


class Network:
    """`parameters` give each input's `range` in training, and its weights on the hidden units and on the output."""

    def __init__(self, parameters: Mapping[str, Any], around: Surroundings) -> None:
        self._around, self._output = around, np.array(parameters["output"], np.float32)
        self._inputs = {name: np.array(values, np.float32) for name, values in parameters["inputs"].items()}
        self._of_origins = self._first_layer({f"origin's {name}": values for name, values in around.traits.items()})
        self._of_origins[:, :-1] += np.array(parameters["biases"], np.float32)
        self._of_nodes = self._first_layer({f"destination's {name}": values for name, values in around.traits.items()})

    def log_weights(self, origins: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Of the pairs that these two arrays of nodes broadcast to."""
        logs, inputs = self._around.pair_inputs(origins, nodes)
        columns, weights = self._columns(inputs)
        origins, nodes = (np.broadcast_to(ends, logs.shape).ravel() for ends in (origins, nodes))
        flat = logs.reshape(-1)
        for first in range(0, len(flat), PAIRS_IN_CACHE):
            some = slice(first, first + PAIRS_IN_CACHE)
            units = columns[:, some].T @ weights
            units += self._of_origins.take(origins[some], axis=0)
            units += self._of_nodes.take(nodes[some], axis=0)
            # The last unit goes straight to the output.
            flat[some] += units[:, -1]
            flat[some] += np.maximum(units, 0, out=units)[:, :-1] @ self._output
        return logs

    def _first_layer(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        columns, weights = self._columns(inputs)
        return columns.T @ weights

    def _columns(self, inputs: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """A row for each input, held within its range, and a row of its weights."""
        known = np.array([self._inputs[name] for name in inputs])
        columns = np.stack(np.broadcast_arrays(*inputs.values())).reshape(len(inputs), -1)
        return np.clip(columns, known[:, :1], known[:, 1:2], out=columns), np.ascontiguousarray(known[:, 2:])


def migration_field(zones: pd.DataFrame, people: np.ndarray, parameters: Mapping[str, Any], threads: int) -> FlowField:
    """Each pair's share of all moves. `zones` has `lon`, `lat` and perhaps `region`, and `people` are above zero."""
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        destinations = Destinations.among(unit_vectors(zones.lon, zones.lat), people, threads)
        around, size = survey(zones, people, destinations), len(people)
        network, blocks = Network(parameters, around), list(destinations.blocks())
        # A cell stands for as many zones of its mean size as would hold its people.
        zones_in = np.log(destinations.sums(people) / people.sum()) - around.people
        there = np.vstack(list(pool.map(lambda block: network.log_weights(*block), blocks)), dtype=float)
        if destinations.is_exact:
            np.fill_diagonal(there, -np.inf)
            back = there.T
        else:
            back = np.vstack(list(pool.map(lambda block: network.log_weights(*block[::-1]), blocks)))
    leaving = around.people[:size] + parameters["leaving"] * around.traits[LEAVING_TRAIT][:size]
    # The logarithm of the movers that a unit of weight stands for, by origin.
    per_weight = leaving - np.log(np.exp(there + zones_in[destinations.nodes]).sum(axis=1))
    of_nodes = (destinations.members @ per_weight / 2 + zones_in)[destinations.nodes]
    flows = np.exp((there + back + per_weight[:, None]) / 2 + of_nodes)
    flows /= flows.sum()
    return FlowField(flows, destinations, sparse.csr_array((size, size)))


def assumed_rates(people: np.ndarray, parameters: Mapping[str, Any]) -> tuple[float, float]:
    """The share of people who change zone in a year in a country like those learnt from, and a factor for 80% bounds.

    It grows with the logarithm of the number of zones (Courgeau's rule), here the entropy of their people.
    """
    return parameters["intensity"] * entropy(people), parameters["intensity_doubt"]


def entropy(people: np.ndarray) -> float:
    shares = people / people.sum()
    return float(-shares @ np.log(shares))
