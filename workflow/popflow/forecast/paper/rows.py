"""A forecast of the paper's experiment as backtest rows."""

import numpy as np
import pandas as pd

from popflow.forecast.study import Study


def backtest_rows(study: Study, predicted: np.ndarray, model: str, launch: int, target: int) -> pd.DataFrame:
    """A row for every locality that had been counted by the launch. `observed` is NaN where the target lacks it."""
    before = study.censuses.until(launch)
    rows = study.localities[["region"]].assign(
        start=before.filled()[launch], predicted=predicted, observed=study.censuses.outcome(launch, target)
    )
    rows = rows[before.counts.notna().any(axis=1) & study.is_scored].reset_index()
    return rows.assign(model=model, protocol="paper", launch=launch, target=target)
