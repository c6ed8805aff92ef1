"""The changes that a study lists, matched to its localities and amenities."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import pandas as pd

from popflow.errors import InputError, some, suggestion
from popflow.inputs.ids import match_ids
from popflow.inputs.tables import fold


@dataclass(frozen=True)
class Change:
    """From the start of `year`, a locality has `add` more amenities by type, and its pull is `pull_percent` greater."""

    id: str
    year: int
    add: Mapping[str, float]
    pull_percent: float


def read_scenarios(
    listed: Mapping[str, Sequence[Mapping[str, Any]]],
    localities: pd.DataFrame,
    counts: pd.DataFrame,
    years: Collection[int],
) -> dict[str, list[Change]]:
    """`counts` are the study's amenities by type, and `years` those of the forecast."""
    scenarios = {}
    for name, changes in listed.items():
        try:
            scenarios[name] = [_change(change, localities, counts, years) for change in changes]
        except InputError as error:
            raise InputError(f'Setting "scenarios.{name}": {error}') from error
    return scenarios


def _change(
    change: Mapping[str, Any], localities: pd.DataFrame, counts: pd.DataFrame, years: Collection[int]
) -> Change:
    if change["from"] not in years:
        raise InputError(f"{change['from']} is outside the forecast. Choose a year from {min(years)} to {max(years)}.")
    if not change["add"] and not change["pull_percent"]:
        raise InputError(f"nothing changes in {change['place']}. Give add or pull_percent.")
    add = {_amenity(name, counts): number for name, number in change["add"].items()}
    return Change(_place(change["place"], localities), change["from"], add, change["pull_percent"])


def _amenity(name: str, counts: pd.DataFrame) -> str:
    present = list(counts.columns[counts.nunique() > 1])
    if not present:
        raise InputError(
            f'the study has no amenities, so it cannot add "{name}". Set amenities.file, or use pull_percent.'
        )
    named = [amenity for amenity in counts if fold(amenity) == fold(name)]
    if not named:
        raise InputError(f'no amenity "{name}". {suggestion(name, present)}')
    if named[0] not in present:
        raise InputError(f'amenities.file has no "{name}" to learn its effect from. Choose from: {some(present, 40)}.')
    return named[0]


def _place(place: str, localities: pd.DataFrame) -> str:
    """An id, a whole name, or whole words that only one name has, as "Tagum" for "City of Tagum"."""
    if (by_id := match_ids(pd.Series([place], dtype="str"), localities.index)).notna()[0]:
        return by_id[0]
    names, wanted = localities.name.map(_words), _words(place)
    found = localities[names == wanted]
    if found.empty:
        found = localities[names.map(lambda name: f" {wanted} " in f" {name} ")]
    if len(found) == 1:
        return found.index[0]
    if found.empty:
        spellings = pd.concat([names, names.str.split().explode()])
        close = get_close_matches(wanted, spellings.unique(), n=3, cutoff=0)
        found = localities.loc[pd.concat([spellings[spellings == spelling] for spelling in close]).index.unique()]
        problem = f'no place "{place}". The nearest names are'
    else:
        problem = f'"{place}" matches {len(found)} places. Give the id of one'
    raise InputError(
        f"{problem}: {some((f'{row.name} ({row.region}, id {row.Index})' for row in found.itertuples()), 12)}."
    )


def _words(name: str) -> str:
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return " ".join(filter(None, map(fold, plain.replace("-", " ").split())))
