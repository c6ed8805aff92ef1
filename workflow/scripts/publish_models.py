import pandas as pd

from job import running
from popflow.report.tables import write_csv

with running() as job:
    weights = pd.concat(map(pd.read_parquet, job.input.weights), keys=job.params.models, names=["model", "feature"])
    write_csv(pd.DataFrame({"mean": weights.mean(axis=1), "sd": weights.std(axis=1)}).reset_index(), job.output.weights)
    flows = pd.concat(map(pd.read_parquet, job.input.flows), ignore_index=True)
    flows.astype({"origin": "str", "destination": "str"}).to_parquet(job.output.flows, compression="zstd", index=False)
