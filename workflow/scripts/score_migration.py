from popflow.benchmark.migration_data import observed_migration
from popflow.benchmark.migration_scores import score_migration
from popflow.report.tables import publish
from popflow.runtime.job import running

with running() as job:
    publish(score_migration(observed_migration(job.settings), job.threads), job.output.scores)
