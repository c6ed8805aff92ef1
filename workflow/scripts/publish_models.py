import pandas as pd

from popflow.report.tables import publish
from popflow.runtime.job import running

with running() as job:
    publish(pd.concat(job.load_each("weights"), ignore_index=True), job.output.weights)
    publish(pd.concat([job.load("accounts").flows, *job.load_each("flows")], ignore_index=True), job.output.flows)
