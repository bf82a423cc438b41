"""The likelihood of a logit, probit or Poisson model has one peak, and Newton's method finds it.

**Statement.** Let X have full rank, and let no combination of its columns separate the data. A row
has the index η = x'b, the mean μ(η), the log-probability ℓ(η), the score r and the curvature w.

1. A row's score is the derivative of its ℓ, and its curvature is minus the second derivative.
   Over the values of y, the score has mean zero, and its variance is the mean curvature.
2. The log-likelihood is concave in b.
3. At the maximum the scores sum to zero: X'r = 0. For logit and Poisson r = y − μ, so with an
   intercept the mean of the fitted values is ȳ.
4. A saturated model, with a dummy for each cell, returns the cells' shares or means.
5. A Newton step is the weighted regression of r/w on X. Some share of it raises L. At the top,
   the regression of η + r/w on X returns b, and its bread is the inverse of the information X'WX.
6. In a table with the counts O, where independence expects E, the likelihood ratio statistic is
   2Σ O log(O/E), and the dispersion is Pearson's Σ(O − E)²/E over its degrees of freedom.

**Derivation.** The probabilities of y sum to 1 whatever η is. Differentiating that sum once gives
E(ℓ′) = 0, and twice gives E(ℓ′²) = E(−ℓ″), which is 1. The curvature is μ(1 − μ) for a logit and μ
for Poisson. For a probit it is 1 less the variance of a standard normal that is cut off on one
side, and such a cut always lowers that variance. All three are positive, so each ℓ is concave in
η. As η is linear in b, so is their sum L concave in b. By the chain rule its gradient is X'r and
its second derivatives are −X'WX, which gives 3 and the step of 5. L's slope along that step is
r'X(X'WX)⁻¹X'r, which is positive until X'r = 0.

In a saturated model each cell has an index of its own, and its equation involves its rows alone.
They share one μ, and r is a multiple of y − μ, so μ is their mean. That is 4. Putting those means,
and then the overall mean, into L gives 6.

**Without overlap there is no peak**, and **a probit's fitted values need not have the mean of y.**
"""

import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.matrix import dot
from pyreg.methods.families import Logit, Poisson, Probit
from pyreg.methods.likelihood import (
    Point,
    log_likelihood,
    maximum_likelihood,
    overdispersion_statistic,
    regression_at_top,
)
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
        for y in (0, 1, 7, 150) if family.unit == "count" else (0, 1):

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
        if family.unit == "count":
            at, y = index + 2, list(range(400))
        chances = [math.exp(family.log_probability(value, at)) for value in y]
        _, curvatures = family.scores_and_curvatures(y, [at] * len(y))
        r, information = family.scores_and_information(y, [at] * len(y))
        assert (sum(chances), dot(chances, y)) == close_to((1, family.mean(at)))
        assert dot(chances, r) == nearly(0)
        assert dot(chances, [score**2 for score in r]) == nearly(information[0])
        assert dot(chances, curvatures) == nearly(information[0])
        residuals = [family.residual(value, at) for value in y]
        assert residuals == nearly([value - family.mean(at) for value in y])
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
    X = [[1] * len(y), x]
    for family, estimator in FITS:
        b, index, _ = maximum_likelihood(family, X, y, weights)
        assert index == nearly([b[0] + b[1] * value for value in x])
        r, _ = family.scores_and_curvatures(y, index)
        weighted = [w * score for w, score in zip(weights, r)]
        assert (sum(weighted), dot(x, weighted)) == nearly((0, 0))
        if not isinstance(family, Probit):
            means = list(map(family.mean, index))
            assert weighted_mean(means, weights) == nearly(dot(weights, y) / sum(weights))
        fit = estimator("y ~ x", {"x": x, "y": y, "w": weights}, weights="w")
        assert list(fit.coef.values()) == nearly(b)
        for nudge in -0.01, 0.01:
            nearby = [value + nudge * regressor for value, regressor in zip(index, x)]
            assert log_likelihood(family, y, nearby, weights) < fit.log_likelihood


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
        start = Point([b / 4], [b / 4 * value for value in x])
        r, w = family.scores_and_curvatures(y, start.indices)
        first = maximum_likelihood(family, [x], y, start=start).path[1]
        step = dot(x, r) / dot(w, [value**2 for value in x])
        assert first.b[0] - start.b[0] == nearly(first.share * step)


@rounded
@sampled(tables, st.sampled_from([-9.0, -5.0, 5.0, 9.0]))
def test_from_a_poor_start_halving_keeps_every_step_uphill(table, b):
    x, y = rows_of(table)
    X, start = [[1] * len(y), x], Point([b, 0.0], [b] * len(y))
    top = maximum_likelihood(Logit(), X, y, start=start)
    heights = [log_likelihood(Logit(), y, point.indices) for point in top.path]
    assert all(after >= before - 1e-9 for before, after in pairwise(heights))
    assert top.path[1].share < 1 and top.b == nearly(maximum_likelihood(Logit(), X, y).b)


@rounded
@sampled(tables)
def test_the_regression_at_the_top_returns_b_and_the_inverse_of_the_information(table):
    x, y = rows_of(table)
    for family in FAMILIES:
        [b], index, _ = maximum_likelihood(family, [x], y)
        last = regression_at_top(family, [x], y, index)
        _, w = family.scores_and_information(y, index)
        assert float(last.b[0]) == nearly(b)
        assert float(1 / last.estimate.XtX_inverse[0, 0]) == nearly(dot(w, [v**2 for v in x]))
        # From anywhere else it is one more step, so it brings a b that is slightly off back.
        nearby = [value + 1e-5 * regressor for value, regressor in zip(index, x)]
        if not isinstance(family, Probit):
            assert float(regression_at_top(family, [x], y, nearby).b[0]) == nearly(b)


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
@sampled(indices)
def test_the_overdispersion_statistic_of_a_known_mean_has_mean_zero_and_variance_one(index):
    """(y − μ)² − y has the mean 0 and the variance 2μ², by Poisson's first four moments."""
    chances = [math.exp(Poisson().log_probability(y, index)) for y in range(150)]
    z = [overdispersion_statistic([y], [math.exp(index)], h=[0]) for y in range(150)]
    assert (dot(chances, z), dot(chances, [value**2 for value in z])) == nearly((0, 1))


@counterexample
@rounded
def test_under_separation_the_likelihood_rises_for_ever():
    x, y = [-2, -1, 1, 2], [0, 0, 1, 1]
    heights = [log_likelihood(Logit(), y, [b * value for value in x]) for b in (1, 10, 100, 500)]
    assert heights == sorted(set(heights)) and heights[-1] < 0
    with pytest.raises(pyreg.ConvergenceError):
        maximum_likelihood(Logit(), [x], y)
    with pytest.raises(pyreg.DataError, match="Complete separation"):
        pyreg.logit("y ~ x", {"x": x, "y": y})


@counterexample
@rounded
def test_a_probits_fitted_values_need_not_have_the_mean_of_y():
    fit = pyreg.probit("y ~ x", {"x": [0, 1, 2, 3, 4, 5], "y": [0, 1, 0, 0, 0, 1]})
    assert abs(sum(fit.residuals)) > 1e-3
