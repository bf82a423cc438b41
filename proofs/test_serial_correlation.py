"""Durbin and Watson's d, the slope ρ̂, and what independent errors make of them.

**Statement.** Let e = Mu be the residuals of a series of n periods, where M = I − X(X'X)⁻¹X'. Let
ρ̂ be the slope of eₜ on eₜ₋₁, and d = e'Ae/e'e, where e'Ae = Σ(eₜ − eₜ₋₁)².

1. d = 2(1 − ρ̂) but for the two ends. Exactly, dΣe² = 2(1 − ρ̂)(Σe² − eₙ²) − e₁² + eₙ².
2. Independent errors of one variance give residuals with E(Σeₜeₜ₋₁) = −σ²Σxₜ'(X'X)⁻¹xₜ₋₁.
3. If they are also normal, d is distributed as Σλz²/Σz², for m = n − k − 1 standard normals z and
   the eigenvalues λ of MAM. Its mean is λ̄, and its variance 2Σ(λ − λ̄)²/(m(m + 2)).

**Derivation.** Σ(eₜ − eₜ₋₁)² multiplies out to (Σe² − e₁²) + (Σe² − eₙ²) − 2Σeₜeₜ₋₁, and the last
sum is ρ̂(Σe² − eₙ²), which is 1. The residuals have the covariance σ²M, which is 2.

The residuals lie in a space of m dimensions. Take MAM's eigenvectors for its axes, and the
coordinates of u are independent normals, which gives the ratio in 3. Each z²/Σz² is a beta variable
of mean 1/m, from whose moments the rest follows.

**In a short series** the ends matter, and d can be far from 2(1 − ρ̂).
"""

import math

import pytest

from pyreg.distributions import FisherF
from pyreg.least_squares import coefficients, fitted_values, least_squares, residuals
from pyreg.matrix import Matrix, dot
from pyreg.methods.regression import regress
from pyreg.methods.serial_correlation import (
    breusch_godfrey,
    changes,
    durbin_watson,
    durbin_watson_statistic,
    now_and_before,
    rho_hat,
)
from pyreg.moments import sums_of_products, with_intercept
from pyreg.numeric.groups import Timeline
from pyreg.numeric.kernels import cross_products
from pyreg.numeric.laws.durbin_watson import (
    BetaLaw,
    ExactLaw,
    null_eigenvalues,
    null_moments,
    times_A,
)

from .expectations import for_each_model
from .kinds import close_to, counterexample, example, expectation, rounded, symbolic
from .symbols import unknowns


def one_series(periods):
    return [(t, t - 1) for t in range(1, periods)]


def inverse_of(X):
    return least_squares(sums_of_products(X, [0] * len(X))).XtX_inverse


@symbolic
@pytest.mark.parametrize("periods", [2, 3, 5])
def test_d_is_twice_one_less_rho_but_for_the_ends(periods):
    e, pairs = unknowns("e", periods), one_series(periods)
    first, last, total = e[0] * e[0], e[-1] * e[-1], dot(e, e)
    d, rho = durbin_watson_statistic(e, pairs), rho_hat(e, pairs)
    assert d * total == 2 * (1 - rho) * (total - last) - first + last


@symbolic
def test_rho_hat_is_the_slope_on_the_lag():
    e, pairs = unknowns("e", 4), one_series(4)
    now, before = now_and_before(e, pairs)
    assert [rho_hat(e, pairs)] == list(coefficients([before], now))


@counterexample
def test_in_a_short_series_the_ends_matter():
    e, pairs = [1, 0, 0, -1], one_series(4)
    assert (rho_hat(e, pairs), durbin_watson_statistic(e, pairs)) == (0, 1)


@expectation
@for_each_model
def test_the_fit_correlates_the_residuals_of_independent_errors(model):
    X, pairs = model.X, one_series(len(model.X))
    e = model.responses().map(lambda y: residuals(y, fitted_values(X, coefficients(X, y))))
    variance = e.map(lambda e: dot(e, e)).mean / (len(X) - len(X.T))
    H = X @ inverse_of(X) @ X.T
    products = e.map(lambda e: dot(*now_and_before(e, pairs))).mean
    assert products == -variance * sum(H[row, before] for row, before in pairs)


@rounded
@example
@pytest.mark.parametrize("order", [1, 2])
def test_breusch_godfrey_is_n_times_the_r2_of_the_residuals_on_their_lags(order):
    e = list(regress(X, Y).residuals)
    lags = [[0] * k + e[:-k] for k in range(1, order + 1)]
    outcome = breusch_godfrey(X, Y, order)
    assert outcome.statistic == close_to(float(7 * regress([*X.T, *lags], e).r2))
    assert outcome.distribution.df == (order,)


X = with_intercept([0, 1, 3, 2, 7, 7, 4], [1, 0, 0, 1, 1, 0, 0])
Y = [1, 4, 2, 8, 5, 7, 3]
PAIRS = [(1, 0), (2, 1), (3, 2), (5, 4), (6, 5)]  # two series, of four periods and of three
DX = [changes(x, PAIRS) for x in X.T]


def moments_of_d():
    XtAAX = cross_products([times_A(x, PAIRS) for x in X.T])
    return null_moments(cross_products(DX), XtAAX, inverse_of(X), PAIRS, df=4)


def traces_of_powers(count):
    """Those of MA, multiplied out in full. They are Σλ, Σλ², and so on."""
    D = Matrix.from_columns(changes(unit, PAIRS) for unit in Matrix.identity(7))
    MA = (Matrix.identity(7) - X @ inverse_of(X) @ X.T) @ D.T @ D
    power = Matrix.identity(7)
    return [sum((power := power @ MA).diagonal) for _ in range(count)]


@example
@rounded
def test_the_eigenvalues_are_those_of_mam():
    values = null_eigenvalues(Matrix.from_columns(DX), inverse_of(X), PAIRS, df=4)
    found = [sum(value**power for value in values) for power in (1, 2, 3, 4)]
    assert found == close_to(list(map(float, traces_of_powers(4))), 1e-10)


@example
def test_the_moments_of_d_follow_from_two_traces():
    total, squares = traces_of_powers(2)
    assert moments_of_d() == (total / 4, 2 * (squares - total**2 / 4) / (4 * 6))


def moments_by_integral(law):
    """E(x) = ∫P(X > x)dx and E(x²) = ∫2xP(X > x)dx, by the midpoint rule."""
    step = law.high / 200
    points = [(i + 0.5) * step for i in range(200)]
    areas = [law.sf(x) * step for x in points]
    return sum(areas), 2 * dot(points, areas) - sum(areas) ** 2


@example
@rounded
def test_both_laws_have_those_moments():
    mean, variance = map(float, moments_of_d())
    exact = ExactLaw(null_eigenvalues(Matrix.from_columns(DX), inverse_of(X), PAIRS, df=4))
    beta = BetaLaw(mean, variance, longest=4)
    assert moments_by_integral(exact) == close_to((mean, variance), 1e-3)
    assert moments_by_integral(beta) == close_to((mean, variance), 1e-3)
    assert beta.high == close_to(2 + math.sqrt(2))  # A's greatest eigenvalue, for four periods


@example
@rounded
def test_durbin_watson_sets_d_against_that_law():
    timeline = Timeline([*(("a", t) for t in range(4)), *(("b", t) for t in range(3))])
    outcome = durbin_watson(X, Y, timeline)
    d = float(durbin_watson_statistic(regress(X, Y).residuals, PAIRS))
    law = ExactLaw(null_eigenvalues(Matrix.from_columns(DX), inverse_of(X), PAIRS, df=4))
    assert (outcome.statistic, outcome.p) == close_to((d, 2 * min(law.cdf(d), law.sf(d))))


@example
@rounded
@pytest.mark.parametrize("x", [0.01, 0.5, 1.5, 2.9])
def test_with_two_distinct_eigenvalues_the_law_is_that_of_an_f(x):
    law, f = ExactLaw([3, 3, 3, 0, 0, 0, 0]), FisherF(3, 4)
    ratio = x / (3 - x) * 4 / 3
    assert (law.cdf(x), law.sf(x)) == close_to((f.cdf(ratio), f.sf(ratio)), 1e-9)
    assert law.pdf(x) == close_to(f.pdf(ratio) * 4 / (3 - x) ** 2, 1e-4)
