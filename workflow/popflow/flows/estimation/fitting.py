"""Fitting any closed-form law under any constraint by any estimator."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.errors import InputError, some
from popflow.flows.constraints import Weigh
from popflow.flows.estimation.estimators import ESTIMATORS, Estimator
from popflow.flows.estimation.moments import listed_in
from popflow.flows.estimation.newton import Newton
from popflow.flows.laws.law import Law
from popflow.flows.pairs import Block, Pairs

TOLERANCE, ROUGHLY = 1e-7, 1e-2
# A fit to this many origins finds the start.
TRIAL_ORIGINS = 150


@dataclass(frozen=True)
class FittedLaw:
    """`coefficients` has each one's `estimate`, `se` and `robust_se`. Those that a constraint absorbs are left out."""

    law: Law
    coefficients: pd.DataFrame
    converged: bool = True

    def on(self, pairs: Pairs) -> Weigh:
        estimates = self.coefficients.estimate
        values = estimates[[parameter.name for parameter in self.law.all_parameters(pairs)]].to_numpy()
        by_origin, by_destination = (
            np.exp(sum((estimates.get(name, 0) * term for name, term in terms.items()), np.zeros(len(zones))))
            for terms, zones in zip(self.law.terms(pairs), (pairs.origins, pairs.destinations), strict=True)
        )

        def weigh(block: Block) -> np.ndarray:
            weights = self.law.weights(block, values)[0]
            weights *= by_origin[block.rows, None]
            weights *= by_destination
            return weights

        return weigh


def fit_law(
    law: Law,
    pairs: Pairs,
    observed: sparse.csr_array,
    rows: np.ndarray,
    constraint: tuple[bool, bool] = (True, False),
    estimator: Estimator = ESTIMATORS["poisson"],
    fixed: Mapping[str, float] | None = None,
) -> FittedLaw:
    """Fit to the flows from the origins in `rows`."""
    fixed, sending = fixed or {}, rows[np.diff(observed.indptr)[rows] > 0]
    names = [*(name for side in law.terms(pairs) for name in side), *(p.name for p in law.all_parameters(pairs))]
    if unknown := set(fixed) - set(names):
        raise InputError(f"fixed names {some(sorted(unknown))}, but the law's parameters are {some(names, 40)}.")
    trial = sending[:: max(len(sending) // TRIAL_ORIGINS, 1)]
    start = _starts(law, pairs, observed, trial) | dict(fixed)
    fitting = Newton(law, pairs, observed, sending if constraint[0] else rows, constraint, estimator, fixed)
    rough = Newton(law, pairs, observed, trial, (any(constraint), False), ESTIMATORS["poisson"], fixed)
    if fitting.free and (len(trial) < len(sending) or estimator is not ESTIMATORS["poisson"] or constraint[1]):
        start |= rough.run(start, ROUGHLY)[0].estimate.to_dict()
    return FittedLaw(law, *fitting.run(start, TOLERANCE))


def _starts(law: Law, pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray) -> dict[str, float]:
    parameters = law.all_parameters(pairs)
    by_mass = any(parameter.mass_power for parameter in parameters)

    def sums(block: Block) -> np.ndarray:
        at, flows = listed_in(observed, block.rows)
        return np.array(
            [flows.sum(), flows @ block.cost.take(at), flows @ block.intervening.sum(axis=0).take(at) if by_mass else 1]
        )

    trips, cost, mass = np.sum(list(pairs.map(sums, rows)), axis=0)
    return {name: 1.0 for side in law.terms(pairs) for name in side} | {
        each.name: each.start * (cost / trips) ** each.cost_power * (mass / trips) ** each.mass_power
        for each in parameters
    }
