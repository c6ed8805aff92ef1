"""Everything that a study knows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from popflow.inputs.census import Censuses

if TYPE_CHECKING:
    from popflow.amenities.backcast import Backcast


@dataclass(frozen=True)
class Study:
    """`localities` has name, region, area_km2, lon and lat, in the order of the censuses' rows."""

    localities: pd.DataFrame
    censuses: Censuses
    rates: pd.DataFrame
    backcast: "Backcast | None" = None
