"""What every flow model can do, closed form or network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.flows.constraints import Weigh
from popflow.flows.estimation.estimators import Estimator
from popflow.flows.pairs import Pairs


@dataclass(frozen=True)
class Training:
    """The `observed` flows to fit, from the origins in `rows`. The other fields are as `FlowModel` describes them."""

    pairs: Pairs
    observed: sparse.csr_array
    rows: np.ndarray
    features: Sequence[str]
    seed: int
    constraint: tuple[bool, bool]
    estimator: Estimator
    fixed: Mapping[str, float]


class Learner(ABC):
    coefficients = pd.DataFrame(columns=["estimate", "se", "robust_se"], dtype=float)
    converged = True
    formula: str | None = None

    @abstractmethod
    def fit(self, training: Training) -> None: ...

    @abstractmethod
    def on(self, pairs: Pairs, outflow: np.ndarray) -> Weigh:
        """The fitted model's weights for any zones, whose origins send `outflow` trips each."""

    def outflow(self, pairs: Pairs, rate: float | None) -> np.ndarray:
        """Each origin's trips where they are not given, at the `rate` per unit of mass of the fitted flows."""
        assert rate is not None
        return rate * pairs.origins.mass

    @abstractmethod
    def save(self) -> dict[str, Any]:
        """What `fit` learnt, as named tables and arrays."""

    @abstractmethod
    def load(self, saved: Mapping[str, Any]) -> None: ...
