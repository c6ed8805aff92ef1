"""The one door between a study and its forecasters. Nothing dated after a launch passes it unless asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from popflow.forecast.census_gaps import Gaps, explain_gaps
from popflow.forecast.growth import Growth, measure_growth
from popflow.forecast.local_rates import LocalRates
from popflow.forecast.national import National, project_nation
from popflow.forecast.study import Study
from popflow.geography.nearest import nearest_others

if TYPE_CHECKING:
    from popflow.amenities.backcast import Backcast

MOST_NEIGHBOURS = 40
# A place counted as empty can still be settled, and its logarithm must exist.
FEWEST_PEOPLE = 0.5


@dataclass(frozen=True, kw_only=True)
class BasePeriod(Study):
    """A study cut off at its last census, the launch, with what every forecaster derives from that.

    `nearest` lists each locality's nearest others by position.
    """

    gaps: Gaps
    nearest: np.ndarray

    @property
    def launch(self) -> int:
        return self.censuses.years[-1]

    @property
    def time(self) -> float:
        """The launch as a decimal year."""
        return float(self.censuses.times[self.launch])

    @cached_property
    def populations(self) -> np.ndarray:
        """People by locality and census, with gaps filled."""
        return np.maximum(self.censuses.filled().to_numpy(), FEWEST_PEOPLE)

    @property
    def jump_off(self) -> np.ndarray:
        """The people of each locality at the launch, from which every forecast starts."""
        return self.populations[:, -1]

    @cached_property
    def years_since_count(self) -> np.ndarray:
        """By locality. It is zero for those that the launch census counted."""
        return self.time - self.censuses.counts.notna().mul(self.censuses.times).max(axis=1).to_numpy()

    @cached_property
    def growth(self) -> Growth:
        return measure_growth(self.gaps, self.populations, self.breaks)

    @cached_property
    def national(self) -> National:
        return project_nation(self.rates, self.growth, self.jump_off.sum())

    @cached_property
    def local_rates(self) -> LocalRates:
        return LocalRates(self.components, self.localities.index, self.censuses.times.to_numpy(), self.populations)

    def fit_backcast(self, **tuning: Any) -> "Backcast | None":
        """The amenities' backcast, fitted on the census that they stand for, or the nearest to it that is known."""
        if self.amenities is None:
            return None
        from popflow.amenities.backcast import fit_backcast  # scikit-learn is slow to import.

        census = self.censuses.years.index(self.censuses.nearest(self.amenities.census_time))
        counts = self.amenities.counts.loc[:, self.amenities.counts.any()]
        return fit_backcast(counts, self.populations[:, census], self.amenities.catchments, **tuning)[0]

    @cached_property
    def _power_law(self) -> "Backcast | None":
        from popflow.amenities.regressors import REGRESSORS

        # A tree's steps would make poor ratios.
        return self.fit_backcast(test_share=0.25, folds=2, seed=0, regressors={"power-law": REGRESSORS["power-law"]})

    def amenity_counts(self, population: np.ndarray) -> pd.DataFrame:
        """The observed amenities, carried to a population. No columns if none are known."""
        if self.amenities is None or self._power_law is None:
            return pd.DataFrame(index=self.localities.index)
        return self._power_law.project(population)

    def scaled(self, populations: np.ndarray, years: np.ndarray) -> np.ndarray:
        """Localities × years ahead, scaled to add up to the national projection."""
        return populations * self.national.total(years) / populations.sum(axis=0)


def base_period(study: Study, launch: int, *, later_amenities: bool = False) -> BasePeriod:
    """What was known on the day of a census: its localities so far, and the years of rates that had ended."""
    censuses = study.censuses.until(launch)
    time, counted = censuses.times[launch], censuses.counts.notna().any(axis=1).to_numpy()
    amenities, components, localities = study.amenities, study.components, study.localities[counted]
    if amenities is not None and (later_amenities or amenities.time <= time):
        amenities = replace(amenities, counts=amenities.counts[counted], catchments=amenities.catchments.among(counted))
    else:
        amenities = None
    nearest = nearest_others(localities.lon, localities.lat, MOST_NEIGHBOURS)
    gaps = explain_gaps(replace(censuses, counts=censuses.counts[counted]), nearest, study.confirmed)
    return BasePeriod(
        localities=localities,
        censuses=gaps.censuses,
        rates=study.rates[study.rates.index + 1 <= time],
        breaks=[year for year in study.breaks if year <= launch],
        components=None if components is None else components[components.end <= time],
        amenities=amenities,
        flows=study.flows if study.flows and study.flows.time <= time else None,
        confirmed=study.confirmed,
        gaps=gaps,
        nearest=nearest,
    )


def latest_base_period(study: Study) -> BasePeriod:
    """For the forecast itself, which may use the rates and amenities that have come since the last census."""
    base = base_period(study, study.censuses.years[-1], later_amenities=True)
    return replace(base, rates=study.rates, components=study.components, flows=study.flows)
