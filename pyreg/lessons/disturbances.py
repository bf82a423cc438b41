"""The errors of each sample: as the classical assumptions have them, or with one broken."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..descriptive import mean, stdev
from ..errors import PyregError
from ..exact import rounded
from ..formula.sample import Sample
from ..formula.timeline import earlier_rows
from ..numeric.column import Column
from ..output.numbers import number
from .chance import Chance
from .population import Population

_DESCRIPTIONS = {
    "heteroskedasticity": "their spread is proportional to exp({s} z), where z is {x} standardised",
    "autocorrelation": "each has a correlation of {s} with the one before it",
    "omitted variable": "they hide an omitted variable, so their correlation with {x} is {s}",
}
VIOLATIONS = (*_DESCRIPTIONS, "endogeneity")  # the last moves x too, and is in endogeneity.py
_LARGEST_Z = 3  # so that one far row does not take all of the variance


def responses(
    population: Population, violation: str | None, strength: float, chance: Chance
) -> Iterator[Column]:
    """y in one sample after another. Whatever is violated, the errors' variance averages σ²."""
    rows = population.rows
    means, spreads = rows.y.floats(), spreads_by_row(population.sigma, rows)
    z = standardised(next(iter(population.regressors.values())).floats()) if violation else []
    if violation == "heteroskedasticity":
        spreads = _growing_with(z, spreads, strength)
    pairs = _rows_after_another(rows) if violation == "autocorrelation" else []
    own_share = math.sqrt(1 - strength**2)
    while True:
        u = chance.normals(rows.n)
        for row, before in pairs:
            u[row] = strength * u[before] + own_share * u[row]
        if violation == "omitted variable":
            u = correlated_with(z, u, strength)
        yield with_errors(means, spreads, u)


def errors_in_words(population: Population, violation: str | None, strength: float) -> str:
    text = (
        "The regressors stay the same, and the errors are drawn afresh: normal, with "
        f"σ = {number(population.sigma)}"
    )
    if population.rows.weights is not None:
        text += " at weight 1"
    if not violation:
        return f"{text}, and independent."
    first = next(iter(population.regressors))
    return f"{text}, but {_DESCRIPTIONS[violation].format(s=strength, x=first)}."


def with_errors(means: Sequence[float], spreads: Sequence[float], u: Sequence[float]) -> Column:
    """Each row's mean, plus an error of its own spread. The draws u have a variance of 1."""
    values = [centre + spread * draw for centre, spread, draw in zip(means, spreads, u)]
    if not math.isfinite(sum(values)):
        raise PyregError("The simulated values do not fit in a float. Use other units.")
    return Column.from_floats(values)


def spreads_by_row(sigma: float, rows: Sample) -> list[float]:
    """The standard deviation of each error. A row of weight w has the variance σ² / w."""
    if rows.weights is None:
        return [sigma] * rows.n
    return [sigma / math.sqrt(w) for w in rows.weights.floats()]


def correlated_with(z: Sequence[float], own: Sequence[float], correlation: float) -> list[float]:
    """A mix of two unrelated variables of variance 1, which has that variance too."""
    own_share = math.sqrt(1 - correlation**2)
    return [correlation * shared + own_share * draw for shared, draw in zip(z, own)]


def standardised(x: Sequence[float]) -> list[float]:
    if len(set(x)) < 2:
        raise PyregError("violation= needs a first regressor that varies.")
    centre, spread = rounded(mean(x)), stdev(x)
    return [(value - centre) / spread for value in x]


def _growing_with(z: Sequence[float], spreads: Sequence[float], strength: float) -> list[float]:
    factors = [math.exp(strength * max(-_LARGEST_Z, min(_LARGEST_Z, value))) for value in z]
    typical = math.sqrt(math.fsum(factor * factor for factor in factors) / len(z))
    return [spread * factor / typical for spread, factor in zip(spreads, factors)]


def _rows_after_another(rows: Sample) -> list[tuple[int, int]]:
    """Each row that has one a period before it, with that row, in the order of time."""
    stamps = list(rows.stamps)
    earlier = earlier_rows(stamps, 1)
    in_time = sorted(range(rows.n), key=stamps.__getitem__)
    return [(row, before) for row in in_time if (before := earlier[row]) is not None]
