"""CSV files that are safe and legible in a spreadsheet."""

from pathlib import Path

import pandas as pd

GUARD = r"[=+\-@\t\r]"


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """The table with an apostrophe before any text that would run as a formula."""
    safe = table.copy()
    for name, column in table.select_dtypes(exclude=["number", "bool"]).astype("str").items():
        safe[name] = column.mask(column.str.match(GUARD) & ~column.str.fullmatch(r"-[\d.]+"), "'" + column)
    return safe


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """The byte-order mark tells Excel that it is UTF-8."""
    as_text(table).to_csv(path, index=False, lineterminator="\n", encoding="utf-8-sig")
