"""Two censuses, three towns, no amenities or vital rates, and totals from the user."""

import re
import shutil

import geopandas as gpd
import pytest
import shapely
from playwright.sync_api import expect

from tests.workflow.browser import opened
from tests.workflow.checks import check_forecast, check_package, read
from tests.workflow.runner import planned, snakemake

FILES = {
    "study.yaml": """
study: small
boundaries: {file: towns.shp}
census: {file: census.csv, dates: [2010-03-01, 2020-11-01]}
forecast: {horizon_years: 4, totals: totals.csv}
""",
    "census.csv": "id,name,region,2010,2020\na,=1+1,North,1000,1200\n"
    "b,</script><script>alert(1)</script><!--,South,,300\nc,Cove,North,40,0\n",
    "totals.csv": "year,region,population\n2023,,1700\n2023,South,260\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    towns = [shapely.box(at, 0, at + 1, 1) for at in (0, 1, 3)]
    gpd.GeoDataFrame({"id": list("abc")}, geometry=towns, crs=4326).to_file(folder / "towns.shp")
    snakemake(folder, study=folder / "study.yaml")
    return folder


def test_every_town_gets_a_forecast_that_meets_the_totals(folder):
    check_forecast(folder / "out", 3, range(2020, 2025))
    regions = read(folder / "out", "regions.csv").query("year == 2023")
    assert dict(zip(regions.id, regions.population, strict=True)) == {"country": 1700, "North": 1440, "South": 260}
    assert read(folder / "out", "forecast.csv").name[0] == "'=1+1"
    assert set(gpd.read_file(folder / "out" / "localities.gpkg").geom_type) == {"Polygon"}


def test_names_stay_text_on_the_page_and_a_click_on_the_map_chooses_a_town(folder):
    with opened(folder / "out" / "index.html") as page:
        expect(page.locator("#trust")).to_contain_text("untested")
        box = page.locator("#growth-map").bounding_box()
        page.locator("#growth-map").click(position={"x": 0.375 * box["width"], "y": box["height"] / 2})
        expect(page.locator("#name")).to_have_text("</script><script>alert(1)</script><!--")
        page.get_by_label("Find a place").fill("1+1")
        page.get_by_role("option").first.click()
        expect(page.locator("#name")).to_have_text("=1+1")


def test_the_notes_say_what_the_study_did_without(folder):
    assert read(folder / "out", "scores.csv").empty
    for lack in ("default width", "no national vital rates", "no amenity file", "experiment was not run"):
        assert lack in (folder / "out" / "notes.txt").read_text()
    assert read(folder / "out", "components.csv").births.isna().all()


def test_a_failed_check_fails_again_and_costs_no_finished_work(folder):
    for _ in range(2):
        printed = snakemake(folder, "backtests={targets: [2020]}", study=folder / "study.yaml", check=False)
        assert "no launch reaches 2020" in printed
    assert "read_study" not in planned(folder, study=folder / "study.yaml")


def test_a_new_horizon_leaves_a_folder_that_agrees_with_itself(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    snakemake(copy, "forecast={horizon_years: 7}", study=copy / "study.yaml", options=["out/forecast.csv"])
    check_forecast(copy / "out", 3, range(2020, 2028))
    check_package(copy / "out")
    assert "The forecast for 2027" in (copy / "out" / "index.html").read_text()


def test_a_users_file_is_refused_before_any_job_starts(folder, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "notes.txt").write_text("mine")
    assert "would replace out/notes.txt" in snakemake(
        tmp_path, f"data={folder}", study=folder / "study.yaml", check=False
    )
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]
    assert not (tmp_path / ".work").exists()


def test_a_horizon_reruns_no_backtest_and_a_shapefiles_table_reruns_all(folder):
    rules = planned(folder, "forecast={horizon_years: 5}", study=folder / "study.yaml")
    assert "forecast_population" in rules
    assert "backtest_headline" not in rules
    (folder / "towns.dbf").touch()
    assert "read_study" in planned(folder, study=folder / "study.yaml")


@pytest.mark.parametrize(
    ("slip", "message"),
    [("seed: [1", r"study\.yaml, line \d: not valid YAML"), ("backtests: {targets: [2020]}", "no launch reaches 2020")],
)
def test_a_failure_ends_with_its_cause_alone(folder, tmp_path, slip, message):
    (tmp_path / "study.yaml").write_text(FILES["study.yaml"] + slip)
    lines = snakemake(tmp_path, f"data={folder}", study=tmp_path / "study.yaml", check=False).splitlines()
    assert re.search(message, lines[-1])
    assert len(lines) < 8
