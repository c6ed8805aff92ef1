"""What a closed-form law of flows is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

if TYPE_CHECKING:
    from popflow.flows.pairs import Block, Pairs

# A block's weights, and a way to get the slope of their logarithm in each parameter.
Weights = tuple[np.ndarray, Callable[[], Sequence[np.ndarray]]]
Terms = Callable[["Pairs"], dict[str, np.ndarray]]


@dataclass(frozen=True)
class Parameter:
    """It starts at `start` times the mean trip's cost and intervening mass, each to the given power."""

    name: str
    start: float
    cost_power: int = 0
    mass_power: int = 0
    low: float = -np.inf
    high: float = np.inf
    positive: bool = False


def origin_mass(pairs: "Pairs") -> dict[str, np.ndarray]:
    return {"origin_mass": np.log(pairs.origins.mass)}


def no_terms(_: "Pairs") -> dict[str, np.ndarray]:
    return {}


class LawForm(Protocol):
    def among(self, pairs: "Pairs") -> "Law":
        """The law for these zones. Its parameters may depend on which columns they have."""


@dataclass(frozen=True)
class Law:
    """T_ij = exp(Σ θ × origin terms + Σ θ × destination terms) × kernel(block, the other θ).

    The kernel of a law of `shares` is scaled to add up to one for each origin.
    """

    kernel: Callable[["Block", np.ndarray], Weights]
    parameters: Sequence[Parameter] = ()
    origin_terms: Terms = origin_mass
    destination_terms: Terms = no_terms
    shares: bool = False
    is_log_linear: bool = False

    def among(self, pairs: "Pairs") -> "Law":
        return self

    def terms(self, pairs: "Pairs", constraint: tuple[bool, bool] = (False, False)) -> list[dict[str, np.ndarray]]:
        """The origins' terms and the destinations', but for those that the constraint absorbs."""
        constant = {} if any(constraint) else {"constant": np.ones(len(pairs.origins))}
        origins = {} if constraint[0] else self.origin_terms(pairs)
        return [constant | origins, {} if constraint[1] else self.destination_terms(pairs)]

    def all_parameters(self, pairs: "Pairs") -> list[Parameter]:
        return [*self.parameters, *([Parameter("within", 0)] if pairs.within else [])]

    def weights(
        self, block: "Block", values: np.ndarray, sloped: Sequence[int] = ()
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The kernel, and its slopes in the parameters numbered in `sloped`.

        Trips within a zone have a factor of their own, exp(within). Under a law of shares it is their odds.
        """
        weights, slopes_of = self.kernel(block, values[: len(self.parameters)])
        block.close(weights)
        every = slopes_of() if sloped else []
        slopes = [every[at] for at in sloped if at < len(self.parameters)]
        if self.shares:
            weights[block.own] = 0
            weights *= 1 / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
            slopes = [slope - np.vecdot(weights, slope)[:, None] for slope in slopes]
            for slope in slopes:
                slope[block.own] = 0
        if block.pairs.within:
            weights[block.own] = np.exp(values[-1]) * (1 if self.shares else weights[block.own])
            if len(slopes) < len(sloped):
                slopes.append(np.zeros(weights.shape))
                slopes[-1][block.own] = 1
        return weights, slopes
