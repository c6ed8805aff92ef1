"""Progress bars for long work."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(items: Iterable[Any] | None, label: str | None, shown: bool = True, **options: Any) -> tqdm:
    """It appears only on a terminal and after a moment, and leaves no line behind."""
    return tqdm(items, desc=label, disable=None if shown else True, leave=False, delay=1, **options)
