import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from popflow.errors import InputError
from popflow.forecast.features import Normaliser, feature_table
from popflow.forecast.normalisations import NORMALISATIONS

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


def test_feature_sets_combine():
    amenities, area = pd.DataFrame({"school": [1, 2], "bank": [0, 5]}), pd.Series([2, 10])
    table = feature_table(["density", "amenities", "school", "points-of-interest"], np.array([10, 20]), area, amenities)
    assert table.to_dict("list") == {"density": [5, 2], "school": [1, 2], "bank": [0, 5], "points-of-interest": [1, 7]}
    with pytest.raises(InputError, match='Did you mean "school"'):
        feature_table(["schools"], np.array([10, 20]), area, amenities)
