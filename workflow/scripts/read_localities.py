from pathlib import Path

import pandas as pd

from job import log, running
from popflow.geography.shapes import measure
from popflow.inputs.localities import read_localities

with running() as job:
    paths = Path(job.input.boundaries), Path(job.input.census)
    localities, counts = read_localities(*paths, job.params.boundaries, job.params.census)
    localities = measure(localities)
    for day, column in counts.items():
        log.info(f"{day}: {column.sum():,.0f} people in {column.count():,} of {len(column):,} localities")
    localities.to_parquet(job.output.polygons)
    pd.DataFrame(localities.drop(columns="geometry")).to_parquet(job.output.localities)
    counts.to_parquet(job.output.censuses)
