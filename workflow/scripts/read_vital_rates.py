from pathlib import Path

from job import running
from popflow.inputs.vital_rates import read_vital_rates

with running() as job:
    read_vital_rates(Path(job.input.rates), job.params.last_census).to_parquet(job.output.rates)
