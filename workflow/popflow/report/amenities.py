"""The published amenity counts."""

import pandas as pd

from popflow.amenities.backcast import Backcast
from popflow.inputs.census import Censuses


def amenity_rows(backcast: Backcast, censuses: Censuses, year: int) -> pd.DataFrame:
    """The counts observed for the census of `year`, and the backcast to each earlier census."""
    populations = censuses.until(year).filled()
    tables = {
        (earlier, "backcast"): backcast.predict(populations[earlier].to_numpy()) for earlier in populations.columns[:-1]
    }
    tables[year, "observed"] = backcast.observed
    rows = pd.concat(tables, names=["year", "source", "id"]).rename_axis(columns="amenity").stack().rename("count")
    rows = rows.reset_index()
    return rows[rows.amenity.map(backcast.observed.any())]
