"""A locality's growth, pooled with that of the places that it is seen to exchange people with."""

import numpy as np
from scipy import sparse

from popflow.forecast.members import Forecast
from popflow.forecast.members.pooled import HALF_LIFE, around, pooled_with
from popflow.inputs.tables.ids import match_ids
from popflow.study.base_period import BasePeriod


def fit(base: BasePeriod) -> Forecast:
    """A locality with no partner follows its neighbours."""
    assert base.flows is not None
    flows, ids = base.flows.table, base.localities.index
    origins, destinations = (ids.get_indexer(match_ids(flows[end], ids)) for end in ("origin", "destination"))
    kept = (origins >= 0) & (destinations >= 0) & (origins != destinations)
    links = sparse.csr_array((flows.flow.to_numpy()[kept], (origins[kept], destinations[kept])), shape=(len(ids),) * 2)
    links, own = links + links.T, base.growth.rate(base.growth.local, HALF_LIFE)
    weight = links @ (~np.isnan(own)).astype(float)
    nearby = np.divide(links @ np.nan_to_num(own), weight, out=around(base, own), where=weight > 0)
    return pooled_with(base, own, nearby)
