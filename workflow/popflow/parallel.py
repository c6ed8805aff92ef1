"""Independent tasks side by side, each on one thread, so that the results do not depend on the number of cores."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from joblib import Parallel, delayed, parallel_config

from popflow.progress import progress_bar

# Set in a process whose libraries run no threads, so that it can be forked. A new one would import them all again.
CAN_FORK = "POPFLOW_CAN_FORK"


def side_by_side(work: Callable[..., Any], tasks: Sequence[tuple], threads: int, label: str | None) -> list[Any]:
    """`work(*task)` for each task, in order. A `label` asks for a progress bar."""
    bar: dict[str, Any] = {"label": label, "shown": label is not None, "total": len(tasks)}
    if os.environ.get(CAN_FORK) and threads > 1 and len(tasks) > 1:
        with ProcessPoolExecutor(min(threads, len(tasks)), multiprocessing.get_context("fork")) as pool:
            return list(progress_bar(pool.map(work, *zip(*tasks, strict=True)), **bar))
    with parallel_config("loky", inner_max_num_threads=1):
        done = Parallel(n_jobs=min(threads, len(tasks)) or 1, return_as="generator")(
            delayed(work)(*task) for task in tasks
        )
        return list(progress_bar(done, **bar))
