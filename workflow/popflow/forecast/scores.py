"""Forecasts set against the censuses that followed."""

import pandas as pd

from popflow.inputs.census import Censuses

RUN = ["model", "protocol", "launch", "target"]


def backtest_rows(
    censuses: Censuses, predicted: pd.Series, model: str, protocol: str, launch: int, target: int
) -> pd.DataFrame:
    """A row for every locality that had been counted by the launch. `observed` is NaN where the target lacks it."""
    rows = pd.DataFrame({"predicted": predicted, "observed": censuses.counts[target]})
    rows = rows[censuses.until(launch).counts.notna().any(axis=1)].rename_axis("id").reset_index()
    return rows.assign(model=model, protocol=protocol, launch=launch, target=target)[[*RUN, *rows]]


def score(backtests: pd.DataFrame) -> pd.DataFrame:
    """The mean absolute percentage error of each run, over the `n` localities with people counted at the target."""
    scored = backtests[backtests.observed > 0]
    errors = 100 * (scored.predicted / scored.observed - 1).abs()
    return errors.groupby([scored[column] for column in RUN]).agg(n="size", mape="mean").reset_index()
