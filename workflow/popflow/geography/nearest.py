"""The few places nearest to each of some points, by great-circle distance."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from popflow.geography.sphere import unit_vectors


class PlaceFinder:
    """Finds places, given in degrees, by their positions in `lon` and `lat`."""

    def __init__(self, lon: ArrayLike, lat: ArrayLike) -> None:
        self._tree = KDTree(unit_vectors(lon, lat))

    def nearest(self, lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
        """The place nearest to each point."""
        return self.nearest_few(lon, lat, 1)[1][:, 0]

    def nearest_few(self, lon: ArrayLike, lat: ArrayLike, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Points × `count`, or as many as there are places: the chords on the unit sphere, and the places."""
        return self._tree.query(unit_vectors(lon, lat), list(range(1, min(count, self._tree.n) + 1)))


def nearest_others(lon: ArrayLike, lat: ArrayLike, count: int) -> np.ndarray:
    """Places × `count` positions, nearest first, or as many as there are other places. A lone place is its own."""
    found = PlaceFinder(lon, lat).nearest_few(lon, lat, count + 1)[1]
    if len(found) == 1:
        return found
    # Among places at one spot, a place need not come first in its own list, nor be in it.
    is_own = found == np.arange(len(found))[:, None]
    is_own[~is_own.any(axis=1), -1] = True
    return found[~is_own].reshape(len(found), -1)
