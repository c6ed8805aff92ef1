"""The population forecast. `ForecastModel` fits it to a study."""

from popflow import lazy_names

__getattr__ = lazy_names(__name__, {"ForecastModel": "popflow.forecast.model:ForecastModel"})
