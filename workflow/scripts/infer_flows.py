from popflow.migration.inferred import compare_inferred
from popflow.runtime.job import running
from popflow.study.base_period import latest_base_period

with running() as job:
    gross_rate = job.settings["forecast"]["gross_migration_rate"]
    job.save(trials=compare_inferred(latest_base_period(job.study()), job.load("observed"), gross_rate))
