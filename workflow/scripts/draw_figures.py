from pathlib import Path

from popflow.report.forecast_figures import draw_figures
from popflow.report.tables import published
from popflow.runtime.job import running

with running() as job:
    tables = {path.stem: published(path) for path in map(Path, job.input.tables)}
    draw_figures(job.paths(), tables, job.study())
