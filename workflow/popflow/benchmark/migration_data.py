"""The countries whose migration has been observed."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.geography.shapes import measure
from popflow.inputs.boundaries.layers import read_boundaries
from popflow.inputs.flows import pair_matrix, read_pairs
from popflow.inputs.tables.ids import match_ids
from popflow.migration.periods import yearly_rate
from popflow.study.study import Study

ZONES, FLOWS = "zones.csv", "migration.csv.gz"


@dataclass(frozen=True)
class ObservedMigration:
    """`zones` has `lon`, `lat`, `region` and `population`. `flows`, zones × zones, are the movers of so many `years`."""

    zones: pd.DataFrame
    flows: sparse.csr_array
    years: float
    country: str | None

    @property
    def people(self) -> np.ndarray:
        return self.zones.population.to_numpy(float)

    @property
    def yearly_rate(self) -> float:
        return float(yearly_rate(self.flows.sum() / self.people.sum(), self.years))


def observed_migration(data: Path, described: Mapping[str, Mapping[str, Any]], studies: Mapping[str, Study]) -> dict[str, ObservedMigration]:
    """Each folder under migration/, as `described` by name, and each of the `studies` that has observed flows."""
    found = {}
    for folder in sorted(path.parent for path in data.glob(f"migration/*/{ZONES}")):
        zones = measure(read_boundaries(folder / ZONES, required=["population"], needs_area=False))
        facts = described.get(folder.name, {})
        flows = pair_matrix(read_pairs(folder / FLOWS, "flow"), zones.index)
        found[folder.name] = ObservedMigration(_kept(zones), flows, facts.get("years", 1), facts.get("country"))
    for name, study in studies.items():
        if study.flows is not None:
            zones = study.localities.assign(population=study.censuses.filled()[study.censuses.nearest(study.flows.time - 1.5)])
            found[name] = ObservedMigration(_kept(zones), pair_matrix(study.flows.table, zones.index), 1, study.settings["country"])
    return found


def _kept(zones: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(zones[["lon", "lat", "region"]]).assign(population=zones.population.clip(lower=1))
