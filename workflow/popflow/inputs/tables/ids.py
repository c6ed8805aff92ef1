"""Matching a table's ids to the boundaries'."""

from collections.abc import Sequence

import pandas as pd

from popflow.errors import InputError, some
from popflow.inputs.tables.columns import Table
from popflow.inputs.tables.headers import TOTAL_LABEL


def match_rows(
    table: Table, id_column: str, figures: list[str], ids: pd.Index, exclude: Sequence[str] = ()
) -> tuple[Table, pd.Series]:
    """The rows that belong to a locality, and its id for each. Any other row with `figures` is excluded or a total."""
    matched = match_ids(table.cells[id_column], ids)
    excluded = match_ids(table.cells[id_column], pd.Index(exclude, dtype="str")).notna()
    _refuse_unmatched(table.where(matched.isna() & ~excluded), id_column, figures, ids)
    return table.where(matched.notna()), matched.dropna()


def match_ids(given: pd.Series, ids: pd.Index) -> pd.Series:
    """Each given id as the boundaries spell it, or NaN.

    Letter case and the leading zeros that a spreadsheet drops are forgiven wherever that leaves one candidate.
    """
    known = ids.to_series()
    loose = pd.Series(known.to_numpy(), index=_loosen(known))
    loose = loose[~loose.index.duplicated(keep=False)]
    return given.where(given.isin(ids), _loosen(given).map(loose))


def _loosen(ids: pd.Series) -> pd.Series:
    return ids.str.normalize("NFKC").str.casefold().str.replace(r"^0*(\d+?)(?:\.0+)?$", r"\1", regex=True)


def _refuse_unmatched(rest: Table, id_column: str, figures: list[str], ids: pd.Index) -> None:
    if rest.cells.empty:
        return
    is_total = rest.cells.apply(lambda column: column.str.fullmatch(TOTAL_LABEL)).any(axis=1)
    lost = rest.cells[id_column][rest.has_digits(figures) & ~is_total]
    if len(lost):
        listed = some(f'"{given}" (row {row})' for row, given in lost.items())
        raise InputError(
            f"{rest.path}: no boundary has the id {listed}. The boundaries' ids look like {some(ids[:2])}. "
            "Correct the ids, or delete the rows if they are totals."
        )
