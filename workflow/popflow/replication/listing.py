"""Modelled flows as a table of manageable size."""

import numpy as np
import pandas as pd

from popflow.radiation.law import Radiation

SMALLEST_LISTED = 1.0


def list_flows(law: Radiation, ids: pd.Index, pull: np.ndarray, movers: np.ndarray) -> pd.DataFrame:
    """`origin, destination, flow` for every pair that exchanges at least one person.

    A row with no destination holds the rest of an origin's departures, and one with no origin the rest of a
    destination's arrivals, so that sums by origin and by destination are exact.
    """
    pairs = law.pairs(pull, movers, SMALLEST_LISTED)
    parts = [pairs]
    for end, total in zip(("destination", "origin"), law.totals(pull, movers), strict=True):
        rest = total - np.bincount(pairs[end], pairs.flow, len(ids))
        parts.append(
            pd.DataFrame({"origin": -1, "destination": -1, end: np.arange(len(ids)), "flow": rest})[rest > 1e-9]
        )
    flows = pd.concat(parts, ignore_index=True)
    return flows.assign(**{end: pd.Categorical.from_codes(flows[end], ids) for end in ("origin", "destination")})
