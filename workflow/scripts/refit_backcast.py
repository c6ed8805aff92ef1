from popflow.replication.grid import backcast_without_leaks
from popflow.runtime.job import running

with running() as job:
    job.save(backcast=backcast_without_leaks(job.study(), job.load("catchments"), job.threads))
