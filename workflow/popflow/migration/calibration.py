"""Radiation flows that add up to given net migration."""

import numpy as np
from scipy.optimize import brentq

from popflow.radiation.law import Radiation

ITERATIONS, MEMORY = 60, 8
LARGEST_STEP = 0.5
RESTRAINT = 0.01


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
    law: Radiation, arrivals: np.ndarray, departures: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pull and would-be movers that give these departures exactly and these arrivals nearly.

    Each pull is scaled by the arrivals that it lacks, and drawn weakly back to `prior`. Half of the law's movers stop
    at the nearest place, so it cannot carry a drift across a country, and would distort every pull in trying.
    Anderson's mixing of the last few steps speeds up the iteration.
    """
    shift = np.zeros(len(prior))
    points: list[np.ndarray] = []
    steps: list[np.ndarray] = []
    for _ in range(ITERATIONS):
        pull = prior * np.exp(shift)
        movers = departures / np.maximum(1 - pull / pull.sum(), 1e-9)
        lacking = np.log(arrivals / law.totals(pull, movers)[0])
        points, steps = [*points[-MEMORY:], shift], [*steps[-MEMORY:], (lacking - RESTRAINT * shift) / 2]
        changes = np.diff(steps, axis=0).T
        mix = np.linalg.lstsq(changes, steps[-1], rcond=1e-6)[0]
        shift = shift + np.clip(steps[-1] - (np.diff(points, axis=0).T + changes) @ mix, -LARGEST_STEP, LARGEST_STEP)
    return pull, movers
