from pathlib import Path

import pandas as pd

from job import running
from popflow.inputs.totals import read_totals

with running() as job:
    regions = list(filter(None, pd.read_parquet(job.input.localities).region.unique()))
    read_totals(Path(job.input.totals), regions, job.params.last_census, job.params.region_column).to_parquet(
        job.output.totals
    )
