"""The country's total: vital rates, their trend, and a fading share of their past gap to census growth."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import siegelslopes, theilslopes

from popflow.inputs.vital_rates import natural_growth
from popflow.study.base_period import BasePeriod
from popflow.study.growth import Growth
from popflow.study.robust import SD_PER_MAD

TREND_YEARS, LEVEL_YEARS = 10, 3
TREND_DAMPING = 0.8
# By then the damped trend has all but stopped.
YEARS_PROJECTED = 30
# A crisis year has deaths this far above, or births this far from, a robust line through so many years.
CRISIS_DEATHS, CRISIS_BIRTHS, USUAL_YEARS = 0.08, 0.25, 15
# The share of a crisis's excess that is left a year later, and for how many years it may well go on instead.
CRISIS_REMAINS, CRISIS_DOUBT_YEARS = 0.5, 1.5
GAP_HALF_LIFE = 10
# A yearly gap is ordinary up to this size, and that part of it fades slowly. Without vital rates it is all of growth.
ORDINARY_GAP, ORDINARY_GROWTH = 0.012, 0.035
ORDINARY_FADING_YEARS = 40
# The rest is a boom or a flight, which is expected to last half as long again as it has, up to this many years.
LONGEST_EPISODE_YEARS = 4
# Standard deviations, as shares of what the ordinary gap and the episode add to the total.
ORDINARY_DOUBT, GROWTH_DOUBT, EPISODE_DOUBT = 0.5, 0.2, 0.7


@dataclass(frozen=True)
class Gap:
    """The yearly growth beyond births and deaths: international migration and changing census coverage.

    `ordinary` and `episode` are its two parts at the launch, and `doubt` the standard deviation of the first.
    """

    ordinary: float
    doubt: float
    episode: float
    episode_years: float

    def cumulative(self, years: np.ndarray) -> np.ndarray:
        return self.ordinary * _faded(years, ORDINARY_FADING_YEARS) + self.episode * _faded(years, self.episode_years)

    def sd(self, years: np.ndarray) -> np.ndarray:
        # A boom may stop at once, or go on for twice as long.
        episode = EPISODE_DOUBT * self.episode * _faded(years, 2 * self.episode_years)
        return np.hypot(self.doubt * _faded(years, ORDINARY_FADING_YEARS), episode)


@dataclass(frozen=True)
class National:
    """`rates` are known and then projected. `crisis` is the last known year's natural growth less the usual."""

    time: float
    population: float
    rates: pd.DataFrame
    gap: Gap
    crisis: float
    rates_known_until: float

    def total(self, years: np.ndarray) -> np.ndarray:
        natural = [natural_growth(self.rates, self.time, self.time + ahead) for ahead in years]
        return self.population * np.array(natural) * np.exp(self.gap.cumulative(years))

    def scale(self, people: np.ndarray, years: np.ndarray) -> np.ndarray:
        """Localities × years ahead, scaled to add up to the total."""
        return people * self.total(years) / people.sum(axis=0)

    def sd(self, years: np.ndarray, usual_error: float) -> np.ndarray:
        """The standard deviation of the log total. `usual_error` is that of yearly growth in past backtests."""
        years = years.clip(0)
        unknown_years = (self.time + years - max(self.rates_known_until, self.time)).clip(0)
        crisis = self.crisis * _faded(unknown_years, CRISIS_DOUBT_YEARS)
        return np.hypot(np.maximum(usual_error * years, self.gap.sd(years)), crisis)


def project_nation(base: BasePeriod) -> National:
    """With no rates known yet, the gap is all of the growth."""
    known_rates, growth = base.rates, base.growth
    if known_rates.empty:
        rates, crisis, known_until = pd.DataFrame({"births": [0.0], "deaths": [0.0]}), 0.0, growth.times[-1]
    else:
        rates, crisis = _project_rates(known_rates)
        known_until = known_rates.index[-1] + 1
    natural = np.log([natural_growth(rates, start, end) for start, end in pairwise(growth.times)])
    gap = _measure_gap(growth, growth.national - growth.one_off - natural, has_rates=not known_rates.empty)
    return National(base.time, base.jump_off.sum(), rates, gap, crisis, known_until)


def _measure_gap(growth: Growth, changes: np.ndarray, has_rates: bool) -> Gap:
    """`changes` are the gaps of the past intervals, NaN across a break."""
    if np.isnan(changes).all():
        return Gap(0, 0, 0, LONGEST_EPISODE_YEARS)
    yearly = changes / growth.lengths
    ordinary = np.clip(yearly, *np.array([-1, 1]) * (ORDINARY_GAP if has_rates else ORDINARY_GROWTH))
    level = float(growth.rate(ordinary * growth.lengths, GAP_HALF_LIFE))
    spread = np.sqrt(growth.rate((ordinary - level) ** 2 * growth.lengths, GAP_HALF_LIFE))
    doubt = np.hypot((ORDINARY_DOUBT if has_rates else GROWTH_DOUBT) * level, ORDINARY_DOUBT * spread)
    excess = np.nan_to_num(yearly - ordinary)
    in_episode = np.cumprod(excess[::-1] * excess[-1] > 0)[::-1]
    lasted = max(in_episode @ growth.lengths, 1)
    return Gap(level, float(doubt), float(excess[-1]), min(lasted / 2, LONGEST_EPISODE_YEARS))


def _project_rates(known: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """A damped trend through the usual years, to which a crisis returns. Also the crisis's effect on growth."""
    last, ahead = known.index[-1], np.arange(1, YEARS_PROJECTED + 1)
    projected, excess = {}, {}
    for name, rate in known.loc[last - USUAL_YEARS + 1 :].items():
        usual = rate[~_is_crisis(rate)]
        recent = usual.loc[usual.index[-1] - TREND_YEARS + 1 :]
        slope = theilslopes(recent, recent.index).slope if len(recent) > 2 else 0
        level = (recent + slope * (last - recent.index)).loc[recent.index[-1] - LEVEL_YEARS + 1 :].median()
        excess[name] = 0.0 if last in usual.index else rate[last] - level
        trend = level + slope * np.cumsum(TREND_DAMPING**ahead)
        projected[name] = np.maximum(trend + excess[name] * CRISIS_REMAINS**ahead, 0)
    return pd.concat([known, pd.DataFrame(projected, index=last + ahead)]), excess["births"] - excess["deaths"]


def _is_crisis(rate: pd.Series) -> np.ndarray:
    """Which years of births or deaths war, famine or an epidemic has put far from the others."""
    logged = np.log(rate.to_numpy().clip(1e-6))
    if len(rate) < 5:
        # Too few for a line. Deaths are then compared with their lowest.
        misses = logged - (logged.min() if rate.name == "deaths" else np.median(logged))
        return (misses > CRISIS_BIRTHS) & (rate.name == "deaths")
    line = siegelslopes(logged, rate.index)
    misses = logged - line.intercept - line.slope * rate.index.to_numpy()
    noise = 3 * SD_PER_MAD * np.median(np.abs(misses))
    if rate.name == "deaths":
        return misses > max(CRISIS_DEATHS, noise)
    return np.abs(misses) > max(CRISIS_BIRTHS, noise)


def _faded(years: np.ndarray, fading_years: float) -> np.ndarray:
    """The years' worth that these years hold of a rate that fades with this time constant."""
    return np.where(years < 0, years, -fading_years * np.expm1(-years.clip(0) / fading_years))
