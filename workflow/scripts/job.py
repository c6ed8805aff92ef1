"""What every script shares: its Snakemake job, its log, and the study's files."""

import json
import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from popflow.errors import InputError
from popflow.forecast.study import Amenities, Flows, Study, Towns
from popflow.inputs.census import Censuses, decimal_year
from popflow.safekeeping import full_disk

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
    except Exception as error:
        # With no room for the log, the message must still reach the terminal.
        logging.raiseExceptions = False
        if cause := full_disk(error, Path(job.output[0]).parent):
            error = InputError(cause)
        if not isinstance(error, InputError):
            log.exception("Rule %s failed.", job.rule)
            sys.exit(1)
        log.error("%s", error.report())
        with suppress(OSError):
            Path(job.log[0]).with_suffix(".error").write_text(error.report(), encoding="utf-8")
        sys.exit(1)


def files_by_role(job: Any) -> dict[str, Path]:
    return {role: Path(path) for role, path in job.input.items()}


def load_censuses(job: Any) -> Censuses:
    return Censuses.read(job.input.censuses)


def load_study(job: Any) -> Study:
    """As much of the study as the rule has among its inputs."""
    localities, files, amenities = pd.read_parquet(job.input.localities), job.input, None
    censuses, rates = load_censuses(job), pd.read_parquet(files.rates)
    if files.get("catchments"):
        from popflow.geography.residents import Catchments  # Numba is slow to import, and most jobs do without it.

        catchments = Catchments.from_table(pd.read_parquet(files.catchments), len(localities))
        tally = read_json(files.tally)
        time, census_time = decimal_year(date.fromisoformat(tally["date"])), censuses.times[tally["census"]]
        amenities = Amenities(pd.read_parquet(files.counts), time, census_time, catchments)
    towns = None
    if files.get("towns"):
        counts, options = Censuses.read(files.town_censuses), job.params.town_census
        of_towns = Study(pd.read_parquet(files.towns), counts, rates, options["breaks"], confirmed=options["confirmed"])
        towns = Towns(of_towns, localities.town, localities.is_rest)
    return Study(
        localities,
        censuses,
        rates,
        breaks=job.params.census["breaks"],
        confirmed=job.params.census["confirmed"],
        towns=towns,
        components=pd.read_parquet(files.components) if files.get("components") else None,
        amenities=amenities,
        flows=Flows(pd.read_parquet(files.observed), job.params.flows_year + 1) if files.get("observed") else None,
        backcast=read_pickle(files.backcast) if files.get("backcast") else None,
    )


def read_pickle(path: str) -> Any:
    """Only ever a file that an earlier job of this workflow wrote."""
    return pickle.loads(Path(path).read_bytes())


def write_pickle(value: Any, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(value))


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def write_json(value: Any, path: str) -> None:
    Path(path).write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
