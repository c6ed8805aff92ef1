from pathlib import Path

from job import running, write_json
from popflow.report.package import describe_results, with_resources
from popflow.results_folder import PACKAGE, ResultsFolder

with running() as job:
    settings, drafts = job.params.settings, list(map(Path, job.input.drafts))
    folder = ResultsFolder(Path(job.output.package).parent)
    sources = dict(zip(job.params.roles, map(Path, job.input.sources), strict=True))
    package = with_resources(describe_results(sources, settings, drafts), folder.drafts, drafts)
    write_json(package, str(folder.drafts / PACKAGE))
    names = [path.relative_to(folder.drafts).as_posix() for path in drafts]
    folder.publish(settings, [*names, PACKAGE], job.params.edition)
