import pandas as pd

from job import load_study, running, write_json
from popflow.flows.kernel import radiation_among
from popflow.flows.merged import CALIBRATED_ENTRIES
from popflow.forecast.accounts import account_for
from popflow.forecast.base_period import latest_base_period

with running() as job:
    base = latest_base_period(load_study(job))
    law = radiation_among(base.localities, job.threads, CALIBRATED_ENTRIES)
    components, flows, errors = account_for(
        base, pd.read_parquet(job.input.forecast), law, job.params.gross_rate, progress=True
    )
    components.to_parquet(job.output.components)
    flows.assign(model="popflow").to_parquet(job.output.flows)
    write_json(errors.tolist(), job.output.errors)
