from pathlib import Path

from popflow.report.layer import write_layer
from popflow.runtime.job import running

with running() as job:
    publish_gadm = job.settings["boundaries"]["publish_gadm"]
    write_layer(job.load("shapes"), job.load("forecast"), publish_gadm, Path(job.output.layer))
