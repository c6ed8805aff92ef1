import pandas as pd

from job import running
from popflow.report.tables import write_csv

COLUMNS = {
    "amenities": ["id", "year", "amenity", "count", "source"],
    "models": ["amenity", "model", "test_r2", "chosen"],
}

with running() as job:
    for name, columns in COLUMNS.items():
        write_csv(pd.read_parquet(job.input[name]) if job.input else pd.DataFrame(columns=columns), job.output[name])
