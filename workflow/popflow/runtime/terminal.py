"""What a run prints: a line for each job, and then its result or the cause of its failure."""

import logging
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from snakemake_interface_logger_plugins.common import LogEvent

from popflow.runtime.safekeeping import full_disk
from popflow.runtime.snakemake_run import SnakemakeRun

# The variable that tells jobs that the terminal will show their failure, and the ending of the file that holds it.
CONCISE, CAUSE = "POPFLOW_CONCISE", ".error"
PREAMBLE_EVENTS = (LogEvent.WORKFLOW_STARTED, LogEvent.RESOURCES_INFO, LogEvent.RUN_INFO)
PREAMBLE = ("Assuming unrestricted", "Building DAG", "Using shell", "Provided ", "Rules claiming", "Conda environments")
NOTHING_TO_DO = "Nothing to be done"


class Terminal(logging.Filter):
    """Stands before Snakemake's own output, which goes on whole to its log file.

    `ending` gives the file to show after a run, if there is one. `is_concise` is false if the user chose Snakemake's
    own output.
    """

    def __init__(self, run: SnakemakeRun, logs: Path, ending: Callable[[], Path | None]) -> None:
        super().__init__()
        self._run, self._logs, self._ending = run, logs, ending
        self.is_concise, self._is_running = run.filter_terminal(self), False
        self._jobs = self._started = 0
        self._errors: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = getattr(record, "event", None), str(record.msg)
        if not self._is_running:
            if message.startswith(NOTHING_TO_DO):
                _say("Nothing to be done: the results are up to date.")
                self.succeed()
                return False
            return event not in PREAMBLE_EVENTS and not message.startswith(PREAMBLE)
        if event == LogEvent.JOB_INFO:
            self._announce(record.__dict__)
        elif record.levelno >= logging.ERROR and event != LogEvent.JOB_ERROR:
            self._errors.append(message.strip())
        return False

    def start(self) -> None:
        for stale in self._logs.glob(f"**/*{CAUSE}"):
            stale.unlink()
        self._is_running, self._jobs = self.is_concise, self._run.jobs_to_run()
        if self.is_concise:
            os.environ[CONCISE] = "1"

    def succeed(self) -> None:
        if (path := self._ending()) and path.exists():
            print("\n" + path.read_text(encoding="utf-8"), end="", flush=True)

    def fail(self, log_files: list[str]) -> None:
        causes = sorted({path.read_text(encoding="utf-8") for path in self._logs.glob(f"**/*{CAUSE}")} - {""})
        if not causes and (disk := full_disk(None, self._logs)):
            causes = [f"Error: {disk}"]
        if not causes:
            # The job was killed, or Snakemake itself found a fault.
            causes = [*self._errors[:1], f"Error: the run stopped. The full log is {', '.join(log_files)}."]
        _say("\n" + "\n".join(causes))

    def _announce(self, job: Mapping) -> None:
        if job["output"]:
            self._started += 1
            which = ", ".join(map(str, job["wildcards"].values()))
            sentence = self._run.descriptions()[job["rule_name"]]
            _say(
                f"[{self._started:>{len(str(self._jobs))}}/{self._jobs}] {sentence}" + (f" ({which})" if which else "")
            )


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
