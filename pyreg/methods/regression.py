"""What does the rest of the course need from Part I?

One tool. Nearly every later method runs least squares again, on columns of its own choosing: on the
residuals, on fitted values, on rows that it has transformed. So this chapter gathers Part I under
one name, `regress(X, y)`, and the later ones are written with it.

X is a Matrix or a list of columns, and holds the intercept's column of ones if there is to be one.

Each later method takes `regress` as its last argument. Left alone, it is the one below, in exact
fractions. A fit passes one that gives the same answers more quickly, and that brings along the
fit's weights, fixed effects and kind of standard errors. The method itself need not know.
"""

from __future__ import annotations

from functools import cached_property
from typing import Protocol

from ..elimination import diagonal_pivot, eliminate
from ..exact import Number
from ..inference import Outcome, coefficient_covariance, f_outcome, mean_variances, wald_statistic
from ..least_squares import Estimate, fitted_values, least_squares, residuals
from ..matrix import Matrix, Vector
from ..moments import sums_of_products
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.kernels import cross_products
from ..variation import analysis_of_variance


def leverages(X: Variables, XtX_inverse: Matrix, weights: Values | Number = 1) -> Column:
    """h = x'(X'X)⁻¹x: the weight that the y of a row x has in its own fitted value.

    See influence.py for why. With weights, it is w x'(X'WX)⁻¹x. Together the h add up to k + 1.

    >>> print(*leverages([[1, 1, 1], [0, 1, 2]], Matrix([["5/6", "-1/2"], ["-1/2", "1/2"]])))
    5/6 1/3 5/6
    """
    return mean_variances(XtX_inverse, X) * weights


class Regression:
    """Least squares of y on the columns X, and what follows from it.

    >>> line = Regression([[1, 1, 1], [0, 1, 2]], [1, 2, 4])
    >>> print(*line.b, "|", *line.residuals, "|", line.r2)
    5/6 3/2 | 1/6 -1/3 1/6 | 27/28
    """

    def __init__(self, X: Variables, y: Values, weights: Values | None = None) -> None:
        self.X, self.y = columns_of(X), column_of(y)
        self.weights = None if weights is None else column_of(weights)

    @cached_property
    def estimate(self) -> Estimate:
        return least_squares(sums_of_products(self.X, self.y, self.weights))

    @property
    def b(self) -> Vector:
        return self.estimate.b

    @property
    def residual_ss(self) -> Number:
        return self.estimate.residual_ss

    @property
    def df_residual(self) -> int:
        return int(self.estimate.df_residual)

    @cached_property
    def fitted(self) -> Column:
        return fitted_values(self.X, self.b)

    @cached_property
    def residuals(self) -> Column:
        return residuals(self.y, self.fitted)

    @cached_property
    def r2(self) -> Number:
        """The total sum of squares is what an intercept alone would leave."""
        flat = Regression([[1] * len(self.y)], self.y, self.weights)
        return analysis_of_variance(self.estimate, flat.residual_ss, flat.df_residual).r2

    @cached_property
    def leverages(self) -> Column:
        weights = 1 if self.weights is None else self.weights
        return leverages(self.X, self.estimate.XtX_inverse, weights)

    @cached_property
    def V(self) -> Matrix:
        return coefficient_covariance(self.estimate)

    def test_of_last(self, q: int) -> Outcome:
        """The F test that the last q coefficients are all zero."""
        R = Matrix(Matrix.identity(len(self.b)).rows[-q:])
        return f_outcome(wald_statistic(self.b, self.V, R, [0] * q), q, self.df_residual)


def regress(X: Variables, y: Values, weights: Values | None = None) -> Regression:
    """The regression on those columns that are not combinations of the ones before them.

    A method may well try such a column. A dummy, which is 1 in the rows of some group and 0
    elsewhere, is its own square. The repeat could add nothing, and elimination finds it no pivot.

    >>> dummy = [0, 1, 1]
    >>> print(*regress([[1, 1, 1], dummy, dummy], [1, 2, 4]).b)
    1 2
    """
    columns = columns_of(X)
    steps = eliminate(cross_products(columns), choose_pivot=diagonal_pivot).steps
    return Regression([columns[step.column] for step in steps], y, weights)


class Regress(Protocol):
    """Any function that does what `regress` does."""

    def __call__(self, X: Variables, y: Values, weights: Values | None = None) -> Regression: ...


def added_terms_test(
    X: Variables, added: Variables, y: Values, regress: Regress = regress
) -> Outcome:
    """Do further regressors help? Put them in, and test that their coefficients are all zero.

    Many named tests are this one, with a particular choice of what to add.

    Theory: proofs/test_added_terms.py.

    Here are five points. Does a parabola fit them better than a line?

    >>> x, y = [-2, -1, 0, 1, 2], [4, 0, 0, 2, 4]
    >>> outcome = added_terms_test([[1, 1, 1, 1, 1], x], added=[[v * v for v in x]], y=y)
    >>> outcome.statistic, outcome.distribution, round(outcome.p, 3)
    (17.5, FisherF(1, 2), 0.053)
    """
    smaller = regress(X, y)
    larger = regress([*columns_of(X), *columns_of(added)], y)
    return larger.test_of_last(smaller.df_residual - larger.df_residual)
