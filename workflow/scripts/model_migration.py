from dataclasses import replace

from popflow.migration.model import model_migration
from popflow.runtime.job import running
from popflow.study.loading import load_movers

with running() as job:
    study = job.study()
    migration = model_migration(replace(study, movers=load_movers(study, job.sources(), job.settings)), job.threads)
    job.save(migration=migration, summary=migration.level)
