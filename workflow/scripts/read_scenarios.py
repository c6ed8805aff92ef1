from dataclasses import asdict

import pandas as pd

from job import running, write_json
from popflow.inputs.scenarios import read_scenarios

with running() as job:
    counts = pd.read_parquet(job.input.counts) if job.input.counts else pd.DataFrame()
    years = set(pd.read_parquet(job.input.forecast, columns=["year"]).year)
    scenarios = read_scenarios(job.params.scenarios, pd.read_parquet(job.input.localities), counts, years)
    write_json({name: list(map(asdict, changes)) for name, changes in scenarios.items()}, job.output.scenarios)
