"""`make parameters`: learn everything in resources/parameters again, from a folder laid out as for the benchmark."""

import argparse
import os

from popflow import HOME
from popflow.benchmark.learn_migration import learn_migration
from popflow.benchmark.migration_data import observed_migration
from popflow.parameters import FOLDER, write_parameters
from popflow.study.settings import complete
from popflow.study.study_file import StudyFile

LEARNERS = {"migration": lambda settings, threads: learn_migration(observed_migration(settings), threads)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(LEARNERS)}")
    given = parser.parse_args()
    settings = complete(StudyFile(HOME / "config" / "benchmark.yaml").settings | {"data": given.data})
    for name in given.only or LEARNERS:
        write_parameters(LEARNERS[name](settings, os.cpu_count() or 1), FOLDER / f"{name}.json")


if __name__ == "__main__":
    main()
