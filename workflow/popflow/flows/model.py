"""Origin-destination models with `fit` and `predict` on DataFrames."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from popflow import bundles
from popflow.errors import InputError, some, suggestion
from popflow.flows.catalogue import CONSTRAINTS, LAWS
from popflow.flows.constraints import Weigh, constrained, total
from popflow.flows.estimation.estimators import ESTIMATORS, censored_poisson
from popflow.flows.evaluation.scores import Comparison, compare
from popflow.flows.learner import Learner, Training
from popflow.flows.pairs import Block, Pairs, Zones
from popflow.flows.zones import cost_matrix, flow_matrix, position_in, refuse_cut_off, zones_of

MOST_PAIRS = 20_000**2


class FlowModel:
    """A law, a constraint and an estimator.

    Parameters
    ----------
    law
        One of `popflow.flows.catalogue.LAWS`.
    constraint
        The totals that predictions are given and keep: "none", "production" (each origin's), "attraction" or "both".
    estimator
        "poisson", "least-squares" or "log-linear".
    mass
        The zones' column of sizes.
    features
        Further columns, for "generalized-radiation", "deep-gravity" and "popflow".
    attractiveness
        The destinations' columns for "huff", each with its own exponent. Unset, it is the mass.
    within
        Whether trips within a zone are modelled. Otherwise they are left out of fits, totals and scores.
    censored_below
        An unlisted pair has fewer trips than this, and not none. For "poisson".
    fixed
        Coefficients to hold at given values, by name.
    seed, threads
        The result depends on the first and not on the second. None uses every core.
    options
        For the learners; see docs/flows.md.
    """

    def __init__(
        self,
        law: str = "gravity-power",
        constraint: str = "production",
        estimator: str = "poisson",
        *,
        mass: str = "population",
        features: Sequence[str] = (),
        attractiveness: Sequence[str] = (),
        within: bool = False,
        censored_below: float | None = None,
        fixed: Mapping[str, float] | None = None,
        seed: int = 0,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        for kind, name, names in (
            ("law", law, LAWS),
            ("constraint", constraint, CONSTRAINTS),
            ("estimator", estimator, ESTIMATORS),
        ):
            if name not in names:
                raise InputError(f'Unknown {kind} "{name}". {suggestion(str(name), names)}')
        if LAWS[law].has_own_loss and (
            not CONSTRAINTS[constraint][0] or estimator != "poisson" or censored_below or fixed
        ):
            raise InputError(f"{law} has its own loss, and needs the constraint production or both.")
        if censored_below and estimator != "poisson":
            raise InputError("Censored pairs need the estimator poisson.")
        if unknown := set(options) - set(LAWS[law].options):
            advice = f"It has {some(LAWS[law].options)}." if LAWS[law].options else "To hold a coefficient, use fixed."
            raise InputError(f"{law} has no option {some(sorted(unknown))}. {advice}")
        self.law, self.constraint, self.within = law, constraint, within
        self._estimator, self._censored_below = estimator, censored_below
        self._mass, self._fixed, self._seed, self._options = mass, dict(fixed or {}), seed, options
        self._features, self._attractiveness = (
            [names] if isinstance(names, str) else list(names) for names in (features, attractiveness)
        )
        self._threads = threads or os.cpu_count() or 1
        self._fitted: Learner | None = None
        self._rate: float | None = None
        self._by_cost = False
        self._floors: tuple[dict[str, float], dict[str, float]] = {}, {}

    @classmethod
    def pretrained(cls, name: str, country: str | None = None, **arguments: Any) -> "FlowModel":
        """A model that predicts without any observed flow. The one `name` is "migration".

        Given a `country`'s ISO code, it is the edition that was learnt without that country.
        """
        if name != "migration":
            raise InputError(f'No pretrained model "{name}". Choose from: migration.')
        model = cls(name, country=country, **arguments)
        model._fitted = LAWS[name].new(country=country)
        return model

    def fit(
        self,
        flows: pd.DataFrame,
        zones: pd.DataFrame,
        destinations: pd.DataFrame | None = None,
        *,
        costs: pd.DataFrame | None = None,
        origins: Sequence[Any] | None = None,
    ) -> "FlowModel":
        """Fit to `flows` (origin, destination, flow), or to those from some `origins`.

        `zones` has `id` (or that as its index), `lon` and `lat` or polygons, and the mass. `destinations` are like
        them, where they are other places such as stores. `costs` (origin, destination, cost) replace distances in km.
        Flows whose ids match no zone raise a warning with their share, and are kept in `unmatched`.
        """
        self._floors = {}, {}
        pairs = refuse_cut_off(self.pairs(zones, destinations, costs))
        return self.fit_pairs(pairs, self._observed(flows, pairs), _rows(pairs, origins))

    def predict(
        self,
        zones: pd.DataFrame,
        destinations: pd.DataFrame | None = None,
        *,
        outflow: pd.Series | str | None = None,
        inflow: pd.Series | str | None = None,
        costs: pd.DataFrame | None = None,
        origins: Sequence[Any] | None = None,
        smallest: float = 0.5,
    ) -> pd.DataFrame:
        """`origin, destination, flow` for each pair with at least `smallest` trips. Zero lists every pair.

        `outflow` and `inflow` are the totals that the constraint needs, by id or as a column's name. Unset, they are in
        proportion to mass, at the rate of the fitted flows.
        """
        pairs = refuse_cut_off(self.pairs(zones, destinations, costs))
        return listed_flows(
            pairs, self._predictor(pairs, _rows(pairs, None), outflow, inflow), _rows(pairs, origins), smallest
        )

    def market_shares(
        self,
        zones: pd.DataFrame,
        destinations: pd.DataFrame | None = None,
        *,
        outflow: pd.Series | str | None = None,
        costs: pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Each destination's `trips`, and its `share` of them all. The destinations may differ from those fitted."""
        pairs = refuse_cut_off(self.pairs(zones, destinations, costs))
        predict = self._predictor(pairs, rows := _rows(pairs, None), outflow, None)
        trips = total(pairs.map(lambda block: predict(block).sum(axis=0), rows))
        return pd.DataFrame({"trips": trips, "share": trips / trips.sum()}, index=pairs.destinations.table.index)

    def score(
        self,
        flows: pd.DataFrame,
        zones: pd.DataFrame,
        destinations: pd.DataFrame | None = None,
        *,
        costs: pd.DataFrame | None = None,
        origins: Sequence[Any] | None = None,
    ) -> pd.Series:
        """`cpc`, `rmse`, `deviance` and `length_cpc` against observed flows, whose totals the constraint is given.

        With `origins`, each destination's total is that of the flows from those alone.
        """
        pairs = refuse_cut_off(self.pairs(zones, destinations, costs))
        return pd.Series(self.compare(pairs, self._observed(flows, pairs), _rows(pairs, origins), mapped=False).scores)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each `estimate`, its `se` by the estimator's own assumptions, and its `robust_se`, clustered by origin."""
        return self._ready().coefficients

    @property
    def formula(self) -> str | None:
        """The law that "symbolic" found."""
        return self._ready().formula

    def save(self, path: Path | str) -> None:
        """Write the fitted model, as named tables and arrays in a zip."""
        arguments = {name: getattr(self, name) for name in ("law", "constraint", "within")}
        private = ("estimator", "mass", "features", "attractiveness", "censored_below", "fixed", "seed")
        arguments |= {name: getattr(self, f"_{name}") for name in private} | self._options
        learnt = self._ready().save()
        fit = {"rate": self._rate, "by_cost": self._by_cost, "floors": self._floors}
        bundles.save({"arguments": arguments, "learnt": learnt, **fit}, path)

    @classmethod
    def load(cls, path: Path | str, threads: int | None = None) -> "FlowModel":
        """A model that `save` wrote."""
        try:
            saved = bundles.load(path)
            model = cls(**saved["arguments"], threads=threads)
        except (OSError, BadZipFile, LookupError, TypeError) as error:
            raise InputError(f"{path} is no flow model that popflow saved ({error}).") from error
        model._fitted = LAWS[model.law].new(**model._options)
        model._fitted.load(saved["learnt"])
        model._rate, model._by_cost, model._floors = saved["rate"], saved["by_cost"], saved["floors"]
        return model

    def pairs(
        self, zones: pd.DataFrame, destinations: pd.DataFrame | None = None, costs: pd.DataFrame | None = None
    ) -> Pairs:
        """The geography, which `fit_pairs` and `compare` take so that several models can share it."""
        placed = costs is None
        if (count := len(zones) * len(zones if destinations is None else destinations)) > MOST_PAIRS:
            raise InputError(
                f"That is {count:,} pairs, over the limit of {MOST_PAIRS:,}. Use larger zones, or a part of them."
            )
        if destinations is None:
            ends = zones_of(zones, self._mass, self._features, self._attractiveness, placed, self._floors[0]), None
        else:
            size = self._mass if self._mass in destinations else [*self._attractiveness, self._mass][0]
            shared = [name for name in self._features if name in zones or name not in destinations]
            own = [name for name in self._features if name in destinations]
            ends = (
                zones_of(zones, self._mass, shared, [], placed, self._floors[0]),
                zones_of(destinations, size, own, self._attractiveness, placed, self._floors[1]),
            )  # type: ignore[assignment]
        return Pairs(*ends, None if costs is None else cost_matrix(costs, *ends), self.within, self._threads)

    def fit_pairs(self, pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray) -> "FlowModel":
        self._rate = observed[rows].sum() / pairs.origins.mass[rows].sum()
        self._by_cost = pairs.costs is not None
        if not self._rate:
            raise InputError("The origins to fit on have no trips. Choose others.")
        estimator = censored_poisson(self._censored_below) if self._censored_below else ESTIMATORS[self._estimator]
        learner = LAWS[self.law].new(**self._options)
        learner.fit(
            Training(
                pairs, observed, rows, self._features, self._seed, CONSTRAINTS[self.constraint], estimator, self._fixed
            )
        )
        self._fitted = learner
        if not self._fitted.converged:
            warnings.warn(f"{self.law} did not converge: the flows may not tell its coefficients apart.", stacklevel=3)
        return self

    def compare(self, pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray, mapped: bool = True) -> Comparison:
        if not observed[rows].nnz:
            raise InputError("The origins to score on have no trips. Choose others.")
        return compare(pairs, self.given_totals(pairs, observed, rows), observed, rows, mapped)

    def given_totals(self, pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray) -> Weigh:
        """The predictor that is given the totals of the observed flows from these origins."""
        return self._constrained(pairs, rows, observed.sum(axis=1), observed[rows].sum(axis=0))

    def _predictor(
        self, pairs: Pairs, rows: np.ndarray, outflow: pd.Series | str | None, inflow: pd.Series | str | None
    ) -> Weigh:
        self._ready()
        for name, given, needed in zip(
            ("outflow", "inflow"), (outflow, inflow), CONSTRAINTS[self.constraint], strict=True
        ):
            if given is not None and not needed:
                raise InputError(f'The constraint "{self.constraint}" takes no {name}. Remove it, or choose another.')
        sent = self._ready().outflow(pairs, self._rate) if outflow is None else _totals(outflow, pairs.origins)
        mass = pairs.destinations.mass
        received = sent[rows].sum() * mass / mass.sum() if inflow is None else _totals(inflow, pairs.destinations)
        return self._constrained(
            pairs, rows, sent * received.sum() / sent[rows].sum() if outflow is None else sent, received
        )

    def _constrained(self, pairs: Pairs, rows: np.ndarray, outflow: np.ndarray, inflow: np.ndarray) -> Weigh:
        fitted, (by_origin, by_destination) = self._ready(), CONSTRAINTS[self.constraint]
        if self._by_cost != (pairs.costs is not None):
            raise InputError(f"The model was fitted {'with' if self._by_cost else 'without'} costs. Do the same here.")
        return constrained(
            pairs, fitted.on(pairs, outflow), rows, outflow if by_origin else None, inflow if by_destination else None
        )

    def _observed(self, flows: pd.DataFrame, pairs: Pairs) -> sparse.csr_array:
        observed, self.unmatched = flow_matrix(flows, pairs)
        if len(self.unmatched):
            share = pd.to_numeric(self.unmatched.flow).sum() / pd.to_numeric(flows.flow).sum()
            message = f"{len(self.unmatched):,} flows, with {share:.1%} of the trips, have an id that is no zone's."
            warnings.warn(f"{message} They are left out; see the model's `unmatched`.", stacklevel=3)
        return observed

    def _ready(self) -> Learner:
        if self._fitted is None:
            raise InputError("The model has not been fitted. Call fit first.")
        return self._fitted


def listed_flows(pairs: Pairs, predict: Weigh, rows: np.ndarray, smallest: float) -> pd.DataFrame:
    def work(block: Block) -> tuple[np.ndarray, ...]:
        flows = predict(block)
        at = np.nonzero(flows >= smallest if smallest else block.close(np.ones(flows.shape)))
        return block.rows[at[0]], at[1], flows[at]

    origins, destinations, flows = map(np.concatenate, zip(*pairs.map(work, rows), strict=True))
    ids = pairs.origins.table.index[origins], pairs.destinations.table.index[destinations]
    return pd.DataFrame({"origin": ids[0], "destination": ids[1], "flow": flows})


def _rows(pairs: Pairs, origins: Sequence[Any] | None) -> np.ndarray:
    if origins is None:
        return np.arange(len(pairs.origins))
    rows = position_in(ids := pd.Index(list(origins)), pairs.origins)
    if (rows < 0).any() or not len(rows):
        raise InputError(
            f"origins must be some of the zones' ids, and {some(ids[rows < 0]) or 'an empty list'} is not."
        )
    return np.unique(rows)


def _totals(given: pd.Series | str, zones: Zones) -> np.ndarray:
    """A zone that is not listed has none."""
    if isinstance(given, str) and given not in zones.table:
        raise InputError(f'The zones have no column "{given}". {suggestion(given, map(str, zones.table.columns))}')
    totals = zones.table[given] if isinstance(given, str) else pd.Series(given)
    at = position_in(totals.index, zones)
    if len(wrong := totals.index[(at < 0) | ~(totals >= 0)]):
        raise InputError(f"The total of {some(wrong)} is missing or negative, or that is no zone's id. Correct it.")
    return np.bincount(at, totals.to_numpy(float), len(zones))
