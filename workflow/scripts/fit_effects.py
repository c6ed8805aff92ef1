from popflow.migration.effects import fit_effects
from popflow.runtime.job import running

with running() as job:
    job.save(effects=fit_effects(job.study(), job.load("migration")))
