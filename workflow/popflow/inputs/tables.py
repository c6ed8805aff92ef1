"""Tables as people save them: any common separator, titles above the header, grouped digits."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from popflow.errors import InputError, some, suggestion

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
LARGEST_FILE_MB = 200
MISSING = {"", "-", "–", "—", "..", "...", ":", "na", "n/a", "n.a.", "nan", "null", "none"}
GROUPED_DIGITS = r"-?[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+)"
FOOTNOTE = r"(?i)\s*(?:(?:sources?|notes?)\s*:|[*#`]|\(?\d[)/] )"
YEAR_WORDS = (
    r"pop\w*|total|census|counts?|people|persons|residents|est\w*|year|yr|[pxy]|in|of|on"
    r"|(?:jan|feb|apr|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|il|e|y|ust|t|tember|ober|ember)?|mar|march|may"
)

Rows = list[list[str]]


@dataclass(frozen=True)
class Table:
    """The wanted columns of a file as text, indexed by the row numbers that a spreadsheet shows."""

    path: Path
    cells: pd.DataFrame
    title: str
    header: Sequence[str]

    def fault(self, row: int, message: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {message}")

    def where(self, keep: pd.Series) -> "Table":
        return Table(self.path, self.cells[keep], self.title, self.header)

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

    def years(self) -> pd.Series:
        years = self.numbers("year", whole=True)
        for row in years.index[~years.isin(range(1000, 3000))]:
            raise self.fault(row, f'"{self.cells.year[row]}" is not a year. Write it like 2015.')
        return years.astype(int)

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


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Read the named columns of a CSV or Excel file, whatever their order, letter case or separator."""
    rows, at = _find_header(path, required, sheet)
    header = rows[at]
    positions = {}
    for name in [*required, *optional]:
        found = _positions(header, name)
        if len(found) > 1:
            named = some(f'"{header[position]}"' for position in found)
            raise InputError(f"{path}, row {at + 1}: columns {named} could each be {name}. Rename all but one.")
        if found:
            _refuse_split_column(path, rows, at, found[0])
            positions[name] = found[0]
        elif name in required:
            raise InputError(
                f'{path}: no column "{name}". Row {at + 1} has: {some(filter(None, header), 30)}. '
                "Add the column, or correct its name in the file or the study."
            )
    named_width = max(position + 1 for position, cell in enumerate(header) if cell.strip())
    body = {}
    for number, row in enumerate(rows[at + 1 :], start=at + 2):
        if not any(map(_clean, row)) or re.match(FOOTNOTE, row[0]):
            continue
        if any(map(_clean, row[len(header) :])) or (len(row) < named_width and any(map(_clean, row[1:]))):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells under a header of {len(header)}. Give every column a cell, "
                "and put quotes around values that hold the separator."
            )
        cells = [_clean(row[position]) if position < len(row) else "" for position in positions.values()]
        if any(cells):
            body[number] = cells
    if not body:
        raise InputError(f"{path}: no rows below the header. Export the table again.")
    above = " ".join(cell for row in rows[:at] for cell in row)
    return Table(
        path, pd.DataFrame(list(body.values()), index=list(body), columns=list(positions), dtype="str"), above, header
    )


def fold(name: str) -> str:
    """A column's name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())


def _positions(header: Sequence[str], name: str) -> list[int]:
    if exact := [at for at, cell in enumerate(header) if fold(cell) == fold(name)]:
        return exact
    return [at for at, cell in enumerate(header) if _counts_people_in(cell, name)]


def _counts_people_in(title: str, year: str) -> bool:
    """True of "pop_2010" and "1 May 2010", but not of "households_2010" or "2010-2015"."""
    words = re.findall(r"[^\W\d_]+", title.casefold())
    return re.findall(r"(?<!\d)\d{4}(?!\d)", title) == [year] and all(re.fullmatch(YEAR_WORDS, word) for word in words)


def _refuse_split_column(path: Path, rows: Rows, at: int, position: int) -> None:
    """A merged header cell over "Male, Female, Total" would otherwise be read as its first part."""
    header, below = (row[position : position + 2] for row in [*rows, []][at : at + 2])
    is_split = len(header) == len(below) == 2 and not header[1].strip()
    if is_split and all(_clean(cell).casefold() not in MISSING and not re.search(r"\d", cell) for cell in below):
        raise InputError(
            f'{path}, row {at + 2}: "{header[0]}" is split into "{below[0]}", "{below[1]}" and perhaps more. '
            "Keep one header row, with that name over the total."
        )


def _find_header(path: Path, wanted: Sequence[str], sheet: str | None) -> tuple[Rows, int]:
    """The reading of the file, and its row, that name the most wanted columns."""
    readings = _readings(path)
    if sheet is not None:
        if sheet not in readings:
            raise InputError(f'{path}: no sheet "{sheet}". {suggestion(sheet, readings)}')
        readings = {sheet: readings[sheet]}
    best: dict[str, tuple[int, int, int]] = {}
    for name, rows in readings.items():
        for at, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
            named = len({found[0] for column in wanted if (found := _positions(row, column))})
            if filled := sum(1 for cell in row if cell.strip()):
                best[name] = max(best.get(name, (0, 0, 0)), (named, filled, -at))
            if named == len(wanted):
                break
    if not best:
        raise InputError(f"{path}: the file is empty. Export the table again.")
    if len(whole := [name for name in best if best[name][0] == len(wanted)]) > 1:
        raise InputError(f"{path}: sheets {some(whole)} all have the columns. Keep one, or name it in the study.")
    name = max(best, key=lambda name: best[name])
    return readings[name], -best[name][2]


def _readings(path: Path) -> dict[str, Rows]:
    """The file split by each separator, or each sheet of a workbook."""
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 1e6:
            raise InputError(f"{path}: over the limit of {LARGEST_FILE_MB} MB. Keep only the rows and columns in use.")
        if path.suffix.lower() == ".xlsx":
            sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl")
            return {name: sheet.fillna("").map(_cell_text).to_numpy().tolist() for name, sheet in sheets.items()}
        text = path.read_text(encoding="utf-8-sig")
        used = [mark for mark in SEPARATORS if mark in text] or [","]
        return {mark: list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in used}
    except UnicodeDecodeError as error:
        raise InputError(f'{path}: not UTF-8 text (byte {error.start}). Save it as "CSV UTF-8" or .xlsx.') from error
    except (OSError, csv.Error, BadZipFile, KeyError) as error:
        raise InputError(f"{path}: cannot be read ({error}). Check the path, or save the table again.") from error


def _cell_text(cell: object) -> str:
    # A fourth decimal keeps the number 110.125 from being read as thousands.
    return f"{cell}0" if isinstance(cell, float) and re.fullmatch(GROUPED_DIGITS, str(cell)) else str(cell)
