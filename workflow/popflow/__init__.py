"""Population forecasts for every town, from censuses, boundaries and OpenStreetMap."""

from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from popflow.errors import InputError

__all__ = ["HOME", "SNAKEFILE", "InputError", "Study", "study_file"]

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package. In a checkout the package is inside the workflow.
HOME = _PACKAGE / "home" if (_PACKAGE / "home").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(HOME / "Snakefile")


def lazy_names(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`. Names load from their `homes` on first use, so that reading the settings is quick."""

    def attribute(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return resolve_name(homes[name])

    return attribute


__getattr__ = lazy_names(
    __name__,
    {
        "Study": "popflow.study.study:Study",
        "study_file": "popflow.runtime.study_files:checked",
        **{name: f"popflow.{name}" for name in ("amenities", "flows", "forecast", "trajectories")},
    },
)
