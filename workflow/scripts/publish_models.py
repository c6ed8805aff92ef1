import pandas as pd

from job import running
from popflow.report.tables import publish

with running() as job:
    weights = pd.concat(map(pd.read_parquet, job.input.weights), keys=job.params.models, names=["model", "feature"])
    publish(pd.DataFrame({"mean": weights.mean(axis=1), "sd": weights.std(axis=1)}).reset_index(), job.output.weights)
    publish(pd.concat(map(pd.read_parquet, job.input.flows), ignore_index=True), job.output.flows)
