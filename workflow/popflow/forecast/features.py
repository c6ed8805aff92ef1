"""The features whose weighted sum is a locality's pull."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from popflow.errors import InputError, suggestion
from popflow.forecast.normalisations import NORMALISATIONS

EVERY_AMENITY = "amenities"
CONSTANT = "constant"


def feature_table(
    names: Sequence[str], population: np.ndarray, area_km2: pd.Series, amenities: pd.DataFrame
) -> pd.DataFrame:
    """A column for each name: population, density, points-of-interest, an amenity type, or amenities for all types."""
    available = amenities.assign(population=population, density=population / area_km2)
    available["points-of-interest"] = amenities.sum(axis=1)
    columns = []
    for name in names:
        if name != EVERY_AMENITY and name not in available:
            raise InputError(f'models: unknown feature "{name}". {suggestion(name, [EVERY_AMENITY, *available])}')
        columns += list(amenities) if name == EVERY_AMENITY else [name]
    return available[list(dict.fromkeys(columns))]


class Normaliser:
    """A normalisation frozen at a fitted table. Features that are the same everywhere say nothing, and are left out."""

    def __init__(self, normalisation: str, fitted: pd.DataFrame) -> None:
        varying = fitted.columns[fitted.nunique() > 1]
        self._transforms = {name: NORMALISATIONS[normalisation](fitted[name].to_numpy(float)) for name in varying}
        self.names = list(varying) or [CONSTANT]

    def __call__(self, table: pd.DataFrame) -> np.ndarray:
        columns = [transform(table[name].to_numpy(float)) for name, transform in self._transforms.items()]
        return np.column_stack(columns or [np.ones(len(table))])
