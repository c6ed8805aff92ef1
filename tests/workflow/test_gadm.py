"""The paper's set-up on simulated files in GADM's shape, whole and then damaged."""

import shutil

import geopandas as gpd
import pandas as pd
import pytest

from popflow.demo.files import simulate
from tests.gadm import write_gadm
from tests.workflow.runner import HOME, planned, snakemake

STUDY = HOME / "config" / "philippines-gadm.yaml"
QUICK = "training={steps: 20, realisations: 4}"
HISTORY = "philippines-internal.osh.pbf"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    data = tmp_path_factory.mktemp("originals")
    names = {"boundaries": "map.gpkg", "census": "census.csv", "vital_rates": "vital_rates.csv", "amenities": HISTORY}
    simulate(
        {role: data / name for role, name in names.items()}, ["2007-08-01", "2010-05-01", "2015-08-01"], "2015-08-01"
    )
    write_gadm(data, gpd.read_file(data / "map.gpkg"), "3.6")
    return data


@pytest.fixture
def folder(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "my study (1)")


def test_row_order_and_core_count_change_no_result(folder, originals, tmp_path):
    snakemake(folder, QUICK, study=STUDY)
    scores = pd.read_csv(folder / "out" / "scores.csv").query("protocol == 'paper'")
    assert set(scores.model) == {"grm-paper", "radiation", "no-change", "national-rates", "national-scaling"}
    assert set(zip(scores.launch, scores.target, scores.n, strict=True)) == {(2010, 2015, 240)}

    assert set(gpd.read_file(folder / "out" / "localities.gpkg").geom_type) == {"Point"}

    other = shutil.copytree(originals, tmp_path / "other")
    pd.read_csv(other / "census.csv")[::-1].to_csv(other / "census.csv", index=False, sep=";")
    write_gadm(other, gpd.read_file(other / "map.gpkg")[::-1], "3.6")
    snakemake(other, QUICK, study=STUDY, cores=1)
    for path in [*(folder / "out").glob("*.csv"), folder / "out" / "flows.parquet", folder / "out" / "localities.gpkg"]:
        assert path.read_bytes() == (other / "out" / path.name).read_bytes(), path.name

    shutil.copy2(originals / "census.csv", other / "census.csv")
    assert "read_localities" in planned(other, QUICK, study=STUDY)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def repeat_a_row(path):
    path.write_text(path.read_text() + path.read_text().splitlines()[1])


@pytest.mark.parametrize(
    ("damage", "setting", "message"),
    [
        (lambda folder: (folder / "census.csv").unlink(), QUICK, "Missing file census.csv"),
        (lambda folder: repeat_a_row(folder / "census.csv"), QUICK, "census.csv, row 242: duplicate id"),
        (lambda folder: truncate(folder / HISTORY), QUICK, "truncated"),
        (None, "amenities={date: 2030-01-01}", "outside the history"),
        (None, "training={stepz: 3}", 'Unknown setting "training.stepz"'),
    ],
)
def test_a_fault_stops_the_run_with_its_cause_and_no_output(folder, damage, setting, message):
    if damage:
        damage(folder)
    printed = snakemake(folder, setting, study=STUDY, check=False)
    assert message in "".join(printed.splitlines()[-8:])
    assert "Traceback" not in printed
    assert not list(folder.glob("out/*"))
