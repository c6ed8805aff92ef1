from popflow.replication.backtest import backtest_model
from popflow.replication.experiment import Model
from popflow.runtime.job import running

with running() as job:
    name, model = job.wildcards.model, Model(**job.params.model)
    backtest, flows, weights = backtest_model(job.study(), job.load("backcast"), name, model, job.load("trained"))
    job.save(backtest=backtest, flows=flows, weights=weights)
