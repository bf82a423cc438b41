"""The algebraic properties of least squares, with both sides computed for one fit.

e = y − Xb and ŷ = Xb are combinations of the columns, so every sum of their products follows
from the exact sums. None of the identities is assumed on the way: a wrong b fails them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..descriptive import Correlation, centred_products
from ..fits.linear_fit import LinearFit
from ..least_squares import residual_ss_at
from ..matrix import dot
from ..numeric.products import ONE, RESPONSE
from ..numeric.tolerances import SURE

_ZERO = Fraction(0)


class Identity(NamedTuple):
    statement: str
    left: Fraction
    right: Fraction
    holds: bool


def identities(fit: LinearFit, b: Sequence[Fraction], exactly: bool) -> Iterator[Identity]:
    """Unless b is known `exactly`, two sides need agree only in the sure digits."""

    def check(statement: str, left: Fraction, right: Fraction, squared_size: Fraction) -> Identity:
        squared_allowance = 0 if exactly else SURE**2 * squared_size
        if (left - right) ** 2 <= squared_allowance:
            return Identity(statement, right, right, holds=True)
        return Identity(statement, left, right, holds=False)

    regression, sum_of = fit.regression, "Σw" if fit.design.weights else "Σ"
    products, keys = regression.products, regression.all_keys
    sums = products.sums(keys)
    n, sum_y, yty = products[ONE, ONE], products[ONE, RESPONSE], sums.yty
    X_times_fitted = sums.XtX @ b
    sum_fitted = dot(b, [products[ONE, key] for key in keys])
    y_times_fitted, fitted_squares = dot(b, sums.Xty), dot(b, X_times_fitted)
    residual_ss = residual_ss_at(sums, b)

    if regression.constant:
        yield check(f"The residuals sum to zero: {sum_of}e = 0", sum_y - sum_fitted, _ZERO, n * yty)
        yield check("The fit passes through the means", sum_fitted / n, sum_y / n, yty / n)

    statement = f"No regressor is left in e: each {sum_of}xe = 0"
    by_regressor = [
        check(statement, with_y - with_fitted, _ZERO, square * yty)
        for with_y, with_fitted, square in zip(sums.Xty, X_times_fitted, sums.XtX.diagonal)
    ]
    yield next((identity for identity in by_regressor if not identity.holds), by_regressor[0])
    statement = f"Nor are the fitted values: {sum_of}ŷe = 0"
    yield check(statement, y_times_fitted - fitted_squares, _ZERO, yty**2)

    # From here on, y and ŷ are measured from their means if the model has a constant.
    Syy, Syf, Sff, explained_ss = yty, y_times_fitted, fitted_squares, fitted_squares
    if regression.constant:
        Syy = products.centred(RESPONSE, RESPONSE)
        Sff = centred_products(n, sum_fitted, sum_fitted, fitted_squares)
        Syf = centred_products(n, sum_y, sum_fitted, y_times_fitted)
        explained_ss = Sff + (sum_fitted - sum_y) ** 2 / n  # Σ(ŷ − ȳ)², whatever the mean of ŷ
    has_dummies = len(fit.design.absorb) > 1
    statement = "Total = explained + residual"
    if has_dummies:  # then ŷ holds the further effects too, and is not what the regressors explain
        statement = f"{sum_of}y² = {sum_of}ŷ² + {sum_of}e²"
    yield check(statement, Syy, explained_ss + residual_ss, yty**2)

    has_correlation = regression.variation.explained_ss and Syy and Sff
    if regression.is_centred and not has_dummies and has_correlation:
        r2 = regression.variation._replace(total_ss=Syy, residual_ss=residual_ss).r2
        squared = Correlation(Syy, Syf, Sff).r2
        yield check("R² is the squared correlation of y and ŷ", r2, squared, yty / Syy)
