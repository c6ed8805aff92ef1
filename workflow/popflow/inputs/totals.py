"""Future totals that a user gives for the country or its regions."""

from collections.abc import Sequence

import pandas as pd

from popflow.errors import InputError, suggestion
from popflow.inputs.sources import Source
from popflow.inputs.tables.columns import read_table
from popflow.inputs.tables.headers import fold

COUNTRY = ""
# The ids in results of the whole country, and of the localities that have no region.
COUNTRY_ID, UNNAMED_REGION = "country", "No region"
FURTHEST_YEARS = 150


def read_totals(path: Source, regions: Sequence[str], last_census: int, region_column: str = "region") -> pd.DataFrame:
    """`region, year, population` on 1 July, from the last census's year on. The country's region is empty."""
    regions = list(filter(None, dict.fromkeys(regions)))
    table = read_table(path, ["year", "population"], ["region", region_column], role="control totals")
    table = table.where(table.has_digits(["year", "population"]))
    spelt = {"country": COUNTRY, "wholecountry": COUNTRY, "total": COUNTRY, COUNTRY: COUNTRY} | {
        fold(region): region for region in regions
    }
    choices = [*regions, "country"]
    named = table.cells.get("region", table.cells.get(region_column, pd.Series(COUNTRY, index=table.cells.index)))
    totals = pd.DataFrame(
        {
            "region": named.map(fold).map(spelt),
            "year": table.years(),
            "population": table.numbers("population", whole=True),
        }
    )
    table.refuse(
        totals.index[totals.region.isna()], lambda row: f'no region "{named[row]}". {suggestion(named[row], choices)}'
    )
    table.refuse(totals.index[~(totals.population > 0)], "a total must be above zero. Correct it or delete the row.")
    table.refuse_repeats((totals.region + " " + totals.year.astype("str")).str.strip(), "total for")
    if (totals.year < last_census).all():
        raise InputError(f"{path}: every year is before the census of {last_census}. Give totals for the years ahead.")
    table.refuse(
        totals.index[totals.year > last_census + FURTHEST_YEARS],
        f"over {FURTHEST_YEARS} years after the last census. Correct the year or delete the row.",
    )
    return totals[totals.year >= last_census].sort_values(["region", "year"])
