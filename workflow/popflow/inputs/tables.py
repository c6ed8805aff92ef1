"""Tables as people save them: any common separator, titles above the header, grouped digits."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from popflow.errors import InputError, some

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
LARGEST_FILE_MB = 200
MISSING = {"", "-", "–", "—", "..", "...", ":", "na", "n/a", "n.a.", "nan", "null", "none"}
GROUPED_DIGITS = r"-?[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+)"

Rows = list[list[str]]


@dataclass(frozen=True)
class Table:
    """The wanted columns of a file as text, indexed by the row numbers that a spreadsheet shows."""

    path: Path
    cells: pd.DataFrame

    def fault(self, row: int, message: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {message}")

    def where(self, keep: pd.Series) -> "Table":
        return Table(self.path, self.cells[keep])

    def has_digits(self, columns: Sequence[str]) -> pd.Series:
        """Which rows hold a figure in any of these columns, as footnotes and rows of units do not."""
        return self.cells[list(columns)].apply(lambda column: column.str.contains(r"\d")).any(axis=1)

    def numbers(self, column: str, *, whole: bool, signed: bool = False) -> pd.Series:
        """A column as floats, NaN where it is marked missing.

        "1,234" and "1.234" are thousands in a column of whole things, such as people, and decimals in any other.
        """
        cells = self.cells[column]
        text = (
            cells.str.normalize("NFKC").str.replace("−", "-").str.replace(r"(?<=\d)[ '\u2019](?=\d{3})", "", regex=True)
        )
        if whole:
            grouped = text.str.fullmatch(GROUPED_DIGITS)
            self._refuse_mixed_marks(column, text, grouped)
            text = text.mask(grouped, text.str.replace(r"[.,]", "", regex=True))
        # Of two different marks the last is the decimal one.
        text = text.str.replace(r",(?=.*\.)|\.(?=.*,)", "", regex=True).str.replace(",", ".")
        values = pd.to_numeric(text, errors="coerce").astype(float)
        for row in cells.index[~np.isfinite(values) & ~cells.str.casefold().isin(MISSING)]:
            raise self.fault(row, f'"{cells[row]}" in column {column} is not a number. Correct it or leave it empty.')
        if not signed:
            for row in cells.index[values < 0]:
                raise self.fault(row, f"{cells[row]} in column {column} is negative. Correct it or leave it empty.")
        return values

    def _refuse_mixed_marks(self, column: str, text: pd.Series, grouped: pd.Series) -> None:
        for mark in ".,":
            marked = text.str.contains(mark, regex=False)
            decimal = text.str.fullmatch(rf"-?\d+[{mark}]\d*[1-9]\d*") & ~grouped
            if decimal.any() and (marked & grouped).any():
                row = (marked & grouped).idxmax()
                raise self.fault(
                    row,
                    f'"{text[row]}" in column {column} may be thousands or a decimal, like "{text[decimal.idxmax()]}" '
                    f"in row {decimal.idxmax()}. Write whole numbers.",
                )

    def refuse_repeats(self, keys: pd.Series, what: str) -> None:
        for row in keys.index[keys.duplicated()]:
            first = (keys == keys[row]).idxmax()
            raise self.fault(row, f"duplicate {what} {keys[row]}, already in row {first}. Keep one row for each.")


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Read the named columns of a CSV or Excel file, whatever their order, letter case or separator."""
    spellings = {name: [name, *(aliases or {}).get(name, ())] for name in [*required, *optional]}
    rows, at = _find_header(path, [spellings[name] for name in required])
    header = rows[at]
    positions = {}
    for name, spelt in spellings.items():
        found = _positions(header, spelt)
        if len(found) > 1:
            named = some(f'"{header[position]}"' for position in found)
            raise InputError(f"{path}, row {at + 1}: columns {named} could each be {name}. Rename all but one.")
        if found:
            positions[name] = found[0]
        elif name in required:
            raise InputError(
                f'{path}: no column "{name}". Row {at + 1} has: {some(filter(None, header), 30)}. '
                "Add the column, or correct its name in the file or the study."
            )
    body = {}
    for number, row in enumerate(rows[at + 1 :], start=at + 2):
        if any(map(_clean, row[len(header) :])):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells under a header of {len(header)}. "
                "Put quotes around values that hold the separator."
            )
        cells = [_clean(row[position]) if position < len(row) else "" for position in positions.values()]
        if any(cells):
            body[number] = cells
    if not body:
        raise InputError(f"{path}: no rows below the header. Export the table again.")
    return Table(path, pd.DataFrame(list(body.values()), index=list(body), columns=list(positions), dtype="str"))


def fold(name: str) -> str:
    """A column's name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())


def _positions(header: Sequence[str], spellings: Sequence[str]) -> list[int]:
    for spelling in spellings:
        if exact := [at for at, cell in enumerate(header) if fold(cell) == fold(spelling)]:
            return exact
    # A year also names a column such as "pop_2010" or "1 May 2010", though not "2010-2015".
    return [at for at, cell in enumerate(header) if re.findall(r"(?<!\d)\d{4}(?!\d)", cell) == [spellings[0]]]


def _find_header(path: Path, wanted: Sequence[Sequence[str]]) -> tuple[Rows, int]:
    """The reading of the file, and its row, that name the most wanted columns."""
    best: tuple[tuple[int, int], Rows, int] | None = None
    for rows in _readings(path):
        for at, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
            named = {found[0] for spellings in wanted if (found := _positions(row, spellings))}
            merit = (len(named), sum(1 for cell in row if cell.strip()))
            if merit[1] and (best is None or merit > best[0]):
                best = (merit, rows, at)
            if len(named) == len(wanted):
                return rows, at
    if best is None:
        raise InputError(f"{path}: the file is empty. Export the table again.")
    return best[1], best[2]


def _readings(path: Path) -> list[Rows]:
    """The file split by each separator, or each sheet of a workbook."""
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 1e6:
            raise InputError(f"{path}: over the limit of {LARGEST_FILE_MB} MB. Keep only the rows and columns in use.")
        if path.suffix.lower() == ".xlsx":
            sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
            return [sheet.fillna("").to_numpy().tolist() for sheet in sheets.values()]
        text = path.read_text(encoding="utf-8-sig")
        used = [mark for mark in SEPARATORS if mark in text] or [","]
        return [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in used]
    except UnicodeDecodeError as error:
        raise InputError(f'{path}: not UTF-8 text (byte {error.start}). Save it as "CSV UTF-8" or .xlsx.') from error
    except (OSError, csv.Error, BadZipFile) as error:
        raise InputError(f"{path}: cannot be read ({error}). Check the path, or save the table again.") from error
