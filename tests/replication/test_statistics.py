from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from popflow.migration.placebo import placebo_p, shuffles
from popflow.replication.statistics import summarise_errors, summarise_weights

MODEL = {"grid": "paper", "protocol": "paper", "normalisation": "none"}


@given(st.integers(0, 1000))
def test_intervals_and_anova_groups_match_scipy(seed):
    random = np.random.default_rng(seed)
    samples = {name: random.normal(random.uniform(6, 6.3), 0.2, 20) for name in "abcdef"}
    table = summarise_errors(
        pd.concat(pd.DataFrame({**MODEL, "features": name, "mape": values}) for name, values in samples.items())
    )
    best = samples[table.features[0]]
    assert (table.mape_low95[0], table.mape_high95[0]) == pytest.approx(
        tuple(stats.ttest_1samp(best, 0).confidence_interval())
    )
    groups = [[samples[name] for name in rows.features] for _, rows in table.groupby("anova_group")]
    assert all(stats.f_oneway(*group).pvalue > 0.05 for group in groups if len(group) > 1)
    assert all(stats.f_oneway(*group, following[0]).pvalue <= 0.05 for group, following in pairwise(groups))


def test_weights_get_scipys_t_test():
    weights = np.random.default_rng(0).normal(0.1, 0.3, 30)
    row = summarise_weights(pd.DataFrame({**MODEL, "features": "a", "feature": "b", "weight": weights})).iloc[0]
    assert (row.t, row.p) == pytest.approx(tuple(stats.ttest_1samp(weights, 0)))


def test_a_placebo_swaps_only_places_of_like_size():
    population = np.random.default_rng(0).permutation(200)
    order = shuffles(population, 5, seed=0)
    assert (np.sort(order, axis=0) == np.arange(200)[:, None]).all()
    assert (population[order] // 10 == population[:, None] // 10).all()
    assert (order != np.arange(200)[:, None]).mean() > 0.8


def test_among_35_idle_amenities_any_passes_once_in_twenty_studies():
    draws = np.random.default_rng(0).normal(size=(1000, 35, 40))
    alarms = [(placebo_p(pd.Series(draw[:, 0]), pd.DataFrame(draw[:, 1:])) <= 0.05).any() for draw in draws]
    assert np.mean(alarms) == pytest.approx(0.05, abs=0.02)
