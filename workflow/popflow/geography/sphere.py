"""Distances and directions on a round Earth."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_RADIUS_KM = 6371.0088


def haversine_km(lon: ArrayLike, lat: ArrayLike, other_lon: ArrayLike, other_lat: ArrayLike) -> np.ndarray:
    """Great-circle distances between points given in degrees. The arguments broadcast."""
    lon, lat, other_lon, other_lat = map(np.radians, (lon, lat, other_lon, other_lat))
    half = np.sin((other_lat - lat) / 2) ** 2 + np.cos(lat) * np.cos(other_lat) * np.sin((other_lon - lon) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(half, 1)))


def unit_vectors(lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, a row each. Straight lines between them rank as great circles do."""
    lon, lat = np.radians(lon), np.radians(lat)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def chord(distance_km: ArrayLike) -> np.ndarray:
    """The straight line through the unit sphere that spans a great-circle distance."""
    return 2 * np.sin(np.asarray(distance_km) / (2 * EARTH_RADIUS_KM))


def wrap(lon: np.ndarray) -> np.ndarray:
    """Longitudes brought into −180 to 180."""
    return (lon + 180) % 360 - 180
