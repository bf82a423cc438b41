"""Populations whose true coefficients are known, and random samples from them.

Python promises the same stream from `Random.random` in every version, so all draws use it alone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from ..descriptive import mean, variance
from ..errors import FormulaError, PyregError, quote
from ..exact import rounded, square_root
from ..formula.coding import INTERCEPT
from ..formula.constants import constant
from ..formula.design import columns_in
from ..formula.evaluation import Evaluator
from ..formula.expression import Node, Parser
from ..formula.timeline import Stamp, earlier_rows
from ..meaning.variables import inputs
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..tables.column import RawColumn
from ..tables.reading import open_data
from ..tables.source import whole_frame

Uniform: TypeAlias = Callable[[], float]
VIOLATIONS = {
    "heteroskedasticity": "their spread is proportional to exp({s} z), where z is {x} standardised",
    "autocorrelation": "each has a correlation of {s} with the one before it",
    "omitted variable": "they hide an omitted variable, so their correlation with {x} is {s}",
}


class Population(NamedTuple):
    response: str
    beta: dict[str, float]
    X: dict[str, list[float]]  # without the intercept's column
    y: list[float]  # the mean of each row; in a table, its value
    sigma: float
    stamps: list[Stamp]
    weights: list[float] | None = None
    groups: tuple[list[str], ...] = ()  # the labels of each absorbed factor


def of_fit(fit: LinearFit, as_table: bool = False) -> Population:
    sample, design = fit.sample, fit.design
    return Population(
        fit.response,
        dict(fit.coef),
        {x.name: _cells(sample.X[x.key]) for x in fit.regressors if x.name != INTERCEPT},
        (sample.y if as_table else fit.per_row.fitted).floats(),
        fit.sigma,
        list(sample.stamps),
        sample.weights.floats() if sample.weights else None,
        tuple(fit.rows.groups[name] for name in design.absorb),
    )


def of_equation(text: str, data: Any, n: int, sigma: float, uniform: Uniform) -> Population:
    """Without data, each variable is drawn once between 1 and 10, the first in rising order."""
    source = None if data is None else open_data(data)
    response, _, right = text.partition("=")
    if not (response.strip() and right.strip()):
        raise FormulaError(f'State the population like "y = 1 + 0.5*x", not {quote(text)}.')
    parser = Parser(right, source.names.resolve if source else str)
    equation = parser.expression()
    parser.expect("", "an operator such as +")
    names = list(dict.fromkeys(columns_in(equation.walk())))
    if not names or response.strip() in names or any(p.op != "name" for p in inputs(equation)):
        raise FormulaError(
            f"In {quote(text)}, the right side needs a regressor other than the response, and "
            "can have no lags or trends. For those, simulate a fit."
        )
    if source:
        frame = whole_frame(source.select(names))
    else:
        drawn = [[round(1 + 9 * uniform(), 2) for _ in range(n)] for _ in names]
        drawn[0].sort()
        frame = {name: RawColumn.of(name, cells) for name, cells in zip(names, drawn)}
    rows = Evaluator(frame)
    rows.need(equation)
    beta, X = {INTERCEPT: Fraction(0)}, {INTERCEPT: Column.constant(1, len(rows.kept))}
    for part in equation.args if equation.op == "+" else [equation]:
        factor, parts = _split(part)
        name = ":".join(part.typed for part in parts) or INTERCEPT
        beta[name] = beta.get(name, 0) + factor
        X[name] = reduce(mul, map(rows.values, parts), X[INTERCEPT])
    y = combination(list(X.values()), list(beta.values())).floats()
    columns = {name: _cells(column) for name, column in X.items() if name != INTERCEPT}
    truth = {name: rounded(value) for name, value in beta.items()}
    return Population(response.strip(), truth, columns, y, sigma, [("", t) for t in range(len(y))])


def _split(part: Node) -> tuple[Fraction, list[Node]]:
    """A term of the equation, as its coefficient and the factors of its regressor."""
    if (value := constant(part)) is not None:
        return value, []
    if part.op == "neg":
        factor, parts = _split(part.args[0])
        return -factor, parts
    if part.op in ("*", ":") or (part.op == "/" and constant(part.args[1])):
        (a, left), (b, right) = map(_split, part.args)
        return (a / b if part.op == "/" else a * b), left + right
    return Fraction(1), [part]


def _cells(column: Column) -> list[Any]:
    return column.numerators if column.denominator == 1 else column.floats()


def resampled(table: Population, n: int, uniform: Uniform) -> Iterator[Population]:
    """n rows at a time, at random and with replacement."""
    while True:
        rows = [int(uniform() * len(table.y)) for _ in range(n)]
        X = {name: [column[row] for row in rows] for name, column in table.X.items()}
        yield table._replace(X=X, y=[table.y[row] for row in rows], stamps=table.stamps[:1] * n)


def with_errors(
    population: Population, violation: str | None, strength: float, uniform: Uniform
) -> Iterator[Population]:
    """The same regressors every time, and new errors. Their variance averages σ² in every case."""
    n, fresh = len(population.y), math.sqrt(1 - strength**2)
    scales = [population.sigma / math.sqrt(w) for w in population.weights or [1] * n]
    z = _standardised(next(iter(population.X.values()))) if violation else []
    if violation == "heteroskedasticity":
        spreads = [math.exp(strength * max(-3, min(3, value))) for value in z]
        typical = math.sqrt(math.fsum(spread * spread for spread in spreads) / n)
        scales = [scale * spread / typical for scale, spread in zip(scales, spreads)]
    before = earlier_rows(population.stamps, 1)
    in_time = sorted(range(n), key=population.stamps.__getitem__)
    while True:
        u = _normals(n, uniform)
        if violation == "autocorrelation":
            for row in in_time:
                if (last := before[row]) is not None:
                    u[row] = strength * u[last] + fresh * u[row]
        elif violation == "omitted variable":
            u = [strength * value + fresh * error for value, error in zip(z, u)]
        yield population._replace(y=[m + s * e for m, s, e in zip(population.y, scales, u)])


def _standardised(x: list[float]) -> list[float]:
    if len(set(x)) < 2:
        raise PyregError("violation= needs a first regressor that varies.")
    centre, spread = rounded(mean(x)), rounded(square_root(variance(x)))
    return [(value - centre) / spread for value in x]


def _normals(n: int, uniform: Uniform) -> list[float]:
    """Box and Muller's method: a random radius and angle give two independent normal draws."""
    draws: list[float] = []
    for _ in range((n + 1) // 2):
        radius, angle = math.sqrt(-2 * math.log(1 - uniform())), math.tau * uniform()
        draws += radius * math.cos(angle), radius * math.sin(angle)
    return draws[:n]
