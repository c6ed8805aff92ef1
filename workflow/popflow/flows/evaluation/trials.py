"""The trial of flow models on one split of a study's observed flows."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.flows.evaluation.scores import Comparison
from popflow.flows.evaluation.study import FlowStudy
from popflow.flows.model import FlowModel
from popflow.progress import progress_bar
from popflow.study.files import Settings

# The score on training origins is for comparison only, and dear for a deep network.
MOST_TRAINING_ORIGINS_SCORED = 400


@dataclass(frozen=True)
class Trial:
    """A fitted model's comparisons by split, its terms, and what it warned of."""

    comparisons: dict[str, Comparison]
    coefficients: pd.DataFrame | None = None
    formula: str = ""
    note: str = ""


class Trials:
    """Tries models on one split of a study, sharing its geography."""

    def __init__(self, study: FlowStudy, split: str, threads: int = 1) -> None:
        if split == "transfer":
            self._fit_on, other = (study.side(source).geography(threads) for source in (True, False))
            self._rows = np.arange(self._fit_on[1].shape[0])
            self._scored = {"transfer": (*other, np.arange(other[1].shape[0]))}
        else:
            self._fit_on, held = study.geography(threads), study.zones.held_out.to_numpy()
            self._rows = np.flatnonzero(~held)
            some = self._rows[:: -(-len(self._rows) // MOST_TRAINING_ORIGINS_SCORED)]
            some = some if self._fit_on[1][some].nnz else self._rows
            self._scored = {"train": (*self._fit_on, some), "held-out": (*self._fit_on, np.flatnonzero(held))}

    def run(self, model: FlowModel) -> Trial:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            model.fit_pairs(*self._fit_on, self._rows)
        note = " ".join(str(each.message) for each in caught if each.category is UserWarning)
        comparisons = {split: model.compare(*where) for split, where in self._scored.items()}
        return Trial(comparisons, model.coefficients, model.formula or "", note)


def try_models(
    study: FlowStudy, split: str, recipes: Mapping[str, Settings], seed: int, threads: int
) -> dict[str, Trial]:
    trials, names = Trials(study, split, threads), progress_bar(recipes, f"Flow models, {split}", unit="model")
    return {name: trials.run(study.model(recipes[name], seed, threads)) for name in names}
