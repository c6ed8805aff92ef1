from job import load_study, running
from popflow.forecast.record import forecast_record

with running() as job:
    forecast_record(load_study(job), job.threads, progress=True).to_parquet(job.output.record)
