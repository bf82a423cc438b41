"""The samples of a simulation: as the classical assumptions have them, or with one broken.

Most hold the regressors fixed, and draw only the errors. With an endogenous regressor,

    x = its first stage + v,        y = Xβ + u,        and u is correlated with v.

Then the instruments and the other regressors stay the same. Each sample draws v and u, and so x.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..descriptive import Correlation, mean, stdev
from ..errors import PyregError, counted, listing, shorten
from ..exact import rounded
from ..fitting.fit import Fit
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..formula.design import columns_in
from ..formula.sample import Sample
from ..inference import standard_error
from ..numeric.column import Column
from ..numeric.kernels import cross_products
from ..numeric.periods import Timeline
from ..numeric.products import Key
from ..output.numbers import number
from .simulated_population import Chance, Population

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
        spreads = _growing_with(z, spreads, strength)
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
    text = "The regressors stay the same, and the errors are drawn afresh: "
    text += population.errors_in_words
    if not violation:
        return f"{text}, and independent."
    first = next(iter(population.regressors))
    return f"{text}, but {_DESCRIPTIONS[violation].format(s=strength, x=first)}."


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


def _growing_with(z: Sequence[float], spreads: Sequence[float], strength: float) -> list[float]:
    factors = [math.exp(strength * max(-_LARGEST_Z, min(_LARGEST_Z, value))) for value in z]
    typical = math.sqrt(math.fsum(factor * factor for factor in factors) / len(z))
    return [spread * factor / typical for spread, factor in zip(spreads, factors)]


# An endogenous regressor.

_MADE_UP_INSTRUMENT: Key = ("instrument",)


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
    return Endogeneity(name, {_MADE_UP_INSTRUMENT: z}, means, sigma, strength, description)


def _first_stage(
    population: Population, name: str, instruments: Mapping[Key, Column]
) -> RegressionOnRows:
    """One regressor, on the others and the instruments."""
    Z = {**population.rows.X, **instruments}
    x = Z.pop(population.keys[name])
    return regress_sample(population.rows._replace(y=x, X=Z, instruments={}))


def endogeneity_in_words(population: Population, endogeneity: Endogeneity) -> str:
    return (
        f"{endogeneity.description} Each sample draws afresh the error of {population.response} "
        f"({population.errors_in_words}) and the part of "
        f"{endogeneity.name} that no instrument moves. Those two have a correlation of "
        f"{number(endogeneity.correlation, 3)}, so {endogeneity.name} is endogenous."
    )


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
        yield rows._replace(
            y=_with_errors(means, u_spreads, u),
            X={**rows.X, key: x},
            instruments=endogeneity.instruments,
        )
