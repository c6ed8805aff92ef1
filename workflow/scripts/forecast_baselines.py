import pandas as pd

from job import load_study, running
from popflow.forecast.paper.baselines import paper_baselines
from popflow.forecast.paper.censuses import paper_censuses
from popflow.forecast.paper.rows import backtest_rows

with running() as job:
    study = load_study(job)
    censuses, rows = paper_censuses(study, job.params.paper), [pd.DataFrame()]
    if censuses is not None:
        _, launch, target = censuses
        forecasts = paper_baselines(study, launch, target)
        rows = [backtest_rows(study, people.to_numpy(), name, launch, target) for name, people in forecasts.items()]
    pd.concat(rows).to_parquet(job.output.backtest)
