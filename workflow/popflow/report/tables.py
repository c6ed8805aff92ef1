"""Result tables, written and read as the data dictionary lays them out."""

from pathlib import Path

import pandas as pd

from popflow.inputs.tables.spreadsheets import GUARD, write_csv
from popflow.report.dictionary import entry_of, fields_of

DECIMALS = 4
TYPES = {
    "string": "str",
    "date": "str",
    "datetime": "datetime64[ms]",
    "number": "float64",
    "integer": "int64",
    "boolean": "bool",
}


def publish(table: pd.DataFrame | None, path: Path | str) -> None:
    """Write the columns that the dictionary lists for the file's name. None writes just the header."""
    fields = fields_of(path)
    table = pd.DataFrame(columns=list(fields)) if table is None else table[list(fields)]
    table = table.astype({name: "Int64" for name, field in fields.items() if field["type"] == "integer"})
    if Path(path).suffix == ".parquet":
        types = {name: TYPES[field["type"]] for name, field in fields.items()}
        table.astype(types).to_parquet(path, compression="zstd", index=False)
    else:
        decimals = entry_of(path).get("decimals", DECIMALS)
        write_csv(table.round(dict.fromkeys(table.columns.difference(["p"]), decimals)), path)


def published(path: Path) -> pd.DataFrame:
    """A result table as it was before it was written."""
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    fields = fields_of(path)
    text = [name for name, field in fields.items() if TYPES[field["type"]] == "str"]
    types = dict.fromkeys(text, "str") | {name: float for name, field in fields.items() if field["type"] == "number"}
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], float_precision="round_trip")
    return table.assign(
        **{name: table[name].fillna("").str.replace(f"^'({GUARD})", r"\1", regex=True) for name in text}
    )
