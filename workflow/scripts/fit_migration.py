from job import load_study, running
from popflow.forecast.known import known_now
from popflow.forecast.members.migration import Migration

with running() as job:
    Migration(known_now(load_study(job))).weights.to_frame("0").to_parquet(job.output.weights)
