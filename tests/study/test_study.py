import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from popflow import InputError, Study, bundles
from popflow.forecast import ForecastModel
from popflow.study.study_file import StudyFile
from tests.studies import drifting_counts

IDS = [f"{number:03}" for number in range(12)]
DATES = ["2000-05-01", "2010-05-01", "2020-05-01"]
POINTS = pd.DataFrame(
    {"id": IDS, "name": [f"Town {n}" for n in range(12)], "lon": range(12), "lat": 1.5, "area_km2": 9.125}
)
PEOPLE = pd.DataFrame(drifting_counts(12, [2000, 2010, 2020]).round(), pd.Index(IDS, name="id"), [2000, 2010, 2020])
PEOPLE.iloc[3, 1] = np.nan
LONG = PEOPLE.reset_index().melt("id", var_name="year", value_name="population")


@pytest.mark.parametrize(
    ("localities", "census", "dates"),
    [
        (POINTS, PEOPLE, DATES),
        (POINTS.set_index("id").rename_axis(None), PEOPLE.reset_index()[::-1], pd.to_datetime(DATES)),
        (POINTS, LONG.assign(id=LONG.id.astype(int)), DATES),
        (POINTS, LONG.assign(year=pd.to_datetime(LONG.year.astype(str) + "-05-01")), []),
        (POINTS, PEOPLE.set_axis(DATES, axis=1).set_axis(POINTS.name), []),
        (
            gpd.GeoDataFrame({"ID": IDS}, geometry=shapely.box(range(12), 0, range(1, 13), 1), crs=4326).to_crs(3857),
            PEOPLE,
            DATES,
        ),
    ],
)
def test_a_notebooks_tables_give_one_study_however_they_are_laid_out(localities, census, dates):
    study = Study.from_tables(localities, census, dates)
    pd.testing.assert_frame_equal(study.census, PEOPLE, check_names=False)
    assert study.censuses.times[2010] == pytest.approx(2010 + 120 / 365)


@pytest.mark.parametrize(
    ("census", "message"),
    [
        (PEOPLE[1:], "census: no row for 000"),
        (PEOPLE.mask(PEOPLE.iloc[0, 0] == PEOPLE, -5), "census, row 2: -5.0 in column 2000 is negative"),
        (PEOPLE.set_axis(["Elsewhere", *POINTS.name[1:]]).rename_axis("name"), "Spell the names"),
        ("census.csv", "must be a DataFrame"),
    ],
)
def test_they_are_checked_as_files_are(census, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        Study.from_tables(POINTS, census, DATES)
    assert not list(tmp_path.iterdir())


def test_a_longer_horizon_extends_a_shorter_one():
    model = ForecastModel(threads=1).fit(Study.from_tables(POINTS, PEOPLE, DATES))
    short, long = model.predict(years=3), model.predict(years=40)
    pd.testing.assert_frame_equal(short, long[long.year <= 2023].reset_index(drop=True))
    with pytest.raises(InputError, match="counts from the census of 2020"):
        model.predict(2030)


def test_paths_are_relative_to_the_study_file_or_to_its_data(tmp_path):
    POINTS.join(PEOPLE, on="id").to_csv(tmp_path / "towns.csv", index=False)
    (tmp_path / "studies").mkdir()
    for path, data in ((tmp_path / "s.yaml", None), (tmp_path / "studies" / "s.yaml", tmp_path)):
        path.write_text("study: s\nboundaries: {file: towns.csv}\ncensus: {file: towns.csv}\n")
        pd.testing.assert_frame_equal(Study.read(path, data=data).census, PEOPLE, check_names=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("study: s\ncensus:\n  file: a\n dates: []\n", "line 4: not valid YAML"),
        ("study: s\ncensus:\n\tfile: a\n", "line 3: .*not tabs"),
        ("study: s\ncensus: {file: a}\n\ncensus: {id: b}\n", 'line 4: "census" is already set in line 2'),
        ("study: s\ncensus:\n  dates: [2015-13-01]\n", 'line 3: "2015-13-01" is not a date'),
        ("study: s\ncensus:\n  fiel: a\n", 'line 3: Unknown setting "census.fiel"'),
        ("", "line 1"),
    ],
)
def test_a_slip_in_a_study_file_is_named_by_its_line(tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"s\.yaml, {message}"):
        Study.read(tmp_path / "s.yaml")


def test_anchors_and_merges_are_no_repeated_keys(tmp_path):
    (tmp_path / "s.yaml").write_text("census: &c {id: a}\ntown_census: {<<: *c, id: b}\n")
    assert StudyFile(tmp_path / "s.yaml").settings["town_census"] == {"id": "b"}


def test_a_bundle_builds_nothing_but_popflows_own_dataclasses(tmp_path):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("contents.json", '{"class": "popflow.bundles:Path", "fields": {}}')
    with pytest.raises(ValueError, match="none of popflow's"):
        bundles.load(tmp_path / "b.zip")
