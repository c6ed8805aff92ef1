"""What the titles of a table's columns mean."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

# Stands for the title of any census's column.
ANY_YEAR = "YYYY"
# Stands for a first column that has no title, in a header of years.
UNTITLED = "(first column)"
MONTHS = "jan|january|feb|february|mar|march|apr|april|may|jun|june|jul|july|aug|august|sep|sept|september|oct|october"
MONTHS += "|nov|november|dec|december"
YEAR_WORDS = rf"pop\w*|total|census|counts?|people|persons|residents|est\w*|year|yr|[pxy]|in|of|on|st|nd|rd|th|{MONTHS}"
TOTAL_LABEL = r"(?i)(?:grand |sub-? ?)?(?:totals?(?:[ :,].*)?|sum(?: of .*)?)|.*[ (](?:sub-? ?)?total\)?"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵖʳ⁽⁾"
# 2015*, 2015¹, 2015 a/, 2015 1/, 2015 (p) and 2015[3].
NOTE_MARK = (
    rf"(?:\s*(?:[*†‡{SUPERSCRIPTS}]+|\[\w{{1,2}}\]|\((?:[a-z]|\d{{1,2}})\))|\s+(?:[a-z]|\d{{1,2}})[/)]|[a-z]/)+$"
)


def fold(name: str) -> str:
    """A column's name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def unmarked(text: str) -> str:
    return re.sub(NOTE_MARK, "", text.strip())


def year_of(title: str) -> str | None:
    """The year of "pop_2010" and "1 May 2010", but not of "households_2010" or "2010-2015"."""
    title = unicodedata.normalize("NFKC", unmarked(title)).casefold()
    if short := re.fullmatch(rf"\d{{1,2}}[- ](?:{MONTHS})[- ](\d\d)", title):
        return str(datetime.strptime(short[1], "%y").year)
    years, words = re.findall(r"(?<!\d)\d{4}(?!\d)", title), re.findall(r"[^\W\d_]+", title)
    counts_people = len(years) == 1 and all(re.fullmatch(YEAR_WORDS, word) for word in words)
    return years[0] if counts_people and "1700" < years[0] < "2200" else None


def positions(header: Sequence[str], name: str) -> list[int]:
    """Where a header has the column of this name or year."""
    if name == UNTITLED:
        return [0] if not header[0].strip() and sum(map(bool, map(year_of, header))) > 1 else []
    for reading in (str, unmarked):
        if exact := [at for at, cell in enumerate(header) if fold(reading(cell)) == fold(name) != ""]:
            return exact
    if name != ANY_YEAR and not name.isdigit():
        return []
    return [at for at, year in enumerate(map(year_of, header)) if year and name in (year, ANY_YEAR)]


def under_titles(header: Sequence[str], above: Sequence[str]) -> list[str]:
    """Where several titles span years, such as "Population" and "Households", those not of people join their years."""
    padded = [cell.strip() for cell in [*above, *[""] * len(header)][: len(header)]]
    spans = [next(filter(None, padded[at::-1]), "") for at in range(len(padded))]
    titles = {span for span, cell in zip(spans, header, strict=True) if year_of(cell)}
    if len(titles) < 2:
        return list(header)
    return [
        f"{span} {cell}" if year_of(cell) and not year_of(f"{span} 2000") else cell
        for span, cell in zip(spans, header, strict=True)
    ]
