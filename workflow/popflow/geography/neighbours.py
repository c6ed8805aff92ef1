"""Every locality's destinations, nearest first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from popflow.geography.sphere import haversine_km

TIE_KM = 1e-6
ORIGINS_AT_ONCE = 128


@dataclass(frozen=True)
class Neighbours:
    """Row i of `order` lists the other localities by distance from i. `tied` marks each that is as far as the next."""

    order: np.ndarray
    tied: np.ndarray

    def __len__(self) -> int:
        return len(self.order)


def sort_neighbours(lon: ArrayLike, lat: ArrayLike) -> Neighbours:
    """Sort by haversine distance. Distances within a millimetre of each other are ties."""
    lon, lat = np.asarray(lon, dtype=float), np.asarray(lat, dtype=float)
    size = len(lon)
    order = np.empty((size, size - 1), dtype=np.uint16 if size <= 2**16 else np.uint32)
    tied = np.zeros(order.shape, dtype=bool)
    for first in range(0, size, ORIGINS_AT_ONCE):
        origins = np.arange(first, min(first + ORIGINS_AT_ONCE, size))
        distances = haversine_km(lon[origins, None], lat[origins, None], lon, lat)
        distances[origins - first, origins] = -1
        nearest = np.argsort(distances, axis=1)[:, 1:]
        order[origins] = nearest
        tied[origins, :-1] = np.diff(np.take_along_axis(distances, nearest, axis=1), axis=1) <= TIE_KM
    return Neighbours(order, tied)
