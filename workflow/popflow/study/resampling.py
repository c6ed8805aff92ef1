"""What to resample when measuring the doubt in a mean over localities."""

import numpy as np
import pandas as pd

FEWEST_REGIONS, MOST_CLUSTERS = 5, 4000


def clusters_of(rows: pd.DataFrame) -> np.ndarray:
    """A number for each row's cluster. Neighbours err together, so that is its region, unless there are too few."""
    clusters = pd.factorize(rows.region if rows.region.nunique() >= FEWEST_REGIONS else rows.id, sort=True)[0]
    return clusters // (clusters.max(initial=0) // MOST_CLUSTERS + 1)
