"""A population in which one regressor is correlated with the error, and has instruments.

    x = its first stage + v,        y = Xβ + u,        and u is correlated with v.

The instruments and the other regressors stay the same. Each sample draws v and u, and so x too.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..descriptive import Correlation
from ..errors import PyregError, counted, listing, shorten
from ..estimators.iv.iv import TwoStageFit
from ..fitting.on_rows import regress_sample
from ..formula.sample import Sample
from ..inference import standard_error
from ..numeric.column import Column
from ..numeric.kernels import cross_products
from ..numeric.products import Key
from ..output.numbers import number
from .chance import Chance
from .disturbances import correlated_with, spreads_by_row, standardised, with_errors
from .population import Population

_MADE_UP_INSTRUMENT: Key = ("instrument",)


class Endogeneity(NamedTuple):
    name: str  # that of the regressor x
    instruments: Mapping[Key, Column]
    first_stage: list[float]  # the mean of x in each row
    sigma: float  # of v
    correlation: float  # of v and u
    description: str


def of_two_stages(fit: TwoStageFit) -> Endogeneity:
    """The fit's first stage is taken for the truth, and its residuals for the errors."""
    if len(fit.endogenous) > 1:
        raise PyregError(
            f"simulate can draw one endogenous regressor, and this fit has {len(fit.endogenous)} "
            f"({listing(x.name for x in fit.endogenous)}). Simulate a fit with just one."
        )
    [(name, stage)] = fit.first_stage.items()
    if stage.is_exact:
        raise PyregError(
            f"The instruments give {shorten(name)} exactly, so two stages are just least squares. "
            "Simulate the fit of ols."
        )
    correlation = 0.0
    if not fit.is_exact:
        residuals = [stage.per_row.residuals, fit.per_row.residuals]
        (Svv, Svu), (_, Suu) = cross_products(residuals, fit.sample.weights)
        correlation = Correlation(Svv, Svu, Suu).r
    description = (
        f"The fit's first stage, with {counted(len(fit.instruments), 'instrument')} "
        f"({listing(z.name for z in fit.instruments)}), is taken for the truth too."
    )
    means = stage.per_row.fitted.floats()
    return Endogeneity(name, fit.sample.instruments, means, stage.sigma, correlation, description)


def of_first_regressor(
    population: Population, strength: float, relevance: float, chance: Chance
) -> Endogeneity:
    """Make up an instrument for it. `relevance` is their correlation, given the other regressors.

    The regressor keeps its spread and its fit on the others. What they leave of it is replaced by
    a part that the instrument moves, and v.
    """
    rows, name = population.rows, next(iter(population.regressors))
    x = population.coefficients[name]
    others = {term: other for term, other in population.coefficients.items() if term != name}
    if tied := [term for term, other in others.items() if other.variables & x.variables]:
        raise PyregError(
            f"Endogeneity draws the first regressor, {shorten(name)}, afresh, but it is tied to "
            f"{listing(tied)}. Put a regressor first that stands in one term only."
        )
    X = {other.key: rows.X[other.key] for other in others.values()}
    on_others = regress_sample(rows._replace(y=rows.X[x.key], X=X))
    spread = standard_error(on_others.regression.variation.error_variance)
    draws = standardised(chance.normals(rows.n))
    z = with_errors([0.0] * rows.n, spreads_by_row(1.0, rows), draws)
    means = (on_others.fitted + z * (relevance * spread)).floats()
    description = f"An instrument is made up, whose correlation with {name} is {relevance}"
    description += " given the other regressors." if len(population.regressors) > 1 else "."
    sigma = spread * math.sqrt(1 - relevance**2)
    return Endogeneity(name, {_MADE_UP_INSTRUMENT: z}, means, sigma, strength, description)


def endogeneity_in_words(population: Population, endogeneity: Endogeneity) -> str:
    at_weight = "" if population.rows.weights is None else " at weight 1"
    return (
        f"{endogeneity.description} Each sample draws afresh the error of {population.response} "
        f"(normal, with σ = {number(population.sigma)}{at_weight}) and the part of "
        f"{endogeneity.name} that no instrument moves. Those two have a correlation of "
        f"{number(endogeneity.correlation, 3)}, so {endogeneity.name} is endogenous."
    )


def endogenous_samples(
    population: Population, endogeneity: Endogeneity, chance: Chance
) -> Iterator[Sample]:
    rows, coefficient = population.rows, population.coefficients[endogeneity.name]
    beta = coefficient.truth
    rest_of_y = (rows.y - rows.X[coefficient.key] * beta).floats()
    v_spreads = spreads_by_row(endogeneity.sigma, rows)
    u_spreads = spreads_by_row(population.sigma, rows)
    while True:
        v = chance.normals(rows.n)
        u = correlated_with(v, chance.normals(rows.n), endogeneity.correlation)
        x = with_errors(endogeneity.first_stage, v_spreads, v)
        means = [rest + beta * value for rest, value in zip(rest_of_y, x.floats())]
        yield rows._replace(
            y=with_errors(means, u_spreads, u),
            X={**rows.X, coefficient.key: x},
            instruments=endogeneity.instruments,
        )
