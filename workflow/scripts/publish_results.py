from pathlib import Path

from popflow.report.checksums import PACKAGE
from popflow.report.package import describe_results, write_package
from popflow.report.summary import summarise
from popflow.runtime.job import running
from popflow.runtime.results_folder import ResultsFolder

with running() as job:
    folder, drafts = ResultsFolder(Path(job.output.package).parent), list(map(Path, job.input.drafts))
    write_package(describe_results(job.sources(), job.settings, drafts), drafts, folder.drafts / PACKAGE)
    Path(job.output.summary).write_text(summarise(drafts, folder.path, job.settings), encoding="utf-8")
    names = [path.relative_to(folder.drafts).as_posix() for path in drafts]
    folder.publish(job.settings, [*names, PACKAGE], job.params.edition)
