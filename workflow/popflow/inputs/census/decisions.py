"""The table in which a user settles the name matches that are in doubt."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from popflow.errors import Problems
from popflow.inputs.tables.columns import Table, take_columns
from popflow.inputs.tables.headers import fold, positions
from popflow.inputs.tables.ids import match_ids
from popflow.inputs.tables.sheets import Sheet, open_sheet
from popflow.inputs.tables.spreadsheets import as_text, write_csv

COLUMNS = ["name", "parent", "people", "match", "proposal", "proposed_name", "other_candidates"]
SKIP = "skip"


class Decisions:
    """`match` is "yes" to take the `proposal`, a locality's id, or "skip". A row with no name is about a boundary."""

    def __init__(self, path: Path | None) -> None:
        """Without a `path` there are no answers, and nowhere to ask."""
        self.path = path
        self._table = Table(Path(), pd.DataFrame(columns=COLUMNS, dtype="str"), COLUMNS)
        self._sheet = open_sheet(path, [[["name"], ["match"]]]) if path and path.exists() else None
        if self._sheet is not None:
            found = take_columns(_without_comments(self._sheet), ["name", "match"], COLUMNS, may_be_empty=True)
            self._table = Table(found.path, found.cells.reindex(columns=COLUMNS, fill_value=""), found.header)

    def about(self, rows: pd.DataFrame, ids: pd.Index) -> tuple[pd.Series, list[str]]:
        """The id or "skip" chosen for some of the census's `rows` (name, parent, people), and the
        boundaries skipped."""
        table = self._table.where(self._table.cells.match != "")
        cells, answers = table.cells, table.cells.match.str.casefold()
        given = cells.match.mask(answers.isin(["yes", "y"]) | (cells.name == ""), cells.proposal).str.lstrip("'")
        chosen = match_ids(given, ids).mask((answers == SKIP) & (cells.name != ""), SKIP)
        found, problems = self._census_rows(table, rows), Problems()
        faults = {
            f"match must be yes (with a proposal), {SKIP}, or an id like {ids[0]}.": chosen.isna(),
            f"a boundary can only be given {SKIP}. To match it, put its id on a row with a name.": (cells.name == "")
            & (answers != SKIP),
            "no single row of the census has that name, parent and people. Correct or delete it.": (cells.name != "")
            & found.isna(),
            "an earlier row is about the same place. Keep one.": found.notna() & found.duplicated(),
        }
        for message, wrong in faults.items():
            with problems.noted():
                table.refuse(cells.index[wrong], message)
        problems.stop_if_any()
        return chosen[found.notna()].set_axis(found.dropna().astype(int)), list(chosen[cells.name == ""])

    def ask(self, doubts: list[list[object]]) -> None:
        """Add the questions that the table lacks to its end. What is in the file stays, byte for byte."""
        if self.path is None:
            return
        questions = pd.DataFrame(doubts, columns=COLUMNS, dtype="str")
        if self._sheet is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_csv(questions, self.path)
            return
        new = questions[~_keys(questions).isin(_keys(self._table.cells))]
        if new.empty:
            return
        header = self._sheet.header
        titles = {positions(header, name)[0]: name for name in self._sheet.named(COLUMNS)}
        rows = pd.DataFrame({at: new[titles[at]] if at in titles else "" for at in range(len(header))})
        written = self.path.read_bytes()
        line_end = "\r\n" if b"\r\n" in written else "\n"
        added = as_text(rows).to_csv(header=False, index=False, sep=self._sheet.reading, lineterminator=line_end)
        with self.path.open("ab") as file:
            file.write((added if written.endswith(b"\n") else line_end + added).encode())

    def _census_rows(self, table: Table, rows: pd.DataFrame) -> pd.Series:
        """Each answer's row of the census. The count tells apart two of one name and parent."""
        by_name, found = rows.groupby(rows.name.map(fold)).groups, {}
        for number, answer in table.cells.assign(people=table.numbers("people", whole=True)).iterrows():
            same = rows.loc[by_name.get(fold(answer["name"]), [])]
            same = same[same.parent.map(fold) == fold(answer.parent)] if answer.parent else same
            same = same[same.people.round() == answer.people] if len(same) > 1 else same
            found[number] = same.index[0] if len(same) == 1 and answer["name"] else None
        return pd.Series(found, index=table.cells.index, dtype=float)


def _without_comments(sheet: Sheet) -> Sheet:
    """Rows cut or padded to the header's width, since users type remarks between and beside them."""
    width = len(sheet.header)
    rows = [[] if row and row[0].lstrip().startswith("#") else [*row, *[""] * width][:width] for row in sheet.rows]
    return replace(sheet, rows=[*sheet.rows[: sheet.at + 1], *rows[sheet.at + 1 :]])


def _keys(cells: pd.DataFrame) -> pd.Series:
    return pd.Series(
        [fold("".join(row)) for row in cells[["name", "parent", "proposal"]].to_numpy()], cells.index, "str"
    )
