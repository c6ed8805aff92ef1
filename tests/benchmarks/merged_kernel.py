"""One evaluation of the radiation law among very many localities. `mb` is the growth of a process that builds it."""

import timeit
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

from popflow.geography.sphere import unit_vectors
from popflow.radiation.merged import MergedRadiation
from tests.benchmarks.timing import THREADS, best_seconds
from tests.benchmarks.usage import megabytes
from tests.conftest import SHARED
from tests.oracles import radiation_arrivals
from tests.studies import clustered_villages

SIZES = (25_000, 50_000, 100_000, 200_000, 400_000)


def barangays():
    villages = pd.read_csv(SHARED / "philippines" / "barangays.csv").query("`2020` > 0").dropna(subset="lon")
    points, people = unit_vectors(villages.lon, villages.lat), villages["2020"].to_numpy(float)
    law, start = MergedRadiation(points, THREADS), timeit.default_timer()
    with ThreadPoolExecutor(THREADS) as pool:
        chunks = np.array_split(np.arange(len(points)), len(points) // 16)
        exact = sum(pool.map(lambda origins: radiation_arrivals(points, people, people, origins), chunks))
    theirs, errors = timeit.default_timer() - start, abs(law.totals(people, people)[0] / exact - 1)
    print(f"{len(points):,} barangays: mean error {errors.mean():.2%}, 99th percentile {np.quantile(errors, 0.99):.2%}")
    yield "barangays-evaluation", best_seconds(lambda: law.totals(people, people)), "exact NumPy", theirs
    whole = best_seconds(lambda: MergedRadiation(points, THREADS).totals(people, people), 1)
    yield "barangays-build-and-evaluation", whole, "exact NumPy", theirs


def simulated(size):
    points, people = clustered_villages(size)
    MergedRadiation(points[:1000]).totals(people[:1000], people[:1000])
    before, start = megabytes("VmRSS"), timeit.default_timer()
    law = MergedRadiation(points, THREADS)
    law.totals(people, people)
    seconds, growth = timeit.default_timer() - start, megabytes() - before
    return f"simulated-{size}-build-and-evaluation", seconds, None, np.nan, growth


def run():
    if (SHARED / "philippines").exists():
        yield from barangays()
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        yield from pool.map(simulated, SIZES)
