from pathlib import Path

from popflow.report.notes import study_notes, write_notes
from popflow.report.tables import published
from popflow.runtime.job import running

with running() as job:
    calibration, flagged, accounts = map(job.load, ("calibration", "flagged", "accounts"))
    weights = published(Path(job.input.weights))
    write_notes(
        study_notes(job.study(), calibration, flagged, accounts, weights, job.load("coverage")), job.output.notes
    )
