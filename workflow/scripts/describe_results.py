import json
from pathlib import Path

from job import running
from popflow.report.notes import study_notes
from popflow.report.package import describe

with running() as job:
    notes = study_notes(job.params.settings, json.loads(Path(job.input.tally).read_text()) if job.input.tally else None)
    Path(job.output.notes).write_text("\n\n".join(notes) + "\n", encoding="utf-8")
    sources = dict(zip(job.params.roles, map(Path, job.input.sources), strict=True))
    package = describe([*map(Path, job.input.results), Path(job.output.notes)], sources, job.params.settings, notes)
    Path(job.output.package).write_text(json.dumps(package, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
