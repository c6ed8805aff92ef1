"""Making polygons valid on the globe."""

import numpy as np
import shapely
from shapely.affinity import translate


def repair(polygons: np.ndarray) -> np.ndarray:
    """Valid polygons in longitudes −180 to 180, cut at the antimeridian. What has no area comes back empty."""
    polygons = shapely.transform(
        polygons, lambda xy: xy - np.c_[360 * np.sign(xy[:, 0]) * (abs(xy[:, 0]) > 180), 0 * xy[:, 1]]
    )
    crossing = _crosses_antimeridian(polygons)
    polygons[crossing] = shapely.transform(polygons[crossing], lambda xy: np.c_[xy[:, 0] % 360, xy[:, 1]])
    invalid = ~shapely.is_valid(polygons)
    polygons[invalid] = shapely.make_valid(polygons[invalid], method="structure", keep_collapsed=False)
    for at in np.flatnonzero(crossing):
        east = polygons[at].intersection(shapely.box(0, -90, 180, 90))
        west = translate(polygons[at].intersection(shapely.box(180, -90, 360, 90)), -360)
        polygons[at] = shapely.GeometryCollection([east, west])
    for at in np.flatnonzero(shapely.get_type_id(polygons) == shapely.GeometryType.GEOMETRYCOLLECTION):
        parts = shapely.get_parts(polygons[at])
        polygons[at] = shapely.union_all(parts[shapely.area(parts) > 0])
    return polygons


def _crosses_antimeridian(polygons: np.ndarray) -> np.ndarray:
    """Which polygons have an edge that jumps from one side of the map to the other."""
    west, _, east, _ = shapely.bounds(polygons).T
    crossing = np.zeros(len(polygons), dtype=bool)
    for at in np.flatnonzero(east - west > 180):
        rings = shapely.get_rings(shapely.get_parts(polygons[at]))
        crossing[at] = any(np.abs(np.diff(shapely.get_coordinates(ring)[:, 0])).max() > 180 for ring in rings)
    return crossing
