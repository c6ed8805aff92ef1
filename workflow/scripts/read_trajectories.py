from popflow.runtime.job import running
from popflow.trajectories.study import read_sample

with running() as job:
    job.save(sample=read_sample(job.sources(), job.settings["trajectories"], job.settings["seed"]))
