from pathlib import Path

import pandas as pd

from job import running
from popflow.inputs.components import read_components

with running() as job:
    ids, options = pd.read_parquet(job.input.localities).index, job.params
    components = read_components(
        Path(job.input.components), ids, options.id_column, options.last_month, options.exclude
    )
    components.to_parquet(job.output.components)
