from popflow.migration.inferred import compare_inferred
from popflow.runtime.job import running

with running() as job:
    job.save(trials=compare_inferred(job.study(), job.load("observed")))
