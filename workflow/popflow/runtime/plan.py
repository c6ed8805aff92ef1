"""What a run will read and write, worked out while the Snakefile is read. It touches no file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from snakemake.utils import update_config

from popflow import HOME
from popflow.errors import InputError
from popflow.flows.evaluation.recipes import flow_recipes
from popflow.report.checksums import PACKAGE
from popflow.runtime.code_stamps import code_stamp
from popflow.runtime.results_folder import ResultsFolder
from popflow.runtime.snakemake_run import SnakemakeRun
from popflow.runtime.study_files import exiting_on_faults
from popflow.study import files
from popflow.study.settings import complete, locate_files, part_of
from popflow.study.study_file import StudyFile

# The target that asks for each part of the results.
PART_TARGETS = {
    "amenities": "amenities",
    "forecast": "forecast",
    "report": "all",
    "replication": "replicate",
    "flows": "flows",
    "trajectories": "trajectories",
    "benchmark": "benchmark",
}
WITHOUT_PAGE = ("amenities", "forecast", "benchmark")


class Plan:
    """`settings` are complete, and `files` are the inputs by role.

    The rules fill in `parts`: the drafts of each part of the results that the inputs allow. The last draft of each is
    in no part before it, so its presence in the folder shows that the part is there.
    """

    def __init__(self, config: dict[str, Any], run: SnakemakeRun) -> None:
        self._run = run
        self.parts: dict[str, Sequence[str]] = {}
        with exiting_on_faults():
            self.settings = _settings_of(config, run.config_files)
            self.results = ResultsFolder(Path(self.settings["results"]).expanduser())
            self.results.check_apart_from(files.users_paths(self.settings))
            self.files = files.input_files(self.settings, self.results.work)

    def uses(self, script: str, *settings: str) -> dict[str, Any]:
        """A rule's params: the code that its script runs, and the named settings."""
        return {"code": code_stamp(script), "settings": part_of(self.settings, *settings)}

    def sources(self, *roles: str) -> list[Path]:
        """Those of these inputs that the study has, for a rule's input. With no role, all."""
        return [path for role, path in self.files.items() if role in (roles or self.files)]

    def reads(self, *roles: str) -> dict[str, Any]:
        """The params that go with `sources`: their roles, and what changes when one is replaced."""
        roles = tuple(role for role in self.files if role in (roles or self.files))
        return {"roles": list(roles), "stamp": files.stamp(self.settings, *roles)}

    def published_parts(self) -> list[str]:
        """The parts that the command line asks for, and those that the results folder holds already."""
        targets = self._run.targets()
        # In a module, targets may have a prefix.
        rule_names = {target.rsplit("_", 1)[-1] for target in targets}
        asked = {part for part in self.parts if PART_TARGETS[part] in rule_names}
        for target in map(Path, targets):
            holders = [part for part in self.parts if target in map(self.result_of, self.parts[part])]
            asked.update(holders[:1])
        if "benchmark" in self.parts and not asked:
            with exiting_on_faults():
                raise InputError("data= names a folder of inputs, but no study. Add --configfile STUDY.yaml.")
        if "all" in rule_names or not asked:
            asked.add("report" if "report" in self.parts else next(iter(self.parts)))
        held = {part for part, drafts in self.parts.items() if self.name_of(drafts[-1]) in self.results.own_files}
        return [part for part in self.parts if part in asked | held]

    def pages(self) -> list[str]:
        return [part for part in self.published_parts() if part not in WITHOUT_PAGE]

    def drafts_of(self, parts: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(draft for part in parts for draft in self.parts[part]))

    def described_drafts(self) -> list[str]:
        """Those that index.html lists."""
        return [draft for draft in self.drafts_of(self.published_parts()) if Path(draft).name != PACKAGE]

    def published_drafts(self, of_main_page: Sequence[str]) -> list[str]:
        """Snakemake asks for these before it starts any job, so a folder that is not free is refused untouched."""
        drafts = [*self.drafts_of(self.published_parts()), *(of_main_page if self.pages() else [])]
        with exiting_on_faults():
            self.results.check_free_for(self.settings, [*map(self.name_of, drafts), PACKAGE])
        return drafts

    def requiring(self, part: str, needs: str, outputs: Sequence[str]) -> Sequence[str]:
        """A target's input, if the study's inputs allow its part."""
        with exiting_on_faults():
            if part not in self.parts:
                raise InputError(f"that target needs {needs}.")
        return outputs

    def name_of(self, draft: str) -> str:
        return Path(draft).relative_to(self.results.drafts).as_posix()

    def result_of(self, draft: str) -> Path:
        return self.results.path / self.name_of(draft)

    def ending(self) -> Path | None:
        """The file whose text ends a run on the terminal."""
        planned = self._run.planned_rules()
        if "check" in planned:
            return self.results.work / "checked.txt"
        return self.results.work / "summary.txt" if "publish_results" in planned else None


def _settings_of(config: dict[str, Any], config_files: Sequence[Path]) -> dict[str, Any]:
    study_files, given = [StudyFile(path) for path in config_files if path.suffix != ".json"], config
    # Snakemake merges configuration files, so these two are loaded only when no study is given.
    if not config_files and not {"study", "boundaries"} & set(config):
        given = StudyFile(HOME / "config" / ("benchmark.yaml" if "data" in config else "demo.yaml")).settings
        update_config(given, config)
    settings = complete(
        given, lambda setting: next(filter(None, (file.where(setting) for file in study_files[::-1])), "")
    )
    locate_files(settings)
    settings["flows"]["models"] = flow_recipes(settings)
    return settings
