"""Joining a census file to invented boundaries."""

import pandas as pd

from popflow.inputs.census.localities import read_localities
from popflow.study.settings import complete


def towns(ids, **columns):
    return pd.DataFrame({"id": list(ids), "lon": range(len(ids)), "lat": 0, "area_km2": 1, **columns})


def joined(path, boundaries, census=(), section=(), changes=None):
    """`boundaries` are a file or a table of points. The table of matches lies beside the census."""
    files = {"census": path, "boundaries": boundaries}
    if isinstance(boundaries, pd.DataFrame):
        boundaries.to_csv(files.setdefault("points", path.with_name("towns.csv")), index=False)
        files["boundaries"] = files["points"]
    if changes:
        files["changes"] = path.with_name("changes.csv")
        files["changes"].write_text(changes)
    study = {
        "study": "test",
        "boundaries": {"file": "-", **dict(section)},
        "census": {"file": "-", "matches": str(path.with_name("matches.csv")), **dict(census)},
    }
    return read_localities(files, complete(study))
