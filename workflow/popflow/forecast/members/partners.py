"""A locality's growth, pooled with that of the places that it is seen to exchange people with."""

import numpy as np

from popflow.forecast.members import Forecast
from popflow.forecast.members.pooled import HALF_LIFE, around, pooled_with
from popflow.inputs.flows import pair_matrix
from popflow.study.base_period import BasePeriod


def fit(base: BasePeriod) -> Forecast:
    """A locality with no partner follows its neighbours."""
    assert base.flows is not None
    links = pair_matrix(base.flows.table, base.localities.index)
    links, own = links + links.T, base.growth.rate(base.growth.local, HALF_LIFE)
    weight = links @ (~np.isnan(own)).astype(float)
    nearby = np.divide(links @ np.nan_to_num(own), weight, out=around(base, own), where=weight > 0)
    return pooled_with(base, own, nearby)
