from popflow.runtime.job import running
from popflow.trajectories.comparison import try_models

with running() as job:
    job.save(outcomes=try_models(job.load("sample"), job.params.models, job.settings, job.threads))
