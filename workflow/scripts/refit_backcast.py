from job import load_study, running, write_pickle
from popflow.forecast.base_period import base_period
from popflow.forecast.paper.censuses import replicated_censuses

with running() as job:
    study = load_study(job)
    base = base_period(study, replicated_censuses(study, job.params.paper).calibration, later_amenities=True)
    write_pickle(base.fit_backcast(**job.params.tuning, threads=job.threads), job.output.backcast)
