"""Which OpenStreetMap tags make which type of amenity."""

from pathlib import Path

import pandas as pd

from popflow.inputs.tables.columns import read_table

ANY_VALUE = "*"


def read_vocabulary(path: Path) -> pd.DataFrame:
    """The rows `amenity, key, value` in the file's order. A type may have several rows."""
    table = read_table(path, ["amenity", "key", "value"])
    table.refuse(
        table.cells.index[(table.cells == "").any(axis=1)],
        f"fill in amenity, key and value. The value {ANY_VALUE} takes every value of the key.",
    )
    # OpenStreetMap's feature tags are in lower case, whatever a spreadsheet makes of them.
    vocabulary = table.cells.assign(
        **{part: table.cells[part].str.normalize("NFKC").str.lower() for part in ("key", "value")}
    )
    table.refuse_repeats(vocabulary.key + "=" + vocabulary.value, "tag")
    return vocabulary.reset_index(drop=True)


def tags_of(vocabulary: pd.DataFrame) -> list[str]:
    return list(vocabulary.key + "=" + vocabulary.value)


def classify(points: pd.DataFrame, vocabulary: pd.DataFrame) -> pd.DataFrame:
    """One row per object, with the `amenity` of the first vocabulary row that it matches."""
    rules = vocabulary.reset_index(names="rank")
    any_value = rules[rules.value == ANY_VALUE].drop(columns="value")
    matches = [points.merge(rules, on=["key", "value"]), points[points.value != "no"].merge(any_value, on="key")]
    return pd.concat(matches).sort_values("rank").drop_duplicates(["osm_type", "osm_id"]).reset_index(drop=True)
