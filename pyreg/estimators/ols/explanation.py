"""The work behind a least-squares fit, from its sums to the identities that it must obey."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...descriptive import Correlation, centred_products
from ...errors import counted, listing, shorten
from ...fitting.estimates import ByTerm
from ...least_squares import residual_ss_at
from ...matrix import dot
from ...numeric.products import ONE, RESPONSE
from ...numeric.tolerances import SURE
from ...output.document import Block, Heading, Paragraph, Table
from ...output.lesson import Lesson
from .ols import OlsFit
from .solution import Solution
from .standard_errors import covariance_matrix, inverse_matrix, standard_errors, tests_and_intervals
from .worksheet import association, coefficients, covariance_and_correlation, sums_of_squares


class Explanation(Lesson):
    """That of least squares. Its sums and matrices are Fractions; with absorbed effects, "within".

    `covariance` and `r` are those of y and a single regressor, or None.
    """

    def __init__(self, fit: OlsFit) -> None:
        solution = Solution(fit)
        self.formula, self.n, self.columns = fit.formula, fit.n, list(solution.names.values())
        self.XtX = solution.sums.matrix(list(solution.names)).rows
        self.Xty = [solution.sums[key, RESPONSE] for key in solution.names]
        self.XtX_inverse, self.V = inverse_matrix(solution).rows, covariance_matrix(solution).rows
        self.coef = ByTerm(fit.coef, (solution.b[x.key] for x in fit.regressors))
        self.se, self.t, self.p, self.r2, self.adj_r2 = fit.se, fit.t, fit.p, fit.r2, fit.adj_r2
        self.covariance, self.r = association(solution)
        self.total_ss = solution.variation.total_ss
        self.residual_ss = solution.variation.residual_ss
        self.explained_ss = solution.variation.explained_ss
        self.identities = list(identities(fit, list(solution.b.values()), solution.is_in_fractions))
        self._blocks = [
            Heading(f"The work behind {fit.formula}"),
            Paragraph(" ".join(_introduction(solution))),
            *coefficients(solution),
            *sums_of_squares(solution),
            *covariance_and_correlation(solution),
            *standard_errors(solution),
            *tests_and_intervals(solution),
            *self._identities(solution),
        ]

    def _identities(self, solution: Solution) -> Iterator[Block]:
        how_well = "exactly" if solution.is_in_fractions else "to 25 digits"
        rows = [
            [statement, solution.number(left), solution.number(right), how_well if holds else "NO"]
            for statement, left, right, holds in self.identities
        ]
        yield Heading("The identities, checked on this fit", 2)
        yield Table(["", "Left", "Right", "Holds"], rows, "lrrl")


def _introduction(solution: Solution) -> Iterator[str]:
    fit, design = solution.fit, solution.fit.design
    meanings = {"y": fit.response}
    for key, name in solution.names.items():
        if key != ONE:
            meanings["x" if key == solution.only_regressor else solution.symbol(key, "x")] = name
    renamed = [f"{symbol} is {name}" for symbol, name in meanings.items() if symbol != name]
    yield f"There are n = {fit.n:,} rows" + (f"; {listing(renamed, 6)}." if renamed else ".")
    if fit.left_out:
        yield fit.left_out
    if solution.has_intercept and solution.only_regressor is None:
        yield "The first column of X is all ones, for the intercept b₀."
    if design.weights:
        yield f"Every sum and mean is weighted by w, which is {shorten(design.weights)}."
    if design.absorb:
        yield (
            f"To absorb the effects of {shorten(design.absorb[0])}, y and each x are measured "
            "from their means in that group, which leaves no intercept."
        )
    if solution.dummies:
        dummies = counted(len(solution.dummies), "more column")
        yield f"The effects of {listing(design.absorb[1:])} enter as dummies, in {dummies}."
    if not fit.has_rows:
        yield "The fit has no rows, so only their sums are shown."
    yield "Decimals are rounded for show; the work is done without that rounding."


class Identity(NamedTuple):
    statement: str
    left: Fraction
    right: Fraction
    holds: bool


def identities(fit: OlsFit, b: Sequence[Fraction], exactly: bool) -> Iterator[Identity]:
    """Unless b is known `exactly`, two sides need agree only in the sure digits."""

    def check(statement: str, left: Fraction, right: Fraction, squared_size: Fraction) -> Identity:
        squared_allowance = 0 if exactly else SURE**2 * squared_size
        if (left - right) ** 2 <= squared_allowance:
            return Identity(statement, right, right, holds=True)
        return Identity(statement, left, right, holds=False)

    regression, sum_of = fit.regression, "Σw" if fit.design.weights else "Σ"
    products, keys = regression.products, regression.all_keys
    sums = products.sums(keys)
    n, sum_y, yty, zero = products[ONE, ONE], products[ONE, RESPONSE], sums.yty, Fraction(0)
    X_times_fitted = sums.XtX @ b
    sum_fitted = dot(b, [products[ONE, key] for key in keys])
    y_times_fitted, fitted_squares = dot(b, sums.Xty), dot(b, X_times_fitted)
    residual_ss = residual_ss_at(sums, b)

    if regression.constant:
        yield check(f"The residuals sum to zero: {sum_of}e = 0", sum_y - sum_fitted, zero, n * yty)
        yield check("The fit passes through the means", sum_fitted / n, sum_y / n, yty / n)

    statement = f"No regressor is left in e: each {sum_of}xe = 0"
    by_regressor = [
        check(statement, with_y - with_fitted, zero, square * yty)
        for with_y, with_fitted, square in zip(sums.Xty, X_times_fitted, sums.XtX.diagonal)
    ]
    yield next((identity for identity in by_regressor if not identity.holds), by_regressor[0])
    statement = f"Nor are the fitted values: {sum_of}ŷe = 0"
    yield check(statement, y_times_fitted - fitted_squares, zero, yty**2)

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
