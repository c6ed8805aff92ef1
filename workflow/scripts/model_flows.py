import pandas as pd

from job import load_study, running
from popflow.flows.radiation import Radiation
from popflow.forecast.accounts import account_for
from popflow.forecast.known import known_now
from popflow.geography.neighbours import sort_neighbours

with running() as job:
    known = known_now(load_study(job))
    law = Radiation(sort_neighbours(known.localities.lon, known.localities.lat), job.threads)
    components, flows = account_for(
        known, pd.read_parquet(job.input.forecast), law, job.params.gross_rate, progress=True
    )
    components.to_parquet(job.output.components)
    flows.assign(model="popflow").to_parquet(job.output.flows)
