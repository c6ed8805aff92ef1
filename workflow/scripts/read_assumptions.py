from popflow.runtime.job import running
from popflow.study.loading import load_assumptions

with running() as job:
    job.save(assumptions=load_assumptions(job.study(), job.sources(), job.settings))
