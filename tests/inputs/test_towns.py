import numpy as np
import pandas as pd
import pytest

from popflow.errors import InputError
from popflow.study.loading import load_study
from popflow.study.settings import complete

ROLES = {"boundaries": "v.csv", "census": "v.csv", "town_boundaries": "t.csv", "town_census": "t.csv"}


def joined(folder, town_counts, town_id="id", second=""):
    """Two villages of one town. The second is blank in 2020, unless given."""
    (folder / "v.csv").write_text(f"id,up,lon,lat,area_km2,2010,2020\na,T,0,0,1,100,110\nb,T,0.1,0,1,20,{second}\n")
    (folder / "t.csv").write_text(
        f"id,lon,lat,area_km2,2010,2020\nT,0,0,9,{town_counts}\nU,1,0,9,900,950\nV,2,0,9,900,950\nW,3,0,9,900,950\n"
    )
    given = {role: {"file": name} for role, name in ROLES.items()}
    given["boundaries"]["parent"], given["town_boundaries"]["id"] = "up", town_id
    given["census"]["dates"] = given["town_census"]["dates"] = ["2010-01-01", "2020-01-01"]
    files = {role: folder / name for role, name in ROLES.items()}
    return load_study(files, complete(given | {"study": "s"})).census


@pytest.mark.parametrize(("town", "village", "rest"), [("125,110", 0, 0), ("125,140", np.nan, np.nan)])
def test_a_blank_is_zero_only_if_the_town_has_nobody_left_for_it(tmp_path, town, village, rest):
    counts = joined(tmp_path, town).loc[["b", "T-rest", "U-rest"]]
    np.testing.assert_array_equal(counts, pd.DataFrame([[20, village], [5, rest], [900, 950]]))


def test_a_rest_is_uncounted_until_it_has_people(tmp_path):
    np.testing.assert_array_equal(joined(tmp_path, "120,140", second=25).loc["T-rest"], [np.nan, 5])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["125,"], "no count on 2020"),
        (["100,110"], "100 people.* have 120"),
        (["125,110", "code"], "town_boundaries.id"),
    ],
)
def test_towns_that_disagree_with_their_villages_are_refused(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        joined(tmp_path, *arguments)
