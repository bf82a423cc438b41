"""The likelihood of a logit, probit or Poisson model has one peak, and Newton's method finds it.

**Statement.** Let X have full rank, and let no combination of its columns separate the data. A row
has the index η = x'b, the mean μ(η), the log-probability ℓ(η), the score r and the curvature w.

1. A row's score is the derivative of its ℓ, and its curvature is minus the second derivative.
   Over the values of y, the score has mean zero, and its variance is the mean curvature.
2. The log-likelihood is concave in b.
3. At the maximum the scores sum to zero: X'r = 0. For logit and Poisson r = y − μ, so with an
   intercept the mean of the fitted values is ȳ.
4. A saturated model, with a dummy for each cell, returns the cells' shares or means.
5. A Newton step is the weighted regression of r/w on X.
6. In a table with the counts O, where independence expects E, the likelihood ratio statistic is
   2Σ O log(O/E), and the dispersion is Pearson's Σ(O − E)²/E over its degrees of freedom.
7. The first guess is Fisher's discriminant, for a logit.

**Derivation.** The probabilities of y sum to 1 whatever η is. Differentiating that sum once gives
E(ℓ′) = 0, and twice gives E(ℓ′²) = E(−ℓ″), which is 1. The curvature is μ(1 − μ) for a logit and μ
for Poisson. For a probit it is 1 less the variance of a standard normal that is cut off on one
side, and such a cut always lowers that variance. All three are positive, so each ℓ is concave in
η. As η is linear in b, so is their sum L concave in b. By the chain rule its gradient is X'r and
its second derivatives are −X'WX, which gives 3 and 5.

In a saturated model each cell has an index of its own, and its equation involves its rows alone.
They share one μ, and r is a multiple of y − μ, so μ is their mean. That is 4. Putting those means,
and then the overall mean, into L gives 6.

For 7, let the two groups have means of x that differ by d, and the pooled variance s², taken over
n. Least squares has the slope ȳ(1 − ȳ)d/Var(x), and Var(x)(1 − R²) = s². Stretching by
1/(ȳ(1 − ȳ)(1 − R²)) leaves d/s², the slope of the log of the ratio of two normal densities.

**Without overlap there is no peak**, and **a probit's fitted values need not have the mean of y.**
"""

import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.least_squares import coefficients
from pyreg.matrix import dot
from pyreg.methods.families import Logit, Poisson, Probit
from pyreg.methods.likelihood import first_guess, log_likelihood, working_residuals
from pyreg.methods.weights import weighted_mean

from .kinds import close_to, counterexample, rounded, sampled

FITS = [(Logit(), pyreg.logit), (Probit(), pyreg.probit), (Poisson(), pyreg.poisson)]
FAMILIES = [family for family, _ in FITS]
indices = st.integers(-48, 48).map(lambda sixteenths: sixteenths / 16)
# For each of some values of x: how many rows have y = 0, and how many y = 1. So they overlap.
tables = st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=2, max_size=5)


def rows_of(table):
    x = [value for value, counts in enumerate(table) for _ in range(sum(counts))]
    y = [y for zeros, ones in table for y in [0] * zeros + [1] * ones]
    return x, y


def slope_of(f, at, h=1e-3):
    """By differences, with an error of the order of h⁴."""
    return (8 * (f(at + h) - f(at - h)) - f(at + 2 * h) + f(at - 2 * h)) / (12 * h)


def nearly(value):
    return pytest.approx(value, rel=1e-8, abs=1e-9)


@rounded
@sampled(indices)
def test_scores_and_curvatures_are_the_derivatives_of_the_log_probability(index):
    for family in FAMILIES:
        for y in (0, 1, 7, 150) if family.name == "Poisson" else (0, 1):

            def score(at, family=family, y=y):
                return family.scores_and_curvatures([y], [at])[0][0]

            def log_probability(at, family=family, y=y):
                return family.log_probability(y, at)

            _, [curvature] = family.scores_and_curvatures([y], [index])
            assert score(index) == nearly(slope_of(log_probability, index))
            assert curvature == nearly(-slope_of(score, index)) and curvature > 0


@rounded
@sampled(indices)
def test_the_score_has_mean_zero_and_the_information_for_its_variance(index):
    for family in FAMILIES:
        at, y = index, [0, 1]
        if family.name == "Poisson":
            at, y = index + 2, list(range(400))
        chances = [math.exp(family.log_probability(value, at)) for value in y]
        _, curvatures = family.scores_and_curvatures(y, [at] * len(y))
        r, information = family.scores_and_information(y, [at] * len(y))
        assert (sum(chances), dot(chances, y)) == close_to((1, family.mean(at)))
        assert dot(chances, r) == nearly(0)
        assert dot(chances, [score**2 for score in r]) == nearly(information[0])
        assert dot(chances, curvatures) == nearly(information[0])
        assert family.index_for(family.mean(at)) == nearly(at)
        slope, bend = family.mean_derivatives(at)
        assert slope == nearly(slope_of(family.mean, at))
        assert bend == nearly(slope_of(lambda t, f=family: f.mean_derivatives(t)[0], at))


@rounded
@sampled(tables, indices, indices, indices, indices)
def test_the_likelihood_is_concave_along_any_line(table, a, b, da, db):
    x, y = rows_of(table)
    for family in FAMILIES:
        line = [[a + t * da + (b + t * db) * value for value in x] for t in range(-3, 4)]
        heights = [log_likelihood(family, y, index) for index in line]
        rises = [after - before for before, after in pairwise(heights)]
        assert all(later <= earlier + 1e-9 for earlier, later in pairwise(rises))


@rounded
@sampled(tables)
def test_the_scores_sum_to_zero_at_the_highest_point(table):
    x, y = rows_of(table)
    weights = [1 + row % 3 for row in range(len(y))]
    for family, estimator in FITS:
        fit = estimator("y ~ x", {"x": x, "y": y, "w": weights}, weights="w")
        r, _ = family.scores_and_curvatures(y, fit.index)
        weighted = [w * score for w, score in zip(weights, r)]
        assert (sum(weighted), dot(x, weighted)) == nearly((0, 0))
        if family.name != "Probit":
            assert weighted_mean(fit.fitted, weights) == nearly(dot(weights, y) / sum(weights))
        for nudge in -0.01, 0.01:
            index = [value + nudge * regressor for value, regressor in zip(fit.index, x)]
            assert log_likelihood(family, y, index, weights) < fit.log_likelihood


@rounded
@sampled(tables)
def test_a_saturated_model_returns_the_cell_shares(table):
    x, y = rows_of(table)
    shares = [ones / (zeros + ones) for zeros, ones in table]
    for _, estimator in FITS:
        fit = estimator("y ~ C(x)", {"x": x, "y": y})
        assert fit.fitted == close_to([shares[cell] for cell in x], 1e-11)


@rounded
@sampled(tables, indices)
def test_a_newton_step_is_a_weighted_regression(table, b):
    x, y = rows_of(table)
    for family in FAMILIES:
        r, w = family.scores_and_curvatures(y, [b / 4 * value for value in x])
        [step] = coefficients([x], working_residuals(r, w), w)
        assert float(step) == nearly(dot(x, r) / dot(w, [value**2 for value in x]))


@rounded
@sampled(tables)
def test_in_a_table_the_ratio_test_compares_observed_counts_with_expected(table):
    x, y = rows_of(table)
    n, totals = len(y), (y.count(0), y.count(1))
    G = 2 * sum(
        observed * math.log(observed * n / (sum(cell) * total))
        for cell in table
        for observed, total in zip(cell, totals)
    )
    null, fit = (pyreg.logit(formula, {"x": x, "y": y}) for formula in ("y ~ 1", "y ~ C(x)"))
    test, entropy = pyreg.lr_test(null, fit), -sum(t * math.log(t / n) for t in totals)
    assert (test.statistic, test.df) == nearly((G, len(table) - 1))
    assert fit.null_log_likelihood == nearly(-entropy)
    assert fit.pseudo_r2 == nearly(G / (2 * entropy))
    assert fit.share_correct == nearly(sum(map(max, table)) / n)


@rounded
@sampled(st.lists(st.integers(1, 30), min_size=3, max_size=8))
def test_the_dispersion_about_one_mean_is_the_variance_over_that_mean(y):
    assert pyreg.poisson("y ~ 1", {"y": y}).dispersion == nearly(pyreg.variance(y) / pyreg.mean(y))


@rounded
@sampled(tables)
def test_the_dispersion_of_a_table_is_pearsons_statistic_over_its_degrees_of_freedom(table):
    """A dummy for each line and column of the table gives the counts that independence expects."""
    cells = [
        {"line": i, "column": j, "y": count}
        for i, counts in enumerate(table)
        for j, count in enumerate(counts)
    ]
    totals, n = list(map(sum, zip(*table))), sum(map(sum, table))
    expected = [Fraction(sum(counts) * total, n) for counts in table for total in totals]
    pearson = sum((cell["y"] - E) ** 2 / E for cell, E in zip(cells, expected))
    fit = pyreg.poisson("y ~ C(line) + C(column)", cells)
    assert fit.fitted == nearly(list(map(float, expected)))
    assert fit.dispersion == nearly(float(pearson) / (len(table) - 1))
    # Without an intercept the residuals need not sum to zero, and each square counts in full.
    fit = pyreg.poisson("y ~ 0 + line", cells)
    squares = [e * e / mean for e, mean in zip(fit.residuals, fit.fitted)]
    assert fit.dispersion == nearly(sum(squares) / (len(cells) - 1))


@rounded
@sampled(tables)
def test_the_first_guess_is_fishers_discriminant(table):
    x, y = rows_of(table)
    groups = [[value for value, outcome in zip(x, y) if outcome == side] for side in (0, 1)]
    means = [Fraction(sum(group), len(group)) for group in groups]
    pooled = sum((value - means[outcome]) ** 2 for value, outcome in zip(x, y)) / len(y)
    linear = pyreg.ols("y ~ x", {"x": x, "y": y})
    shift, stretch = first_guess(Logit(), pyreg.mean(y), linear.r2)
    for value, fitted in zip(x, linear.fitted):
        of_densities = ((value - means[0]) ** 2 - (value - means[1]) ** 2) / (2 * pooled)
        assert shift + stretch * fitted == nearly(math.log(y.count(1) / y.count(0)) + of_densities)


@counterexample
@rounded
def test_under_separation_the_likelihood_rises_for_ever():
    x, y = [-2, -1, 1, 2], [0, 0, 1, 1]
    heights = [log_likelihood(Logit(), y, [b * value for value in x]) for b in (1, 10, 100, 500)]
    assert heights == sorted(set(heights)) and heights[-1] < 0
    with pytest.raises(pyreg.DataError, match="Complete separation"):
        pyreg.logit("y ~ x", {"x": x, "y": y})


@counterexample
@rounded
def test_a_probits_fitted_values_need_not_have_the_mean_of_y():
    fit = pyreg.probit("y ~ x", {"x": [0, 1, 2, 3, 4, 5], "y": [0, 1, 0, 0, 0, 1]})
    assert abs(sum(fit.residuals)) > 1e-3
