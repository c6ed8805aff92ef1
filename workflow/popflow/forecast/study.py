"""Everything that a study holds, whatever its date."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from popflow.errors import refuse
from popflow.inputs.census import Censuses

if TYPE_CHECKING:
    from popflow.amenities.backcast import Backcast
    from popflow.geography.residents import Catchments

# Ten years ahead, on whatever day of the year the census falls.
REACH_YEARS = 11
# The default horizon is so many years past the last census and past the latest input, up to the longest.
USUAL_HORIZON, PAST_LATEST_INPUT, LONGEST_HORIZON = 10, 5, 50


@dataclass(frozen=True)
class Amenities:
    """Counts by locality and type, as they stood at the decimal year `time`.

    They stand for the census held at `census_time`, in the models that relate them to people.
    """

    counts: pd.DataFrame
    time: float
    census_time: float
    catchments: "Catchments"


@dataclass(frozen=True)
class Flows:
    """Observed `origin, destination, flow`, all of which had happened by the decimal year `time`."""

    table: pd.DataFrame
    time: float


@dataclass(frozen=True)
class Towns:
    """The towns that a study's villages add up to, as a study of their own.

    By village, `town_of` has its town's id, and `is_rest` marks those that stand for a town's unlisted people.
    """

    study: "Study"
    town_of: pd.Series
    is_rest: pd.Series


@dataclass(frozen=True)
class Study:
    """`localities` has name, parent, region, area_km2, lon and lat, in the order of the censuses' rows.

    `breaks` are the censuses that cannot be compared with the one before. `components` has local births, deaths and
    international migration. `confirmed` lists the localities whose odd counts and blanks the user vouches for. The
    tuned `backcast` serves the paper's experiment alone.
    """

    localities: pd.DataFrame
    censuses: Censuses
    rates: pd.DataFrame
    breaks: Sequence[int] = ()
    components: pd.DataFrame | None = None
    amenities: Amenities | None = None
    flows: Flows | None = None
    backcast: "Backcast | None" = None
    towns: Towns | None = None
    confirmed: Sequence[str] = ()

    @property
    def is_scored(self) -> pd.Series:
        """By locality. The rest of a town is no place, so it has no score."""
        return pd.Series(True, index=self.localities.index) if self.towns is None else ~self.towns.is_rest

    def comparable(self, start: int, end: int) -> bool:
        return not any(start < year <= end for year in self.breaks)

    def launches(self) -> list[int]:
        """The censuses with some growth to go on."""
        years = self.censuses.years
        usable = [year for year in years[1:] if year not in self.breaks]
        return [year for year in years if usable and year >= usable[0]]

    def targets(self, launch: int) -> list[int]:
        """The next census and any others within reach, unless the series breaks on the way."""
        ahead = self.censuses.times.loc[launch + 1 :] - self.censuses.times[launch]
        return [year for year in ahead.index[ahead <= max(REACH_YEARS, ahead.min())] if self.comparable(launch, year)]

    def partial_targets(self, launch: int) -> list[int]:
        """The partial counts between a census and the next."""
        following = min((year for year in self.censuses.years if year > launch), default=math.inf)
        years = [] if self.censuses.partial is None else self.censuses.partial.years
        return [year for year in years if launch < year < following and self.comparable(launch, year)]

    def default_horizon(self) -> int:
        """Years past the last census."""
        latest = [self.censuses.with_partial().years[-1], *self.rates.index[-1:]]
        if self.components is not None and len(self.components):
            latest.append(math.ceil(self.components.end.max()) - 1)
        if self.amenities is not None:
            latest.append(int(self.amenities.time))
        if self.flows is not None:
            latest.append(math.ceil(self.flows.time) - 1)
        if self.towns is not None:
            latest.append(self.towns.study.censuses.with_partial().years[-1])
        horizon = max(latest) + PAST_LATEST_INPUT - self.censuses.years[-1]
        return int(min(max(horizon, USUAL_HORIZON), LONGEST_HORIZON))

    def check_backtests(self, launches: Sequence[int], targets: Sequence[int]) -> None:
        """Refuse a listed year that no backtest has. An empty list takes all."""
        pairs = [
            (launch, target)
            for launch in self.launches()
            for target in [*self.targets(launch), *self.partial_targets(launch)]
        ]
        pairs = [pair for pair in pairs if pair[0] in (launches or pair) and pair[1] in (targets or pair)]
        idle = [
            f'Setting "backtests.launches": {launch} has no earlier census to learn from, or no target to be scored on '
            "without crossing a break. Remove it."
            for launch in sorted(set(launches) - {launch for launch, _ in pairs})
        ]
        unreached = sorted(set(targets) - {target for _, target in pairs})
        refuse(
            [*idle, *(f'Setting "backtests.targets": no launch reaches {target}. Remove it.' for target in unreached)]
        )
