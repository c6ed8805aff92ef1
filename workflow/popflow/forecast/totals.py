"""A forecast scaled to the totals that a user gives."""

import numpy as np
import pandas as pd

from popflow.errors import InputError
from popflow.inputs.totals import COUNTRY

# Published totals are rounded, so regions may miss their country by this share.
TOLERANCE = 1e-3
# How far a total's logarithm may lie from the projection's before it is taken for a slip.
PLAUSIBLE, PLAUSIBLE_A_YEAR = 0.25, 0.03


def scale_to_totals(people: pd.DataFrame, regions: pd.Series, totals: pd.DataFrame, ahead: pd.Series) -> pd.DataFrame:
    """Localities × years, scaled so that each given region and the country meet their totals.

    The factor runs evenly from one at the launch through each given year, which is `ahead` of it, and holds after the
    last. Regions without totals make up the country's, or else are left alone.
    """
    own = people.groupby(regions).sum()
    wanted, country = own.copy(), totals[totals.region == COUNTRY]
    given = own.index.isin(totals.region[totals.region != COUNTRY])
    for region in own.index[given]:
        wanted.loc[region] = _through(own.loc[region], totals[totals.region == region], ahead)
    if given.all():
        for year, total in zip(country.year, country.population, strict=True):
            if abs(wanted[year].sum() / total - 1) > TOLERANCE:
                raise InputError(
                    f"forecast.totals: the regions add up to {wanted[year].sum():,.0f} in {year}, but the country has "
                    f"{total:,.0f}. Make them agree, or delete the country's rows."
                )
    elif len(country):
        left = _through(wanted.sum(), country, ahead) - wanted[given].sum()
        if (left <= 0).any():
            raise InputError(
                f"forecast.totals: in {left.idxmin()} the regions given leave nobody for the others. Correct them."
            )
        wanted[~given] *= left / wanted[~given].sum()
    return people * (wanted / own).loc[regions].to_numpy()


def _through(path: pd.Series, totals: pd.DataFrame, ahead: pd.Series) -> pd.Series:
    times, factors = ahead[totals.year].to_numpy(), np.log(totals.population.to_numpy() / path[totals.year].to_numpy())
    for at in np.flatnonzero(np.abs(factors) > PLAUSIBLE + PLAUSIBLE_A_YEAR * times):
        region, year, total = totals[["region", "year", "population"]].iloc[at]
        raise InputError(
            f"forecast.totals: {total:,.0f} for {region or 'the country'} in {year} is too far from the projected "
            f"{path[year]:,.0f}. Give people, not thousands, and name each region in a column called region."
        )
    if times[0] > 0:
        times, factors = np.r_[0, times], np.r_[0, factors]
    return path * np.exp(np.interp(ahead, times, factors))
