"""Keeping a run safe from a second run and from a full disk."""

import errno
import shutil
import sys
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

# With less than this free, any failure is put down to the disk.
FULL_BYTES = 2**20
_held: list[BaseFileLock] = []


def lock(work: Path) -> None:
    """Keep other runs out until this process ends. Unlike Snakemake's lock, this one does not outlast a kill."""
    _held.append(FileLock(work / "lock", blocking=False))
    try:
        _held[-1].acquire()
    except Timeout:
        sys.exit(f"Error: another run is working in {work}. Wait for it to end, or stop it.")


def full_disk(error: BaseException | None, folder: Path) -> str | None:
    """What to tell the user, if the disk is the cause. Not every library passes on the system's error."""
    said = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if said or "No space left" in str(error) or (folder.exists() and shutil.disk_usage(folder).free < FULL_BYTES):
        return f"The disk that holds {folder}, or the temporary folder, is full. Free some space and run again."
    return None
