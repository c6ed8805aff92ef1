"""The places that models move people between: squares of a grid that several people have been to."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from popflow.errors import InputError
from popflow.geography.nearest import PlaceFinder
from popflow.geography.sphere import EARTH_RADIUS_KM, wrap
from popflow.trajectories.tracks import Tracks, tidy, tracks_of

MOST_CELLS = 1500


def grid_cells(visits: pd.DataFrame, cell_m: float = 500, fewest_people: int = 5) -> pd.DataFrame:
    """`lon`, `lat`, `area_km2` and `mass`, the number of visitors, of each square that has at least `fewest_people`.

    The grid is fixed to the globe, so it tells nothing of anyone's position. Its squares are doubled until they are
    few enough.
    """
    tracks, side_km = tracks_of(visits), cell_m / 1000
    while True:
        height = np.degrees(side_km / EARTH_RADIUS_KM)
        lat = ((np.floor(tracks.lat / height) + 0.5) * height).clip(-89.9, 89.9)
        width = height / np.cos(np.radians(lat))
        squares = pd.DataFrame(
            {"lat": lat, "lon": (np.floor(wrap(tracks.lon) / width) + 0.5) * width, "person": tracks.person}
        )
        people = squares.groupby(["lat", "lon"]).person.nunique()
        if len(kept := people[people >= fewest_people]) <= MOST_CELLS:
            break
        side_km *= 2
    if len(kept) < 3:
        raise InputError(
            f"Only {len(kept)} squares of {1000 * side_km:g} m were visited by {fewest_people} or more of the "
            f"{len(tracks.uids):,} "
            "people. Raise cell_m. Or lower fewest_people (in the study, or in grid_cells), knowing that the results "
            "may then show where single people "
            "go."
        )
    return kept.rename("mass").reset_index().assign(area_km2=side_km**2).rename_axis("id")


def nearest_places(lon: ArrayLike, lat: ArrayLike, places: pd.DataFrame) -> np.ndarray:
    return PlaceFinder(places.lon, places.lat).nearest(lon, lat)


def on_places(tracks: Tracks, places: pd.DataFrame) -> Tracks:
    """Each visit moved to the nearest place. One that is where the last was is no move, and is dropped."""
    place = nearest_places(tracks.lon, tracks.lat, places)
    moved = np.r_[True, np.diff(place) != 0]
    moved[tracks.starts[:-1]] = True
    return replace(
        tracks, place=place, lon=places.lon.to_numpy(float)[place], lat=places.lat.to_numpy(float)[place]
    ).where(moved)


def flows(visits: pd.DataFrame) -> pd.DataFrame:
    """`origin, destination, flow`: how often someone went from each `place` to each other."""
    if "place" not in visits:
        raise InputError("The visits have no column place. Give each a place's id, or pass them through visits().")
    tracks, ids = tracks_of(visits), pd.unique(tidy(visits).place)
    moves = pd.DataFrame(
        {"origin": ids[tracks.place[tracks.follows - 1]], "destination": ids[tracks.place[tracks.follows]]}
    )
    return (
        moves[moves.origin != moves.destination].groupby(["origin", "destination"]).size().rename("flow").reset_index()
    )
