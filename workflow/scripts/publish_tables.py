import pandas as pd

from job import running
from popflow.report.tables import publish

with running() as job:
    for name, path in job.output.items():
        publish(pd.read_parquet(job.input[name]) if job.input[name] else None, path)
