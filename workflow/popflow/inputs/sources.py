"""Where an input comes from: a file, or a notebook's DataFrame."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True, eq=False)
class InMemory:
    """A DataFrame in a file's place. Messages call it by its `name`, and count its titles as row 1."""

    name: str
    table: pd.DataFrame
    # No kind of file, for readers that go by a path's ending.
    suffix = ""

    def __str__(self) -> str:
        return self.name

    def with_index_as_columns(self) -> pd.DataFrame:
        """An index is data if it has a name, or holds text: the ids."""
        table, index = self.table, self.table.index
        if any(name is not None for name in index.names):
            return table.reset_index(drop=all(name in table.columns for name in index.names))
        if not pd.api.types.is_integer_dtype(index) and "id" not in table.columns:
            return table.reset_index(names="id")
        return table.reset_index(drop=True)


Source = Path | InMemory
