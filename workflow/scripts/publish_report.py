from pathlib import Path

from popflow.report.main_page import write_main_page, write_rule_graph
from popflow.report.package import describe_results
from popflow.runtime.job import running

with running() as job:
    write_rule_graph(job.params.graph, Path(job.output.graph))
    results = [*map(Path, job.input.results), Path(job.output.graph)]
    package, study = (
        describe_results(job.sources(), job.settings, results),
        job.study() if job.input.get("study") else None,
    )
    write_main_page(Path(job.output.page), results, package, job.params.parts, study)
