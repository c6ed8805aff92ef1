"""A closed-form law as a learner."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from popflow.flows.constraints import Weigh
from popflow.flows.estimation.fitting import FittedLaw, fit_law
from popflow.flows.laws.law import LawForm
from popflow.flows.learner import Learner, Training
from popflow.flows.pairs import Pairs


class ClosedForm(Learner):
    def __init__(self, form: LawForm) -> None:
        self._form = form

    def fit(self, training: Training) -> None:
        law, given = self._form.among(training.pairs), (training.pairs, training.observed, training.rows)
        fitted = fit_law(law, *given, training.constraint, training.estimator, training.fixed)
        self.coefficients, self.converged = fitted.coefficients, fitted.converged

    def on(self, pairs: Pairs, outflow: np.ndarray) -> Weigh:
        return FittedLaw(self._form.among(pairs), self.coefficients).on(pairs)

    def save(self) -> dict[str, Any]:
        return {"coefficients": self.coefficients}

    def load(self, saved: Mapping[str, Any]) -> None:
        self.coefficients = saved["coefficients"]
