"""Converting the share of people who moved over some years to a yearly rate."""

import numpy as np
from numpy.typing import ArrayLike


def yearly_rate(share: ArrayLike, years: float) -> np.ndarray:
    """The share who move each year, if everyone has the same chance in every year: 1 − (1 − share)^(1 / years).

    It is a lower bound, since a census does not see those who moved and came back.
    """
    return 1 - (1 - np.asarray(share)) ** (1 / years)


def share_moved(rate: ArrayLike, years: float) -> np.ndarray:
    """The inverse: the share who have moved after so many years."""
    return 1 - (1 - np.asarray(rate)) ** years
