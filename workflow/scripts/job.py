"""What every script shares: its Snakemake job, its log, and the study's files."""

import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from popflow.errors import InputError
from popflow.forecast.study import Study
from popflow.inputs.census import Censuses

log = logging.getLogger("popflow")


@contextmanager
def running() -> Iterator[Any]:
    """The job that Snakemake hands the script. A fault in the user's input ends it with the message alone."""
    job = sys.modules["__main__"].snakemake
    log.setLevel(logging.INFO)
    log.addHandler(logging.FileHandler(job.log[0], mode="w", encoding="utf-8"))
    log.addHandler(logging.StreamHandler())
    try:
        yield job
    except InputError as error:
        log.error("Error: %s", error)
        Path(job.log[0]).with_suffix(".error").write_text(f"Error: {error}", encoding="utf-8")
        sys.exit(1)
    except Exception:
        log.exception("Rule %s failed.", job.rule)
        sys.exit(1)


def load_censuses(job: Any) -> Censuses:
    return Censuses.from_table(pd.read_parquet(job.input.censuses))


def load_study(job: Any) -> Study:
    backcast = job.input.get("backcast")
    return Study(
        pd.read_parquet(job.input.localities),
        load_censuses(job),
        pd.read_parquet(job.input.rates),
        pickle.loads(Path(backcast).read_bytes()) if backcast else None,
    )
