"""The population of a simulation, whose true coefficients are known: a fit's, or an equation's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import cos, log, sin, sqrt, tau
from operator import mul
from random import Random
from typing import Any, NamedTuple

from ..errors import FormulaError, PyregError, quote
from ..exact import rounded
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..formula.coding import INTERCEPT
from ..formula.constants import constant
from ..formula.design import columns_in
from ..formula.evaluation import Evaluator
from ..formula.expression import DATE_PARTS, NEED_ORDER, Node, Parser
from ..formula.sample import Sample
from ..inference import standard_error
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..numeric.products import ONE, Key
from ..output.numbers import linear_sum, number
from ..tables.cells import RawColumn
from ..tables.reading import open_data
from ..tables.source import whole_frame


class Chance:
    """Random numbers that a seed fixes for good.

    Python promises the same stream from `Random.random` in every version, but not from its other
    methods. So every draw here is made from that one.
    """

    def __init__(self, seed: int) -> None:
        self.uniform = Random(seed).random

    def normals(self, count: int) -> list[float]:
        """By Box and Muller's method: a random radius and angle give two independent draws."""
        uniform = self.uniform
        draws: list[float] = []
        for _ in range((count + 1) // 2):
            radius, angle = sqrt(-2 * log(1 - uniform())), tau * uniform()
            draws.append(radius * cos(angle))
            draws.append(radius * sin(angle))
        return draws[:count]

    def rows(self, count: int, among: int) -> list[int]:
        """With replacement."""
        return [int(self.uniform() * among) for _ in range(count)]


class Population(NamedTuple):
    """In `rows`, y is the mean of each row; or, if a table is the population, its own value."""

    response: str
    truth: ByTerm[float]
    keys: Mapping[str, Key]  # of each term's column among the rows
    factors: Mapping[str, Sequence[Node]]  # those whose product each term is
    rows: Sample
    sigma: float

    @property
    def regressors(self) -> dict[str, Column]:
        """By name, and without the intercept's column."""
        return {name: self.rows.X[key] for name, key in self.keys.items() if key != ONE}

    @property
    def description(self) -> str:
        line = linear_sum((beta, "" if x == INTERCEPT else x) for x, beta in self.truth.items())
        if self.rows.absorbed:
            line += " + fixed effects"
        return f"The population line is {self.response} = {line}."

    @property
    def errors_in_words(self) -> str:
        at_weight = "" if self.rows.weights is None else " at weight 1"
        return f"normal, with σ = {number(self.sigma)}{at_weight}"

    def fitted_without(self, term: str) -> Population:
        """The regressor still moves y, but is no longer among the columns."""
        keys = {name: key for name, key in self.keys.items() if name != term}
        if not keys:
            raise PyregError(f"Without {quote(term)} there is nothing to estimate. Add a term.")
        rows = self.rows._replace(X={key: self.rows.X[key] for key in keys.values()})
        truth = ByTerm(keys, (self.truth[name] for name in keys))
        return self._replace(truth=truth, keys=keys, rows=rows)


def of_fit(fit: Fit, sigma: float | None = None) -> Population:
    """The fit's estimates are taken for the truth."""
    keys = {x.name: x.key for x in fit.regressors}
    factors = {x.name: x.term.factors for x in fit.regressors}
    rows = fit.sample._replace(y=fit.index_at(fit.sample), clusters=())
    sigma = sigma or standard_error(fit.error_variance)
    return Population(fit.response, ByTerm(keys, fit.coef.values()), keys, factors, rows, sigma)


def of_equation(text: str, data: Any, n: int, sigma: float, chance: Chance) -> Population:
    """Without data, each variable is drawn once between 1 and 10, the first in rising order."""
    source = None if data is None else open_data(data)
    response, right_side = _parse(text, source.names.resolve if source else str)
    names = list(dict.fromkeys(columns_in(right_side.walk())))
    if source:
        frame = whole_frame(source.select(names))
    else:
        drawn = [[round(1 + 9 * chance.uniform(), 2) for _ in range(n)] for _ in names]
        drawn[0].sort()
        frame = {name: RawColumn.of(name, cells) for name, cells in zip(names, drawn)}
    evaluator = Evaluator(frame)
    evaluator.need(right_side)
    ones = Column.constant(1, len(evaluator.kept))
    beta, factors = _terms(right_side)
    keys = {name: ("term", name) if factors[name] else ONE for name in beta}
    X = {keys[name]: reduce(mul, map(evaluator.values, factors[name]), ones) for name in beta}
    means = combination(list(X.values()), list(beta.values()))
    stamps = [("", period) for period in range(len(means))]
    truth = ByTerm(beta, map(rounded, beta.values()))
    return Population(response, truth, keys, factors, Sample(means, X, stamps=stamps), sigma)


def _parse(text: str, resolve_name: Callable[[str], str]) -> tuple[str, Node]:
    """The name of the response, and the right side."""
    response, _, right = (part.strip() for part in text.partition("="))
    if not (response and right):
        raise FormulaError(f'State the population like "y = 1 + 0.5*x", not {quote(text)}.')
    parser = Parser(right, resolve_name)
    right_side = parser.expression()
    parser.expect("", "an operator such as +")
    names = set(columns_in(right_side.walk()))
    has_lags = any(part.op in (*NEED_ORDER, *DATE_PARTS) for part in right_side.walk())
    if not names or response in names or has_lags:
        raise FormulaError(
            f"In {quote(text)}, the right side needs a regressor other than the response, and "
            "can have no lags or trends. For those, simulate a fit."
        )
    return response, right_side


def _terms(right_side: Node) -> tuple[dict[str, Fraction], dict[str, list[Node]]]:
    """By name, each term's coefficient and the factors of its regressor. Like terms are added."""
    beta = {INTERCEPT: Fraction(0)}
    factors_of: dict[str, list[Node]] = {INTERCEPT: []}
    for term in right_side.args if right_side.op == "+" else [right_side]:
        coefficient, factors = _coefficient_and_factors(term)
        name = ":".join(factor.typed for factor in factors) or INTERCEPT
        if factors and name == INTERCEPT:
            raise FormulaError(f"{INTERCEPT} names the constant. Give the variable another name.")
        beta[name] = beta.get(name, 0) + coefficient
        factors_of[name] = factors
    return beta, factors_of


def _coefficient_and_factors(term: Node) -> tuple[Fraction, list[Node]]:
    """For -3*x*z, they are -3 and [x, z]."""
    if (value := constant(term)) is not None:
        return value, []
    if term.op == "neg":
        coefficient, factors = _coefficient_and_factors(term.args[0])
        return -coefficient, factors
    if term.op in ("*", ":") or (term.op == "/" and constant(term.args[1])):
        (a, left), (b, right) = map(_coefficient_and_factors, term.args)
        return (a / b if term.op == "/" else a * b), left + right
    return Fraction(1), [term]
