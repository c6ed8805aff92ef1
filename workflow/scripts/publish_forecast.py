from popflow.report.tables import publish
from popflow.runtime.job import running

with running() as job:
    tables = {name: job.load(name) for name in ("forecast", "regions", "towns", "flagged")}
    tables |= {"components": job.load("accounts").components, "rows": job.load("study").reading.rows}
    for name, path in job.paths().items():
        publish(tables[name], path)
