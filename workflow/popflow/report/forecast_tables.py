"""The forecast's tables that join the headline model's rows to others, or carry a caveat."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from popflow.forecast.scores import against_baselines, score_groups
from popflow.report.notes import amenity_caveat, score_notes
from popflow.report.tables import publish
from popflow.study.files import Settings


def publish_backtests(
    paths: Mapping[str, Path], backtests: Sequence[pd.DataFrame], ablations: pd.DataFrame, settings: Settings
) -> None:
    """`backtests` are the headline model's rows, and then those of the paper's experiment."""
    rows = pd.concat(backtests, ignore_index=True)
    publish(rows, paths["backtests"])
    tables = {
        "scores": against_baselines(rows, settings["seed"]),
        "groups": score_groups(rows).reset_index(drop=True),
        "ablations": ablations,
    }
    for name, table in tables.items():
        publish(table.assign(note=score_notes(table, settings)), paths[name])


def with_amenity_caveat(table: pd.DataFrame | None, settings: Settings) -> pd.DataFrame | None:
    """The table with the study's caveat about its amenities after any `note` that it has."""
    if table is None:
        return None
    own = table.get("note", pd.Series("", index=table.index))
    return table.assign(note=(own + " " + amenity_caveat(settings)).str.strip())
