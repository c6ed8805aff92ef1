"""Forecasters. Each is fitted to a base period, and then forecasts any number of years ahead."""

from collections.abc import Callable

import numpy as np

# From the years since the launch to people, localities × those years.
Forecast = Callable[[np.ndarray], np.ndarray]
