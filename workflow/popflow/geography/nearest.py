"""The few places nearest to each."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from popflow.geography.sphere import unit_vectors


def nearest_others(lon: ArrayLike, lat: ArrayLike, count: int) -> np.ndarray:
    """Places × `count` positions, nearest first, or as many as there are other places. A lone place is its own."""
    points = unit_vectors(lon, lat)
    count = min(count, len(points) - 1)
    if count == 0:
        return np.zeros((1, 1), dtype=int)
    found = KDTree(points).query(points, count + 1)[1]
    # Among places at one spot, a place need not come first in its own list, nor be in it.
    is_own = found == np.arange(len(points))[:, None]
    is_own[~is_own.any(axis=1), -1] = True
    return found[~is_own].reshape(len(points), count)
