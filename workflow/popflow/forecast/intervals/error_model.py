"""How large the forecast's errors are and how far neighbours share them, from the errors of earlier backtests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.forecast.ensemble import HEADLINE, log_shares, relevance
from popflow.forecast.members.pooled import REFERENCE_YEARS
from popflow.study.robust import by_size

BOUNDS = {"low80": 0.1, "high80": 0.9, "low95": 0.025, "high95": 0.975}
LEVELS = np.array(list(BOUNDS.values()))
SIGNS = np.sign(LEVELS - 0.5)
REFERENCE_PEOPLE = 10_000
# Below this size, a place's errors are taken to grow no further.
SMALLEST_PEOPLE = 20
FEWEST_ERRORS, FEWEST_PLACES = 40, 5
# Without backtests: four in five errors within 8% for the reference size and horizon, the exponents of size and of
# horizon, and the bounds as multiples of that width.
DEFAULT_WIDTH, DEFAULT_EXPONENTS, DEFAULT_MULTIPLES = 0.08, (-0.1, 0.75), (1.0, 1.0, 2.0, 2.0)
EXPONENT_SHRINKAGE = 1.0
# In widths. Among few localities, one or two wild counts would otherwise set everyone's 95% bounds.
HEAVIEST_TAIL = 3
# A jump in the last census may go on or be undone. This share of it, up to the largest, widens a five-year interval.
JUMP_DOUBT, LARGEST_JUMP = 0.25, 1.5
WIDEST = 1.0
# The correlation of two localities' errors in one region and in one parent unit, and how many units that is worth.
DEFAULT_CORRELATIONS, CORRELATION_PRIOR_UNITS, HIGHEST_CORRELATION = (0.15, 0.25), 30, 0.8
# The yearly error of national growth before any backtest, and how many years of backtests that is worth.
NATIONAL_ERROR, NATIONAL_PRIOR_YEARS = 0.0025, 15


@dataclass(frozen=True)
class ErrorModel:
    """Four in five errors in a locality's log share lie within `width` × size and horizon raised to the `exponents`.

    The bounds are `multiples` of that. `correlations` are those within a region and within a parent unit, such as a
    province. `national` is the standard deviation of the error in the country's yearly growth.
    """

    width: float = DEFAULT_WIDTH
    exponents: tuple[float, ...] = DEFAULT_EXPONENTS
    multiples: tuple[float, ...] = DEFAULT_MULTIPLES
    correlations: tuple[float, ...] = DEFAULT_CORRELATIONS
    national: float = NATIONAL_ERROR
    from_backtests: bool = False

    def widths(self, people: np.ndarray, years: np.ndarray, jump: np.ndarray) -> np.ndarray:
        """Localities × horizons, for their `people` at the launch, `years` since their last count and last `jump`."""
        size, horizon = _relative(people[:, None], years)
        usual = self.width * size ** self.exponents[0] * horizon ** self.exponents[1]
        doubt = JUMP_DOUBT * np.minimum(jump, LARGEST_JUMP)[:, None] * np.sqrt(horizon)
        return np.minimum(np.hypot(usual, doubt), WIDEST)


def fit_error_model(past: pd.DataFrame) -> ErrorModel:
    """From the headline model's rows in the backtests that had ended.

    The width is that of the median backtest, so that one bad census does not widen every later interval.
    """
    past = past[(past.observed > 0) & (past.start >= 1)]
    national = _national_error(past)
    # A town's only village has all of its people, whatever happens.
    past = past[past.groupby(["launch", "target", "control"]).start.transform("size") > 1]
    runs = list(past.groupby(["launch", "target"]).indices.values())
    if len(past) < FEWEST_ERRORS or min(map(len, runs)) < FEWEST_PLACES:
        return ErrorModel(national=national)
    shares = log_shares(past, ["observed", HEADLINE])
    errors = (shares.observed - shares[HEADLINE]).to_numpy()
    logged = np.log(np.column_stack(_relative(past.start.to_numpy(), past.years.to_numpy())))
    exponents = _exponents(errors, logged, past.launch.to_numpy(), runs)
    errors = errors / np.exp((logged * exponents).sum(axis=1))
    importance = relevance(past) * past.years.to_numpy()
    widths = [_width(errors[rows]) for rows in runs]
    for rows, width in zip(runs, widths, strict=True):
        errors[rows] /= width
    typical = np.quantile(widths, 0.5, weights=[importance[rows[0]] for rows in runs], method="inverted_cdf")
    quantiles = np.quantile(errors, LEVELS, weights=importance, method="inverted_cdf")
    return ErrorModel(
        width=float(typical),
        exponents=tuple(exponents.tolist()),
        multiples=tuple(np.clip(quantiles * SIGNS, 0, HEAVIEST_TAIL).tolist()),
        correlations=_correlations(past.assign(error=errors.clip(-2, 2))),
        national=national,
        from_backtests=True,
    )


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


def _correlations(past: pd.DataFrame) -> tuple[float, ...]:
    """The mean product of two localities' errors in one unit over the mean square, drawn toward the defaults."""
    run = ["launch", "target"]
    error = past.error - past.groupby(run).error.transform("mean")
    terms = past.assign(error=error, square=error**2, one=1)
    found = []
    for unit, default in zip((["region"], ["region", "parent"]), DEFAULT_CORRELATIONS, strict=True):
        sums = terms.groupby([*run, *unit])[["error", "square", "one"]].sum().query("one > 1")
        products = ((sums.error**2 - sums.square) / (sums.one - 1)).sum()
        measured = products / max(sums.square.sum(), 1e-12)
        evidence = max(len(sums) - past.groupby(run).ngroups, 0)
        found.append(np.average([measured, default], weights=[evidence, CORRELATION_PRIOR_UNITS]))
    return tuple(np.maximum.accumulate(np.clip(found, 0, HIGHEST_CORRELATION)).tolist())


def _national_error(past: pd.DataFrame) -> float:
    if past.empty:
        return NATIONAL_ERROR
    runs = past.groupby(["launch", "target", "years"])[["observed", HEADLINE]].sum().reset_index()
    variance = np.average((np.log(runs.observed / runs[HEADLINE]) / runs.years) ** 2, weights=runs.years)
    covered = runs.target.max() - runs.launch.min()
    return float(np.sqrt(np.average([variance, NATIONAL_ERROR**2], weights=[covered, NATIONAL_PRIOR_YEARS])))


def _relative(people: np.ndarray, years: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.maximum(people, SMALLEST_PEOPLE) / REFERENCE_PEOPLE, years / REFERENCE_YEARS
