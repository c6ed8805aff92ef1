from pathlib import Path

from popflow.inputs.boundaries.layers import boundaries_of
from popflow.inputs.downloads.fetching import fetch
from popflow.runtime.job import running

with running() as job:
    localities = boundaries_of(Path(job.input.boundaries), job.params.boundaries) if job.input.boundaries else None
    fetch(job.params.request, Path(job.params.cache), Path(job.output.file), localities)
