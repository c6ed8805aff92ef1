"""The country's total: vital rates, their trend, and their past gap to census growth."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import theilslopes

from popflow.forecast.growth import Growth
from popflow.inputs.vital_rates import natural_growth

TREND_YEARS, LEVEL_YEARS = 10, 3
TREND_DAMPING = 0.8
GAP_HALF_LIFE = 10
# By then the damped trend has all but stopped.
YEARS_PROJECTED = 30


@dataclass(frozen=True)
class National:
    """`rates` are known and then projected. The yearly `gap` is international migration and changing coverage."""

    time: float
    population: float
    rates: pd.DataFrame
    gap: float

    def total(self, years: np.ndarray) -> np.ndarray:
        natural = [natural_growth(self.rates, self.time, self.time + ahead) for ahead in years]
        return self.population * np.array(natural) * np.exp(self.gap * years)


def project_nation(known_rates: pd.DataFrame, growth: Growth, population: float) -> National:
    """With no rates known yet, the gap is all of the growth."""
    rates = _project_rates(known_rates) if len(known_rates) else pd.DataFrame({"births": [0.0], "deaths": [0.0]})
    natural = np.log([natural_growth(rates, start, end) for start, end in pairwise(growth.times)])
    gap = np.nan_to_num(growth.rate(growth.national - natural, GAP_HALF_LIFE))
    return National(growth.times[-1], population, rates, float(gap))


def _project_rates(known: pd.DataFrame) -> pd.DataFrame:
    """A damped trend from a median level, so that one year of famine or epidemic is not carried on."""
    last = known.index[-1]
    recent, ahead = known.loc[last - TREND_YEARS + 1 :], np.arange(1, YEARS_PROJECTED + 1)
    projected = {}
    for name, rate in recent.items():
        slope = theilslopes(rate, rate.index).slope if len(rate) > 2 else 0
        level = (rate + slope * (last - rate.index)).loc[last - LEVEL_YEARS + 1 :].median()
        projected[name] = np.maximum(level + slope * np.cumsum(TREND_DAMPING**ahead), 0)
    return pd.concat([known, pd.DataFrame(projected, index=last + ahead)])
