from popflow.replication.baselines import backtest_baselines
from popflow.runtime.job import running

with running() as job:
    job.save(backtest=backtest_baselines(job.study()))
