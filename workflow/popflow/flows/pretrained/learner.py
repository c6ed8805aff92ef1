"""The shipped law as a flow model. Fitting it learns only how the zones' features change their pull."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from popflow.errors import InputError
from popflow.flows.constraints import Weigh
from popflow.flows.learner import Learner, Training
from popflow.flows.pairs import Pairs
from popflow.flows.pretrained.field import FlowField
from popflow.flows.pretrained.law import assumed_rates, migration_field
from popflow.flows.zones import logged_features
from popflow.parameters import learnt_without

# Keeps features that say the same from taking large, opposite weights.
RIDGE = 1e-4


class PretrainedMigration(Learner):
    """A destination's pull is the law's times exp(Σ w f), as in the generalized radiation model.

    The features f are the logarithms of its people and of one plus each of its other features. The law is that learnt
    without the `country`.
    """

    def __init__(self, country: str | None = None) -> None:
        self._parameters = learnt_without("migration", country)
        self._last: tuple[Pairs, FlowField] | None = None

    def fit(self, training: Training) -> None:
        field, features = (
            self._field(training.pairs),
            logged_features(training.pairs.destinations)[[*training.features, "mass"]],
        )
        columns = (features - features.mean()).to_numpy()
        trips = training.observed[training.rows] / training.observed[training.rows].sum()
        outflow, observed_means = np.zeros(len(columns)), trips.sum(axis=0) @ columns
        outflow[training.rows] = trips.sum(axis=1)

        def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
            """Minus the log likelihood of a trip's destination, but for a constant, and its gradient."""
            pull = np.exp(columns @ weights)
            reach = field.sent(pull)
            slope = (pull * field.received(outflow / reach)) @ columns - observed_means
            return outflow @ np.log(
                reach
            ) - observed_means @ weights + RIDGE * weights @ weights, slope + 2 * RIDGE * weights

        with threadpool_limits(1):
            found = minimize(cost, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-13})
        self.coefficients = pd.DataFrame({"estimate": found.x, "se": np.nan, "robust_se": np.nan}, features.columns)

    def on(self, pairs: Pairs, outflow: np.ndarray) -> Weigh:
        field, weights = self._field(pairs), self.coefficients.estimate
        pull = np.exp(logged_features(pairs.destinations)[weights.index].to_numpy() @ weights.to_numpy())
        return lambda block: field.rows(block.rows) * pull

    def outflow(self, pairs: Pairs, rate: float | None) -> np.ndarray:
        people = pairs.origins.mass
        movers = people.sum() * (assumed_rates(people, self._parameters)[0] if rate is None else rate)
        return movers * self._field(pairs).sent(np.ones(len(people)))

    def save(self) -> dict[str, Any]:
        return {"coefficients": self.coefficients}

    def load(self, saved: Mapping[str, Any]) -> None:
        self.coefficients = saved["coefficients"]

    def _field(self, pairs: Pairs) -> FlowField:
        if pairs.costs is not None or pairs.within or not pairs.square or len(pairs.origins) < 2:
            raise InputError(
                "The law of migration is for moves between two or more zones. It takes no costs or stores."
            )
        if self._last is None or self._last[0] is not pairs:
            self._last = (
                pairs,
                migration_field(pairs.origins.table, pairs.origins.mass, self._parameters, pairs.threads),
            )
        return self._last[1]
