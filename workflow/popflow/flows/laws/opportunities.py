"""Laws of intervening opportunities.

m is the origin's mass, s the mass nearer to it than the destination, and n the destination's. Destinations that tie
make one step, whose whole mass stands for n, and share its flow by their masses, as in the radiation kernel.
"""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from popflow.flows.laws.law import Law, Parameter, Weights

if TYPE_CHECKING:
    from popflow.flows.pairs import Block, Pairs


def _stouffer(block: "Block", values: np.ndarray) -> Weights:
    """n / (m + s)^exponent. Stouffer (1940) has the exponent 1."""
    slope = -np.log(block.origin_mass + block.intervening[0])
    return block.mass * np.exp(values[0] * slope), lambda: [slope]


def _schneider(block: "Block", values: np.ndarray) -> Weights:
    """exp(−acceptance × s) − exp(−acceptance × (s + n)). Schneider (1959)."""
    nearer, step = block.intervening
    accepted = -np.expm1(-values[0] * step)
    weights = np.exp(np.maximum(-values[0] * nearer, -300)) * accepted * block.mass / step
    return weights, lambda: [step / accepted - step - nearer]


def _extended_radiation(block: "Block", values: np.ndarray) -> Weights:
    """1 / (1 + (m + s)^alpha) − 1 / (1 + (m + s + n)^alpha). Yang et al. (2014)."""
    nearer, step = block.intervening
    reached = block.origin_mass + nearer
    level, rise = np.log(reached), np.log1p(step / reached)
    before, gain = np.exp(values[0] * level), np.expm1(values[0] * rise)
    inner, outer = 1 / (1 + before), 1 / (1 + before * (1 + gain))
    weights = before * gain * inner * outer * block.mass / step
    return weights, lambda: [level * (inner + outer - 1) + rise * (1 / gain + outer)]


def _universal(block: "Block", values: np.ndarray) -> Weights:
    """(m + αs) n / ((m + (α + β)s) (m + (α + β)s + n)). Liu and Yan (2020).

    `reach` is α + β and `exploring` is α / (α + β), so that each lies between 0 and 1.
    """
    (reach, exploring), (nearer, step) = values, block.intervening
    above, below = block.origin_mass + reach * exploring * nearer, block.origin_mass + reach * nearer
    beyond = below + step
    weights = block.mass * above / (below * beyond)
    return weights, lambda: [nearer * (exploring / above - 1 / below - 1 / beyond), reach * nearer / above]


def _held(values: tuple[float, float], block: "Block", _: np.ndarray) -> Weights:
    return _universal(block, np.array(values))


def _generalized(block: "Block", values: np.ndarray, origins: np.ndarray, destinations: np.ndarray) -> Weights:
    """The radiation law on the pull U = mass × exp(Σ w f)."""
    own, pull = (
        block.origin_mass * np.exp(origins[block.rows] @ values)[:, None],
        block.mass * np.exp(destinations @ values),
    )
    nearer, step = block.passed(pull)
    inner, outer = 1 / (own + nearer), 1 / (own + nearer + step)

    def slope(at: int) -> np.ndarray:
        by_nearer, by_step = block.passed(pull * destinations[:, at])
        return (
            destinations[:, at] - (own * origins[block.rows, at, None] + by_nearer) * (inner + outer) - by_step * outer
        )

    return pull * inner * outer, lambda: list(map(slope, range(len(values))))


class GeneralizedRadiation:
    """Its features are the logarithm of mass, and of one plus each of the zones' features."""

    def among(self, pairs: "Pairs") -> Law:
        from popflow.flows.zones import logged_features

        origins, destinations = (logged_features(zones) for zones in (pairs.origins, pairs.destinations))
        origins = origins.reindex(columns=destinations.columns, fill_value=0)
        kernel = partial(_generalized, origins=origins.to_numpy(), destinations=destinations.to_numpy())
        return Law(kernel, [Parameter(str(name), 0, low=-10, high=10) for name in destinations], shares=True)


STOUFFER = Law(_stouffer, [Parameter("exponent", 1)], shares=True)
SCHNEIDER = Law(_schneider, [Parameter("acceptance", 1, mass_power=-1, positive=True)], shares=True)
EXTENDED_RADIATION = Law(_extended_radiation, [Parameter("alpha", 0.5, low=1e-4, high=10, positive=True)], shares=True)
UNIVERSAL = Law(
    _universal,
    [Parameter("reach", 0.5, low=1e-9, high=1, positive=True), Parameter("exploring", 0.1, low=0, high=1)],
    shares=True,
)
# Simini et al. (2012). Scaling to shares is Masucci et al.'s (2013) correction for a finite country, 1 / (1 − m / Σm).
RADIATION = Law(partial(_held, (1, 0)), shares=True)
# Opportunity priority selection, n / (m + s + n). Liu and Yan (2019).
PRIORITY = Law(partial(_held, (1, 1)), shares=True)
