"""A study's settings: checked against the schema and completed from its defaults."""

import copy
import json
import math
from collections.abc import Mapping, Sequence
from datetime import date
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from popflow.errors import InputError, some, suggestion

Settings = dict[str, Any]

FILE_SECTIONS = ("boundaries", "census", "vital_rates", "amenities")
OTHER_FILES = (("amenities", "vocabulary"), ("components", "file"), ("forecast", "totals"))
SHAPEFILE = (".shp", ".dbf", ".prj", ".cpg")
WITHOUT_AMENITIES = {"population", "density"}
BUILT_IN_MODELS = {
    "radiation": {"features": ["population"], "normalisation": "none", "alpha": "free", "amenities": "backcast"},
    "grm-paper": {
        "features": ["amenities"],
        "normalisation": "logistic-z-score",
        "alpha": "free",
        "amenities": "backcast",
    },
}
BASELINES = ("no-change", "national-rates", "national-scaling")
TAKEN_NAMES = (*BUILT_IN_MODELS, *BASELINES, "popflow", "grm")


def load_schema(path: Path) -> Settings:
    """The schema, with each `members: module:TABLE` turned into the list of that table's names."""

    def resolve(node: Settings) -> Settings:
        if "members" in node:
            module, table = node.pop("members").split(":")
            node["enum"] = list(getattr(import_module(module), table))
        return node

    return json.loads(json.dumps(yaml.safe_load(path.read_text(encoding="utf-8"))), object_hook=resolve)


def complete(given: Mapping[str, Any], schema: Settings) -> Settings:
    """The settings with every default filled in. Dates are ISO text."""
    settings = _with_defaults(json.loads(json.dumps(given, default=str)), schema, "")
    if error := best_match(Draft202012Validator(schema).iter_errors(settings)):
        raise InputError(_explain(error))
    if settings["simulated"] and "data" in given:
        raise InputError(
            "data= names a folder of real inputs, but the study is simulated. Add --configfile STUDY.yaml."
        )
    settings["results"] = settings["results"] or f"results/{settings['study']}"
    years = _census_years(settings)
    _complete_paper(settings, years)
    return settings


def input_files(settings: Settings, generated: Path) -> dict[str, Path]:
    """The study's input files by role. They must exist, except those that a simulated study puts in `generated`."""
    paths, missing = {}, []
    for section, key in [*((section, "file") for section in FILE_SECTIONS), *OTHER_FILES]:
        role, name = section if key == "file" else key, settings[section][key]
        if name and settings["simulated"] and role in FILE_SECTIONS:
            paths[role] = generated / name
        elif name:
            paths[role] = Path(settings["data"]).expanduser() / Path(name).expanduser()
            missing += [] if paths[role].exists() else [f"{paths[role]} ({section}.{key})"]
    if missing:
        raise InputError(
            f"Missing file {some(missing)}. Correct the setting, or name the folder: --config data=FOLDER."
        )
    return paths


def stamp(settings: Settings, *paths: Path) -> list[object]:
    """What changes when an input is replaced, even by an older file, or when popflow is upgraded."""
    parts = [part for path in paths for part in ([] if settings["simulated"] else files_of(path))]
    return [version("popflow"), *((part.stat().st_size, part.stat().st_mtime_ns) for part in parts)]


def files_of(path: Path) -> list[Path]:
    """A shapefile or a geodatabase is several files."""
    if path.suffix.lower() == ".shp":
        return sorted(
            part for part in path.parent.iterdir() if part.stem == path.stem and part.suffix.lower() in SHAPEFILE
        )
    return sorted(part for part in path.rglob("*") if part.is_file()) if path.is_dir() else [path]


def uses_amenities(features: Sequence[str]) -> bool:
    return not {factor.strip() for name in features for factor in name.split("*")} <= WITHOUT_AMENITIES


def grid(settings: Settings) -> list[dict[str, Settings]]:
    """The replication's models by name, in a batch for each feature set that the study's inputs allow."""
    replication, batches = settings["replication"], []
    for features in replication["feature_sets"]:
        raw = ["none"] if features in replication["unnormalised"] else []
        if settings["amenities"]["file"] or not uses_amenities(features):
            names = dict.fromkeys([*raw, *replication["normalisations"]])
            batches.append(
                {f"{' + '.join(features)}/{name}": {"features": features, "normalisation": name} for name in names}
            )
    return batches


def _with_defaults(value: Any, schema: Settings, place: str) -> Any:
    types = schema.get("type", [])
    if isinstance(value, str) and types and "string" not in types:
        # Snakemake's --config gives nested values as text, and YAML takes 1e-3 for text.
        return _typed(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f'Setting "{place.rstrip(".")}": {value} is not a number.')
    if isinstance(value, int) and not isinstance(value, bool) and "string" in types:
        return str(value)
    if isinstance(value, list) and "items" in schema:
        return [_with_defaults(item, schema["items"], place) for item in value]
    if "object" not in types or not isinstance(value := {} if value is None else value, dict):
        return value
    known, other = schema.get("properties", {}), schema["additionalProperties"]
    if not other and (unknown := [key for key in value if key not in known]):
        raise InputError(f'Unknown setting "{place}{unknown[0]}". {suggestion(unknown[0], known)}')
    defaults = {key: copy.deepcopy(rule["default"]) for key, rule in known.items() if "default" in rule}
    return {
        key: _with_defaults(item, known.get(key, other), f"{place}{key}.") for key, item in (defaults | value).items()
    }


def _typed(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text


def _explain(error: ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path))
    rule: Any = error.schema
    if error.validator == "required":
        key = next(key for key in rule["required"] if key not in error.instance)  # type: ignore[operator]
        return f'Missing setting "{f"{place}.{key}".lstrip(".")}". {rule["properties"][key]["description"]}'
    if error.validator == "enum":
        return f'Setting "{place}": unknown value "{error.instance}". {suggestion(str(error.instance), rule["enum"])}'
    return f'Setting "{place}": {error.message}. {rule.get("description", "")}'.strip()


def _day(text: str, place: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError as error:
        raise InputError(f'Setting "{place}": "{text}" is not a date. Write it year first, like 2015-08-01.') from error


def _census_years(settings: Settings) -> list[int]:
    census, amenities = settings["census"], settings["amenities"]
    census["dates"] = sorted(_day(day, "census.dates") for day in census["dates"])
    if amenities["date"]:
        amenities["date"] = _day(amenities["date"], "amenities.date")
    years = [int(day[:4]) for day in census["dates"]]
    if len(set(years)) < len(years):
        raise InputError('Setting "census.dates" has two censuses in one year. Keep one.')
    if not amenities["file"] and (amenities["date"] or amenities["vocabulary"]):
        raise InputError('Missing setting "amenities.file", which the other amenity settings need.')
    named = {f"paper.{role}": [year] for role, year in settings["paper"].items()}
    named |= {f"backtests.{role}": listed for role, listed in settings["backtests"].items()}
    named |= {"amenities.census": [amenities["census"]], "census.breaks": census["breaks"]}
    named["census.columns"] = list(map(int, census["columns"]))
    for place, listed in named.items():
        for year in set(listed) - {None, *years}:
            raise InputError(f'Setting "{place}": no census in {year}. Choose from: {some(years, 30)}.')
    if set(years[1:]) <= set(census["breaks"]):
        raise InputError('Setting "census.breaks" leaves no two censuses that can be compared. Add a census.')
    return years


def _complete_paper(settings: Settings, years: list[int]) -> None:
    """Choose the paper's three censuses and the models that the study's inputs allow, which may be none."""
    paper, has_amenities = settings["paper"], bool(settings["amenities"]["file"])
    for name, model in settings["models"].items():
        if name in TAKEN_NAMES:
            raise InputError(f'Setting "models.{name}": that name is taken. Choose another.')
        if uses_amenities(model["features"]) and not has_amenities:
            raise InputError(f'Setting "models.{name}.features": without amenities.file, choose population or density.')
    built_in = {
        name: model for name, model in BUILT_IN_MODELS.items() if has_amenities or not uses_amenities(model["features"])
    }
    settings["models"] = copy.deepcopy(built_in) | settings["models"]
    if not any(paper.values()) and (len(years) < 3 or set(years[-2:]) & set(settings["census"]["breaks"])):
        settings["models"] = {}
        return
    for role in ("test", "calibration", "base"):
        paper[role] = paper[role] or max(years, default=None)
        if paper[role] not in years:
            raise InputError('Setting "paper" needs three censuses in order: base, calibration, test.')
        years = [year for year in years if year < paper[role]]
