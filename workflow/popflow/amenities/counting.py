"""Amenities counted by locality."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from popflow.amenities.vocabulary import classify
from popflow.geography.nearest import PlaceFinder
from popflow.geography.shapes import are_points, radii_km
from popflow.geography.sphere import EARTH_RADIUS_KM

METRES_PER_DEGREE = EARTH_RADIUS_KM * 1000 * np.pi / 180
NOWHERE = -1
CENTRES_TRIED, FURTHEST_RADII = 8, 3


def count_amenities(
    points: gpd.GeoDataFrame, vocabulary: pd.DataFrame, localities: gpd.GeoDataFrame, snap_m: float
) -> tuple[pd.DataFrame, dict[str, int]]:
    """Counts by locality (rows) and amenity type (columns), and a tally of what became of the objects.

    Each object counts once. A point in several localities goes to the first, and one in none to the nearest within
    `snap_m` metres. The counts' `attrs["keys"]` has the key of each type's first tag.
    """
    objects = classify(points, vocabulary)
    spots = objects.geometry.to_numpy()
    home, inside = find_homes(spots, localities, snap_m)
    unplaced = shapely.is_missing(spots)
    stray = ~inside & ~unplaced
    types = pd.Index(vocabulary.amenity.unique())
    counts = np.zeros((len(localities), len(types)), dtype=int)
    np.add.at(counts, (home[home != NOWHERE], types.get_indexer(objects.amenity)[home != NOWHERE]), 1)
    tally = {
        "inside": inside.sum(),
        "snapped": (home[stray] != NOWHERE).sum(),
        "outside": (home[stray] == NOWHERE).sum(),
        "without_position": unplaced.sum(),
    }
    table = pd.DataFrame(counts, index=localities.index, columns=types)
    table.attrs["keys"] = vocabulary.groupby("amenity").key.first().to_dict()
    return table, {fate: int(number) for fate, number in tally.items()}


def find_homes(spots: np.ndarray, localities: gpd.GeoDataFrame, snap_m: float) -> tuple[np.ndarray, np.ndarray]:
    """The position of each point's locality or `NOWHERE`, and whether it lies inside that one."""
    placed, polygons = ~shapely.is_missing(spots), localities.geometry.to_numpy()
    if are_points(localities):
        home = np.full(len(spots), NOWHERE)
        home[placed] = _nearest_centre(shapely.get_coordinates(spots), localities, snap_m)
        return home, home != NOWHERE
    home = np.full(len(spots), len(polygons))
    polygon, spot = shapely.STRtree(spots).query(polygons, predicate="intersects")
    np.minimum.at(home, spot, polygon)
    inside = home < len(polygons)
    home[~inside] = NOWHERE
    home[placed & ~inside] = _snap(shapely.get_coordinates(spots[~inside]), polygons, snap_m)
    return home, inside


def _nearest_centre(spots: np.ndarray, localities: gpd.GeoDataFrame, snap_m: float) -> np.ndarray:
    """Distances count in each locality's own radii, so that a large one reaches further."""
    chords, nearest = PlaceFinder(localities.lon, localities.lat).nearest_few(spots[:, 0], spots[:, 1], CENTRES_TRIED)
    radii = chords / radii_km(localities)[nearest]
    best = np.arange(len(spots)), radii.argmin(axis=1)
    reach_km = FURTHEST_RADII * radii_km(localities)[nearest[best]] + snap_m / 1000
    return np.where(chords[best] * EARTH_RADIUS_KM <= reach_km, nearest[best], NOWHERE)


def _snap(spots: np.ndarray, polygons: np.ndarray, snap_m: float) -> np.ndarray:
    """The nearest polygon within reach of each point, measured in a flat frame around the point."""
    home, gap = np.full(len(spots), NOWHERE), np.full(len(spots), float(snap_m))
    if not snap_m:
        return home
    scale = METRES_PER_DEGREE * np.c_[np.cos(np.radians(spots[:, 1])), np.ones(len(spots))]
    reach = snap_m / scale
    for turn in (0, -360, 360):
        turned = spots + np.array([turn, 0])
        windows = shapely.box(*(turned - reach).T, *(turned + reach).T)
        for polygon, spot in shapely.STRtree(windows).query(polygons, predicate="intersects").T:
            near = shapely.clip_by_rect(polygons[polygon], *windows[spot].bounds)
            flat = shapely.set_coordinates(near, (shapely.get_coordinates(near) - turned[spot]) * scale[spot])
            if (metres := flat.distance(shapely.Point(0, 0))) < gap[spot]:
                home[spot], gap[spot] = polygon, metres
    return home
