"""What draws people: the radiation member's weights, their uncertainty, and whether they beat a placebo."""

from collections.abc import Callable
from dataclasses import astuple

import numpy as np
import pandas as pd

from popflow.migration import placebo
from popflow.migration.pull import EXPLAINING, Migration, MigrationFit
from popflow.progress import progress_bar
from popflow.study.base_period import BasePeriod, latest_base_period
from popflow.study.resampling import clusters_of
from popflow.study.study import Study

RESAMPLES = 32
FITS_AT_ONCE = 16


def fit_effects(study: Study, threads: int, resample: bool) -> tuple[MigrationFit, pd.DataFrame]:
    """The fits of the radiation model to a whole study, and their weights as `effects` gives them."""
    base, seed = latest_base_period(study), study.settings["seed"]
    model = Migration(base, threads)
    fits = resampled_fits(model, base, seed, progress=True) if resample else model.fit()
    return fits, effects(model, base, fits, seed, progress=True).reset_index(names="feature").assign(model="grm")


def resampled_fits(model: Migration, base: BasePeriod, seed: int, progress: bool = False) -> MigrationFit:
    """The fit itself, then one for each resample of the regions.

    The bootstrap is the Bayesian one, which reweights regions and drops none, since every place needs its own α.
    """
    regions = clusters_of(base.localities.reset_index())
    emphasis = np.random.default_rng(seed).exponential(size=(regions.max() + 1, RESAMPLES))[regions]
    columns = np.c_[np.ones(len(regions)), emphasis / emphasis.mean(axis=0)]
    return _in_batches(lambda batch: model.fit(EXPLAINING, emphasis=batch), columns, "Resampling regions", progress)


def effects(model: Migration, base: BasePeriod, fits: MigrationFit, seed: int, progress: bool = False) -> pd.DataFrame:
    """By feature: the weight as `mean`, its `sd` over resamples, and for amenities `placebo_p` and the `effect`.

    An effect is detected if it beats the placebos and lies on one side of them in nearly every resample. Shuffling
    alone is too easy a test, since it also destroys the regional pattern that real amenities share with growth.
    """
    weights = pd.DataFrame(fits.weights, index=model.names)
    table = pd.DataFrame({"mean": weights[0], "sd": weights.iloc[:, 1:].std(axis=1), "placebo_p": np.nan, "effect": ""})
    if len(amenities := model.amenities):
        order = placebo.shuffles(base.jump_off, placebo.PLACEBOS, seed)
        shuffled = _in_batches(lambda batch: model.fit(EXPLAINING, shuffles=batch), order, "Fitting placebos", progress)
        placebos = pd.DataFrame(shuffled.weights, index=model.names).loc[amenities]
        p = placebo.placebo_p(weights[0][amenities], placebos)
        steady = (weights[0][amenities] - placebos.mean(axis=1)).abs() > 2 * table.sd[amenities]
        table.loc[amenities, "placebo_p"] = p
        table.loc[amenities, "effect"] = np.where((p <= placebo.LEVEL) & steady, placebo.DETECTED, placebo.UNDETECTED)
    return table


def _in_batches(
    fit: Callable[[np.ndarray], MigrationFit], columns: np.ndarray, label: str, progress: bool
) -> MigrationFit:
    batches = np.array_split(columns, -(-columns.shape[1] // FITS_AT_ONCE), axis=1)
    fits = [astuple(fit(batch)) for batch in progress_bar(batches, label, progress)]
    return MigrationFit(*map(np.hstack, zip(*fits, strict=True)))
