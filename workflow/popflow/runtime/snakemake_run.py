"""The one place that touches Snakemake's internals. pyproject.toml bounds the versions that it is known to fit."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.iocontainers import Snakemake

from popflow import HOME
from popflow.runtime.workers import Workers

SCRIPTS = HOME / "workflow" / "scripts"
# The arguments of the `script` directive that make the object which a script knows as `snakemake`.
JOB_FIELDS = ("input", "output", "params", "wildcards", "threads", "resources", "log", "config", "rulename")


class SnakemakeRun:
    """What the rules need to know of the `workflow` object and of the command line."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.config_files = [Path(path) for path in workflow.configfiles]
        # `--report` runs without --cores.
        self.cores = workflow.resource_settings.cores or 1
        self.uses_conda = bool(workflow.deployment_settings.deployment_method)

    def targets(self) -> set[str]:
        """The rules and files on the command line. They are known only once the Snakefile has been read."""
        return set(map(str, self._workflow.dag_settings.targets))

    def planned_rules(self) -> set[str]:
        return {job.rule.name for job in self._workflow.dag.jobs}

    def jobs_to_run(self) -> int:
        return sum(bool(job.output) for job in self._workflow.dag.needrun_jobs())

    def descriptions(self) -> dict[str, str]:
        return {rule.name: (rule.docstring or rule.name).strip() for rule in self._workflow.rules}

    def rule_graph(self, files: Iterable[Any], last: str) -> list[tuple[str, str]]:
        """Which rule feeds which, on the way to these files."""
        edges, waiting = set(), [(file, last) for file in files]
        while waiting:
            file, user = waiting.pop()
            for maker in self._workflow.rules:
                if maker.is_producer(file) and (maker.name, user) not in edges:
                    edges.add((maker.name, user))
                    waiting += [(needed, maker.name) for needed in maker.expand_input(maker.get_wildcards(file))[0]]
        return sorted(edges)

    def script_runner(self, usual: Callable[..., None]) -> Callable[..., None]:
        """What Snakemake's `script` directive calls, with popflow's own scripts sent to the warm `Workers`."""
        if sys.platform != "linux" or self.uses_conda or self._workflow.remote_exec:
            return usual
        workers, arguments_of = Workers(), inspect.signature(usual)

        def run(*arguments: Any) -> None:
            given = arguments_of.bind(*arguments).arguments
            path = Path(str(given["basedir"]), given["path"]).resolve()
            if path.parent != SCRIPTS.resolve() or given["bench_record"] or given["shadow_dir"]:
                return usual(*arguments)
            if not workers.run(path, Snakemake(*(given[name] for name in JOB_FIELDS), None)):
                raise WorkflowError(
                    f"The job of the rule {given['rulename']} failed, or was killed for lack of memory."
                )
            return None

        return run

    def filter_terminal(self, terminal: logging.Filter) -> bool:
        """Put a filter before the terminal, unless the user chose Snakemake's output. Returns whether it did."""
        chosen = self._workflow.output_settings
        if chosen.dryrun or chosen.verbose or chosen.quiet or chosen.printshellcmds or chosen.debug_dag:
            return False
        handlers = [
            each for each in logging.getLogger("snakemake.logging").handlers if each.name == "DefaultStreamHandler"
        ]
        for handler in handlers:
            handler.addFilter(terminal)
        return bool(handlers)
