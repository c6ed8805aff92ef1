from pathlib import Path

import pytest
import yaml

from popflow.errors import InputError
from popflow.study.files import input_files
from popflow.study.settings import complete, locate_files

HOME = Path(__file__).parents[2]
STUDY = yaml.safe_load((HOME / "config" / "philippines-gadm.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", sorted((HOME / "config").glob("*.yaml")), ids=lambda path: path.stem)
def test_only_the_demo_is_simulated(path):
    settings = complete(yaml.safe_load(path.read_text(encoding="utf-8")))
    assert settings["results"] == f"results/{path.stem}"
    assert settings["simulated"] == ("grm-shared" in settings["models"]) == (path.stem == "demo")


def test_numbers_typed_on_the_command_line_are_numbers():
    training = complete(STUDY | {"training": {"steps": "50", "learning_rate": "1e-3"}})["training"]
    assert (training["steps"], training["learning_rate"]) == (50, 0.001)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trainig": {}}, 'Unknown setting "trainig". Did you mean "training"'),
        ({"training": {"step": 1}}, 'Unknown setting "training.step". Did you mean "steps"'),
        ({"training": {"steps": -1}}, 'Setting "training.steps"'),
        ({"census": {}}, 'Missing setting "census.file"'),
        ({"country": None}, 'Missing setting "country"'),
        ({"sed": 1, "training": {"steps": -1}}, '(?s)"sed".*"training.steps"'),
        ({"amenities": {"date": "01/08/2015"}}, "amenities.date.*year first"),
        ({"models": {"mine": {"features": ["density"], "normalisation": "minmax"}}}, 'Did you mean "min-max"'),
        ({"models": {"radiation": {"features": ["density"]}}}, "taken"),
        ({"paper": {"base": 2008}}, "no census in 2008"),
        ({"paper": {"base": 2015, "test": 2010}}, "in order"),
    ],
)
def test_a_wrong_setting_is_named(change, message):
    with pytest.raises(InputError, match=message):
        complete(STUDY | change)


def files_of(study, folder):
    settings = complete(study)
    locate_files(settings)
    return input_files(settings, folder / "work")


DEMO = yaml.safe_load((HOME / "config" / "demo.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("section", "name"),
    [("census", "{}/real.csv"), ("census", "../real.csv"), ("census", "real.csv"), ("changes", "real.csv")],
)
def test_a_simulated_study_names_no_file_of_the_users(tmp_path, monkeypatch, section, name):
    (tmp_path / "real.csv").touch()
    monkeypatch.chdir(tmp_path)
    study = DEMO | {section: DEMO.get(section, {}) | {"file": name.format(tmp_path)}}
    with pytest.raises(InputError, match="cannot mix simulated and real"):
        files_of(study, tmp_path)


def test_the_table_of_matches_is_no_other_input(tmp_path, monkeypatch):
    (tmp_path / "real.csv").touch()
    monkeypatch.chdir(tmp_path)
    study = {"study": "s", "boundaries": {"file": "real.csv"}, "census": {"file": "real.csv", "matches": "real.csv"}}
    with pytest.raises(InputError, match="their own file"):
        files_of(study, tmp_path)
