from popflow.replication.backtest import train_model
from popflow.replication.experiment import Model
from popflow.runtime.job import running

with running() as job:
    job.save(trained=train_model(job.study(), job.load("backcast"), Model(**job.params.model), job.threads))
