"""The sums over all pairs that one step of fitting needs. None is larger than zones × parameters."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numba import njit
from scipy import sparse

from popflow.flows.estimation.estimators import Estimator
from popflow.flows.pairs import Block


@dataclass
class Moments:
    """Each pair has a weight ω, a score s and covariates x: origin terms, destination terms, then the kernel's slopes.

    By origin: Σω and Σωx as `row_weights`, Σs and Σsx as `row_scores`, and Σs times each column of a probe.
    By destination: Σω, Σωx and Σs. `information` is Σωxx.
    """

    loss: float
    information: np.ndarray
    row_weights: np.ndarray
    row_scores: np.ndarray
    row_probes: np.ndarray
    column_weights: np.ndarray
    column_scores: np.ndarray


def listed_in(observed: sparse.csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in a flattened block of these origins' listed pairs, and their flows."""
    return _listed_in(observed.indptr, observed.indices, observed.data, rows, observed.shape[1])


@njit(cache=True, nogil=True)
def _listed_in(
    starts: np.ndarray, columns: np.ndarray, flows: np.ndarray, rows: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    count = (starts[rows + 1] - starts[rows]).sum()
    places, found, at = np.empty(count, np.intp), np.empty(count), 0
    for number, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            places[at], found[at] = number * width + columns[entry], flows[entry]
            at += 1
    return places, found


def block_moments(
    block: Block,
    mean: np.ndarray,
    slopes: list[np.ndarray],
    observed: sparse.csr_array,
    estimator: Estimator,
    terms: tuple[np.ndarray, np.ndarray, np.ndarray],
    by_column: bool,
) -> tuple[Moments, np.ndarray]:
    """`terms` are the origins' and the destinations', each after a column of ones, and the probe. Also returns ω."""
    at, flows = listed_in(observed, block.rows)
    listed = estimator.listed(flows, mean.take(at))
    mean.put(at, 0)
    loss, weights, scores = estimator.unlisted(mean)
    weights.put(at, listed[1])
    scores.put(at, listed[2])
    origins, destinations, probe = terms[0][block.rows], terms[1], terms[2]
    weighted = [weights * slope for slope in slopes]

    def by_row(values: np.ndarray) -> np.ndarray:
        sums = values @ destinations
        return np.column_stack([sums[:, :1] * origins, sums[:, 1:], *(np.vecdot(values, slope) for slope in slopes)])

    rows, sums = by_row(weights), origins.T @ weights
    columns = np.vstack([sums, sums[0] * destinations.T[1:], *(part.sum(axis=0) for part in weighted)]).T
    known = np.vstack([origins.T[1:] @ rows[:, 1:], destinations.T[1:] @ columns[:, 1:]])
    information = np.zeros((rows.shape[1] - 1,) * 2)
    information[: len(known)], information[:, : len(known)] = known, known.T
    among = information[len(known) :, len(known) :]
    for first, second in combinations_with_replacement(range(len(slopes)), 2):
        among[first, second] = among[second, first] = np.vdot(weighted[first], slopes[second])
    by_destination = (columns, scores.sum(axis=0)) if by_column else (columns[:0], np.zeros(0))
    return Moments(loss + listed[0], information, rows, by_row(scores), scores @ probe, *by_destination), weights


def add_moments(total: Moments | None, part: Moments, rows: np.ndarray, size: int) -> Moments:
    """Add a block's moments to those of all `size` origins so far."""
    if total is None:
        zeros = {name: np.zeros_like(values) for name, values in vars(part).items()}
        total = Moments(**zeros | {name: np.zeros((size, zeros[name].shape[1])) for name in zeros if "row_" in name})  # type: ignore[arg-type]
    total.loss += part.loss
    total.information += part.information
    total.column_weights += part.column_weights
    total.column_scores += part.column_scores
    total.row_weights[rows], total.row_scores[rows], total.row_probes[rows] = (
        part.row_weights,
        part.row_scores,
        part.row_probes,
    )
    return total
