"""Net migration within the country, as the censuses imply it."""

import numpy as np

from popflow.study.base_period import BasePeriod


def net_migration_rates(base: BasePeriod, intervals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By locality and listed interval: the people at its middle, and their yearly rate, NaN where it is unknown.

    The rate is cleaned growth less local births, deaths and international migration. Moves within the country add up
    to nothing, so what is left over belongs to the national projection and is taken out too.
    """
    growth = base.growth
    people = np.sqrt(base.populations[:, intervals] * base.populations[:, intervals + 1])
    other_growth = [base.local_rates.growth_between(*growth.times[at : at + 2]) for at in intervals]
    rates = growth.local[:, intervals] / growth.lengths[intervals] - np.column_stack(other_growth)
    return people, rates - np.nansum(rates * people, axis=0) / (people * ~np.isnan(rates)).sum(axis=0)
