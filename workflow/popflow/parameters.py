"""The learnt parameters in resources/. `make parameters` learns them again."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from popflow import HOME

FOLDER = HOME / "resources" / "parameters"
EVERY_COUNTRY = "all"


def learnt_without(name: str, country: str | None) -> dict[str, Any]:
    """The parameters that never saw this country, given by its ISO code. They may come from others' later years."""
    editions = _editions(name)
    return editions.get(edition_without(country), editions[EVERY_COUNTRY])


def edition_without(country: str | None) -> str:
    return EVERY_COUNTRY if country is None else f"without {country}"


def write_parameters(editions: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    """A line for each parameter of each edition."""
    blocks = []
    for edition, values in editions.items():
        lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in values.items()]
        blocks.append(f" {json.dumps(edition)}: {{\n" + ",\n".join(lines) + "\n }")
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")


@cache
def _editions(name: str) -> dict[str, dict[str, Any]]:
    return json.loads((FOLDER / f"{name}.json").read_bytes())
