"""Whether an amenity's weight says more than the same counts would in other places of like size."""

import numpy as np
import pandas as pd

# The smallest p-value is then 0.025.
PLACEBOS = 39
LEVEL = 0.05
LIKE_SIZED = 10
DETECTED, UNDETECTED, TOO_LATE = "detected", "no detectable effect", "counted after the growth"


def shuffles(population: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Localities × `count` reorderings, each swapping localities only within groups of about ten of like size."""
    random, order = np.random.default_rng(seed), np.empty((len(population), count), dtype=int)
    for group in np.array_split(np.argsort(population, kind="stable"), max(len(population) // LIKE_SIZED, 1)):
        order[group] = random.permuted(np.tile(group[:, None], count), axis=0)
    return order


def placebo_p(real: pd.Series, placebos: pd.DataFrame) -> pd.Series:
    """For each amenity (rows), how often any amenity strays as far from its placebos' mean in a placebo (columns).

    Taking the furthest allows for testing many amenities at once.
    """
    every = np.column_stack([real, placebos])
    strays = np.abs(every - every.mean(axis=1, keepdims=True)) / np.maximum(every.std(axis=1, keepdims=True), 1e-12)
    return pd.Series((strays.max(axis=0, initial=0) >= strays[:, :1]).mean(axis=1), index=real.index)
