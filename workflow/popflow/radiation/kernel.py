"""The form of the radiation law that suits a country's size."""

import pandas as pd

from popflow.geography.neighbours import sort_neighbours
from popflow.geography.sphere import unit_vectors
from popflow.geography.tree import MOST_EXACT
from popflow.radiation.law import Radiation
from popflow.radiation.merged import MergedRadiation


def radiation_among(localities: pd.DataFrame, threads: int = 1) -> Radiation:
    if len(localities) <= MOST_EXACT:
        return Radiation(sort_neighbours(localities.lon, localities.lat), threads)
    return MergedRadiation(unit_vectors(localities.lon, localities.lat), threads)
