"""The threads and memory that a rule asks for. Snakemake calls these once the job's inputs exist."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

LOCALITIES_PER_THREAD, MB_PER_THREAD, MOST_THREADS = 400, 20, 16
# An interpreter with the numerical libraries loaded.
PROCESS_MB = 700


class Demands:
    """`localities` is the file that holds their number."""

    def __init__(self, localities: Path) -> None:
        self._localities = localities

    def threads_by_localities(self, _wildcards: Any) -> int:
        return min(1 + self._count() // LOCALITIES_PER_THREAD, MOST_THREADS)

    def threads_by_input(self, _wildcards: Any, input: Any) -> int:
        return min(1 + int(_megabytes(input) // MB_PER_THREAD), MOST_THREADS)

    def memory(self, base: int = PROCESS_MB, per_thousand_localities: int = 0, per_input_mb: float = 0) -> Callable:
        """Megabytes. Each thread may be a process with its own copy, and a second attempt gets twice as much."""

        def estimate(_wildcards: Any, input: Any, threads: int, attempt: int) -> int:
            each = base + per_thousand_localities * self._count() / 1000
            return round(attempt * (threads * each + per_input_mb * _megabytes(input)))

        return estimate

    def _count(self) -> int:
        return int(self._localities.read_text(encoding="utf-8")) if self._localities.exists() else 0


def _megabytes(files: list[str]) -> float:
    return sum(path.stat().st_size for path in map(Path, files) if path.exists()) / 2**20
