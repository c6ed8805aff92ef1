import hashlib
import json
import shutil
from pathlib import Path

import geopandas as gpd
import pytest

from popflow.errors import InputError
from popflow.runtime.results_folder import ResultsFolder

STUDY = {"study": "mine", "country": None}
FORMAT_1_HEADER = "\ufeffid,name,year,population,low80,high80,low95,high95\n"


def package(files, release="0.3.0", study=STUDY):
    resources = [
        {"path": name, "hash": f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"} for name, text in files.items()
    ]
    return json.dumps({"versions": {"popflow": release}, "settings": study, "resources": resources})


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def publish(path, files, study=STUDY):
    folder, files = ResultsFolder(path), files | {"datapackage.json": package(files, study=study)}
    write(folder.drafts, files)
    folder.publish(study, list(files), 0)


def test_a_new_edition_replaces_the_old_whole_and_leaves_the_users_files(tmp_path):
    publish(tmp_path / "out", {"forecast.csv": "old", "figures/flows.svg": "old", "simulated_flows.csv": "old"})
    write(tmp_path / "out", {"memo.txt": "mine"})
    publish(tmp_path / "out", {"forecast.csv": "new"})
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "datapackage.json",
        "forecast.csv",
        "memo.txt",
    ]
    assert (tmp_path / "out" / "forecast.csv").read_text() == "new"


@pytest.mark.parametrize(
    "theirs",
    [
        {"notes.txt": "mine"},
        {"datapackage.json": '{"name": "mine", "resources": []}'},
        {"figures": "a file"},
        {"forecast.csv": "\ufeffid,name,year,population\n"},
        {"datapackage.json": package({"scores.csv": "as written"}), "scores.csv": "edited"},
        {"datapackage.json": package({"forecast.csv": "as written"}), "forecast.csv": FORMAT_1_HEADER},
    ],
)
def test_a_file_that_popflow_did_not_write_is_never_replaced(tmp_path, theirs):
    write(tmp_path / "out", theirs)
    with pytest.raises(InputError, match="did not write"):
        publish(tmp_path / "out", dict.fromkeys(["notes.txt", "forecast.csv", "figures/map.svg"], "ours"))
    assert contents(tmp_path / "out") == theirs


def test_a_users_layer_of_localities_is_not_taken_for_a_result(tmp_path):
    (tmp_path / "out").mkdir()
    layer = gpd.GeoDataFrame({"id": ["a"]}, geometry=gpd.points_from_xy([0], [0]), crs=4326)
    layer.to_file(tmp_path / "out" / "localities.gpkg", layer="localities")
    with pytest.raises(InputError, match=r"localities\.gpkg"):
        publish(tmp_path / "out", {"localities.gpkg": "ours"})


@pytest.mark.parametrize(
    "old",
    [
        {"forecast.csv": FORMAT_1_HEADER, "towns.csv": FORMAT_1_HEADER},
        {
            "datapackage.json": package({"index.html": "page", "forecast.csv": "an earlier horizon"}, "0.2.0"),
            "index.html": "page",
            "forecast.csv": FORMAT_1_HEADER,
        },
    ],
)
def test_a_folder_of_format_1_is_popflows_with_or_without_its_checksums(tmp_path, old):
    write(tmp_path / "out", old)
    publish(tmp_path / "out", {"forecast.csv": "new"})
    assert set(contents(tmp_path / "out")) == {"forecast.csv", "datapackage.json"}


@pytest.mark.parametrize("other", [{"study": "yours", "country": "PHL"}, {"study": "mine", "country": "USA"}])
def test_two_studies_do_not_share_a_folder(tmp_path, other):
    publish(tmp_path / "out", {"forecast.csv": "first"}, STUDY | {"country": "PHL"})
    with pytest.raises(InputError, match='another study, "mine" of PHL'):
        publish(tmp_path / "out", {"forecast.csv": "second"}, other)


def test_a_publication_that_is_cut_short_can_be_made_again(tmp_path, monkeypatch):
    publish(tmp_path / "out", {"a.csv": "old", "b.csv": "old"})
    move = shutil.move
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(shutil, "move", lambda copy, path: move(copy, path) if path.name == "a.csv" else 1 / 0)
        publish(tmp_path / "out", {"a.csv": "new", "b.csv": "new"})
    publish(tmp_path / "out", {"a.csv": "newer", "b.csv": "newer"})
    assert (tmp_path / "out" / "a.csv").read_text() == "newer"


def test_a_package_cannot_claim_a_file_outside_its_folder(tmp_path):
    write(tmp_path, {"census.csv": "mine", "out/datapackage.json": package({"../census.csv": "mine"})})
    publish(tmp_path / "out", {"forecast.csv": "new"})
    assert (tmp_path / "census.csv").exists()


@pytest.mark.parametrize("results", [".", "..", "data", "link", "data/census.csv", "data/census.csv/out"])
def test_results_stay_apart_from_the_inputs_and_the_working_folder(tmp_path, monkeypatch, results):
    write(tmp_path, {"data/census.csv": "mine"})
    (tmp_path / "link").symlink_to("data")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="a folder of their own"):
        ResultsFolder(Path(results)).check_apart_from({"census.file": Path("data/census.csv")})
