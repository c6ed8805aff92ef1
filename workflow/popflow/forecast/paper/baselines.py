"""The naive forecasts that stand beside the paper's models, knowing what those know."""

import pandas as pd

from popflow.forecast.study import Study
from popflow.inputs.vital_rates import natural_growth


def paper_baselines(study: Study, launch: int, target: int) -> dict[str, pd.Series]:
    """No change; the true birth and death rates; and the paper's own baseline, the true growth of the country."""
    times, start = study.censuses.times, study.censuses.until(launch).filled()[launch]
    return {
        "no-change": start,
        "national-rates": start * natural_growth(study.rates, times[launch], times[target]),
        "national-scaling": start * study.censuses.until(target).filled()[target].sum() / start.sum(),
    }
