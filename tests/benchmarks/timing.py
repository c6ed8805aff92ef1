import os
import timeit

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def best_seconds(work, repeats=5):
    """The quickest of several runs, after one that warms caches and compiles."""
    work()
    return min(timeit.repeat(work, number=1, repeat=repeats))
