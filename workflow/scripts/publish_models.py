import pandas as pd

from job import running
from popflow.report.tables import publish

with running() as job:
    tables = {"grm": pd.read_parquet(job.input.effects)}
    for name, weights in zip(job.params.models, map(pd.read_parquet, job.input.weights), strict=True):
        effect = ["" if feature in ("population", "density", "constant") else "not tested" for feature in weights.index]
        tables[name] = pd.DataFrame({"mean": weights.mean(axis=1), "sd": weights.std(axis=1), "effect": effect})
    publish(pd.concat(tables, names=["model", "feature"]).reset_index(), job.output.weights)
    publish(pd.concat(map(pd.read_parquet, job.input.flows), ignore_index=True), job.output.flows)
