"""Where people go when they do not return: a flow law fitted to such moves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.flows.estimation.fitting import FittedLaw, fit_law
from popflow.flows.laws.gravity import CUTOFF
from popflow.flows.laws.opportunities import RADIATION
from popflow.flows.pairs import Pairs
from popflow.flows.zones import zones_of

# Each with its law and the coefficients that it holds. The others start from these values, which serve if none is
# fitted.
KINDS = {
    "distance": ("gravity-cutoff", {"destination_mass": 0}),
    "gravity": ("gravity-cutoff", {}),
    "relevance": ("gravity-cutoff", {"exponent": 0, "cutoff": 0}),
    "radiation": ("radiation", {}),
    "social": ("gravity-cutoff", {}),
}
USUAL = {"destination_mass": 1.0, "exponent": 2.0, "cutoff": 0.0}
# No move is quite impossible.
FLOOR = 1e-6


@dataclass(frozen=True)
class Moves:
    """Moves between places, each with its mover's `group` and most visited place so far."""

    origin: np.ndarray
    destination: np.ndarray
    group: np.ndarray
    home: np.ndarray


@dataclass(frozen=True)
class Exploration:
    """`chances[layer, i, j]` is that of going from i to j. The layer is the mover's group, or `levels[home, i]`."""

    chances: np.ndarray
    parameters: Mapping[str, float]
    levels: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.int8))


def explore_by_law(kind: str, places: pd.DataFrame, moves: Moves | None, given: Mapping[str, float]) -> Exploration:
    name, held = KINDS[kind]
    pairs = Pairs(
        zones_of(places.reset_index(drop=True), "mass", [], [], True),
        None,
        None,
        False,
        1,
    )
    law = RADIATION if name == "radiation" else CUTOFF
    rows, names = np.arange(len(places)), list(USUAL) * (name != "radiation")
    fixed = {each: given[each] for each in names if each in given} | held
    if moves is None:
        fitted = FittedLaw(law, pd.DataFrame({"estimate": pd.Series(USUAL | fixed, dtype=float)[names]}))
    else:
        observed = sparse.csr_array(
            (np.ones(len(moves.origin)), (moves.origin, moves.destination)), shape=(len(rows),) * 2
        )
        fitted = fit_law(law, pairs, observed, rows, fixed=fixed)
    weights = np.vstack(list(pairs.map(fitted.on(pairs), rows)))
    parameters = fitted.coefficients.estimate.drop(list(held)).to_dict()
    if kind != "social" or moves is None:
        return Exploration(shares(weights[None]), parameters)
    return _social(shares(weights), moves, parameters, given)


def shares(weights: np.ndarray) -> np.ndarray:
    """Rows that add up to one, with nothing on the diagonal."""
    weights = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300) + FLOOR / weights.shape[-1]
    weights *= 1 - np.eye(weights.shape[-1])
    return weights / weights.sum(axis=-1, keepdims=True)


def _social(chances: np.ndarray, moves: Moves, parameters: dict[str, float], given: Mapping[str, float]) -> Exploration:
    """With the chance `sigma` a person picks among places where their group is not the commonest, for its size, and
    otherwise among those where it is. Moro et al. (2021)."""
    seen = np.zeros((moves.group.max() + 1, len(chances)))
    np.add.at(seen, (moves.group, moves.destination), 1)
    own = (seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)).argmax(axis=0) == np.arange(len(seen))[:, None]
    sigma = given.get("sigma", 1 - own[moves.group, moves.destination].mean())
    layers = [
        sigma * shares(chances * ~mine) * (~mine).any() + (1 - sigma) * shares(chances * mine) * mine.any()
        for mine in own
    ]
    return Exploration(shares(np.array(layers)), parameters | {"sigma": float(sigma)})
