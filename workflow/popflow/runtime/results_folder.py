"""The published folder. popflow replaces or deletes only the files in it that it can show it wrote.

Jobs write drafts in the work folder, and the last job publishes them together. So a run that fails or is killed leaves
the earlier results as they were.
"""

import json
import shutil
import tempfile
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from popflow.errors import InputError, some
from popflow.report.checksums import PACKAGE, sha256
from popflow.runtime.format_1 import FORMAT_1_VERSION, format_1_tables

# The replication's folder can be passed on alone, so it has a package of its own.
PACKAGES = (PACKAGE, f"replication/{PACKAGE}")


class ResultsFolder:
    """Files are named by their paths within the folder, such as "figures/country.svg"."""

    def __init__(self, path: Path) -> None:
        # Snakemake's backup of an output joins its path to another folder, which ".." would lead out of.
        self.path = path.resolve() if ".." in path.parts else path
        self.work = self.path.parent / ".work" / self.path.name
        self.logs = self.path.parent / ".logs" / self.path.name
        self.drafts = self.work / "drafts"
        self._ledger = self.work / "published.json"

    def check_apart_from(self, inputs: Mapping[str, Path]) -> None:
        """Refuse a folder that is the working folder or holds an input. `inputs` are keyed by their setting."""
        fix = "Give the results a folder of their own, such as results=results/NAME."
        if Path.cwd().resolve().is_relative_to(self.path.resolve()):
            raise InputError(f'Setting "results": {self.path} holds the working folder. {fix}')
        for path in (self.path, *self.path.parents):
            if path.exists() and not path.is_dir():
                raise InputError(f'Setting "results": {path} is a file. {fix}')
        for folder in (self.path, self.work, self.logs):
            inside = [
                f"{path} ({setting})"
                for setting, path in inputs.items()
                if path.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(path.resolve())
            ]
            if inside:
                raise InputError(f'Setting "results": popflow writes in {folder}, which holds {some(inside)}. {fix}')

    def check_free_for(self, settings: Mapping[str, Any], names: Collection[str]) -> None:
        """Refuse to publish these files over another study's results, or over anything that popflow did not write."""
        owner = self._packages.get(PACKAGE, {}).get("settings", settings)
        countries = {owner.get("country"), settings["country"]} - {None}
        if owner["study"] != settings["study"] or len(countries) > 1:
            described = " of ".join(filter(None, [f'"{owner["study"]}"', owner.get("country")]))
            raise InputError(
                f"{self.path} holds the results of another study, {described}. Name another folder with "
                "--config results=FOLDER, or delete that one."
            )
        paths = [self.path / name for name in sorted({*names, *self._checksums} - self.own_files)]
        foreign = [path for path in paths if path.exists() or path.is_symlink()]
        foreign += sorted({path.parent for path in paths if path.parent.is_file()})
        if foreign:
            raise InputError(
                f"popflow would replace {some(foreign)}, which it did not write, or which was changed since. Move "
                "what you want to keep and delete the rest, or name another folder with --config results=FOLDER."
            )

    @cached_property
    def own_files(self) -> set[str]:
        """The files that are as popflow wrote them."""
        own = set(self._packages)
        for name, checksums in self._checksums.items():
            if (self.path / name).is_file() and sha256(self.path / name) in checksums:
                own.add(name)
        release = self._packages.get(PACKAGE, {}).get("versions", {}).get("popflow", FORMAT_1_VERSION)
        if release == FORMAT_1_VERSION and not self._ledger.exists():
            own |= format_1_tables(self.path)
        return own

    def edition_wanted(self) -> int:
        """The number of the last publication, or the next if one of its files has gone. A new number reruns the job."""
        is_whole = all(name in self.own_files for name, _ in self._recorded["files"])
        return self._recorded["edition"] + (not is_whole)

    def publish(self, settings: Mapping[str, Any], names: Collection[str], edition: int) -> None:
        """Replace the folder's results with these drafts."""
        self.check_free_for(settings, names)
        self.path.mkdir(parents=True, exist_ok=True)
        # Whatever can fail for lack of room is done before the first file is replaced.
        with tempfile.TemporaryDirectory(prefix=f".{self.path.name}-", dir=self.path.resolve().parent) as waiting:
            copies = {name: Path(waiting, str(number)) for number, name in enumerate(names)}
            for name, copy in copies.items():
                shutil.copyfile(self.drafts / name, copy)
            self._record(edition, [*((name, self.path / name) for name in self.own_files), *copies.items()])
            for name in self.own_files - set(names):
                self._remove(self.path / name)
            for name, copy in copies.items():
                (self.path / name).parent.mkdir(exist_ok=True)
                shutil.move(copy, self.path / name)
        self._record(edition, [(name, self.path / name) for name in names])

    def _record(self, edition: int, files: Collection[tuple[str, Path]]) -> None:
        """Keep the files' checksums, which show them to be popflow's even if a kill leaves no package to say so."""
        draft = self._ledger.with_suffix(".draft")
        checksums = [(name, sha256(path)) for name, path in files]
        draft.write_text(json.dumps({"edition": edition, "files": checksums}), encoding="utf-8")
        draft.replace(self._ledger)

    def _remove(self, path: Path) -> None:
        path.unlink()
        if path.parent != self.path and not any(path.parent.iterdir()):
            path.parent.rmdir()

    @cached_property
    def _recorded(self) -> dict[str, Any]:
        return json.loads(self._ledger.read_bytes()) if self._ledger.exists() else {"edition": 0, "files": []}

    @cached_property
    def _packages(self) -> dict[str, dict[str, Any]]:
        """The folder's data packages, if they are popflow's."""
        packages = {}
        for name in PACKAGES:
            try:
                package = json.loads((self.path / name).read_bytes())
                if package["versions"]["popflow"] and package["settings"]["study"] and package["resources"]:
                    packages[name] = package
            except (OSError, ValueError, LookupError, TypeError):
                continue
        return packages

    @cached_property
    def _checksums(self) -> dict[str, set[str]]:
        """The checksums that popflow is known to have given each file."""
        recorded = list(self._recorded["files"])
        for name, package in self._packages.items():
            for resource in package["resources"]:
                path = Path(name).parent / resource["path"]
                recorded.append((path.as_posix(), resource["hash"].removeprefix("sha256:")))
        checksums: dict[str, set[str]] = {}
        for name, checksum in recorded:
            if not Path(name).is_absolute() and ".." not in Path(name).parts:
                checksums.setdefault(name, set()).add(checksum)
        return checksums
