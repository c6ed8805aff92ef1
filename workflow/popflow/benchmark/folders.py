"""Which countries a data folder holds. It opens no table, so the Snakefile can ask."""

from dataclasses import dataclass
from pathlib import Path

from popflow import HOME
from popflow.errors import InputError
from popflow.study.files import Settings

ZONES, FLOWS = "zones.csv", "migration.csv.gz"


@dataclass(frozen=True)
class Country:
    """A study's `file`, and the `folder` of its data."""

    file: Path
    folder: Path

    def inputs(self) -> list[Path]:
        return sorted({self.file, *filter(Path.is_file, self.folder.iterdir())})


def countries_in(settings: Settings) -> dict[str, Country]:
    """Those with censuses, by the name of their folder."""
    data = Path(settings["data"]).expanduser()
    found = {file.parent.name: Country(file, file.parent) for file in data.glob("countries/*/study.yaml")}
    for name in settings["benchmark"]["studies"]:
        if (data / name).is_dir():
            found[name] = Country(HOME / "config" / f"{name}.yaml", data / name)
    if not found and not migration_folders(settings):
        raise InputError(
            f'Setting "data": {data} has nothing to score. It needs countries/NAME/study.yaml, or '
            f"migration/NAME/{ZONES} and {FLOWS}."
        )
    return dict(sorted(found.items()))


def migration_folders(settings: Settings) -> list[Path]:
    return sorted(path.parent for path in Path(settings["data"]).expanduser().glob(f"migration/*/{ZONES}"))


def migration_inputs(settings: Settings) -> list[Path]:
    of_studies = [path for country in countries_in(settings).values() for path in country.inputs()]
    return [*of_studies, *(folder / name for folder in migration_folders(settings) for name in (ZONES, FLOWS))]
