"""The split of the total sum of squares, and what R² can and cannot tell.

**Statement.** If X has full rank and an intercept, and y varies:

1. Σ(y − ȳ)² = Σ(ŷ − ȳ)² + Σe²: total = explained + residual. So 0 ≤ R² ≤ 1.
2. R² is the squared correlation of y and ŷ (if ŷ varies). With one regressor it is r².
3. R² never falls when a regressor is added.
4. Adjusted R² rises exactly when the added regressor has |t| > 1 (if the fit is not exact).

**Derivation.** Write y − ȳ = (ŷ − ȳ) + e, square, and sum. The cross term is 2(Σŷe − ȳΣe), and
both of its sums are zero. So R² = explained / total is a share of two parts, neither negative.

Since e is uncorrelated with ŷ, Cov(y, ŷ) = Var(ŷ). The squared correlation is therefore
Var(ŷ)² / (Var(y) Var(ŷ)) = Var(ŷ) / Var(y) = R². With one regressor ŷ is x in other units, and
units do not change a squared correlation.

The longer regression could give the new regressor a coefficient of zero and match the shorter, so
its minimum is no higher. By how much is it lower? Let x̃ be the new regressor's residual on the old
ones. Partialling out shows that e'e falls by bₖ²x̃'x̃, and that the variance of bₖ is estimated by
σ̂² / x̃'x̃. So the fall is t²σ̂², where σ̂² belongs to the longer fit, with df = n − k − 1.

Adjusted R² = 1 − σ̂² / Var(y) rises when σ̂² falls. The shorter fit has e'e = (df + t²)σ̂² on df + 1
degrees of freedom, so its estimate of σ² is σ̂²(df + t²) / (df + 1). That exceeds σ̂² just when
t² > 1.

**Without an intercept** Σe need not be zero. The cross term stays, and 1 − residual / total can be
negative. For such a fit pyreg measures y from zero instead of from ȳ, where the split does hold.
"""

from fractions import Fraction

import pytest

from pyreg.descriptive import correlation, deviation_products, mean, variance
from pyreg.inference import coefficient_covariance
from pyreg.matrix import dot
from pyreg.testing.strategies import data_sets

from .kinds import counterexample, for_1_2_and_3_regressors, sampled, symbolic
from .routes import Regression, are_roundings, variation
from .symbols import Y, centred, design, estimate, fitted, sums


@symbolic
@for_1_2_and_3_regressors
def test_the_three_sums_of_squares_are_what_their_names_say(k):
    split = variation(sums(Y, design(k)))
    y, y_hat = centred(Y), centred(fitted(Y, design(k)))
    assert split.total_ss == y @ y
    assert split.explained_ss == y_hat @ y_hat
    assert split.residual_ss == (y - y_hat) @ (y - y_hat)
    assert split.r2 == (y @ y_hat) / (y @ y) * ((y @ y_hat) / (y_hat @ y_hat))


@symbolic
def test_with_one_regressor_r2_is_the_squared_correlation():
    x, y = centred(design(1)[1]), centred(Y)
    assert variation(sums(Y, design(1))).r2 == (x @ y) ** 2 / (x @ x) / (y @ y)


@sampled(data_sets())
def test_total_is_explained_plus_residual(data):
    fit = Regression(*data)
    split, y = fit.variation, data.y
    assert split.total_ss == sum((value - mean(y)) ** 2 for value in y)
    assert split.explained_ss == sum((value - mean(y)) ** 2 for value in fit.fitted)
    assert split.residual_ss == dot(fit.residuals, fit.residuals)
    assert split.total_ss == split.explained_ss + split.residual_ss
    assert 0 <= split.r2 <= 1
    assert split.r2 == (correlation(y, fit.fitted).r2 if variance(fit.fitted) else 0)
    assert split.adj_r2 == 1 - split.error_variance / variance(y)
    assert are_roundings([fit.fit.adj_r2], [split.adj_r2])


@sampled(data_sets(most=1))
def test_simple_r2_is_r_squared_and_reaches_both_ends(data):
    y, [x] = data
    fit = Regression(y, [x])
    assert fit.variation.r2 == correlation(x, y).r2
    assert Regression(fit.residuals, [x]).variation.r2 == 0
    assert Regression([3 - 2 * value for value in x], [x]).variation.r2 == 1


@symbolic
@for_1_2_and_3_regressors
def test_what_one_more_regressor_adds_to_r2_and_to_adjusted_r2(k):
    """Each change is a positive multiple of something whose sign is plain: t², and t² − 1."""
    X = design(k)
    fit = estimate(Y, X)
    short, long = (variation(sums(Y, columns)) for columns in (X[:-1], X))
    t2 = fit.b[k] ** 2 / coefficient_covariance(fit)[k, k]
    assert long.r2 - short.r2 == t2 * long.error_variance / long.total_ss
    assert long.adj_r2 - short.adj_r2 == (t2 - 1) * (1 - long.adj_r2) / short.df_residual


@sampled(data_sets(least=2))
def test_r2_never_falls_and_adjusted_r2_rises_exactly_when_t_exceeds_one(data):
    y, xs = data
    short, long = Regression(y, xs[:-1]), Regression(y, xs)
    t2 = long.b[-1] ** 2 / long.V[-1, -1]
    assert long.variation.r2 >= short.variation.r2
    assert (long.variation.r2 == short.variation.r2) == (t2 == 0)
    assert (long.variation.adj_r2 > short.variation.adj_r2) == (t2 > 1)


@counterexample
@pytest.mark.parametrize("nudge", [Fraction(-1, 10**30), 0, Fraction(1, 10**30)])
def test_no_threshold_but_one_will_do(nudge):
    """Two groups whose means differ by 5 + nudge, with a standard error of exactly 5."""
    fit = Regression([-3, 3, 1 + nudge, 9 + nudge], [[0, 0, 1, 1]])
    assert (fit.b[1], fit.V[1, 1]) == (5 + nudge, 25)
    adjusted = fit.variation.adj_r2  # that of the intercept alone is zero
    assert (adjusted > 0, adjusted == 0) == (nudge > 0, nudge == 0)


@counterexample
def test_without_an_intercept_only_the_uncentred_split_holds():
    y = [10, 9, 11]
    fit = Regression(y, [[1, 2, 3]], intercept=False)
    total = deviation_products(y, y)
    assert total != sum((value - mean(y)) ** 2 for value in fit.fitted) + fit.residual_ss
    assert 1 - fit.residual_ss / total < 0
    assert fit.fit.exact.total_ss == dot(y, y) == dot(fit.fitted, fit.fitted) + fit.residual_ss
    assert fit.fit.exact.r2 != correlation(y, fit.fitted).r2
