"""A population whose true coefficients are known, a fit's or an equation's, and its samples.

They are as the classical assumptions have them, or with one broken. Most hold the regressors fixed,
and draw only the errors. With an endogenous regressor,

    x = its first stage + v,        y = Xβ + u,        and u is correlated with v.

Then the instruments and the other regressors stay the same. Each sample draws v and u, and so x.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from random import Random
from typing import Any, NamedTuple

from ..descriptive import Correlation, mean, stdev
from ..errors import FormulaError, PyregError, counted, listing, quote, shorten
from ..exact import rounded
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..formula.coding import INTERCEPT
from ..formula.constants import constant
from ..formula.design import columns_in
from ..formula.evaluation import Evaluator
from ..formula.expression import DATE_PARTS, NEED_ORDER, Node, Parser
from ..formula.sample import Sample
from ..inference import standard_error
from ..numeric.column import Column
from ..numeric.groups import Timeline
from ..numeric.kernels import combination, cross_products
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
            radius, angle = math.sqrt(-2 * math.log(1 - uniform())), math.tau * uniform()
            draws += radius * math.cos(angle), radius * math.sin(angle)
        return draws[:count]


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


# Samples with new errors.

_DESCRIPTIONS = {
    "heteroskedasticity": "their spread is proportional to exp({s} z), where z is {x} standardised",
    "autocorrelation": "each has a correlation of {s} with the one before it",
    "omitted variable": "they hide an omitted variable, so their correlation with {x} is {s}",
}
VIOLATIONS = (*_DESCRIPTIONS, "endogeneity")  # the last moves x too
_LARGEST_Z = 3  # so that one far row does not take all of the variance


def responses(
    population: Population, violation: str | None, strength: float, chance: Chance
) -> Iterator[Column]:
    """y in one sample after another. Whatever is violated, the errors' variance averages σ²."""
    rows = population.rows
    means, spreads = rows.y.floats(), _spreads_by_row(population.sigma, rows)
    z = _standardised(next(iter(population.regressors.values())).floats()) if violation else []
    if violation == "heteroskedasticity":
        factors = [math.exp(strength * max(-_LARGEST_Z, min(_LARGEST_Z, value))) for value in z]
        typical = math.sqrt(math.fsum(factor * factor for factor in factors) / len(z))
        spreads = [spread * factor / typical for spread, factor in zip(spreads, factors)]
    pairs = list(Timeline(rows.stamps).pairs) if violation == "autocorrelation" else []
    pairs.sort(key=lambda pair: rows.stamps[pair[0]])  # each error needs the one before it
    own_share = math.sqrt(1 - strength**2)
    while True:
        u = chance.normals(rows.n)
        for row, before in pairs:
            u[row] = strength * u[before] + own_share * u[row]
        if violation == "omitted variable":
            u = _correlated_with(z, u, strength)
        yield _with_errors(means, spreads, u)


def errors_in_words(population: Population, violation: str | None, strength: float) -> str:
    text = "The regressors stay the same, and the errors are drawn afresh"
    ending = f"but {_DESCRIPTIONS[violation]}" if violation else "and independent"
    ending = ending.format(s=strength, x=next(iter(population.regressors), ""))
    return f"{text}: {population.errors_in_words}, {ending}."


def _with_errors(means: Sequence[float], spreads: Sequence[float], u: Sequence[float]) -> Column:
    """Each row's mean, plus an error of its own spread. The draws u have a variance of 1."""
    values = [centre + spread * draw for centre, spread, draw in zip(means, spreads, u)]
    if not math.isfinite(sum(values)):
        raise PyregError("The simulated values do not fit in a float. Use other units.")
    return Column.from_floats(values)


def _spreads_by_row(sigma: float, rows: Sample) -> list[float]:
    """The standard deviation of each error. A row of weight w has the variance σ² / w."""
    if rows.weights is None:
        return [sigma] * rows.n
    return [sigma / math.sqrt(w) for w in rows.weights.floats()]


def _correlated_with(z: Sequence[float], own: Sequence[float], correlation: float) -> list[float]:
    """A mix of two unrelated variables of variance 1, which has that variance too."""
    own_share = math.sqrt(1 - correlation**2)
    return [correlation * shared + own_share * draw for shared, draw in zip(z, own)]


def _standardised(x: Sequence[float]) -> list[float]:
    if len(set(x)) < 2:
        raise PyregError("violation= needs a first regressor that varies.")
    centre, spread = rounded(mean(x)), stdev(x)
    return [(value - centre) / spread for value in x]


# An endogenous regressor.


class Endogeneity(NamedTuple):
    name: str  # that of the regressor x
    instruments: Mapping[Key, Column]
    first_stage: list[float]  # the mean of x in each row
    sigma: float  # of v
    correlation: float  # of v and u
    description: str


def of_two_stages(fit: Fit, population: Population) -> Endogeneity:
    """The fit's first stage is taken for the truth, and its residuals for the errors."""
    name, *more = (x.name for x in fit.regressors if x.term in fit.design.formula.endogenous)
    if more:
        raise PyregError(
            f"simulate can draw one endogenous regressor, and this fit has {1 + len(more)} "
            f"({listing([name, *more])}). Simulate a fit with just one."
        )
    rows, used = population.rows, fit.model.instruments
    instruments = {z.key: rows.column(z.key) for z in used}
    stage = _first_stage(population, name, instruments)
    if stage.regression.is_exact:
        raise PyregError(
            f"The instruments give {shorten(name)} exactly, so two stages are just least squares. "
            "Simulate the fit of ols."
        )
    correlation = 0.0
    if not fit.inference.is_exact:
        residuals = [stage.residuals, fit.sample.y - rows.y]
        (Svv, Svu), (_, Suu) = cross_products(residuals, rows.weights)
        correlation = Correlation(Svv, Svu, Suu).r
    description = (
        f"The fit's first stage, with {counted(len(used), 'instrument')} "
        f"({listing(z.name for z in used)}), is taken for the truth too."
    )
    sigma = standard_error(stage.regression.variation.error_variance)
    return Endogeneity(name, instruments, stage.fitted.floats(), sigma, correlation, description)


def of_first_regressor(
    population: Population, strength: float, relevance: float, chance: Chance
) -> Endogeneity:
    """Make up an instrument for it. `relevance` is their correlation, given the other regressors.

    The regressor keeps its spread and its fit on the others. What they leave of it is replaced by
    a part that the instrument moves, and v.
    """
    rows, name = population.rows, next(iter(population.regressors))
    variables = {
        term: {column for factor in factors for column in columns_in(factor.walk())}
        for term, factors in population.factors.items()
    }
    if tied := [term for term in variables if term != name and variables[term] & variables[name]]:
        raise PyregError(
            f"Endogeneity draws the first regressor, {shorten(name)}, afresh, but it is tied to "
            f"{listing(tied)}. Put a regressor first that stands in one term only."
        )
    on_others = _first_stage(population, name, instruments={})
    spread = standard_error(on_others.regression.variation.error_variance)
    draws = _standardised(chance.normals(rows.n))
    z = _with_errors([0.0] * rows.n, _spreads_by_row(1.0, rows), draws)
    means = (on_others.fitted + z * (relevance * spread)).floats()
    description = f"An instrument is made up, whose correlation with {name} is {relevance}"
    description += " given the other regressors." if len(population.regressors) > 1 else "."
    sigma = spread * math.sqrt(1 - relevance**2)
    return Endogeneity(name, {("instrument",): z}, means, sigma, strength, description)


def _first_stage(
    population: Population, name: str, instruments: Mapping[Key, Column]
) -> RegressionOnRows:
    """One regressor, on the others and the instruments."""
    Z = {**population.rows.X, **instruments}
    x = Z.pop(population.keys[name])
    return regress_sample(population.rows._replace(y=x, X=Z, instruments={}))


def endogenous_samples(
    population: Population, endogeneity: Endogeneity, chance: Chance
) -> Iterator[Sample]:
    rows, name = population.rows, endogeneity.name
    key, beta = population.keys[name], population.truth[name]
    rest_of_y = (rows.y - rows.X[key] * beta).floats()
    v_spreads = _spreads_by_row(endogeneity.sigma, rows)
    u_spreads = _spreads_by_row(population.sigma, rows)
    while True:
        v = chance.normals(rows.n)
        u = _correlated_with(v, chance.normals(rows.n), endogeneity.correlation)
        x = _with_errors(endogeneity.first_stage, v_spreads, v)
        means = [rest + beta * value for rest, value in zip(rest_of_y, x.floats())]
        y = _with_errors(means, u_spreads, u)
        yield rows._replace(y=y, X={**rows.X, key: x}, instruments=endogeneity.instruments)
