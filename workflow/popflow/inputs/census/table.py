"""A census file as its office publishes it, with a column a year or a row a year."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from popflow.errors import InputError, Problems, some
from popflow.inputs.names import SMALL_UNITS, UNITS
from popflow.inputs.sources import Source
from popflow.inputs.tables.columns import BOTH_SEXES, Table, take_columns
from popflow.inputs.tables.days import days_in, year_in
from popflow.inputs.tables.headers import ANY_YEAR, NOTE_MARK, UNTITLED, fold, year_of
from popflow.inputs.tables.sheets import Sheet, open_sheet

NAME_TITLES = ("name", "locality", "place", "city/municipality", *UNITS)
TIME_TITLES = ("year", "date", "census year", "census date", "time period", "time", "period", "census")
COUNT_TITLES = ("population", "total population", "pop", "people", "persons", "count", "obs value", "value", "total")
IN_THOUSANDS = (
    r"(?i)\b(?:in|en|em|x) ?(?:thousands|millions|miles|milliers|milhares|tausend|1[ ,.]?000s?)\b"
    r"|\((?:thousands|millions|miles|milliers|['\u2019]?000s?)\)"
)
# Columns by which a table with a row a year divides its counts.
BREAKDOWNS = ("sex", "gender", "age", "age group", "residence", "area type")
# Totals that change by more than exp(this + that × years) are not both counts of people.
JUMP, JUMP_A_YEAR = 0.4, 0.1


@dataclass(frozen=True)
class CensusTable:
    """A row per place, indexed by its first row in the file. Subtotals and headings are still among them.

    `labels` has `id` (in a join by code), `name` and `region`. `parents` has the larger units that the place lies in,
    smallest first. `counts` has a column per ISO date, and `assumed` lists the dates that were taken to be 1 July.
    """

    table: Table
    labels: pd.DataFrame
    parents: pd.DataFrame
    counts: pd.DataFrame
    assumed: Sequence[str]


def read_census_table(
    path: Source, census: Mapping[str, Any], problems: Problems, section: str = "census"
) -> CensusTable:
    """Read the file as the study's `census` settings describe it. Faulty counts are noted in `problems`.

    Messages call those settings by their `section`.
    """
    titles = {
        "id": [] if census["join"] == "name" else [census["id"] or "id"],
        "name": [census["name"]] if census["name"] else list(NAME_TITLES),
        "time": [census["year"]] if census["year"] else list(TIME_TITLES),
        "count": [census["count"]] if census["count"] else list(COUNT_TITLES),
    }
    by_code = census["join"] == "code" or (census["id"] and census["join"] != "name")
    keys = titles["id"] if by_code else [*titles["id"], *titles["name"]]
    years = {day[:4]: census["columns"].get(day[:4], day[:4]) for day in census["dates"]}
    wide = [keys, *([title] for title in years.values() or [ANY_YEAR])]
    untitled = [] if by_code or census["name"] else [[[UNTITLED], *wide[1:]]]
    sheet = open_sheet(path, [wide, [keys, titles["time"], titles["count"]], *untitled], census["sheet"])
    if not sheet.named(keys) and untitled and sheet.named([UNTITLED]):
        keys = titles["name"] = [UNTITLED]
    if unit := re.search(IN_THOUSANDS, " ".join([sheet.title, *sheet.header])):
        raise InputError(f'{path}: its title says "{unit[0]}". Give the counts in people, and correct the title.')
    if not by_code and not sheet.named(keys):
        raise InputError(
            f"{path}: no column of ids or names. Row {sheet.at + 1} has: {some(filter(None, sheet.header), 30)}. "
            f"Name one in {section}.id or {section}.name."
        )
    labels = {
        "id": titles["id"] if by_code else sheet.named(titles["id"]),
        "name": titles["name"] if census["name"] else sheet.named(titles["name"]),
        "region": [census["region"]] if census["region"] else sheet.named(["region"]),
    }
    # Beside codes, a lone column such as "province" is more likely the parent than the name.
    if labels["id"] and not census["name"]:
        labels["name"] = [title for title in labels["name"] if title not in set(UNITS) - {*SMALL_UNITS, "county"}]
    chosen = {role: found[0] for role, found in labels.items() if found}
    parents = [census["parent"]] if census["parent"] else sheet.named(["parent", *UNITS])
    parents = [title for title in dict.fromkeys([*parents, *labels["region"]]) if title != chosen.get("name")]
    described = list(dict.fromkeys([*chosen.values(), *parents]))
    time, count = (sheet.named(titles[role]) for role in ("time", "count"))
    if census["year"] or census["count"] or (time and count):
        place = [chosen["id"]] if "id" in chosen else [chosen["name"], *parents]
        figures = (time or titles["time"])[0], (count or titles["count"])[0]
        table, counts, days = _rows_a_year(sheet, described, place, *figures, list(years), problems)
    else:
        table, counts, days = _columns_a_year(sheet, described, parents, years, problems, section)
    dates, assumed = _dates(path, census["dates"], counts, days, section)
    with problems.noted():
        _refuse_other_figures(path, counts[list(dates)], census["breaks"] or [], section)
    text = table.cells.apply(lambda column: column.str.replace(NOTE_MARK, "", regex=True).str.lstrip(".… "))
    named = pd.DataFrame({role: text[title] for role, title in chosen.items()}, index=text.index)
    if "id" in chosen:
        named["id"] = table.cells[chosen["id"]]
    return CensusTable(table, named, text[parents], counts[list(dates)].rename(columns=dates), assumed)


def _columns_a_year(
    sheet: Sheet, described: list[str], parents: list[str], titles: Mapping[str, str], problems: Problems, section: str
) -> tuple[Table, pd.DataFrame, dict[str, str]]:
    written = {year: cell for cell in sheet.header if (year := year_of(cell))}
    titles = titles or {year: year for year in sorted(written)}
    if not titles:
        raise InputError(
            f"{sheet.path}: no column is a census year. Row {sheet.at + 1} has: "
            f"{some(filter(None, sheet.header), 30)}. "
            f"Title them like 2015, or set {section}.columns, or for a row a year {section}.year and {section}.count."
        )
    table = _filled_down(
        take_columns(sheet, [*described, *titles.values()], role="a census with a column a year"), parents
    )
    # Just under the header there may be a row of units.
    is_data = table.has_digits(list(titles.values())).cummax() & (table.cells[described[0]] != "")
    data = table.where(table.has_digits(list(titles.values())) | is_data)
    counts = pd.DataFrame({year: data.numbers(title, whole=True, problems=problems) for year, title in titles.items()})
    return table, counts.reindex(table.cells.index), written


def _rows_a_year(
    sheet: Sheet, described: list[str], place: list[str], time: str, count: str, wanted: list[str], problems: Problems
) -> tuple[Table, pd.DataFrame, dict[str, str]]:
    table = take_columns(sheet, [*described, time, count], BREAKDOWNS, role="a census with a row a year")
    table = _filled_down(table.where(table.has_digits([time, count])), described)
    for column in table.cells.columns.intersection(BREAKDOWNS):
        everyone = table.cells[column].map(fold).isin({*BOTH_SEXES, "allages"})
        table = table.where(everyone | ~everyone.any())
    written = table.cells[time]
    years = written.map({text: str(year_in(text) or "") for text in written.unique()}).astype("str")
    table.refuse(years.index[years == ""], lambda row: f'"{written[row]}" is not a year. Write it like 2015.')
    if absent := sorted(set(wanted) - set(years)):
        raise InputError(f"{table.path}: no row for {some(absent)}. Its years are {some(sorted(set(years)), 30)}.")
    table, years = table.where(years.isin(wanted or years)), years[years.isin(wanted or years)]
    places = table.cells[place].agg(", ".join, axis=1).astype("str")
    # Subtotals have no code, and are told apart by their other labels.
    places = places.mask(places == "", table.cells[described][places == ""].sum(axis=1))
    table.refuse_repeats(places + " in " + years, "count for")
    first = places.index.to_series().groupby(places).transform("first")
    counts = pd.DataFrame({"row": first, "year": years, "count": table.numbers(count, whole=True, problems=problems)})
    days = {year: texts.mode()[0] for year, texts in written.groupby(years)}
    return table.where(first == first.index), counts.pivot(index="row", columns="year", values="count"), days


def _filled_down(table: Table, columns: Sequence[str]) -> Table:
    """A label written once for a run of rows, as merged cells are, stands for all of them."""
    cells = table.cells.copy()
    for column in columns:
        written = cells[column][cells[column] != ""]
        if len(written) <= len(cells) / 2 and not (written == written.shift()).any():
            cells[column] = written.reindex(cells.index).ffill().fillna("")
    return Table(table.path, cells, table.header)


def _dates(
    path: Source, listed: Sequence[str], counts: pd.DataFrame, written: Mapping[str, str], section: str
) -> tuple[dict[str, str], list[str]]:
    """Each census's date by its year, and those of them that were assumed."""
    if listed:
        for day in listed:
            if not counts[day[:4]].sum():
                raise InputError(
                    f"{path}: column {day[:4]} counts nobody. Fill it, or remove {day} from {section}.dates."
                )
        return {day[:4]: day for day in sorted(listed)}, []
    counted = (counts > 0).sum()
    years = counted.index[counted > 0]
    if len(years) < 2:
        found = some((f"{year} ({number:,} places)" for year, number in counted.items()), 30)
        raise InputError(f"{path}: a forecast needs two censuses of most places. It has {found}. Add another.")
    read = days_in((written[year] for year in years), path)
    days = {year: read[written[year]] for year in years}
    dates = {year: str(days[year] or f"{year}-07-01") for year in years}
    return dates, [dates[year] for year in years if not days[year]]


def _refuse_other_figures(path: Source, counts: pd.DataFrame, breaks: Sequence[int], section: str) -> None:
    figures = counts.stack().dropna()
    if (figures % 1 > 0).mean() > 0.5 and figures.median() < 1000:
        raise InputError(f"{path}: most counts are small fractions, as if in thousands. Give them in people.")
    for before, after in pairwise(counts.columns):
        both = counts.loc[(counts[[before, after]] > 0).all(axis=1), [before, after]]
        change = (both[after] / both[before]).median() if len(both) > 2 else 1
        if abs(np.log(change)) > JUMP + JUMP_A_YEAR * (int(after) - int(before)) and int(after) not in breaks:
            raise InputError(
                f"{path}: the typical place has {change:.3g} times as many in {after} as in {before}, so one of them "
                f"is no count of people. Leave it out of {section}.dates, or if both are, list {after} in "
                f"{section}.breaks."
            )
