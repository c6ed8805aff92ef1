from pathlib import Path

from popflow.runtime.checks import load_or_list_every_fault
from popflow.runtime.job import running

with running() as job:
    study = load_or_list_every_fault(job.sources(), job.settings, job.undeclared_settings)
    study.save(job.output.study)
    job.save(shapes=study.shapes)
    Path(job.output.size).write_text(str(len(study.localities)), encoding="utf-8")
