import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from popflow.errors import InputError
from popflow.inputs.census.censuses import Censuses
from popflow.inputs.census.changes import recast
from tests.inputs.joining import joined, towns

CENSUS = "id,name,2000,2010,2020\na,Alder,100,90,99\nb,Birch,,30,44\nc,Cedar,50,55,80\nx,Old Yew,10,11,\n"
DATES = ["2000-07-01", "2010-07-01", "2020-07-01"]
CHANGES = "date,from,to,share\n2005,a,b,\n2015-03-01,x,c,\n"


def read(tmp_path, changes, census=CENSUS, **settings):
    (tmp_path / "census.csv").write_text(census)
    found = joined(tmp_path / "census.csv", towns("abc", name=["Alder", "Birch", "Cedar"]), settings, changes=changes)
    return Censuses.from_table(found.counts, found.vintages)


@pytest.mark.parametrize(
    ("changes", "settings"),
    [
        (CHANGES, {}),
        ("Year;From;To;Share\n2005;a;b;25%\n2015;x;c;\n", {}),
        ("year,from,to,share\n2005,a,a,0.75\n2005,a,b,\n2012,x,gone,\n2015,gone,c,1\n", {}),
        ("date,from,to\n3 May 2005,Alder,Birch\n2015,OLD YEW,Cedar\n", {"join": "name"}),
    ],
)
def test_a_split_and_a_merger_are_carried_back(tmp_path, changes, settings):
    np.testing.assert_allclose(read(tmp_path, changes, **settings).counts, [[75, 90, 99], [25, 30, 44], [60, 66, 80]])


def test_zero_may_mean_that_a_place_was_not_there_and_a_towns_gap_stays_one(tmp_path):
    zeros = CENSUS.replace(",,30", ",0,30").replace("11,\n", "11,0\n")
    pd.testing.assert_frame_equal(read(tmp_path, CHANGES, zeros).counts, read(tmp_path, CHANGES).counts)
    np.testing.assert_array_equal(
        read(tmp_path, CHANGES, CENSUS.replace("50,55", ",55"), dates=DATES).counts.loc["c"], [np.nan, 66, 80]
    )


def test_a_launch_before_a_split_does_not_know_its_shares(tmp_path):
    np.testing.assert_array_equal(read(tmp_path, CHANGES).until(2000).counts[2000], [100, np.nan, 60])
    np.testing.assert_array_equal(read(tmp_path, CHANGES).until(2010).counts[2000], [75, 25, 60])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (CHANGES.replace("2005", "2010"), "row 2: 2010 had a census"),
        (CHANGES.replace("a,b", "a,q"), 'row 2: "q" is neither'),
        (CHANGES.replace("a,b,", "a,b,25"), "row 2: .* over 1"),
        (CHANGES.replace("x,c,", "x,c,0.5"), "row 3: .* add up to 0.5"),
        (CHANGES.replace("2015-03-01,x,c,", "2006,x,c,1"), "row 3: .* still counted"),
        (CHANGES + "2016,a,c,\n", "row 4: both places have counts"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=f"changes.csv, {message}"):
        read(tmp_path, changes)


@given(
    st.lists(st.tuples(st.integers(2001, 2025), st.permutations("abcd"), st.floats(0.01, 0.3)), min_size=1, max_size=3)
)
def test_every_census_keeps_its_total(moves):
    counts = pd.DataFrame(np.arange(1.0, 13).reshape(4, 3), list("abcd"), ["2000-07-01", "2010-07-01", "2020-07-01"])
    changes = pd.DataFrame(
        [(f"{year}-01-01", *places[:2], share) for year, places, share in moves],
        columns=["day", "source", "heir", "share"],
    )
    found = recast(counts, changes, counts.index, "changes.csv")
    censuses = Censuses.from_table(found.counts, found.vintages)
    for year in censuses.years:
        np.testing.assert_allclose(censuses.until(year).counts.sum(), counts.sum()[: censuses.years.index(year) + 1])


def test_a_town_merged_away_gives_its_heir_its_counts_and_its_land(tmp_path):
    (tmp_path / "census.csv").write_text("id,2000,2010,2020\na,100,110,150\nb,20,25,-\nc,50,55,60\n")
    found = joined(tmp_path / "census.csv", towns("abc"), changes="date,from,to\n2015,b,a\n")
    np.testing.assert_array_equal(found.counts, [[120, 135, 150], [50, 55, 60]])
    assert list(found.shapes.area_km2) == [2, 1]
