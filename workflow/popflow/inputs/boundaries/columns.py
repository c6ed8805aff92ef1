"""The columns of a map layer, found whatever their letter case and spacing."""

from collections.abc import Sequence

import geopandas as gpd
import pandas as pd

from popflow.errors import InputError, suggestion
from popflow.inputs.sources import Source
from popflow.inputs.tables.columns import Table, look_whole
from popflow.inputs.tables.headers import fold


class LayerColumns:
    """`used` lists the titles that have been read. Messages call the layer's settings by their `section`."""

    def __init__(self, features: gpd.GeoDataFrame, path: Source, section: str) -> None:
        self.features, self._path, self._section = features, path, section
        columns = features.columns.drop(features.geometry.name)
        self._by_title = {fold(str(column)): column for column in reversed(columns)}
        self.titles = list(map(str, columns))
        self.used: list[str] = []

    def present(self, titles: Sequence[str]) -> list[str]:
        return [title for title in titles if fold(title) in self._by_title]

    def text(self, title: str, setting: str = "") -> pd.Series:
        # Codes stored as numbers would otherwise end in ".0".
        return self._column(title, setting).convert_dtypes().astype("str").fillna("").str.strip().str.normalize("NFC")

    def numbers(self, title: str) -> pd.Series:
        values = self._column(title, "")
        if pd.api.types.is_numeric_dtype(values):
            return values.astype(float)
        written = self.text(title)
        table = Table(self._path, written.to_frame(title).rename(lambda at: at + 1), [title])
        return table.numbers(title, whole=look_whole(written), signed=True).set_axis(self.features.index)

    def label(self, title: str | None, usual: Sequence[str], setting: str) -> pd.Series:
        """The named column, or else the first of the `usual` ones, or else empty text."""
        found = [title] if title else self.present(usual)
        return self.text(found[0], setting) if found else pd.Series("", index=self.features.index, dtype="str")

    def _column(self, title: str, setting: str) -> pd.Series:
        if fold(title) not in self._by_title:
            named_in = f" ({self._section}.{setting})" if setting else ""
            raise InputError(f'{self._path}: no column "{title}"{named_in}. {suggestion(title, self.titles)}')
        self.used.append(str(self._by_title[fold(title)]))
        return self.features[self._by_title[fold(title)]]
