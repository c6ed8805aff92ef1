"""Result tables as CSV."""

from pathlib import Path

import pandas as pd

DECIMALS = 4


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = table.select_dtypes(exclude=["number", "bool"]).astype("str")
    safe = {name: column.mask(column.str.match(r"[=+\-@\t\r]"), "'" + column) for name, column in text.items()}
    table.assign(**safe).round(DECIMALS).to_csv(path, index=False, lineterminator="\n")
