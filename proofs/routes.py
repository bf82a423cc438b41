"""Run a regression by both of pyreg's routes, and insist that they agree.

The core goes from a matrix of Fractions to the answer. `pyreg.ols` parses a formula, sums packed
integers and eliminates in Decimals. Whatever a check reads from a `Regression` was computed both
ways: `fit.exact` must equal the core's answer, and each float must be within one unit in the last
place of it. So an identity checked here binds the fast path too.
"""

import math
from fractions import Fraction
from functools import cached_property

import pyreg
from pyreg.descriptive import centred_products
from pyreg.inference import (
    coefficient_covariance,
    confidence_intervals,
    critical_t,
    mean_variances,
    prediction_variances,
    standard_error,
)
from pyreg.least_squares import fitted_values, least_squares, residuals
from pyreg.matrix import Matrix
from pyreg.moments import sums_of_products, with_intercept
from pyreg.variation import analysis_of_variance, error_variance


def table(xs, **others):
    """Named columns. The regressors are x1, x2, …"""
    return {**{f"x{j}": x for j, x in enumerate(xs, 1)}, **others}


def ols(y, xs, intercept=True, columns=None, weights=None, **options):
    """`pyreg.ols` of y on the xs. The options may name further `columns`."""
    data = table(xs, y=y, **(columns or {}))
    if weights:
        data["w"], options["weights"] = weights, "w"
    return pyreg.ols("y ~ " + " + ".join([str(int(intercept)), *table(xs)]), data, **options)


def variation(sums):
    """The analysis of variance of a fit whose first column is the intercept."""
    total_ss = centred_products(sums.XtX[0, 0], sums.Xty[0], sums.Xty[0], sums.yty)
    return analysis_of_variance(least_squares(sums), total_ss, sums.n - 1)


def interval(estimate, x, kind, level=0.95):
    """At the point x, by the chapters."""
    X = Matrix([x])
    variances = mean_variances(coefficient_covariance(estimate), X)
    if kind == "prediction":
        variances = prediction_variances(
            variances, error_variance(estimate.residual_ss, estimate.df_residual)
        )
    c = critical_t(estimate.df_residual, level)
    return confidence_intervals(fitted_values(X, estimate.b), variances, c)[0]


def are_roundings(floats, values):
    """Whether each float is within one unit in the last place of its exact value."""
    pairs = zip(floats, values, strict=True)
    return all(abs(Fraction(near) - value) <= math.ulp(near) for near, value in pairs)


class Regression:
    """The regression of y on the xs. `estimate` is the core's result and `fit` the fast path's."""

    def __init__(self, y, xs, intercept=True, weights=None):
        self.y, self._intercept, self._weights = y, intercept, weights
        self.X = with_intercept(*xs) if intercept else Matrix.from_columns(xs)
        self.sums = sums_of_products(self.X, y, weights)
        self.estimate = least_squares(self.sums)
        self.b, _, self.residual_ss, self.df = self.estimate
        self.fit = fit = ols(y, xs, intercept, weights=weights)
        assert tuple(fit.exact.coef.values()) == self.b
        assert (fit.exact.residual_ss, fit.df_residual) == (self.residual_ss, self.df)
        assert are_roundings([*fit.coef.values(), fit.residual_ss], [*self.b, self.residual_ss])

    @cached_property
    def fitted(self):
        values = tuple(fitted_values(self.X, self.b))
        assert self.fit.exact.fitted == values
        return values

    @cached_property
    def residuals(self):
        values = tuple(residuals(self.y, self.fitted))
        assert self.fit.exact.residuals == values
        return values

    @cached_property
    def variation(self):
        assert self._intercept, "the core's analysis of variance takes an intercept for granted"
        split, fit = variation(self.sums), self.fit
        for name in ("total_ss", "explained_ss", "residual_ss", "r2"):
            assert getattr(fit.exact, name) == getattr(split, name)
            assert are_roundings([getattr(fit, name)], [getattr(split, name)])
        return split

    @cached_property
    def V(self):
        V = coefficient_covariance(self.estimate)
        assert are_roundings(self.fit.se.values(), map(Fraction, map(standard_error, V.diagonal)))
        return V


def plus(u, v):
    return tuple(a + b for a, b in zip(u, v, strict=True))


def times(factor, v):
    return tuple(factor * value for value in v)


def minus(u, v):
    return plus(u, times(-1, v))
