"""The algebraic properties of least squares, with both sides computed for one fit.

e = y − Xb and ŷ = Xb are combinations of the columns, so every sum of their products follows
from the exact sums. None of the identities is assumed on the way: a wrong b fails them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..matrix import dot
from ..models.linear_fit import LinearFit
from ..numeric.products import ONE, RESPONSE
from ..numeric.tolerances import SURE


class Identity(NamedTuple):
    statement: str
    left: Fraction
    right: Fraction
    holds: bool


def identities(fit: LinearFit, b: Sequence[Fraction], exactly: bool) -> Iterator[Identity]:
    regression = fit.regression
    sums, keys, has_dummies = regression.products, regression.all_keys, len(fit.design.absorb) > 1
    S = "Σw" if fit.design.weights else "Σ"
    yty = sums[RESPONSE, RESPONSE]
    x_fitted = sums.matrix(keys) @ b
    x_y = [sums[key, RESPONSE] for key in keys]
    y_fitted, fitted_fitted = dot(b, x_y), dot(b, x_fitted)
    e_e = yty - 2 * y_fitted + fitted_fitted

    def check(statement: str, left: Fraction, right: Fraction, squared_size: Fraction) -> Identity:
        holds = (left - right) ** 2 <= (0 if exactly else SURE**2 * squared_size)
        return Identity(statement, right if holds else left, right, holds)

    zero, weight, sum_y = Fraction(0), sums[ONE, ONE], sums[ONE, RESPONSE]
    sum_fitted = dot(b, [sums[ONE, key] for key in keys])
    if regression.constant:
        yield check(f"The residuals sum to zero: {S}e = 0", sum_y - sum_fitted, zero, weight * yty)
        means = sum_fitted / weight, sum_y / weight
        yield check("The fit passes through the means", *means, yty / weight)
    each = [
        check(f"No regressor is left in e: each {S}xe = 0", xy - xf, zero, sums[key, key] * yty)
        for key, xy, xf in zip(keys, x_y, x_fitted)
    ]
    yield min(each, key=lambda identity: identity.holds)
    yield check(f"Nor are the fitted values: {S}ŷe = 0", y_fitted - fitted_fitted, zero, yty**2)
    mean_y, mean_fitted = (s / weight if regression.constant else zero for s in (sum_y, sum_fitted))
    total = yty - mean_y * sum_y
    explained = fitted_fitted - 2 * mean_y * sum_fitted + mean_y * sum_y
    split = f"{S}y² = {S}ŷ² + {S}e²" if has_dummies else "Total = explained + residual"
    yield check(split, total, explained + e_e, yty**2)
    spreads = total * (fitted_fitted - mean_fitted * sum_fitted)
    if regression.is_centred and not has_dummies and regression.variation.explained_ss and spreads:
        squared = (y_fitted - mean_y * sum_fitted) ** 2 / spreads
        yield check(
            "R² is the squared correlation of y and ŷ", 1 - e_e / total, squared, yty / total
        )
