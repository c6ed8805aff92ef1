"""The naive forecasts that stand beside the paper's models, knowing what those know."""

import numpy as np
import pandas as pd

from popflow.inputs.vital_rates import natural_growth
from popflow.replication.censuses import paper_censuses
from popflow.study.study import Study


def paper_baselines(study: Study, launch: int, target: int) -> dict[str, pd.Series]:
    """No change; the true birth and death rates; and the paper's own baseline, the true growth of the country."""
    times, start = study.censuses.times, study.censuses.until(launch).filled()[launch]
    return {
        "no-change": start,
        "national-rates": start * natural_growth(study.rates, times[launch], times[target]),
        "national-scaling": start * study.censuses.until(target).filled()[target].sum() / start.sum(),
    }


def backtest_baselines(study: Study) -> pd.DataFrame:
    censuses = paper_censuses(study)
    if censuses is None:
        return pd.DataFrame()
    _, launch, target = censuses
    forecasts = paper_baselines(study, launch, target)
    return pd.concat(
        backtest_rows(study, people.to_numpy(), name, launch, target) for name, people in forecasts.items()
    )


def backtest_rows(study: Study, predicted: np.ndarray, model: str, launch: int, target: int) -> pd.DataFrame:
    """A row for every locality that had been counted by the launch. `observed` is NaN where the target lacks it."""
    before = study.censuses.until(launch)
    rows = study.localities[["region"]].assign(
        start=before.filled()[launch], predicted=predicted, observed=study.censuses.outcome(launch, target)
    )
    rows = rows[before.counts.notna().any(axis=1) & study.is_scored].reset_index()
    return rows.assign(model=model, protocol="paper", launch=launch, target=target)
