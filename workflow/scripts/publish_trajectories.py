from popflow.report.trajectories import publish_trajectory_results
from popflow.runtime.job import running

with running() as job:
    sample, outcomes = job.load("sample"), job.load_each("outcomes")
    publish_trajectory_results(job.paths(), sample, outcomes, job.sources(), job.settings)
