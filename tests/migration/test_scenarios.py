from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from popflow.amenities.population import estimate_population, score_estimates
from popflow.errors import InputError
from popflow.inputs.scenarios import Change, read_scenarios
from popflow.migration.effects import effects, resampled_fits
from popflow.migration.pull import Migration
from popflow.migration.scenarios import run_scenario
from popflow.study.base_period import base_period
from tests.oracles import radiation_flows
from tests.studies import amenities_of, drifting_counts, study_of

SIZE = 60


@pytest.fixture(scope="module")
def fitted():
    """Censuses made by one amenity that draws people and one that does not."""
    study = study_of(drifting_counts(SIZE, [2000, 2005]), [2000, 2005], natural=0)
    people, random = study.censuses.counts[2000].to_numpy(), np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(3, (SIZE, 2)), index=study.localities.index, columns=["draws", "idle"])
    flows = radiation_flows(
        study.localities[["lon", "lat"]].to_numpy(), people * (1 + counts.draws.to_numpy()), 0.02 * people
    )
    study = study_of(np.c_[people, people + 5 * (flows.sum(axis=0) - flows.sum(axis=1))], [2000, 2005], natural=0)
    base = base_period(replace(study, amenities=replace(amenities_of(study, 2000), counts=counts)), 2005)
    model = Migration(base)
    return base, model, resampled_fits(model, base, seed=0)


def scenario(fitted, change, undetected=()):
    base, model, fits = fitted
    people = pd.DataFrame(dict.fromkeys(range(2005, 2012), base.jump_off), index=base.localities.index)
    return run_scenario(model, fits, people, [change], undetected)


def test_only_the_amenity_that_draws_beats_its_placebo(fitted):
    base, model, fits = fitted
    table = effects(model, base, fits, seed=0)
    assert list(table.effect[["draws", "idle"]]) == ["detected", "no detectable effect"]
    assert table["mean"]["draws"] > 0


def test_an_added_amenity_keeps_drawing_people_from_elsewhere(fitted):
    rows, flows = scenario(fitted, Change("t030", 2007, {"draws": 3}, 0))
    own = rows[rows.id == "t030"].set_index("year")
    assert own.change[2006] == 0
    assert (own.change.diff()[2:] > 0.5 * own.change[2007]).all()
    assert 0 < own.low80[2011] < own.change[2011] < own.high80[2011]
    np.testing.assert_allclose(rows.groupby("year").change.sum(), 0, atol=1e-6)
    last = flows[flows.year == 2011]
    moved = last.change[last.destination == "t030"].sum() - last.change[last.origin == "t030"].sum()
    assert moved == pytest.approx(own.change[2011] - own.change[2010], rel=0.05)


def test_a_fall_in_pull_matches_the_triple_loop(fitted):
    base, model, fits = fitted
    people = np.tile(base.jump_off[:, None], fits.alpha.shape[1])
    pull, points = (
        model.pull(fits, people, model.features(base.jump_off))[:, 0],
        base.localities[["lon", "lat"]].to_numpy(),
    )
    lower = pull * np.where(np.arange(SIZE) == 30, 0.8, 1)
    change = np.subtract(*(radiation_flows(points, each, fits.alpha[:, 0] * base.jump_off) for each in (lower, pull)))
    rows, _ = scenario(fitted, Change("t030", 2005, {}, -20))
    np.testing.assert_allclose(rows.change[rows.year == 2006], change.sum(axis=0) - change.sum(axis=1), atol=1e-8)


def test_an_undetected_effect_is_labelled_and_may_be_zero(fitted):
    rows, _ = scenario(fitted, Change("t030", 2007, {"draws": 3}, 0), undetected=["draws"])
    assert ((rows.low80 <= 0) & (rows.high80 >= 0)).all()
    assert "not proof of cause. No detectable effect of draws." in rows.note.iloc[0]


PLACES = pd.DataFrame(
    {"name": ["City of Tagum", "San José", "San Jose City", "Tacloban"], "region": list("abcd")},
    index=["01", "02", "03", "04"],
)


def read(**change):
    listed = {"mine": [{"place": "Tagum", "from": 2026, "add": {"Fire station": 1}, "pull_percent": 0} | change]}
    return read_scenarios(
        listed, PLACES, pd.DataFrame({"fire_station": [0, 1, 2, 3], "zoo": 0}, PLACES.index), range(2020, 2031)
    )["mine"]


def test_places_and_amenities_are_found_as_people_type_them():
    assert read() == read(place="1") == read(place="TAGUM CITY") == [Change("01", 2026, {"fire_station": 1}, 0)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"place": "Tagun"}, 'no place "Tagun". The nearest names are: City of Tagum'),
        ({"place": "san jose"}, "matches 2 places.*id 02.*id 03"),
        ({"add": {"firestations": 1}}, 'Did you mean "fire_station"'),
        ({"add": {"zoo": 1}}, 'no "zoo" to learn'),
        ({"from": 2040}, "outside the forecast"),
        ({"add": {"fire_station": 0}}, "nothing changes"),
        ({"add": {"fire_station": -1}}, "than the 0 counted"),
        ({"add": {"fire_station": 1, "Fire station": 2}}, "listed twice"),
    ],
)
def test_a_wrong_scenario_is_named(change, message):
    with pytest.raises(InputError, match=f"scenarios.mine.*{message}"):
        read(**change)


@pytest.mark.parametrize("with_regions", [True, False])
def test_amenities_estimate_people_better_than_area_without_seeing_their_region(with_regions):
    study = study_of(drifting_counts(300, [2000, 2005]), [2000, 2005])
    localities = study.localities if with_regions else study.localities.assign(region="")
    counts, counted = amenities_of(study, 2000).counts, study.censuses.counts[2000].copy()
    counted.iloc[0] = np.nan
    estimates = estimate_population(localities, counts, counted)
    scores = score_estimates(estimates).set_index("method")
    assert scores.mape["amenities"] < scores.mape["area"] / 2
    assert scores.coverage80.between(72, 88).all()
    assert estimates.estimate.notna().all()
    counted.iloc[:50] *= 10
    np.testing.assert_array_equal(
        estimate_population(localities, counts, counted).estimate[1:50], estimates.estimate[1:50]
    )
