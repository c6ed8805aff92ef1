import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from popflow.amenities.normalisations import NORMALISATIONS
from popflow.errors import InputError
from popflow.replication.features import FeatureSet, Normaliser

X = np.array([0.0, 3, 3, 10, 250, 7, 1])
LOGGED = np.log(1 + X)
EXPECTED = {
    "none": X,
    "min-max": LOGGED / np.log(251),
    "adjusted-z-score": np.clip(stats.zscore(LOGGED) + 1, 0, None),
    "logistic-z-score": special.expit(stats.zscore(X)),
    "percentile": stats.rankdata(X) / len(X),
}


@pytest.mark.parametrize("name", NORMALISATIONS)
def test_normalisations_match_their_equations_and_stay_frozen(name):
    normalise = Normaliser(name, pd.DataFrame({"x": X, "absent": 0}))
    assert normalise.names == ["x"]
    np.testing.assert_allclose(normalise(pd.DataFrame({"x": X}))[:, 0], EXPECTED[name])
    np.testing.assert_allclose(normalise(pd.DataFrame({"x": [3, 1e9]}))[0, 0], EXPECTED[name][1])


BASE = np.random.default_rng(0).poisson(5, (2, 60))
AMENITIES = pd.DataFrame(
    {
        "school": BASE[0],
        "college": BASE[0] + (BASE[1] > 6),
        "nursery": BASE[0] + (BASE[1] < 3),
        "bakery": BASE[1],
        "zoo": 0,
    }
)
KEYS = {"school": "amenity", "college": "amenity", "nursery": "office", "bakery": "shop", "zoo": "tourism"}
PEOPLE = np.arange(60.0) + 100


def table(*names):
    features = FeatureSet(names, "none", PEOPLE, pd.Series(np.full(60, 2)), AMENITIES, KEYS)
    return pd.DataFrame(features(PEOPLE, AMENITIES), columns=features.names)


def test_feature_sets_combine_and_interact():
    found = table("density", "school", "school", "points-of-interest", "bakery * density")
    expected = {
        "density": PEOPLE / 2,
        "school": BASE[0],
        "points-of-interest": AMENITIES.sum(axis=1),
        "bakery*density": BASE[1] * PEOPLE / 2,
    }
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected), check_dtype=False)
    assert list(table("zoo")) == ["constant"]
    with pytest.raises(InputError, match='Did you mean "school"'):
        table("schools")


def test_reductions_group_by_key_and_by_likeness():
    np.testing.assert_array_equal(table("amenities-by-key")["amenity=any"], AMENITIES.school + AMENITIES.college)
    assert list(table("amenities-merged")) == ["school+college+nursery", "bakery"]
    assert list(table("amenities-representative")) == ["school", "bakery"]
