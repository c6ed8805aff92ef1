"""The data behind the forecast's maps and its panel for one locality."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from popflow.inputs.census.censuses import Censuses
from popflow.inputs.names import ABBREVIATIONS, KINDS, words_of
from popflow.inputs.totals import COUNTRY_ID, UNNAMED_REGION
from popflow.report.style import ERRORS, GROWTH, class_edges
from popflow.report.verdicts import errors_by_backtest
from popflow.study.gaps import Gaps

SERIES = ["population", "low80", "high80", "low95", "high95"]
PARTS = ["births", "deaths", "arrivals", "departures", "net_migration", "external"]


def explorer_data(
    tables: Mapping[str, pd.DataFrame], localities: pd.DataFrame, censuses: Censuses, gaps: Gaps
) -> dict[str, Any]:
    """`places` are the localities in the atlas's order, then the country and its regions."""
    censuses = censuses.with_partial()
    ids, forecast, regions = localities.index, tables["forecast"], tables["regions"]
    people = forecast.pivot(index="id", columns="year", values="population").loc[ids]
    region_of = localities.region.replace("", UNNAMED_REGION)
    where = [
        ", ".join(dict.fromkeys(filter(None, pair))) for pair in zip(localities.parent, localities.region, strict=True)
    ]
    places = _series(forecast, censuses.counts).assign(name=localities.name, where=where, region=region_of)
    observed = tables["amenities"].query("source == 'observed' and count > 0").sort_values("count", ascending=False)
    flows, by_place = tables["main_flows"], tables["components"].groupby("id")
    components = by_place[PARTS].mean()
    components.loc[by_place.vital_rates.first() != "local", ["births", "deaths"]] = np.nan
    details = {
        "plain": localities.name.map(_other_spellings),
        "change": pd.Series(_whole(components.to_numpy()), index=components.index),
        "from": _partners(flows[flows.direction == "from"], ids),
        "to": _partners(flows[flows.direction == "to"], ids),
        "amenities": _lists(observed.astype({"count": int}), "id", ["amenity", "count"]),
        "flags": _lists(tables["flagged_counts"].round().fillna(-1), "id", ["year", "count", "expected", "kind"]),
    }
    of_country, of_regions = gaps.totals(pd.Series(COUNTRY_ID, index=ids)), gaps.totals(region_of)
    sums, estimated = (
        pd.concat(parts).reindex(index=regions.id.unique(), columns=censuses.years)
        for parts in zip(of_country, of_regions, strict=True)
    )
    totals = _series(regions, sums).assign(
        name=regions.groupby("id").name.first(), estimated=_whole(estimated.to_numpy(float))
    )
    errors = errors_by_backtest(tables["backtests"], ids)
    return {
        "years": list(map(int, people.columns)),
        "movesAssumed": bool((tables["components"].moves == "assumed").any()),
        "censusYears": censuses.years,
        "censusTimes": censuses.times.round(3).tolist(),
        "places": _records(places.assign(**details)),
        "totals": _records(totals),
        "growth": {
            "colours": GROWTH,
            "edges": class_edges(100 * (people.iloc[:, -1] / people.iloc[:, 0] - 1).to_numpy()),
        },
        "errors": {
            "colours": ERRORS,
            "edges": class_edges(np.concatenate([[], *errors.values()])),
            "backtests": [[name, _whole(10 * values)] for name, values in errors.items()],
        },
    }


def _other_spellings(name: str) -> str | None:
    """For the search box: the name's words in plain letters, written out and abbreviated, if that adds any."""
    words = words_of(name)
    short = [abbreviation for abbreviation, word in ABBREVIATIONS.items() if word in words and word not in KINDS]
    return " ".join(word for word in [*words, *short] if word not in name.lower().split()) or None


def _whole(values: np.ndarray) -> list[Any]:
    """Rounded, with None for what is missing."""
    return np.ma.array(np.rint(np.nan_to_num(values)).astype(int), mask=np.isnan(values)).tolist()


def _series(forecast: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    wide = forecast.pivot(index="id", columns="year", values=SERIES).loc[counts.index]
    columns = {name: _whole(wide[name].to_numpy(float)) for name in SERIES}
    return pd.DataFrame({"id": counts.index, "counts": _whole(counts.to_numpy()), **columns}, index=counts.index)


def _partners(flows: pd.DataFrame, ids: pd.Index) -> pd.Series:
    """Each locality's largest exchanges as [position, movers, percent]."""
    rows = flows.assign(
        at=ids.get_indexer(flows.other), flow=flows.flow.round().astype(int), percent=flows.percent.round(1)
    )
    return _lists(rows, "id", ["at", "flow", "percent"])


def _lists(rows: pd.DataFrame, key: str, columns: list[str]) -> pd.Series:
    found: dict[str, list[Any]] = {}
    for name, row in zip(rows[key], rows[columns].to_numpy(object).tolist(), strict=True):
        found.setdefault(name, []).append(row)
    return pd.Series(found, dtype=object)


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in row.items() if isinstance(value, str | list)} for row in table.to_dict("records")
    ]
