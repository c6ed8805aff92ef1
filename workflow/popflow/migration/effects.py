"""What draws people: how each feature changes a destination's pull, how sure that is, and whether it beats a placebo.

A pull of exp(Σ w f) turns movers toward a place and away from its rivals. To first order, that makes net migration
linear in w, so the weights are a robust regression of the net migration that the censuses imply.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from popflow.migration import placebo
from popflow.migration.model import Migration
from popflow.migration.net import net_migration_rates
from popflow.study.base_period import BasePeriod, latest_base_period
from popflow.study.resampling import clusters_of
from popflow.study.robust import SD_PER_MAD, huber_fit
from popflow.study.study import Amenities, Study

RESAMPLES, HALF_LIFE = 32, 10
# The prior standard deviation of a weight.
LIKELY_WEIGHT = 0.3


@dataclass(frozen=True)
class Effects:
    """`weights` is features × fits: the fit itself, then one for each resample of the regions.

    `table` has, by feature, the weight as `mean`, its `sd` over resamples, and for amenities `placebo_p` and `effect`.
    `counts` are the amenities that the weights are of.
    """

    weights: pd.DataFrame
    table: pd.DataFrame
    counts: pd.DataFrame


def fit_effects(study: Study, migration: Migration) -> Effects:
    base, seed = latest_base_period(study), study.settings["seed"]
    amenities, intervals, is_before = _evidence(base)
    counts = pd.DataFrame(index=base.localities.index) if amenities is None else amenities.counts
    counts = counts.loc[:, counts.nunique() > 1]
    people = base.populations[:, intervals[0]]
    features = np.log1p(counts).join(np.log(_sizes(base, people)))
    net = _mean_net_rate(base, intervals)
    # The Bayesian bootstrap reweights regions and drops none.
    regions = clusters_of(base.localities.reset_index())
    emphasis = np.random.default_rng(seed).exponential(size=(RESAMPLES, regions.max() + 1))[:, regions]
    with threadpool_limits(1):
        response = _response(migration, features.to_numpy(float))
        fits = [_fit(response, net, each / each.mean()) for each in [np.ones(len(net)), *emphasis]]
        placebos = []
        for order in placebo.shuffles(people, placebo.PLACEBOS, seed).T if is_before and counts.size else []:
            shuffled = _response(migration, features[counts.columns].to_numpy(float)[order])
            placebos.append(_fit(np.column_stack([shuffled, response[:, counts.shape[1] :]]), net, np.ones(len(net))))
    weights = pd.DataFrame(np.column_stack(fits), index=features.columns)
    table = pd.DataFrame({"mean": weights[0], "sd": weights.iloc[:, 1:].std(axis=1), "placebo_p": np.nan, "effect": ""})
    table.loc[counts.columns, "effect"] = placebo.TOO_LATE
    if placebos:
        _judge(table, pd.DataFrame(np.column_stack(placebos), index=features.columns).loc[counts.columns])
    return Effects(weights, table.reset_index(names="feature").assign(model="grm"), counts)


def _evidence(base: BasePeriod) -> tuple[Amenities | None, np.ndarray, bool]:
    """The latest amenities counted before an interval, and the intervals since. Failing that, the earliest and all."""
    intervals, starts = np.flatnonzero(~np.isnan(base.growth.national)), base.growth.times
    amenities = base.amenities_at(starts[intervals[-1]], or_later=True)
    if amenities is None or amenities.time > starts[intervals[-1]]:
        return amenities, intervals, False
    return amenities, intervals[starts[intervals] >= amenities.time], True


def _sizes(base: BasePeriod, people: np.ndarray) -> pd.DataFrame:
    """What amenities must not get the credit for. `people` are those before the growth that is explained."""
    ranks = np.arange(1, base.nearest.shape[1] + 1)
    # The people of the places that have it among their nearest, as radiation among equals would share them out.
    next_door = np.bincount(base.nearest.ravel(), np.outer(people, 1 / (ranks * (ranks + 1))).ravel(), len(people))
    sizes = {"population": people, "density": people / base.localities.area_km2, "people next door": 1 + next_door}
    return pd.DataFrame(sizes)


def _mean_net_rate(base: BasePeriod, intervals: np.ndarray) -> np.ndarray:
    rates = np.full(base.growth.local.shape, np.nan)
    rates[:, intervals] = net_migration_rates(base, intervals)[1]
    return base.growth.rate(rates * base.growth.lengths, HALF_LIFE)


def _response(migration: Migration, features: np.ndarray) -> np.ndarray:
    """Localities × features: the change in the rate of arrivals for a unit of each weight."""
    field, ones = migration.field, np.ones((len(features), 1))
    of_rivals = field.received(field.sent(features) / field.sent(ones)) / field.received(ones)
    return migration.level.rate * (features - of_rivals)


def _fit(response: np.ndarray, net: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Each weight is drawn toward zero by a further row, as if it had been seen to be that."""
    count, root = response.shape[1], np.sqrt(emphasis)
    noise = SD_PER_MAD * np.nanmedian(np.abs(net - np.nanmedian(net))) + 1e-6
    rows = np.column_stack([response, np.ones(len(net))]) * root[:, None]
    priors = np.eye(count, count + 1) * noise / LIKELY_WEIGHT
    return huber_fit(np.vstack([rows, priors]), np.r_[net * root, np.zeros(count)])[:count]


def _judge(table: pd.DataFrame, placebos: pd.DataFrame) -> None:
    """An effect is detected if it beats the placebos and lies on one side of them and of zero in nearly every resample.

    Shuffling alone is too easy a test, since it also destroys the regional pattern that amenities share with growth.
    """
    real = table.loc[placebos.index]
    p = placebo.placebo_p(real["mean"], placebos)
    is_steady = np.minimum(real["mean"].abs(), (real["mean"] - placebos.mean(axis=1)).abs()) > 2 * real.sd
    table.loc[real.index, "placebo_p"] = p
    table.loc[real.index, "effect"] = np.where((p <= placebo.LEVEL) & is_steady, placebo.DETECTED, placebo.UNDETECTED)
