"""Local births, deaths and international migration per person, where a study has them."""

import numpy as np
import pandas as pd

from popflow.inputs.components import COMPONENTS

RECENT_YEARS = 3
# A locality this small keeps half of its difference from the country, the rest being taken for chance.
HALF_TRUSTED_PEOPLE = 1000


class LocalRates:
    """Yearly rates by locality. One without figures has the country's, and without a table all rates are zero."""

    def __init__(
        self, components: pd.DataFrame | None, ids: pd.Index, times: np.ndarray, populations: np.ndarray
    ) -> None:
        self._middles, self._rates = times[-1:], {name: np.zeros((len(ids), 1)) for name in COMPONENTS}
        if components is None or components.empty:
            return
        self._middles = np.unique(components.end) - 0.5
        people = np.array([np.interp(self._middles, times, row) for row in populations])
        for name in COMPONENTS:
            events = components.pivot(index="id", columns="end", values=name).reindex(ids).to_numpy()
            country = np.nansum(events, axis=0) / np.maximum(np.sum(people, axis=0, where=~np.isnan(events)), 1)
            self._rates[name] = country + np.nan_to_num(events - country * people) / (people + HALF_TRUSTED_PEOPLE)

    def recent(self, name: str) -> np.ndarray:
        return self._rates[name][:, -RECENT_YEARS:].mean(axis=1)

    def recent_growth(self) -> np.ndarray:
        """Yearly growth from everything but moves within the country."""
        return self._growth()[:, -RECENT_YEARS:].mean(axis=1)

    def growth_between(self, start: float, end: float) -> np.ndarray:
        """The same over an interval, or in the nearest year with figures."""
        distance = np.maximum(np.abs(self._middles - (start + end) / 2) - (end - start) / 2, 0)
        return self._growth()[:, distance == distance.min()].mean(axis=1)

    def _growth(self) -> np.ndarray:
        return np.sum([sign * self._rates[name] for name, sign in COMPONENTS.items()], axis=0)
