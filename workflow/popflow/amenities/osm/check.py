"""What can be told of an OpenStreetMap file without decoding it."""

from pathlib import Path

import shapely

from popflow.amenities.osm.file import OsmFile
from popflow.errors import refuse


def check_osm_file(path: Path, day: str | None, land: shapely.Geometry | None) -> None:
    """Refuse a file that is cut short, that lies away from the `land`, or that ends before or after the `day`."""
    file, faults = OsmFile(path, 1), []
    if land is not None and file.bounds and not shapely.box(*file.bounds).intersects(land):
        faults.append(f"{path}: its area, {file.bounds}, misses the boundaries. Use the file of their country.")
    if day and file.complete_on:
        if file.declares_history and day > file.complete_on:
            faults.append(
                f"{path}: {day} is outside the history, which ends on {file.complete_on}. Correct amenities.date."
            )
        elif not file.declares_history and path.name.lower().endswith("osm.pbf") and day < file.complete_on:
            faults.append(
                f"{path} is a snapshot of {file.complete_on}, so it cannot show {day}. Name a full-history file "
                "(.osh.pbf) in amenities.file, or remove amenities.date."
            )
    refuse(faults)
