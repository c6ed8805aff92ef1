"""The checksums by which a results folder's data package vouches for its files."""

import hashlib
from pathlib import Path

PACKAGE = "datapackage.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
