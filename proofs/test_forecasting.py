"""The forecast of an AR(1) and its variance; a backtest by added sums equals refitting.

**Statement.** Let yₜ = c + φyₜ₋₁ + uₜ, with φ ≠ 1, and write μ = c/(1 − φ). Let the errors after
period n have the mean 0 and the variance σ², and be uncorrelated, whatever is known at n.

1. The mean of y, h periods after n, is μ + φʰ(yₙ − μ). That is what feeding forecasts back gives.
2. Its variance is σ²(1 − φ²ʰ)/(1 − φ²). For a random walk it is hσ².
3. With any number of lags, feeding back gives the mean, and the variance is σ²(ψ₀² + … + ψₕ₋₁²).
4. If the first rows have full rank, updating b and (X'X)⁻¹ row by row gives the same forecasts as
   adding each row to the sums, and as fitting all the earlier rows afresh.

**Derivation.** Take μ from both sides: yₜ − μ = φ(yₜ₋₁ − μ) + uₜ. Substituting h times,

    yₙ₊ₕ − μ = φʰ(yₙ − μ) + uₙ₊ₕ + φuₙ₊ₕ₋₁ + … + φʰ⁻¹uₙ₊₁.

The errors have no mean, which gives 1. Their variances add up to a geometric series, which gives 2.
With more lags the substitution is as linear, and only the weights differ: they are the ψ.

For 4, a row adds xx' to X'X. With A = (X'X)⁻¹ and g = Ax/(1 + x'Ax), so that g(1 + x'Ax) = Ax,

    (A − gx'A)(X'X + xx') = I + Axx' − g(1 + x'Ax)x' = I.

That inverse times x is g. As (X'X + xx')b falls short of the new X'y by xe, b must rise by ge.

**In a model that is not linear**, the forecast of a lag cannot stand in for the lag.
"""

from fractions import Fraction

from hypothesis import assume, strategies as st

import pyreg
from pyreg.elimination import rank
from pyreg.least_squares import coefficients, least_squares
from pyreg.matrix import Matrix, dot
from pyreg.methods.forecasting import backtest, forecast_variances, forecasts, impulse_responses
from pyreg.moments import Sums, sums_of_products

from .expectations import Law, independent
from .kinds import close_to, counterexample, example, expectation, rounded, sampled, symbolic
from .rational import symbol

SKEWED = Law([(-1, Fraction(2, 3)), (2, Fraction(1, 3))])
c, phi, last, sigma2 = map(symbol, ("c", "phi", "last", "sigma2"))


@symbolic
def test_the_forecast_of_an_ar1_closes_on_its_mean():
    mu = c / (1 - phi)
    assert forecasts([last], [phi], [c] * 5) == [mu + phi**h * (last - mu) for h in range(1, 6)]


@symbolic
def test_its_variance_is_a_geometric_series_and_a_walks_has_no_limit():
    series = [sigma2 * (1 - phi ** (2 * h)) / (1 - phi**2) for h in range(1, 6)]
    assert forecast_variances(impulse_responses([phi], 5), sigma2) == series
    assert forecast_variances(impulse_responses([1], 3), sigma2) == [h * sigma2 for h in (1, 2, 3)]


@expectation
def test_they_are_the_mean_and_variance_over_all_futures():
    slopes, terms = [Fraction(3, 2), Fraction(-2, 3)], [1, 0, 4, 2]

    def future(errors):
        y = [5, 7]
        for term, u in zip(terms, errors):
            y.append(term + slopes[0] * y[-1] + slopes[1] * y[-2] + u)
        return y[2:]

    paths = independent([SKEWED] * 4).map(future)
    assert forecasts([5, 7], slopes, terms) == list(paths.means)
    variances = forecast_variances(impulse_responses(slopes, 4), SKEWED.variance)
    assert variances == [paths[h].variance for h in range(4)]


@counterexample
def test_a_forecast_cannot_be_fed_into_a_square():
    next_y = SKEWED.map(lambda u: 1 + u)
    assert next_y.map(lambda y: y * y).mean > next_y.mean**2


@symbolic
def test_an_update_is_the_fit_of_the_added_sums():
    n, sx, sxx, sy, sxy = map(symbol, ("n", "sx", "sxx", "sy", "sxy"))
    x, y, w, later = map(symbol, ("x", "y", "w", "later"))
    earlier = Sums(n, Matrix([[n, sx], [sx, sxx]]), [sy, sxy], 0)
    row = Sums(1, w * Matrix([[1, x], [x, x * x]]), [w * y, w * x * y], 0)
    first, second = backtest(earlier, [[1, x], [1, later]], [y, 0], [w, 1])
    assert first == dot([1, x], least_squares(earlier).b)
    assert second == dot([1, later], least_squares(earlier + row).b)


small = st.integers(-9, 9)


@sampled(st.lists(st.tuples(small, small, small), min_size=7, max_size=10), st.booleans())
def test_a_backtest_equals_refitting(table, is_weighted):
    rows, y = [[1, x1, x2] for x1, x2, _ in table], [row[2] for row in table]
    w = [1 + t % 3 if is_weighted else 1 for t in range(len(y))]
    assume(rank(Matrix(rows[:4])) == 3)
    earlier = sums_of_products(Matrix(rows[:4]), y[:4], w[:4])
    refits = [coefficients(Matrix(rows[:t]), y[:t], w[:t]) for t in range(4, len(y))]
    found = backtest(earlier, rows[4:], y[4:], w[4:] if is_weighted else None)
    assert list(found) == list(map(dot, rows[4:], refits))


@example
@rounded
def test_a_fit_forecasts_by_these_formulas():
    fit = pyreg.ols("y ~ lag(y)", {"y": [1, 4, 3, 5, 6, 4, 7, 9]})
    intercept, slope = fit.coef.values()
    mu, ahead = intercept / (1 - slope), pyreg.forecast(fit, 3)
    assert ahead.predicted == close_to([mu + slope**h * (9 - mu) for h in (1, 2, 3)])
    spread = [((1 - slope ** (2 * h)) / (1 - slope**2)) ** 0.5 for h in (1, 2, 3)]
    assert ahead.se == close_to([fit.sigma * factor for factor in spread])
