"""Tables of where people were and when: GPS fixes or check-ins."""

import re
from datetime import timezone
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pandas as pd

from popflow.errors import InputError, Problems, some
from popflow.inputs.tables import aliases
from popflow.inputs.tables.columns import Table, read_table, take_columns
from popflow.inputs.tables.days import YEAR_LAST, days_in
from popflow.inputs.tables.sheets import open_sheet

REQUIRED = ("uid", "time", "lat", "lon")
OFFSET = r"\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)(?: \d{4})?$"
# Such as EDT, or GMT+8, which parsers read in opposite ways.
NAMED_ZONE = r"\b(?:[A-Z]{1,3}[DS]?T|UTC)[+-]\d|\b(?:[A-FH-Z][A-Z]{1,2}T)$"
# Unix times of these years, in seconds.
EARLIEST, LATEST = 3e8, 5e9


def read_fixes(path: Path, time_zone: str | None = None, recorded_in: str | None = None) -> pd.DataFrame:
    """`uid`, `time`, `lat`, `lon` and any `group`. A column `date` beside `time` is joined to it. `attrs["unplaced"]`
    counts the rows with no position, which are left out."""
    sheet = open_sheet(path, [[aliases.FIXES[name] for name in REQUIRED]])
    titles = {name: [*sheet.named(aliases.FIXES[name]), name][0] for name in REQUIRED}
    found = take_columns(sheet, list(titles.values()), ["group", "date"], role="trajectories")
    cells = pd.DataFrame({name: found.cells[title] for name, title in titles.items()}).join(
        found.cells.filter(["group"])
    )
    if titles["time"] == "time" and "date" in found.cells and not cells.time.str.contains(r"\d{4}").any():
        cells["time"] = found.cells.date.str.replace(" 00:00:00", "") + " " + cells.time
    table, problems = Table(path, cells, found.header), Problems()
    # A fix with no position is a receiver that had no signal.
    table = table.where(table.has_digits(["lat", "lon"]))
    fixes = table.cells.assign(**{name: table.numbers(name, whole=False, signed=True) for name in ("lat", "lon")})
    with problems.noted(f"{path}: "):
        fixes["time"] = local_times(fixes.time, time_zone, recorded_in)
    faults = {
        "give lat and lon in degrees.": ~((fixes.lat.abs() <= 90) & (fixes.lon.abs() <= 360)),
        "the uid is empty. Fill it in.": fixes.uid == "",
        "the time cannot be read. Write it like 2012-04-10 18:30:00, with any zone like -04:00.": fixes.time.isna(),
    }
    for message, wrong in faults.items():
        with problems.noted():
            table.refuse(fixes.index[wrong], message)
    problems.stop_if_any()
    fixes.attrs["unplaced"] = int(cells.time.str.contains(r"\d").sum()) - len(fixes)
    return fixes


def read_friends(path: Path) -> pd.DataFrame:
    return read_table(path, ["uid", "friend"]).cells


def local_times(times: pd.Series, time_zone: str | None, recorded_in: str | None) -> pd.Series:
    """Times by the clock of `time_zone`, NaT where unreadable. Those with no offset were `recorded_in` another zone, or
    else in that one. With no zone named, times keep their own."""
    local, recorded = _zone(time_zone), _zone(recorded_in or time_zone)
    if not pd.api.types.is_datetime64_any_dtype(times):
        times = _parsed(times.astype("str").fillna("").reset_index(drop=True), local is not None).set_axis(times.index)
    if times.dt.tz is None and recorded:
        # An hour that the clocks repeat is taken for the first of the two.
        times = times.dt.tz_localize(recorded, ambiguous=True, nonexistent=pd.Timedelta(hours=1))
    return times.dt.tz_convert(local) if local else times


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f'no time zone "{name}". Name one like America/New_York or UTC.') from error


def _parsed(texts: pd.Series, has_zone: bool) -> pd.Series:
    if texts.str.fullmatch(r"(?:19|20)[0-9]{12}").mean() > 0.5:
        return pd.to_datetime(texts, format="%Y%m%d%H%M%S", errors="coerce")
    if texts.str.fullmatch(r"[0-9]+(?:\.[0-9]*)?").mean() > 0.5:
        numbers = pd.to_numeric(texts, errors="coerce")
        while numbers.median() > LATEST:
            numbers = numbers / 1000
        return pd.to_datetime(numbers.where(numbers.between(EARLIEST, LATEST)), unit="s", utc=True)
    zoned = texts.str.contains(re.sub(r"\((?!\?)", "(?:", OFFSET))
    if zoned.any() and not zoned[texts != ""].all():
        raise InputError(f"only some times have a zone, unlike {some(texts[~zoned], 2)}. Give it to all or to none.")
    times = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=bool(zoned.any()))
    unread = texts[times.isna() & texts.str.contains(r"\d{4}|\d/\d") & ~texts.str.contains(NAMED_ZONE)]
    if unread.size:
        unread = unread.str.replace(r"^(\d{1,2}/\d{1,2}/)(\d\d)\b", r"\g<1>20\2", regex=True)
        days = unread.str.extract(f"({YEAR_LAST})")[0].dropna()
        spelt = days.map({text: str(day) for text, day in days_in(days, "times").items()})
        unread[days.index] = [
            text.replace(day, iso) for text, day, iso in zip(unread[days.index], days, spelt, strict=True)
        ]
        times = times.fillna(pd.to_datetime(unread, format="mixed", errors="coerce", utc=bool(zoned.any())))
    if has_zone or not zoned.any():
        return times
    offsets = {
        pd.Timestamp(f"2000-01-01 00:00 {text}").utcoffset() for text in texts.str.extract(OFFSET)[0].dropna().unique()
    }
    if len(offsets) > 1:
        raise InputError(
            "the times have several offsets, so the people's clock is unclear. Set time_zone, like Europe/Paris."
        )
    return times.dt.tz_convert(timezone(offsets.pop()))
