import numpy as np
import pandas as pd
import pytest

from popflow.errors import InputError
from popflow.forecast.ensemble import PRIOR_YEARS, learn_weights
from popflow.forecast.intervals import bounds, fit_spread, national_error
from popflow.forecast.scores import against_baselines
from popflow.forecast.totals import scale_to_totals


def backtest(random, launch, years, size=3000):
    """Errors with a known law: normal, shrinking with size and growing with the horizon."""
    start = random.lognormal(9, 1.5, size)
    error = random.normal(0, 0.04 * (start / 1e4) ** -0.2 * (years / 5) ** 0.8)
    rows = {"start": start, "popflow": start, "observed": start * np.exp(error)}
    return pd.DataFrame({"launch": launch, "target": launch + years, "years": float(years), "history": 20.0, **rows})


@pytest.mark.parametrize("years", [3, 10])
def test_intervals_cover_what_they_say_for_small_and_large_places(years):
    random = np.random.default_rng(0)
    past = pd.concat(
        [backtest(random, launch, ahead) for launch in (1990, 1995, 2000) for ahead in (2, 5, 10)], ignore_index=True
    )
    rows = backtest(random, 2010, years, 20_000)
    limits = bounds(rows, fit_spread(past), national=0)
    for level, slack in ((80, 0.03), (95, 0.02)):
        inside = rows.observed.between(limits[f"low{level}"], limits[f"high{level}"])
        np.testing.assert_allclose(inside.groupby(rows.start > 1e4).mean(), level / 100, atol=slack)


def test_without_backtests_the_width_is_the_default_and_the_nation_adds_to_it():
    nothing = backtest(np.random.default_rng(0), 2000, 5, size=0)
    spread, rows = fit_spread(nothing), pd.DataFrame({"start": [1e4], "years": 5.0, "popflow": 100.0})
    assert not spread.from_backtests
    national = 1.28155 * 5 * national_error(nothing)
    assert bounds(rows, spread, national_error(nothing)).high80[0] == pytest.approx(
        100 * np.exp(np.hypot(0.08, national))
    )


def test_weight_moves_toward_the_member_that_was_right():
    random = np.random.default_rng(0)
    past = backtest(random, 2000, 10)
    past = past.assign(
        linear=past.observed, neighbours=past.start, **{"state-space": past.start * random.lognormal(0, 0.1, 3000)}
    )
    assert learn_weights(past, past[:0]).to_dict() == {"linear": 0, "neighbours": 0.5, "state-space": 0.5}
    trust = 10 / (10 + PRIOR_YEARS)
    np.testing.assert_allclose(learn_weights(past, past), [trust, (1 - trust) / 2, (1 - trust) / 2], atol=0.005)


def test_scores_match_sums_done_by_hand():
    run = {
        "protocol": "honest",
        "launch": 2000,
        "target": 2005,
        "id": list("abcde"),
        "region": "",
        "observed": [100, 200, 700, 0, np.nan],
    }
    models = {"popflow": [110, 190, 700, 5, 5], "linear": [120, 180, 770, 5, 5], "no-change": [200, 200, 200, 5, 5]}
    rows = pd.concat(
        [pd.DataFrame(run | {"model": name, "predicted": people}) for name, people in models.items()], ignore_index=True
    )
    rows.loc[:4, ["low80", "high80"]] = [150.0, 800.0]
    found = against_baselines(rows, ["linear", "no-change"], seed=0).set_index("model").loc["popflow"]
    measures = [
        "n",
        "mape",
        "median_ape",
        "bias",
        "weighted_ape",
        "coverage80",
        "difference",
        "difference_low95",
        "difference_high95",
    ]
    assert list(found[measures]) == pytest.approx([3, 5, 5, 5 / 3, 2, 200 / 3, 5 - 40 / 3, -10, -5])
    assert found.best_baseline == "linear"


PEOPLE = pd.DataFrame({2020: [10.0, 30, 60], 2021: [10.0, 30, 60], 2022: [10.0, 30, 60], 2023: [20.0, 30, 60]})


def scaled(*totals):
    table = pd.DataFrame(totals, columns=["region", "year", "population"])
    return scale_to_totals(
        PEOPLE, pd.Series(["north", "north", "south"]), table, pd.Series([0.0, 1, 2, 3], index=PEOPLE.columns)
    )


def test_totals_are_met_and_reached_evenly():
    np.testing.assert_allclose(scaled(("", 2022, 121)).sum(), [100, 110, 121, 110 * 1.21])
    np.testing.assert_allclose(scaled(("north", 2022, 48))[2022], [12, 36, 60])
    np.testing.assert_allclose(scaled(("north", 2022, 48), ("", 2022, 110))[2022], [12, 36, 62])


@pytest.mark.parametrize(
    ("totals", "message"),
    [
        ([("north", 2022, 40), ("south", 2022, 60), ("", 2022, 110)], "add up to 100 in 2022"),
        ([("south", 2022, 80), ("north", 2022, 0.04)], "too far from the projected 40"),
        ([("", 2022, 40)], "too far from the projected 100"),
    ],
)
def test_totals_that_cannot_be_meant_are_refused(totals, message):
    with pytest.raises(InputError, match=message):
        scaled(*totals)
