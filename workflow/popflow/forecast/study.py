"""Everything that a study holds, whatever its date."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from popflow.inputs.census import Censuses

if TYPE_CHECKING:
    from popflow.amenities.backcast import Backcast
    from popflow.geography.residents import Catchments


@dataclass(frozen=True)
class Amenities:
    """Counts by locality and type, as they stood at the decimal year `time`."""

    counts: pd.DataFrame
    time: float
    catchments: "Catchments"


@dataclass(frozen=True)
class Study:
    """`localities` has name, region, area_km2, lon and lat, in the order of the censuses' rows.

    `breaks` are the censuses that cannot be compared with the one before. `components` has local births, deaths and
    international migration. The tuned `backcast` serves the paper's experiment alone.
    """

    localities: pd.DataFrame
    censuses: Censuses
    rates: pd.DataFrame
    breaks: Sequence[int] = ()
    components: pd.DataFrame | None = None
    amenities: Amenities | None = None
    backcast: "Backcast | None" = None

    def comparable(self, start: int, end: int) -> bool:
        return not any(start < year <= end for year in self.breaks)

    def launches(self) -> list[int]:
        """The censuses with some growth to go on."""
        years = self.censuses.years
        usable = [year for year in years[1:] if year not in self.breaks]
        return [year for year in years if usable and year >= usable[0]]
