import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from popflow import trajectories
from tests.benchmarks.mobility import assert_same_measures
from tests.benchmarks.peers import measured

KM_A_DEGREE = 6371.0088 * np.pi / 180


def along_the_equator(lons, uid=1):
    return pd.DataFrame(
        {"uid": uid, "time": pd.date_range("2020", periods=len(lons), freq="h"), "lat": 0.0, "lon": lons}
    )


@pytest.mark.parametrize("centre", [0, 180])
def test_the_measures_of_a_simple_track_have_their_closed_forms(centre):
    visits = along_the_equator((np.array([-1, 1, -1, 1, -1, 5]) + centre + 180) % 360 - 180)
    person = trajectories.by_person(visits).iloc[0]
    assert person.radius_km == pytest.approx(KM_A_DEGREE * np.std([-1, 1, -1, 1, -1, 5]))
    assert person.k_radius_km == pytest.approx(KM_A_DEGREE * np.std([-1, 1, -1, 1, -1]))
    assert not person.returner
    assert list(trajectories.distinct_places(visits, [0.5, 1, 4, 9])) == [1, 2, 2, 3]
    assert list(trajectories.visit_frequency(visits)) == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    assert list(trajectories.mean_squared_displacement(visits, [1, 2, 9])) == pytest.approx(
        KM_A_DEGREE**2 * np.array([4, 0, 36])
    )


@given(st.lists(st.integers(0, 3), min_size=3, max_size=40))
def test_the_real_entropy_follows_its_definition_and_the_predictability_meets_fanos_bound(places):
    text, novelty = "".join(map(str, places)), 0
    for at in range(len(text)):
        novelty += next(
            (end - at for end in range(at + 1, len(text)) if text[at:end] not in text[:at]), len(text) - at + 1
        )
    person = trajectories.by_person(pd.concat([along_the_equator(places, 2), along_the_equator(places, 1)[::-1]])).loc[
        2
    ]
    assert person.real_entropy == pytest.approx(len(text) * np.log2(len(text)) / novelty)
    if person.real_entropy < person.random_entropy:
        right = person.predictability
        chances = np.r_[right, np.full(person.places - 1, (1 - right) / (person.places - 1))]
        assert -chances @ np.log2(chances) == pytest.approx(person.real_entropy)


def test_the_measures_match_scikit_mobilitys():
    """The JSON file has what `mobility_job.py scikit-mobility measures simulated_fixes.csv` prints."""
    fixes = Path(__file__).with_name("simulated_fixes.csv")
    ours, theirs = (
        measured("popflow", "mobility_job.py", "measures", fixes),
        json.loads(fixes.with_suffix(".json").read_text()),
    )
    assert_same_measures(ours["results"], theirs["results"])
