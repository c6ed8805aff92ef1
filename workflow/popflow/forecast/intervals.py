"""80% and 95% intervals, from the errors of earlier backtests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import norm

from popflow.forecast.ensemble import HEADLINE, relevance
from popflow.forecast.members.pooled import REFERENCE_YEARS
from popflow.forecast.robust import by_size

BOUNDS = {"low80": 0.1, "high80": 0.9, "low95": 0.025, "high95": 0.975}
LEVELS = np.array(list(BOUNDS.values()))
REFERENCE_PEOPLE = 10_000
FEWEST_ERRORS, FEWEST_PLACES = 40, 5
# Without backtests: four in five errors within 8% for the reference size and horizon, the exponents of size and of
# horizon, and the bounds as multiples of that width.
DEFAULT_WIDTH, DEFAULT_EXPONENTS, DEFAULT_BOUNDS = 0.08, np.array([-0.1, 0.75]), np.array([1.0, 1, 2, 2])
EXPONENT_SHRINKAGE = 1.0
# In widths. Among few localities, one or two wild counts would otherwise set everyone's 95% bounds.
HEAVIEST_TAIL = 3
# The yearly error of national growth before any backtest, and how many years of backtests that is worth.
NATIONAL_ERROR, NATIONAL_PRIOR_YEARS = 0.0025, 15


@dataclass(frozen=True)
class Spread:
    """How far the bounds lie from a place's log share: `bounds` × size and horizon raised to the `exponents`."""

    bounds: np.ndarray
    exponents: np.ndarray
    from_backtests: bool

    def quantiles(self, start: np.ndarray, years: np.ndarray) -> np.ndarray:
        return np.outer(np.prod(_relative(start, years) ** self.exponents, axis=1), self.bounds)


def fit_spread(past: pd.DataFrame) -> Spread:
    """From the headline model's ended backtests, of localities or of regions.

    The width is that of the median backtest, so that one bad census does not widen every later interval.
    """
    past = past[past.observed > 0]
    runs = past.groupby(["launch", "target"])
    if len(past) < FEWEST_ERRORS or runs.size().min() < FEWEST_PLACES:
        return Spread(DEFAULT_WIDTH * DEFAULT_BOUNDS, DEFAULT_EXPONENTS, from_backtests=False)
    shares = past[["observed", HEADLINE]] / runs[["observed", HEADLINE]].transform("sum")
    errors = np.log(shares.observed / shares[HEADLINE]).to_numpy()
    logged, positions = np.log(_relative(past.start.to_numpy(), past.years.to_numpy())), list(runs.indices.values())
    exponents = _exponents(errors, logged, past.launch.to_numpy(), positions)
    errors = errors / np.exp((logged * exponents).sum(axis=1))
    importance = relevance(past) * past.years.to_numpy()
    widths = [_width(errors[rows]) for rows in positions]
    for rows, width in zip(positions, widths, strict=True):
        errors[rows] /= width
    typical = np.quantile(widths, 0.5, weights=[importance[rows[0]] for rows in positions], method="inverted_cdf")
    shape = np.quantile(errors, LEVELS, weights=importance, method="inverted_cdf")
    return Spread(typical * np.clip(shape * np.sign(LEVELS - 0.5), 0, HEAVIEST_TAIL), exponents, from_backtests=True)


def _exponents(errors: np.ndarray, logged: np.ndarray, launches: np.ndarray, runs: list[np.ndarray]) -> np.ndarray:
    """Sizes and horizons are compared within a launch, or a hard period would pass for an effect of the horizon."""
    cells = [rows[group] for rows in runs for group in by_size(logged[rows, 0])]
    table = pd.DataFrame([[*np.median(logged[cell], axis=0), np.log(_width(errors[cell]))] for cell in cells])
    within = (table - table.groupby(launches[[cell[0] for cell in cells]]).transform("mean")).to_numpy()
    places, widths = within[:, :2], within[:, 2]
    shift = np.linalg.solve(
        places.T @ places + EXPONENT_SHRINKAGE * np.eye(2), places.T @ (widths - places @ DEFAULT_EXPONENTS)
    )
    return np.clip(DEFAULT_EXPONENTS + shift, [-0.5, 0.25], [0, 1.25])


def _width(errors: np.ndarray) -> float:
    return float(np.quantile(np.abs(errors), 0.8)) + 1e-9


def national_error(past: pd.DataFrame) -> float:
    """The standard deviation of the error in the country's yearly growth."""
    past = past[past.observed > 0]
    if past.empty:
        return NATIONAL_ERROR
    runs = past.groupby(["launch", "target", "years"])[["observed", HEADLINE]].sum().reset_index()
    variance = np.average((np.log(runs.observed / runs[HEADLINE]) / runs.years) ** 2, weights=runs.years)
    covered = runs.target.max() - runs.launch.min()
    return float(np.sqrt(np.average([variance, NATIONAL_ERROR**2], weights=[covered, NATIONAL_PRIOR_YEARS])))


def bounds(rows: pd.DataFrame, spread: Spread | None, national: float) -> pd.DataFrame:
    """The headline forecast's four bounds. Local and national errors add in quadrature."""
    years = rows.years.to_numpy().clip(0)
    local = 0 if spread is None else spread.quantiles(rows.start.to_numpy(), years + np.asarray(rows.get("unseen", 0)))
    logged = np.sign(LEVELS - 0.5) * np.hypot(local, np.outer(national * years, norm.ppf(LEVELS)))
    return pd.DataFrame(rows[[HEADLINE]].to_numpy() * np.exp(logged), index=rows.index, columns=list(BOUNDS))


def _relative(start: np.ndarray, years: np.ndarray) -> np.ndarray:
    return np.column_stack([start / REFERENCE_PEOPLE, years / REFERENCE_YEARS])
