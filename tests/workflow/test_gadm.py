"""The study that downloads everything, from stand-in services; and the same from files, whole and then damaged."""

import json
import shutil

import geopandas as gpd
import pandas as pd
import pytest

from tests.gadm import write_gadm
from tests.workflow.browser import opened
from tests.workflow.runner import HOME, planned, snakemake

STUDY = HOME / "config" / "philippines-gadm.yaml"
QUICK = "training={steps: 20, realisations: 4}"
OWN_FILES = [
    "boundaries={file: gadm36_PHL_gpkg.zip}",
    "census={file: census.csv, id: GID_2}",
    "vital_rates={file: rates.csv}",
    "amenities={file: latest.osm.pbf}",
]


@pytest.fixture
def folder(country, tmp_path):
    return shutil.copytree(country.folder, tmp_path / "my study (1)")


def test_downloads_give_the_results_of_files_in_any_row_order_on_any_cores(folder, country, server, tmp_path):
    (fetched := tmp_path / "fetched").mkdir()
    assert "philippines-gadm-matches.csv" in snakemake(fetched, QUICK, server.setting, study=STUDY, check=False)
    matches = fetched / "philippines-gadm-matches.csv"
    pd.read_csv(matches).assign(match="yes").to_csv(matches, index=False)
    snakemake(fetched, QUICK, server.setting, study=STUDY)
    assert planned(fetched, QUICK, server.setting, study=STUDY) == set()
    scores = pd.read_csv(fetched / "out" / "scores.csv").query("protocol == 'paper'")
    assert set(scores.model) == {"grm-paper", "radiation", "no-change", "national-rates", "national-scaling"}
    assert set(zip(scores.launch, scores.target, scores.n, strict=True)) == {(2010, 2015, 240)}
    assert set(gpd.read_file(fetched / "out" / "localities.gpkg").geom_type) == {"Point"}
    with opened(fetched / "out" / "index.html") as page:
        assert list(json.loads(page.locator("#atlas").text_content())) == ["centres"]
        assert "publish_gadm" in page.locator("#future").inner_text()
    package = json.loads((fetched / "out" / "datapackage.json").read_text())
    assert "Amenities are those of 2016-05-27" in package["description"]
    assert [source["role"] for source in package["sources"] if "replies" in source] == [
        "boundaries",
        "census",
        "vital_rates",
        "amenities",
    ]

    census = country.census.assign(name=["Formerly Elsewhere", *country.towns.NAME_2[1:]])
    census[::-1].to_csv(folder / "census.csv", sep=";")
    write_gadm(folder, country.island[::-1], "3.6")
    snakemake(folder, QUICK, *OWN_FILES, study=STUDY, cores=1)
    for path in [*(folder / "out").glob("*.csv"), folder / "out" / "flows.parquet", folder / "out" / "localities.gpkg"]:
        assert path.name == "census_rows.csv" or path.read_bytes() == (fetched / "out" / path.name).read_bytes(), (
            path.name
        )

    shutil.copy2(country.folder / "census.csv", folder / "census.csv")
    assert "read_study" in planned(folder, QUICK, *OWN_FILES, study=STUDY)


def test_the_first_rule_reports_every_fault_and_starts_nothing(folder):
    census, osm = folder / "census.csv", folder / "latest.osm.pbf"
    census.write_text(census.read_text() + census.read_text().splitlines()[1])
    osm.write_bytes(osm.read_bytes()[: osm.stat().st_size // 2])
    (folder / "rates.csv").write_text("year,births_per_1000,deaths_per_1000\n2010,high,5\n")
    printed = snakemake(folder, *OWN_FILES, "models={mine: {features: [scool]}}", study=STUDY, check=False)
    for message in ("census.csv, row 242: duplicate id", "truncated", 'row 2: "high"', 'Did you mean "school"'):
        assert message in "".join(printed.splitlines()[-12:])
    assert "Traceback" not in printed
    assert [path.name for path in folder.glob(".logs/out/*.log")] == ["read_study.log"]
    assert not list(folder.glob("out/*"))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("census={file: lost.csv}", "Missing file lost.csv"),
        ("amenities={file: map.osh.pbf, date: 2030-01-01}", "outside the history"),
        ("training={stepz: 3}", 'Unknown setting "training.stepz"'),
    ],
)
def test_a_fault_stops_the_run_with_its_cause(folder, setting, message):
    printed = snakemake(folder, *OWN_FILES, setting, study=STUDY, options=["amenities"], check=False)
    assert message in "".join(printed.splitlines()[-8:])
    assert "Traceback" not in printed
