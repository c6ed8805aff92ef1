from popflow.flows.evaluation.study import census_features, read_flow_study
from popflow.runtime.job import running

with running() as job:
    features = census_features(job.study(), job.settings["flows"]["year"]) if job.input.get("study") else None
    job.save(observed=read_flow_study(job.sources(), job.settings, features))
