"""What a reader must know before trusting a study's figures."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from popflow.settings import uses_amenities

SIMULATED = "Simulated data: no figure describes a real place."


def study_notes(settings: Mapping[str, Any], counted: Mapping[str, Any] | None) -> list[str]:
    """`counted` is the tally of the amenity count, with its `date` and `census`."""
    notes = [SIMULATED] if settings["simulated"] else []
    if counted is None:
        notes.append("The study has no amenity file, so no model uses amenities.")
    else:
        notes.append(
            f"Amenities are those of {counted['date']}, paired with the census of {counted['census']}. "
            f"{counted['inside']:,} lie inside a locality and {counted['snapped']:,} were snapped to one. Left out: "
            f"{counted['outside']:,} further than {settings['amenities']['snap_m']:g} m from any, and "
            f"{counted['without_position']:,} with no position."
        )
        notes += [] if settings["simulated"] else ["Map data © OpenStreetMap contributors (ODbL)."]
        notes += filter(None, [settings["amenities"]["note"]])
    notes.append(
        'Scores with the protocol "paper" knew things from after their launch: the true birth and death rates, the '
        "true national total (national-scaling) or later amenities. Flows are modelled, not observed."
    )
    return notes


def score_notes(scores: pd.DataFrame, settings: Mapping[str, Any]) -> pd.Series:
    """The caveat that travels with each score."""
    if settings["simulated"]:
        return pd.Series(SIMULATED, index=scores.index)
    with_amenities = scores.model.isin([name for name, model in settings["models"].items() if uses_amenities(model)])
    return with_amenities.map({True: settings["amenities"]["note"] or "", False: ""})
