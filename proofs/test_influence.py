"""Leverage, and what leaving out one row would do.

**Statement.** Let X have full rank and k + 1 columns, and let hᵢ = xᵢ'(X'X)⁻¹xᵢ.

1. The leverages lie between 0 and 1, and sum to k + 1. With an intercept for each group and
   nothing else, they are the rows' shares of their groups.
2. With uncorrelated errors of one variance σ², Var(eᵢ) = σ²(1 − hᵢ).
3. If hᵢ < 1, a fit made without row i misses it by eᵢ/(1 − hᵢ), and has a residual sum of squares
   lower by eᵢ²/(1 − hᵢ).
4. So the studentized residual is the t of a dummy for that row, and Cook's distance is the squared
   change in all the fitted values, over (k + 1)σ̂².
5. The variance inflation factor of xⱼ is 1/(1 − Rⱼ²), where Rⱼ² is that of xⱼ on the others.

**Derivation.** The hᵢ are the diagonal of H = X(X'X)⁻¹X', whose trace is that of (X'X)⁻¹X'X = I.
Since H = H'H, hᵢ ≥ hᵢ², which gives the bounds. With only groups each ŷ is its group's mean, in
which its own y has its share. The residuals are (I − H)u, and (I − H)² = I − H, which gives 2.

Replace yᵢ by what the other rows predict for it, yᵢ − m. The fit to all rows is then that of the
other rows, and passes through row i. But the replacement lowers ŷᵢ by hᵢm and so eᵢ by (1 − hᵢ)m,
which must be all of it: m = eᵢ/(1 − hᵢ). It moves the fitted values by m times a column of H, whose
squared length is hᵢ. That is Cook's distance, and the fall in e'e is meᵢ. A dummy for the row does
the same replacing, with the coefficient m. Its variance is σ²/(1 − hᵢ), and σ² is estimated from
the other rows, so its t is the studentized residual.

By Frisch–Waugh–Lovell, entry j of the diagonal of (X'X)⁻¹ is one over the residual sum of squares
of xⱼ on the others, which is its total sum of squares times 1 − Rⱼ².
"""

import math
from fractions import Fraction

import pytest
from hypothesis import assume

import pyreg
from pyreg.descriptive import deviation_products
from pyreg.least_squares import fitted_values, least_squares, residuals
from pyreg.matrix import Matrix, dot
from pyreg.methods.influence import influence
from pyreg.methods.panels import leverages_of_groups
from pyreg.methods.regression import leverages
from pyreg.methods.regressors import variance_inflation
from pyreg.moments import sums_of_products, with_intercept
from pyreg.numeric.groups import Groups
from pyreg.testing.strategies import data_sets, perhaps_weighted

from . import symbols
from .expectations import for_each_model
from .kinds import close_to, example, expectation, rounded, sampled, symbolic
from .rational import symbol
from .routes import minus, ols, variation


def fit(X, y, weights=None):
    return least_squares(sums_of_products(X, y, weights))


def residuals_of(X, y):
    return residuals(y, fitted_values(X, fit(X, y).b))


@symbolic
def test_the_leverages_of_any_three_points_sum_to_two():
    X = [[1, 1, 1], symbols.unknowns("x", 3)]
    assert leverages(X, fit(X, [0, 0, 0]).XtX_inverse).total() == 2


@sampled(perhaps_weighted(data_sets()))
def test_leverages_lie_between_0_and_1_and_sum_to_the_number_of_coefficients(drawn):
    (y, xs), w = drawn
    X = with_intercept(*xs)
    h = leverages(X, fit(X, y, w).XtX_inverse, w or 1)
    assert h.total() == len(xs) + 1
    assert all(0 < value <= 1 for value in h)


@example
def test_with_only_groups_a_leverage_is_the_rows_share_of_its_group():
    labels, w, x = "aabbb", [1, 3, 2, 2, 5], [0, 4, 1, 2, 7]
    dummies = [[int(label == level) for label in labels] for level in "ab"]
    groups = Groups(labels)
    shares = leverages_of_groups(groups.by_row(1 / groups.totals(w)), w)
    assert leverages(dummies, fit(dummies, x, w).XtX_inverse, w) == shares
    within = [residuals(x, fitted_values(dummies, fit(dummies, x, w).b))]
    absorbed = leverages(within, fit(within, x, w).XtX_inverse, w) + shares
    assert absorbed == leverages([*dummies, x], fit([*dummies, x], x, w).XtX_inverse, w)


@expectation
@for_each_model
def test_a_residual_has_the_variance_that_its_leverage_leaves(model):
    law = model.responses().map(lambda y: tuple(residuals_of(model.X, y)))
    h = leverages(model.X, fit(model.X, model.xs[0]).XtX_inverse)
    assert (1 - h) * model.u.variance == law.covariances.diagonal


@symbolic
def test_leaving_a_row_out_of_any_simple_regression():
    """The other rows are known only by their sums."""
    others = symbols.sums(symbols.Y, symbols.design(1))
    row, y = [[1], [symbol("x0")]], [symbol("y0")]
    whole, without = least_squares(others + sums_of_products(row, y)), least_squares(others)
    [h], [e] = leverages(row, whole.XtX_inverse), residuals(y, fitted_values(row, whole.b))
    [miss] = residuals(y, fitted_values(row, without.b))
    assert miss * (1 - h) == e
    assert whole.residual_ss - without.residual_ss == miss * e


@rounded
@sampled(data_sets())
def test_one_fit_shows_what_a_refit_without_the_first_row_would(data):
    y, X = data.y, with_intercept(*data.xs)
    whole, measures = fit(X, y), influence(X, y) if fit(X, y).residual_ss else None
    assume(measures and measures.leverage[0] < 1)
    without, sigma2 = fit(Matrix(X.rows[1:]), y[1:]), Fraction(whole.residual_ss, whole.df_residual)
    moves = minus(X @ whole.b, X @ without.b)
    assert measures.cooks_distance[0] == close_to(float(dot(moves, moves) / len(whole.b) / sigma2))
    fall = whole.residual_ss - without.residual_ss
    assert measures.standardized[0] ** 2 == close_to(float(fall / sigma2))


@example
@rounded
@pytest.mark.parametrize("n", [4, 6])
def test_the_studentized_residual_is_the_t_of_a_dummy_for_the_row(n):
    x, y = [0, 1, 2, 3, 5, 9][:n], [7, 1, 2, 6, 4, 9][:n]
    t = influence(with_intercept(x), y).studentized[0]
    assert t == close_to(ols(y, [x, [1] + [0] * (n - 1)]).t["x2"])
    assert t == close_to(pyreg.influence(ols(y, [x])).studentized[0])


@example
@rounded
def test_a_measure_is_undefined_if_the_other_rows_cannot_judge_the_row():
    alone = influence([[1, 1, 1], [0, 0, 1]], [1, 3, 9])
    assert (alone.leverage, alone.standardized[:2]) == ((0.5, 0.5, 1), close_to((-1, 1)))
    assert all(
        map(math.isnan, [alone.standardized[2], alone.cooks_distance[2], *alone.studentized])
    )


@sampled(data_sets(least=2))
@rounded
def test_the_inflation_factor_holds_the_r_squared_on_the_other_regressors(data):
    y, (x, *others) = data
    diagonal = fit(with_intercept(x, *others), y).XtX_inverse[1, 1]
    [inflation] = variance_inflation([deviation_products(x, x)], [diagonal])
    assert inflation.factor * (1 - inflation.r2) == 1
    assert inflation.r2 == variation(sums_of_products(with_intercept(*others), x)).r2
