"""Tables of origins and destinations: observed flows, and costs."""

from dataclasses import replace

import pandas as pd
from scipy import sparse

from popflow.errors import Problems
from popflow.inputs.sources import Source
from popflow.inputs.tables import aliases
from popflow.inputs.tables.columns import Table, look_whole, take_columns
from popflow.inputs.tables.ids import match_ids
from popflow.inputs.tables.sheets import HEADER_WITHIN_ROWS, open_sheet

TOTAL = r"(?i)(?:grand )?totals?(?: .*)?"


def read_pairs(path: Source, value: str) -> pd.DataFrame:
    """`origin`, `destination` and the `value` (flow or cost), from a row per pair or from a matrix with origins down.

    A pair whose value is marked missing, or like "<5", counts as unlisted.
    """
    names = ["origin", "destination", value]
    sheet = open_sheet(path, [[aliases.PAIRS[name] for name in names]])
    width = max(map(len, sheet.rows[:HEADER_WITHIN_ROWS]))
    is_list = len(sheet.named([title for name in names for title in aliases.PAIRS[name]])) > 1 or width < 3
    at = next((at for at, row in enumerate(sheet.rows) if sum(map(bool, row[1:])) >= width - 1), sheet.at)
    across, below = [title.strip() for title in sheet.rows[at][1:]], list(enumerate(sheet.rows, start=1))[at + 1 :]
    # Three columns under unknown titles are more likely a list.
    if not is_list and (width > 3 or {row[0].strip() for _, row in below if row} & set(across)):
        cells = [
            (number, row[0].strip(), to, cell.strip())
            for number, row in below
            for to, cell in zip(across, row[1:], strict=False)
        ]
        listed = pd.DataFrame(cells, columns=["row", *names]).astype(dict.fromkeys(names, "str"))
        return _checked(Table(path, listed[names], names, listed.row), value, sheet.reading)
    titles = [[*sheet.named(aliases.PAIRS[name]), name][0] for name in names]
    return _checked(
        Table(path, take_columns(sheet, titles, role=f"{value}s").cells[titles].set_axis(names, axis=1), names),
        value,
        sheet.reading,
    )


def _checked(table: Table, value: str, separator: str) -> pd.DataFrame:
    ends, problems = table.cells[["origin", "destination"]], Problems()
    is_total = ends.origin.str.fullmatch(TOTAL) | ends.destination.str.fullmatch(TOTAL)
    table = table.where(~is_total & ((ends != "").all(axis=1) | table.has_digits([value])))
    cells = table.cells
    # Flows may be weighted, so a point marks thousands only where semicolons show that the comma is the decimal mark.
    whole = (
        value == "flow"
        and look_whole(cells[value])
        and (separator == ";" or not cells[value].str.contains(".", regex=False).any())
    )
    unsuppressed = replace(table, cells=cells[[value]].replace(r"^<.*", "", regex=True))
    values = unsuppressed.numbers(value, whole=whole, problems=problems)
    with problems.noted():
        table.refuse(
            cells.index[(cells.origin == "") | (cells.destination == "")], "give both an origin and a destination."
        )
    with problems.noted():
        table.refuse_repeats(cells.origin + " to " + cells.destination, "pair")
    problems.stop_if_any()
    pairs = cells.assign(**{value: values}).dropna()
    return pairs.sort_values(["origin", "destination"], ignore_index=True)


def pair_matrix(flows: pd.DataFrame, ids: pd.Index) -> sparse.csr_array:
    """Origins × destinations in the order of the `ids`, without the flows within a zone or to or from any other."""
    origins, destinations = (ids.get_indexer(match_ids(flows[end], ids)) for end in ("origin", "destination"))
    kept = (origins >= 0) & (destinations >= 0) & (origins != destinations)
    return sparse.csr_array((flows.flow.to_numpy()[kept], (origins[kept], destinations[kept])), shape=(len(ids),) * 2)
