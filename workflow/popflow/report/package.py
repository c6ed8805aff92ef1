"""datapackage.json: what each result file holds, and what it was made from."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import Any

from popflow.report.tables import DICTIONARY
from popflow.settings import FILE_SECTIONS, OTHER_FILES, files_of

LIBRARIES = (
    "popflow",
    "snakemake",
    "numpy",
    "pandas",
    "numba",
    "torch",
    "scikit-learn",
    "geopandas",
    "shapely",
    "osmium",
)


def describe(
    results: Sequence[Path], inputs: Mapping[str, Path], settings: Mapping[str, Any], notes: Sequence[str]
) -> dict[str, Any]:
    """A Frictionless data package. It names files, but no folder of the machine that made it."""
    return {
        "name": settings["study"].lower(),
        "description": "\n\n".join(notes),
        "resources": [_resource(path) for path in sorted(results)],
        "sources": [
            {"title": path.name, "role": role, "sha256": _sha256(path), "credit": settings.get(role, {}).get("credit")}
            for role, source in inputs.items()
            for path in files_of(source)
        ],
        "settings": _without_folders(settings),
        "versions": {name: version(name) for name in LIBRARIES},
    }


def _resource(path: Path) -> dict[str, Any]:
    entry = DICTIONARY["files"][path.name]
    resource = {
        "name": path.stem,
        "path": path.name,
        "format": path.suffix[1:],
        "description": entry["description"],
        "hash": f"sha256:{_sha256(path)}",
    }
    if "columns" in entry:
        fields = DICTIONARY["fields"] | entry.get("fields", {})
        resource["schema"] = {"fields": [{"name": name, **fields[name]} for name in entry["columns"]]}
    return resource


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _without_folders(settings: Mapping[str, Any]) -> dict[str, Any]:
    kept = copy.deepcopy({key: value for key, value in settings.items() if key not in ("data", "results")})
    for section, key in [*((section, "file") for section in FILE_SECTIONS), *OTHER_FILES]:
        kept[section][key] = kept[section][key] and PurePath(kept[section][key]).name
    return kept
