"""Radiation flows that add up to given net migration."""

import numpy as np
from scipy.optimize import brentq

from popflow.flows.radiation import Radiation

ITERATIONS, MEMORY = 60, 8
LARGEST_STEP, WIDEST_LOG_PULL = 0.5, 12


def gross_moves(population: np.ndarray, net: np.ndarray, gross_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Arrivals and departures that differ by `net`, and whose geometric mean is the same share of everyone.

    That share makes `gross_rate` of the country move, or as few as `net` allows if that is more.
    """

    def departures(share: float) -> np.ndarray:
        return np.hypot(share * population, net / 2) - net / 2

    def excess(share: float) -> float:
        return float(departures(share).sum() / population.sum() - gross_rate)

    lowest = gross_rate / 100
    leaving = departures(lowest if excess(lowest) >= 0 else brentq(excess, lowest, 2 * gross_rate))
    return leaving + net, leaving


def calibrate(
    law: Radiation, arrivals: np.ndarray, departures: np.ndarray, pull: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pull and would-be movers that give these departures exactly and these arrivals as nearly as found.

    Each pull is scaled by the arrivals that it lacks, starting from `pull`. Anderson's mixing of the last few steps
    speeds up the slow, country-wide part.
    """
    logged = np.log(pull)
    points: list[np.ndarray] = []
    steps: list[np.ndarray] = []
    best = (np.inf, pull, departures)
    for _ in range(ITERATIONS):
        pull = np.exp(np.maximum(logged - logged.max(), np.median(logged) - logged.max() - WIDEST_LOG_PULL))
        movers = departures / np.maximum(1 - pull / pull.sum(), 1e-9)
        reached = law.totals(pull, movers)[0]
        if (missed := np.abs(reached - arrivals).sum()) < best[0]:
            best = (missed, pull, movers)
        points, steps = [*points[-MEMORY:], logged], [*steps[-MEMORY:], np.log(arrivals / reached) / 2]
        changes = np.diff(steps, axis=0).T
        mix = np.linalg.lstsq(changes, steps[-1], rcond=1e-6)[0]
        logged = logged + np.clip(steps[-1] - (np.diff(points, axis=0).T + changes) @ mix, -LARGEST_STEP, LARGEST_STEP)
    return best[1], best[2]
