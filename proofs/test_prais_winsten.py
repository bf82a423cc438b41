"""For a known ρ, Prais–Winsten is generalised least squares, with gaps in time or without.

**Statement.** Let y = Xβ + u, with X of full rank. Let uₜ = ρuₜ₋₁ + εₜ, where |ρ| < 1 and the εₜ
are uncorrelated, with the variance σ². The rows may be of any periods, in one series or in several
that are independent. Call the errors' covariance Ω.

1. The quasi-differences of the errors are uncorrelated, with variances of σ² over their weights.
2. So weighted least squares on quasi-differences is GLS: b = (X'Ω⁻¹X)⁻¹X'Ω⁻¹y, and
   Var(b) = (X'Ω⁻¹X)⁻¹.

A fit estimates ρ. It is then GLS for that estimate, which is also the ρ̂ of its own residuals.

**Derivation.** Errors m periods apart have the covariance ρᵐσ²/(1 − ρ²). Substituting m times,

    uₜ − ρᵐuₜ₋ₘ = εₜ + ρεₜ₋₁ + … , with m terms in all,

which holds only the ε since the row last seen. No two quasi-differences share an ε, and the
variance of this one is σ²(1 + ρ² + …) = σ²(1 − ρ²ᵐ)/(1 − ρ²). A first row is the case of endless m.
With A for the transformation and W for the weights, AΩA' = σ²W⁻¹, and so A'WA = σ²Ω⁻¹.

**Dropping the first row**, as Cochrane and Orcutt do, gives another estimator, with more variance.
"""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.elimination import inverse, solve
from pyreg.least_squares import coefficients, least_squares, residuals
from pyreg.matrix import Matrix
from pyreg.methods.serial_correlation import QuasiDifferences, prais_winsten, rho_hat
from pyreg.moments import sums_of_products, with_intercept
from pyreg.numeric.groups import Timeline
from pyreg.testing.strategies import data_sets

from .kinds import close_to, counterexample, example, rounded, sampled, symbolic
from .rational import symbol

rhos = st.sampled_from([Fraction(-1, 2), Fraction(0), Fraction(1, 3), Fraction(2, 3)])


def covariance_of_errors(stamps, rho):
    """Ω, for σ² = 1."""
    return Matrix(
        [rho ** abs(s - t) / (1 - rho * rho) if a == b else 0 for b, t in stamps] for a, s in stamps
    )


def transformed(columns, stamps, rho):
    """The quasi-differences of some columns, and their weights."""
    star = QuasiDifferences(rho, Timeline(stamps))
    return [star(x) for x in columns], star.weights


@symbolic
@pytest.mark.parametrize(
    "stamps",
    [
        [("", 0), ("", 1), ("", 2)],
        [("", 5), ("", 0), ("", 2), ("", 1)],
        [("a", 0), ("b", 1), ("a", 1), ("b", 3)],
    ],
    ids=["one series", "a gap, and rows out of order", "a panel"],
)
def test_the_transformed_errors_are_uncorrelated_and_the_weights_equalise_them(stamps):
    rho, identity = symbol("ρ"), Matrix.identity(len(stamps))
    columns, weights = transformed(identity.rows, stamps, rho)
    A = Matrix.from_columns(columns)
    covariance = A @ covariance_of_errors(stamps, rho) @ A.T
    assert Matrix([w * entry for entry in row] for w, row in zip(weights, covariance)) == identity


@sampled(data_sets(most=2), rhos)
def test_it_is_generalised_least_squares(data, rho):
    stamps = [("", row + row // 3) for row in range(len(data.y))]  # a gap after every third row
    X = [[1] * len(data.y), *data.xs]
    (y, *columns), weights = transformed([data.y, *X], stamps, rho)
    fit = least_squares(sums_of_products(columns, y, weights))
    weighted = Matrix(X) @ inverse(covariance_of_errors(stamps, rho))
    assert fit.b == tuple(solve(weighted @ Matrix(X).T, weighted @ data.y))
    assert fit.XtX_inverse == inverse(weighted @ Matrix(X).T)


@rounded
@example
def test_a_fit_is_gls_at_the_rho_of_its_own_residuals():
    data = {"t": [0, 1, 2, 4, 5, 6, 7], "x": [2, 7, 1, 8, 2, 8, 1], "y": [3, 5, 4, 9, 5, 6, 1]}
    fit, X = pyreg.prais_winsten("y ~ x", data, time="t"), with_intercept(data["x"])
    omega = covariance_of_errors([("", t) for t in data["t"]], Fraction(fit.rho))
    weighted = X.T @ inverse(omega)
    b = solve(weighted @ X, weighted @ data["y"])
    assert [*fit.coef.values()] == close_to([*map(float, b)])
    neighbours = [(1, 0), (2, 1), (4, 3), (5, 4), (6, 5)]
    assert fit.rho == close_to(float(rho_hat(fit.residuals, neighbours)), 1e-10)


@rounded
@example
def test_the_iterations_start_from_least_squares_and_end_where_the_fit_does():
    x, y = [2, 7, 1, 8, 2, 8, 1], [3, 5, 4, 9, 5, 6, 1]
    X, neighbours = with_intercept(x), [(t, t - 1) for t in range(1, 7)]
    rho, regression, iterations, _ = prais_winsten(X, y)
    assert iterations[0] == (0, coefficients(X, y))
    for (_, b), (next_rho, _) in pairwise(iterations):
        assert next_rho == float(rho_hat(residuals(y, X @ b), neighbours))
    assert abs(rho - iterations[-2].rho) < 1e-13 < abs(rho - iterations[-4].rho)
    fit = pyreg.prais_winsten("y ~ x", {"x": x, "y": y})
    assert [fit.rho, *fit.coef.values()] == close_to([rho, *map(float, regression.b)])
    assert fit.se["x"] ** 2 == close_to(float(regression.V[1, 1]))


@counterexample
@pytest.mark.parametrize("y", [[1, 1, 1], [1, -2, 4]])
def test_errors_that_do_not_die_away_have_no_such_transformation(y):
    with pytest.raises(pyreg.DataError):
        prais_winsten([[0, 0, 0, 1]], [*y, 9], Timeline([("a", 0), ("a", 1), ("a", 2), ("b", 0)]))


@counterexample
def test_dropping_the_first_row_costs_precision():
    stamps, X = [("", t) for t in range(5)], [[1] * 5, [0, 1, 2, 3, 4]]
    columns, weights = transformed(X, stamps, Fraction(2, 3))
    kept, dropped = (
        least_squares(sums_of_products(columns, [0] * 5, w)).XtX_inverse[1, 1]
        for w in (weights, weights * [0, 1, 1, 1, 1])
    )
    assert dropped > 2 * kept
