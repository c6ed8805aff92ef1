from popflow.flows.evaluation.trials import try_models
from popflow.runtime.job import running

with running() as job:
    observed, split = job.load("observed"), job.wildcards.split
    job.save(trials=try_models(observed, split, job.params.models, job.settings["seed"], job.threads))
