"""The generalized radiation model's net migration, carried forward."""

import numpy as np

from popflow.forecast.members import Forecast
from popflow.forecast.members.pooled import faded, grow
from popflow.migration.pull import FORECASTING, Migration
from popflow.study.base_period import BasePeriod
from popflow.study.growth import PERSISTENCE

# A hamlet beside a city can be sent many times its own people in a year.
FASTEST = 0.1


def fit(base: BasePeriod) -> Forecast:
    """The forecast steps year by year, with amenities projected again from each year's population."""
    model, path = Migration(base), [np.zeros(len(base.jump_off))]
    fitted = model.fit(FORECASTING)

    def forecast(years: np.ndarray) -> np.ndarray:
        effective = faded(years)
        while len(path) < int(effective.max()) + 2:
            people = (base.jump_off * np.exp(path[-1]))[:, None]
            moved = (model.net(fitted, people, model.pull(fitted, people, model.features(people[:, 0]))) / people)[:, 0]
            path.append(path[-1] + PERSISTENCE * np.clip(moved, -FASTEST, FASTEST) + base.local_rates.recent_growth())
        changes, whole = np.column_stack(path), effective.astype(int)
        return grow(base, changes[:, whole] + np.diff(changes)[:, whole] * (effective - whole), years)

    return forecast
