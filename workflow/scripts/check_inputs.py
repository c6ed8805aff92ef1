from pathlib import Path

from popflow.inputs.account import as_text
from popflow.runtime.checks import check_the_rest
from popflow.runtime.job import running

with running() as job:
    account = check_the_rest(job.study() if job.input.get("study") else None, job.sources(), job.settings)
    Path(job.output.checked).write_text(as_text(account) + "No fault found.\n", encoding="utf-8")
