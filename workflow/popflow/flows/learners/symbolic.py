"""Bayesian symbolic regression: sampling laws by their description length (Guimerà et al., 2020).

A law's length is that of its formula under the grammar, plus half its Bayesian information criterion. Chains at several
temperatures add, drop and regrow factors by Metropolis's rule, and swap laws. The shortest law met is the result.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from popflow.flows.estimation.closed_form import ClosedForm
from popflow.flows.laws.formulas import (
    EXP,
    EXP_CHANCE,
    VARIABLES,
    Expression,
    Formula,
    grow,
    length,
    symbols,
    unit,
    value_count,
)
from popflow.flows.learner import Training
from popflow.flows.learners.choices import sample_choices
from popflow.flows.pairs import Block, Pairs

ORIGINS, DESTINATIONS = 200, 48
TEMPERATURES = (1, 3, 10, 30)
MOST_FACTORS, MOST_SYMBOLS = 4, 7
FITTING_STEPS = 12
Factors = tuple[Expression, ...]


class Symbolic(ClosedForm):
    """Searches for a formula, and then fits it as any closed form."""

    def __init__(self, steps: int = 3000) -> None:
        self._steps = steps

    def fit(self, training: Training) -> None:
        self._found, start = search(training.pairs, training.observed, training.rows, training.seed, self._steps)
        self._form = self._found.law(start)
        super().fit(training)
        self.formula = self._found.written(self.coefficients.estimate)

    def save(self) -> dict[str, Any]:
        return super().save() | {"factors": self._found.factors}

    def load(self, saved: Mapping[str, Any]) -> None:
        super().load(saved)
        self._found = Formula(saved["factors"])
        self._form = self._found.law(self.coefficients.estimate[self._found.names()].to_numpy())
        self.formula = self._found.written(self.coefficients.estimate)


def search(
    pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray, seed: int, steps: int
) -> tuple[Formula, np.ndarray]:
    """The shortest law met, and its constants on a sample of the flows. Each step moves every chain once."""
    random = np.random.default_rng(seed)
    sending = rows[np.diff(observed.indptr)[rows] > 0]
    evidence = _Evidence(pairs, observed, np.sort(random.permutation(sending)[:ORIGINS]), seed)
    chains: list[Factors] = [()] * len(TEMPERATURES)
    with np.errstate(all="ignore"), threadpool_limits(1):
        for _ in range(steps):
            for at, temperature in enumerate(TEMPERATURES):
                proposal, odds = _propose(chains[at], random)
                gain = evidence.misfit(chains[at]) - evidence.misfit(proposal, chains[at])
                if np.log(random.random()) < gain / temperature + odds:
                    chains[at] = proposal
            at = int(random.integers(len(chains) - 1))
            gain = evidence.misfit(chains[at]) - evidence.misfit(chains[at + 1])
            if np.log(random.random()) < gain * (1 / TEMPERATURES[at] - 1 / TEMPERATURES[at + 1]):
                chains[at], chains[at + 1] = chains[at + 1], chains[at]
    best = min(evidence.fits, key=lambda factors: evidence.misfit(factors) + sum(map(length, factors)))
    return Formula(best), evidence.fits[best][1]


def _propose(factors: Factors, random: np.random.Generator) -> tuple[Factors, float]:
    """A neighbouring law, and the log odds that make the chain sample the grammar. New parts are drawn from the grammar
    itself, so only the choice of where to regrow is left to allow for."""
    kept, move, odds = list(factors), random.integers(4), 0.0
    if move and not kept:
        return factors, 0
    old = kept.pop(random.integers(len(kept))) if move else ""
    if move in (0, 1):
        kept.append((EXP, grow(random)) if random.random() < EXP_CHANCE else grow(random))
    elif move == 2:
        sites = [sum(symbol != EXP for symbol in symbols(old))]
        kept.append(_regrown(old, int(random.integers(sites[0])) + (old[0] == EXP), random))
        odds = np.log(sites[0] / sum(symbol != EXP for symbol in symbols(kept[-1])))
    return tuple(sorted(kept, key=str)), odds


def _regrown(expression: Expression, site: int, random: np.random.Generator) -> Expression:
    """With a new branch at the given place in its symbols."""
    if site == 0:
        return grow(random)
    operands, site = list(expression[1:]), site - 1
    for at, operand in enumerate(operands):
        if 0 <= site < len(list(symbols(operand))):
            operands[at] = _regrown(operand, site, random)
        site -= len(list(symbols(operand)))
    return (expression[0], *operands)


class _Evidence:
    """Sampled flows, and every law fitted to them so far."""

    def __init__(self, pairs: Pairs, observed: sparse.csr_array, rows: np.ndarray, seed: int) -> None:
        def work(block: Block) -> list[np.ndarray]:
            choices = sample_choices(block, observed, DESTINATIONS, seed)
            columns = (np.broadcast_to(read(block), block.cost.shape) for read in VARIABLES.values())
            weight = choices.weight.copy()
            # Trips within a zone have their own factor, and say nothing of the law.
            weight[choices.destination == (block.rows[:, None] if pairs.square else -1)] = 0
            return [
                weight,
                choices.trips * (weight > 0),
                *(np.take_along_axis(each, choices.destination, 1) for each in columns),
            ]

        weight, self._trips, *columns = map(np.concatenate, zip(*pairs.map(work, rows), strict=True))
        self._variables, self._totals = (
            dict(zip(VARIABLES, columns, strict=True)),
            self._trips.sum(axis=1, keepdims=True),
        )
        self._offset = np.log(np.maximum(weight, 1e-300))
        self._typical = {name: np.median(column[self._trips > 0]) for name, column in self._variables.items()}
        self._count = int(min((self._trips > 0).sum(), self._trips.sum()))
        self._saturated = np.vdot(
            self._trips, np.log(np.maximum(self._trips, 1e-300) / np.maximum(self._totals, 1e-300))
        )
        self.fits: dict[Factors, tuple[float, np.ndarray]] = {}

    def misfit(self, factors: Factors, near: Factors = ()) -> float:
        """Half the information criterion. Flows vary more than Poisson's law allows, so their spread is fitted too."""
        if len(set(factors)) < len(factors) or len(factors) > MOST_FACTORS or not all(map(_can_tell, factors)):
            return np.inf
        if factors not in self.fits:
            known = dict(zip(near, Formula(near).split(self.fits[near][1]), strict=False)) if near else {}
            deviance, values = self._fit(
                Formula(factors), np.concatenate([[], *(known.get(each, self._start(each)) for each in factors)])
            )
            self.fits[factors] = (self._count * np.log(deviance) + len(values) * np.log(self._count)) / 2, values
        return self.fits[factors][0]

    def _start(self, factor: Expression) -> np.ndarray:
        """No power yet, and constants of the size of the factor's first variable."""
        first = next(symbol for symbol in symbols(factor) if symbol in VARIABLES)
        return np.r_[0, np.full(value_count(factor) - 1, np.log(self._typical[first]))]

    def _fit(self, formula: Formula, values: np.ndarray) -> tuple[float, np.ndarray]:
        best, step = (np.inf, values), np.zeros(len(values))
        is_constant = np.array(["log" in name for name in formula.names()], dtype=bool)
        for _ in range(FITTING_STEPS):
            logs, slopes = formula.logs(self._variables, best[1] + step)
            logs = logs + self._offset
            logs -= logs.max(axis=1, keepdims=True)
            shares = np.exp(logs)
            sums = shares.sum(axis=1, keepdims=True)
            deviance = max(self._saturated - np.vdot(self._trips, logs) + np.vdot(self._totals, np.log(sums)), 1e-9)
            if not deviance < best[0]:
                step = step / 3
                continue
            gain, best = (best[0] - deviance) / deviance * self._count, (deviance, best[1] + step)
            if gain < 0.1 or not slopes:
                break
            shares /= sums
            centred = np.array(np.broadcast_arrays(shares, *slopes)[1:])
            centred = (centred - np.vecdot(centred, shares)[..., None]).reshape(len(slopes), -1)
            information = (centred * (shares * self._totals).ravel()) @ centred.T
            if not np.isfinite(information).all():
                break
            sizes = np.sqrt(np.diag(information)) + 1e-100
            step = (
                np.linalg.solve(
                    information / np.outer(sizes, sizes) + 1e-6 * np.eye(len(sizes)),
                    centred @ self._trips.ravel() / sizes,
                )
                / sizes
            )
            step *= 2 / max(np.abs(step[is_constant]).max(initial=0), 2)
        return best


def _can_tell(factor: Expression) -> bool:
    """Whether it is short enough, adds only like things, and differs between an origin's destinations."""
    used = list(symbols(factor))
    return len(used) <= MOST_SYMBOLS and bool({"n", "d", "s"} & set(used)) and not np.isnan(unit(factor) or 0)
