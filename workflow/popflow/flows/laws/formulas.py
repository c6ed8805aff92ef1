"""Closed-form laws as products of factors, each a small expression raised to a fitted power."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.flows.laws.law import Law, Parameter, Weights
from popflow.flows.pairs import Block

# A variable's name, CONSTANT, or an operation with its operands. Every expression is positive.
Expression = str | tuple
CONSTANT, EXP = "c", "exp"
# The destination's mass, the cost, the origin's mass, and that plus the mass in between.
VARIABLES: dict[str, Callable[[Block], np.ndarray]] = {
    "n": lambda block: block.mass,
    "d": lambda block: block.cost,
    "m": lambda block: block.origin_mass,
    "s": lambda block: block.origin_mass + block.intervening[0],
}
# The grammar. −log of an expression's chance under it is the length of its description.
CHANCES = {**dict.fromkeys(VARIABLES, 0.15), CONSTANT: 0.12, "+": 0.14, "*": 0.04, "/": 0.04, "log": 0.03, "sqrt": 0.03}
OPERANDS = {"+": 2, "*": 2, "/": 2, "log": 1, "sqrt": 1}
EXP_CHANCE = 0.2
# An expression's value, and the slope of its logarithm in each constant's logarithm.
Sloped = tuple[np.ndarray, list[np.ndarray]]


def grow(random: np.random.Generator) -> Expression:
    symbol = list(CHANCES)[random.choice(len(CHANCES), p=list(CHANCES.values()))]
    return (symbol, *(grow(random) for _ in range(OPERANDS[symbol]))) if symbol in OPERANDS else symbol


def symbols(expression: Expression) -> Iterator[str]:
    if isinstance(expression, str):
        yield expression
    else:
        yield expression[0]
        for operand in expression[1:]:
            yield from symbols(operand)


def length(factor: Expression) -> float:
    chances = {**CHANCES, EXP: EXP_CHANCE / (1 - EXP_CHANCE)}
    return -np.log(1 - EXP_CHANCE) - sum(np.log(chances[symbol]) for symbol in symbols(factor))


def unit(expression: Expression) -> complex | None:
    """Its power of mass, and of cost as the imaginary part. None where a constant can supply any, and NaN if it adds
    unlike things."""
    if isinstance(expression, str):
        return {CONSTANT: None, "d": 1j}.get(expression, 1)
    found = list(map(unit, expression[1:]))
    known = [each for each in found if each is not None]
    if expression[0] == "+" and known:
        return known[0] if known[0] == known[-1] else np.nan
    if expression[0] == "log" or np.isnan(known).any():
        return 0 * sum(known)
    if len(known) < len(found):
        return None
    return {"sqrt": known[0] / 2, "*": known[0] + known[-1], "/": known[0] - known[-1]}.get(expression[0], known[0])


def evaluate(expression: Expression, variables: Mapping[str, np.ndarray], constants: Iterator[float]) -> Sloped:
    if isinstance(expression, str):
        return (np.exp(next(constants)), [np.ones(1)]) if expression == CONSTANT else (variables[expression], [])
    (left, slopes), *others = (evaluate(operand, variables, constants) for operand in expression[1:])
    if expression[0] == "sqrt":
        return np.sqrt(left), [slope / 2 for slope in slopes]
    if expression[0] == "log":
        value = np.log1p(left)
        return value, [slope * left / (1 + left) / value for slope in slopes]
    right, more = others[0]
    if expression[0] == "+":
        value = left + right
        return value, [*(slope * left / value for slope in slopes), *(slope * right / value for slope in more)]
    return (
        (left * right, slopes + more) if expression[0] == "*" else (left / right, slopes + [-slope for slope in more])
    )


def log_factor(factor: Expression, variables: Mapping[str, np.ndarray], values: np.ndarray) -> Sloped:
    """The factor's logarithm, and its slope in each value: the power, then the logarithms of its constants."""
    value, slopes = evaluate(factor[1] if factor[0] == EXP else factor, variables, iter(values[1:]))
    level, scale = (value, values[0] * value) if factor[0] == EXP else (np.log(value), values[0])
    return values[0] * level, [level, *(scale * slope for slope in slopes)]


def value_count(factor: Expression) -> int:
    return 1 + sum(symbol == CONSTANT for symbol in symbols(factor))


@dataclass(frozen=True)
class Formula:
    """A law's kernel."""

    factors: tuple[Expression, ...]

    def __call__(self, block: Block, values: np.ndarray) -> Weights:
        used = {symbol for factor in self.factors for symbol in symbols(factor)}
        logs, slopes = self.logs({name: read(block) for name, read in VARIABLES.items() if name in used}, values)
        shape = len(block.rows), len(block.mass)
        logs = np.where(block.close(np.ones(shape)), logs, -np.inf)
        logs[block.own] = -np.inf
        weights = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -300))
        return weights, lambda: [np.broadcast_to(each, shape) for each in slopes]

    def logs(self, variables: Mapping[str, np.ndarray], values: np.ndarray) -> Sloped:
        parts = [
            log_factor(factor, variables, own) for factor, own in zip(self.factors, self.split(values), strict=False)
        ]
        return sum((part[0] for part in parts), np.zeros(1)), [slope for part in parts for slope in part[1]]

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, np.cumsum(list(map(value_count, self.factors)))[:-1])

    def names(self) -> list[str]:
        return [
            f"log_c{number}_{at}" if at else f"power{number}"
            for number, factor in enumerate(self.factors, start=1)
            for at in range(value_count(factor))
        ]

    def law(self, values: np.ndarray) -> Law:
        bounds = [
            (start - 5, start + 5) if "log" in name else (-np.inf, np.inf)
            for name, start in zip(self.names(), values, strict=True)
        ]
        return Law(
            self,
            [
                Parameter(name, start, 0, 0, *bound)
                for name, start, bound in zip(self.names(), values, bounds, strict=True)
            ],
            shares=True,
        )

    def written(self, estimates: pd.Series) -> str:
        parts = []
        for factor, own in zip(self.factors, self.split(estimates[self.names()].to_numpy()), strict=False):
            text = _written(factor[1] if factor[0] == EXP else factor, iter(own[1:]))
            parts.append(f"exp({own[0]:.3g} * {text})" if factor[0] == EXP else f"{text}^{own[0]:.3g}")
        return "T ∝ " + (" * ".join(parts) or "1")


def _written(expression: Expression, constants: Iterator[float]) -> str:
    if isinstance(expression, str):
        return f"{np.exp(next(constants)):.3g}" if expression == CONSTANT else expression
    operands = [_written(operand, constants) for operand in expression[1:]]
    if len(operands) == 2:
        return f"({operands[0]} {expression[0]} {operands[1]})"
    return f"log(1 + {operands[0]})" if expression[0] == "log" else f"sqrt({operands[0]})"
