"""Extracts kept for any study that asks the same of the same file."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path


def reuse_or_make(folder: Path, osm: Path, request: object, outputs: Sequence[Path], make: Callable[[], None]) -> bool:
    """Copy the `outputs` from the folder, or else `make` them and keep a copy. Returns whether they were there."""
    with osm.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(json.dumps([request, version("popflow")]).encode())
    kept = [folder / f"{digest.hexdigest()[:16]}-{output.name}" for output in outputs]
    if found := all(path.exists() for path in kept):
        for path, output in zip(kept, outputs, strict=True):
            shutil.copyfile(path, output)
        return found
    make()
    folder.mkdir(parents=True, exist_ok=True)
    for path, output in zip(kept, outputs, strict=True):
        draft = path.with_suffix(f".{os.getpid()}.draft")
        try:
            Path(shutil.copyfile(output, draft)).replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return found
