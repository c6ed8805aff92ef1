"""An OpenStreetMap history that holds given counts on a given date, and other counts before and after."""

from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import pandas as pd
from osmium.osm import mutable

from popflow.demo.country import random_points

TAGS = {
    "school": {"amenity": "school"},
    "hospital": {"amenity": "hospital"},
    "restaurant": {"amenity": "restaurant"},
    "park": {"leisure": "park"},
    "other_office": {"office": "company"},
    "bank": {"amenity": "bank"},
    "university": {"amenity": "university"},
}
CORNERS = 1e-4 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
# The days before (negative) or after the date on which things happen.
MAPPED, EDITED_BEFORE, EDITED_AFTER = -1000, -300, 300


class _History:
    def __init__(self, day: str) -> None:
        self._date = datetime.fromisoformat(day).replace(tzinfo=UTC)
        self._ids = count(1)
        self.versions: dict[type, list[Any]] = {mutable.Node: [], mutable.Way: [], mutable.Relation: []}

    def add(self, kind: type, edits: dict[int, dict[str, Any]]) -> int:
        """A new object with a version for each day in `edits`."""
        number = next(self._ids)
        for version, (days, state) in enumerate(edits.items(), start=1):
            time = self._date + timedelta(days)
            self.versions[kind].append(kind(id=number, version=version, timestamp=time, **{"visible": True, **state}))
        return number

    def add_standing(self, tags: dict[str, str], here: np.ndarray, elsewhere: np.ndarray, story: int) -> None:
        """An object that is `here` with these tags on the date."""
        now, away = {"location": tuple(here), "tags": tags}, {"location": tuple(elsewhere), "tags": tags}
        stories: list[dict[int, dict[str, Any]]] = [
            {MAPPED: now},
            {MAPPED: away, EDITED_BEFORE: now},
            {MAPPED: now, EDITED_AFTER: away},
            {MAPPED: now, EDITED_AFTER: {"visible": False}},
            {MAPPED: now | {"tags": {"amenity": "bench"}}, EDITED_BEFORE: now},
        ]
        if story < len(stories):
            self.add(mutable.Node, stories[story])
            return
        # The outline's nodes move away after the date, which makes no new version of the way.
        ring = [
            self.add(
                mutable.Node,
                {MAPPED: {"location": tuple(here + at)}, EDITED_AFTER: {"location": tuple(elsewhere + at)}},
            )
            for at in CORNERS
        ]
        is_relation = story > len(stories)
        way = self.add(mutable.Way, {MAPPED: {"nodes": [*ring, ring[0]], "tags": {} if is_relation else tags}})
        if is_relation:
            self.add(
                mutable.Relation, {MAPPED: {"members": [("w", way, "outer")], "tags": {"type": "multipolygon", **tags}}}
            )

    def add_decoy(self, tags: dict[str, str], here: np.ndarray, story: int) -> None:
        """An object that has these tags at some time, but not on the date."""
        now = {"location": tuple(here), "tags": tags}
        stories: list[dict[int, dict[str, Any]]] = [
            {MAPPED: now, EDITED_BEFORE: {"visible": False}},
            {MAPPED: now, EDITED_BEFORE: now | {"tags": {"amenity": "bench"}}},
            {EDITED_AFTER: now},
        ]
        self.add(mutable.Node, stories[story])


def write_history(path: Path, polygons: pd.Series, counts: pd.DataFrame, day: str, random: np.random.Generator) -> None:
    """Write a history file in which each polygon has exactly `counts` of each amenity at the start of `day`."""
    history = _History(day)
    for town, polygon in polygons.items():
        amenities = np.repeat(counts.columns, counts.loc[town])
        spots = random_points(polygon.buffer(-3e-4), len(amenities) + 1, random)
        elsewhere = np.array(polygons.iloc[random.integers(len(polygons))].representative_point().coords[0])
        for amenity, spot in zip(amenities, spots[1:], strict=True):
            history.add_standing(TAGS[amenity], spot, elsewhere, int(random.integers(7)))
        history.add_decoy(TAGS["school"], spots[0], int(random.integers(3)))
    header = osmium.io.Header()
    header.has_multiple_object_versions = True
    header.set("generator", "popflow (simulated data)")
    with osmium.SimpleWriter(path, header=header, overwrite=True) as writer:
        for versions in history.versions.values():
            for version in versions:
                writer.add(version)
