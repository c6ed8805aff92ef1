"""Saving popflow's own objects as a zip of Parquet tables, NumPy arrays and one JSON file that names them.

Unlike a pickle, a bundle holds no code and can be opened with any tool.
"""

import dataclasses
import io
import json
import pkgutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

CONTENTS = "contents.json"


def save(value: object, path: Path | str) -> None:
    """`value` may nest dataclasses, mappings, sequences, tables, arrays and plain values."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo(CONTENTS), json.dumps(_Writer(archive).describe(value)))


def load(path: Path | str) -> Any:
    with zipfile.ZipFile(path) as archive:
        return _rebuild(json.loads(archive.read(CONTENTS)), archive)


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def describe(self, value: Any) -> Any:
        """The JSON that stands for a value. Its tables and arrays are written as files."""
        match value:
            case np.generic():
                return value.item()
            case None | bool() | int() | float() | str():
                return value
            case list():
                return [self.describe(item) for item in value]
            case tuple():
                return {"tuple": [self.describe(item) for item in value]}
            case Mapping():
                return {"mapping": [[self.describe(key), self.describe(item)] for key, item in value.items()]}
            case pd.DataFrame():
                return self._table(value)
            case pd.Series():
                return {"series": self._table(value.to_frame("value")), "name": self.describe(value.name)}
            case np.ndarray():
                written = io.BytesIO()
                np.save(written, value, allow_pickle=False)
                return {"array": self._add("npy", written)}
            case sparse.csr_array():
                return {"sparse": self.describe((value.data, value.indices, value.indptr)), "shape": value.shape}
            case _:
                fields = {field.name: self.describe(getattr(value, field.name)) for field in dataclasses.fields(value)}
                return {"class": f"{type(value).__module__}:{type(value).__qualname__}", "fields": fields}

    def _table(self, table: pd.DataFrame) -> dict[str, Any]:
        # Parquet's columns are text, and a census's are years.
        written, titles = io.BytesIO(), self.describe(list(table.columns))
        table.rename(columns=str).to_parquet(written)
        return {"table": self._add("parquet", written), "columns": titles, "is_map": hasattr(table, "crs")}

    def _add(self, suffix: str, written: io.BytesIO) -> str:
        name = f"{len(self._archive.filelist)}.{suffix}"
        self._archive.writestr(zipfile.ZipInfo(name), written.getbuffer())
        return name


def _rebuild(described: Any, archive: zipfile.ZipFile) -> Any:
    match described:
        case list():
            return [_rebuild(item, archive) for item in described]
        case {"tuple": items}:
            return tuple(_rebuild(items, archive))
        case {"mapping": pairs}:
            return dict(_rebuild(pairs, archive))
        case {"table": name, "columns": titles, "is_map": is_map}:
            read = pkgutil.resolve_name("geopandas:read_parquet") if is_map else pd.read_parquet
            return read(io.BytesIO(archive.read(name))).set_axis(_rebuild(titles, archive), axis=1)
        case {"series": table, "name": name}:
            return _rebuild(table, archive).value.rename(_rebuild(name, archive))
        case {"array": name}:
            return np.load(io.BytesIO(archive.read(name)))
        case {"sparse": parts, "shape": shape}:
            return sparse.csr_array(_rebuild(parts, archive), shape=shape)
        case {"class": name, "fields": fields}:
            kind = pkgutil.resolve_name(name) if name.startswith("popflow.") else None
            if not (
                isinstance(kind, type) and dataclasses.is_dataclass(kind) and kind.__module__.startswith("popflow.")
            ):
                raise ValueError(f"{name} is none of popflow's dataclasses")
            return kind(**{field: _rebuild(value, archive) for field, value in fields.items()})
        case _:
            return described
