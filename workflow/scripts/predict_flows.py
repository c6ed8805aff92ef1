from popflow.flows.evaluation.study import read_new_zones
from popflow.report.tables import publish
from popflow.runtime.job import running

with running() as job:
    observed = job.load("observed")
    zones = read_new_zones(job.sources()["predict"], observed, job.settings["boundaries"])
    flows = observed.predict(job.params.model, zones, job.settings["seed"], job.threads)
    publish(flows.assign(model=job.settings["flows"]["predict_with"]), job.output.flows)
