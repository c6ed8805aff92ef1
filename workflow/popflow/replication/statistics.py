"""The paper's tests. They compare seeded starts, so they measure the optimiser and not the data."""

import numpy as np
import pandas as pd
from scipy import stats

from popflow.replication.grid import BASELINE

MODEL = ["grid", "protocol", "features", "normalisation"]
LEVEL = 0.05


def summarise_errors(errors: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean MAPE with its 95% confidence interval and its ANOVA group, best first within each grid."""
    table = (
        _mean_and_error(errors.groupby(MODEL).mape)
        .rename(columns={"mean": "mape"})
        .sort_values(["grid", "mape"], ignore_index=True)
    )
    margin = stats.t.ppf(1 - LEVEL / 2, table.realisations - 1) * table.error
    groups = np.concatenate(
        [
            anova_groups(rows.mape.to_numpy(), rows.sd.to_numpy(), rows.realisations.to_numpy())
            for _, rows in table.groupby("grid")
        ]
    )
    return table.assign(
        mape_low95=table.mape - margin,
        mape_high95=table.mape + margin,
        anova_group=pd.Series(groups, dtype="Int64").where(table.realisations > 1),
    )


def summarise_weights(weights: pd.DataFrame) -> pd.DataFrame:
    """Each weight's mean, and the t-test of its being zero. A weight that never varies has no test."""
    table = _mean_and_error(weights.groupby([*MODEL, "feature"]).weight)
    t = table["mean"] / table.error.where(table.error > 0)
    return table.assign(t=t, p=2 * stats.t.sf(t.abs(), table.realisations - 1))


def anova_groups(means: np.ndarray, deviations: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Number the runs of sorted models within which a one-way ANOVA finds no difference. Single values stand alone."""
    groups, first = np.ones(len(means), dtype=int), 0
    for last in range(1, len(means)):
        mean, deviation, size = (values[first : last + 1] for values in (means, deviations, sizes))
        within, between = ((size - 1) * deviation**2).sum(), (size * (mean - np.average(mean, weights=size)) ** 2).sum()
        free = len(size) - 1, size.sum() - len(size)
        alike = within > 0 and stats.f.sf(between / free[0] / (within / free[1]), *free) > LEVEL
        groups[last], first = (groups[first], first) if alike else (groups[first] + 1, last)
    return groups


def findings(models: pd.DataFrame) -> dict[str, object]:
    """What the paper claims of its grid, measured on one of ours."""
    mape = models.set_index(["features", "normalisation"]).mape.sort_index()
    baseline, radiation, density = (mape.get((name, "none"), np.nan) for name in (BASELINE, "population", "density"))
    fitted = mape.drop(BASELINE)
    normalised = fitted.drop("none", level=1, errors="ignore").groupby(level=1).mean().sort_values()
    return {
        "best model": ", ".join(fitted.idxmin()),
        "its MAPE (%)": fitted.min(),
        "its gain on radiation (%)": 100 * (1 - fitted.min() / radiation),
        "MAPE of radiation (%)": radiation,
        "gain of density on population, unnormalised (%)": 100 * (1 - density / radiation),
        "normalisations, best first, with mean MAPE": ", ".join(
            f"{name} {value:.2f}" for name, value in normalised.items()
        ),
        "MAPE of the national baseline (%)": baseline,
        "models that beat it": f"{(fitted < baseline).sum()} of {len(fitted)}",
    }


def amenity_findings(backcast_models: pd.DataFrame, counts: pd.DataFrame, population: np.ndarray) -> dict[str, object]:
    winners = backcast_models.model[backcast_models.chosen & backcast_models.test_r2.notna()]
    return {
        "types best backcast by the power law": f"{(winners == 'power-law').sum()} of {len(winners)}",
        "Spearman correlation of points of interest and population": stats.spearmanr(
            counts.sum(axis=1), population
        ).statistic,
    }


def _mean_and_error(values: "pd.api.typing.SeriesGroupBy") -> pd.DataFrame:
    return values.agg(mean="mean", sd="std", error="sem", realisations="size").reset_index()
