"""Gravity laws: T_ij = k m_i^a m_j^b / f(cost_ij)."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from popflow.flows.laws.law import Law, Parameter, Weights

if TYPE_CHECKING:
    from popflow.flows.pairs import Block, Pairs

EXPONENT, DECAY = Parameter("exponent", 2), Parameter("decay", 1, cost_power=-1)


def _power(block: "Block", values: np.ndarray) -> Weights:
    """f = cost^exponent."""
    slope = np.log(block.cost)
    np.negative(slope, out=slope)
    return _exp(values[0] * slope), lambda: [slope]


def _exponential(block: "Block", values: np.ndarray) -> Weights:
    """f = exp(decay × cost)."""
    return _exp(-values[0] * block.cost), lambda: [-block.cost]


def _cutoff(block: "Block", values: np.ndarray) -> Weights:
    """f = (cutoff + cost)^exponent."""
    exponent, cutoff = values
    slope = -np.log(cutoff + block.cost)
    return _exp(exponent * slope), lambda: [slope, -exponent / (cutoff + block.cost)]


def _tanner(block: "Block", values: np.ndarray) -> Weights:
    """f = cost^exponent × exp(decay × cost)."""
    slopes = [-np.log(block.cost), -block.cost]
    return _exp(values[0] * slopes[0] + values[1] * slopes[1]), lambda: slopes


def _exp(logs: np.ndarray) -> np.ndarray:
    # Beyond this, weights would vanish, and their squares be slow subnormal numbers.
    return np.exp(logs if logs.min() > -300 else np.maximum(logs, -300, out=logs), out=logs)


def _destination_mass(pairs: "Pairs") -> dict[str, np.ndarray]:
    return {"destination_mass": np.log(pairs.destinations.mass)}


def _attractiveness(pairs: "Pairs") -> dict[str, np.ndarray]:
    return {str(name): np.log(values.to_numpy()) for name, values in pairs.destinations.attractiveness.items()}


POWER = Law(_power, [EXPONENT], destination_terms=_destination_mass, is_log_linear=True)
EXPONENTIAL = replace(POWER, kernel=_exponential, parameters=[DECAY])
CUTOFF = replace(
    POWER,
    kernel=_cutoff,
    is_log_linear=False,
    parameters=[replace(EXPONENT, high=20), Parameter("cutoff", 0.02, 1, low=0)],
)
TANNER = replace(POWER, kernel=_tanner, parameters=[replace(EXPONENT, start=1.5), replace(DECAY, start=0)])
# Huff (1964): an origin's custom is shared out by Π attractiveness^θ / cost^exponent.
HUFF = replace(POWER, destination_terms=_attractiveness)
