from popflow.report.flows import publish_flow_results
from popflow.runtime.job import running

with running() as job:
    publish_flow_results(job.paths(), job.load("observed"), job.load_each("trials"), job.sources(), job.settings)
