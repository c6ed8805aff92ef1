from job import load_study, running, write_json
from popflow.forecast.backtests import Backtests
from popflow.forecast.headline import Headline

with running() as job:
    backtests = Backtests(load_study(job), job.threads, progress=True)
    backtests.table(**job.params.published).to_parquet(job.output.backtest)
    backtests.ablations(**job.params.published).to_parquet(job.output.ablations)
    write_json(Headline.learnt_from(backtests).to_json(), job.output.calibration)
