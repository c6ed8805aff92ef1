from popflow.migration.effects import fit_effects
from popflow.runtime.job import running

with running() as job:
    fits, weights = fit_effects(job.study(), job.threads, job.params.resample)
    job.save(fits=fits, weights=weights)
