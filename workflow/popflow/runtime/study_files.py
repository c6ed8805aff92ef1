"""Checking a study's YAML before Snakemake reads it, since Snakemake's own message names neither file nor line."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from popflow.errors import InputError
from popflow.study.study_file import StudyFile


@contextmanager
def exiting_on_faults() -> Iterator[None]:
    """End Snakemake with the message alone."""
    try:
        yield
    except InputError as error:
        sys.exit(error.report())


def checked(path: str) -> str:
    """For a Snakefile: `configfile: popflow.study_file("study.yaml")`."""
    with exiting_on_faults():
        StudyFile(Path(path))
    return path


def check_command_line() -> None:
    """For a profile, which Snakemake reads before the files named in --configfile."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", default=[])
    for path in parser.parse_known_args()[0].configfile:
        if Path(path).is_file() and not path.endswith(".json"):
            checked(path)
