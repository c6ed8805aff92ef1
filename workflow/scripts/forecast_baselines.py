import pandas as pd

from job import load_study, running
from popflow.forecast.paper.baselines import paper_baselines
from popflow.forecast.paper.rows import backtest_rows

with running() as job:
    study = load_study(job)
    forecasts = paper_baselines(study, **job.params)
    rows = [backtest_rows(study, predicted.to_numpy(), name, **job.params) for name, predicted in forecasts.items()]
    pd.concat(rows).to_parquet(job.output.backtest)
