"""Dickey and Fuller's distribution is that of τ for a random walk, and Student's t is not.

**Statement.** Let y be a random walk with independent normal steps, and τ the t statistic of yₜ₋₁
in the regression of Δyₜ.

1. τ does not depend on the size of the steps. With a constant it does not depend on where the walk
   starts, and with a trend too it does not depend on the walk's drift. So one table serves for each
   kind of regression.
2. τ falls below each of MacKinnon's critical values as often as its level says.
3. Engle and Granger's τ, of the residuals of one walk on others, is unchanged by the units of any
   of them, and by adding to y any combination of the regressors. So it does not matter how the
   walks' steps are correlated, and one table serves for each number of series.
4. That τ too falls below MacKinnon's values as often as their levels say.

**Derivation.** A t statistic is unchanged by the units of the response and the regressor. A start
adds a constant to yₜ₋₁; a drift adds a constant to Δyₜ and a trend to yₜ₋₁. By Frisch–Waugh–Lovell,
regressors that span those additions remove them. That is 1. The residuals are My, and M depends
only on what X spans. As M(cy + Xa) = cMy, 3 follows from 1. Only simulation can show 2 and 4, so it
is evidence, within three standard errors of the simulation.

**Student's t,** at 5% and with a constant, rejects a true unit root nearly half the time. In the
same way, the law for one series finds cointegration between unrelated walks far too often.
"""

import math
import random
from functools import cache
from itertools import accumulate

import pytest

import pyreg
from pyreg.distributions import StudentT
from pyreg.inference import coefficient_covariance, t_test
from pyreg.least_squares import least_squares
from pyreg.matrix import Matrix
from pyreg.methods.unit_roots import CASES, DickeyFuller, Tau, dickey_fuller, engle_granger
from pyreg.moments import Sums, sums_of_products

from .kinds import close_to, counterexample, example, rounded, simulated, symbolic
from .routes import Regression, minus
from .symbols import ONE, estimate, unknowns, variable

WALKS, ROWS = 2000, 25
for_each_case = pytest.mark.parametrize("case", CASES)


@cache
def taus_of_walks():
    """For each case, τ of many walks. The sums of the widest regression serve for all four."""
    generator, taus = random.Random(1), {case: [] for case in CASES}
    powers = [[t**power for t in range(ROWS)] for power in range(3)]
    for _ in range(WALKS):
        steps = [round(generator.gauss(0, 1000)) for _ in range(ROWS)]
        n, XtX, Xty, yty = sums_of_products([[0, *accumulate(steps[:-1])], *powers], steps)
        for width, case in enumerate(CASES, 1):
            part = Matrix(map(float, row[:width]) for row in XtX.rows[:width])
            fit = least_squares(Sums(n, part, Xty[:width], yty))
            variance = coefficient_covariance(fit)[0, 0]
            taus[case].append(t_test(fit.b[0], variance, fit.df_residual).statistic)
    return taus


def share_below(case, point):
    return sum(tau < point for tau in taus_of_walks()[case]) / WALKS


def is_near(share, level):
    return abs(share - level) < 3 * math.sqrt(level * (1 - level) / WALKS)


@symbolic
def test_tau_depends_on_neither_the_scale_nor_the_start_nor_the_drift():
    def squared_tau(change, level, *others):
        fit = estimate(change, [*others, level])
        return fit.b[-1] ** 2 / coefficient_covariance(fit).diagonal[-1]

    change, level, t = map(variable, ["Δy", "y", "t"])
    scale, start, drift = unknowns("c", 3)
    assert squared_tau(scale * change, scale * level) == squared_tau(change, level)
    assert squared_tau(change, level + start * ONE, ONE) == squared_tau(change, level, ONE)
    drifting = change + drift * ONE, level + drift * t
    assert squared_tau(*drifting, ONE, t) == squared_tau(change, level, ONE, t)


@rounded
@example
@pytest.mark.parametrize("case", ["a constant", "a constant and a trend"])
def test_dickey_fuller_sets_that_tau_against_that_law(case):
    y, has_trend = [0, 2, 1, 4, 3, 7, 5, 6, 9, 8, 12, 9], "trend" in case
    steps, rows = minus(y[1:], y[:-1]), len(y) - 1
    fit = Regression(steps, [y[:-1], range(rows)] if has_trend else [y[:-1]])
    tau, law = t_test(fit.b[1], fit.V[1, 1], fit.df).statistic, DickeyFuller(case, rows)
    test = pyreg.dickey_fuller("y", {"y": y}, trend=has_trend)
    assert (test.statistic, test.p) == close_to((tau, law.cdf(tau)))
    assert test.rejects == (tau < law.ppf(0.05))


@rounded
@example
@pytest.mark.parametrize("trend", [False, True])
@pytest.mark.parametrize("lags", [0, 2])
def test_the_chapter_runs_the_regression_that_a_formula_writes(lags, trend):
    y = [0, 2, 1, 4, 3, 7, 5, 6, 9, 8, 12, 9]
    terms = ["lag(y)", "lag(diff(y))", "lag(diff(y), 2)"][: lags + 1]
    fit = pyreg.ols(f"diff(y) ~ {' + '.join([*terms, 'trend()'] if trend else terms)}", {"y": y})
    outcome, test = dickey_fuller(y, lags, trend), fit.test("lag(y)", "less")
    assert (outcome.statistic, outcome.p) == close_to((fit.t["lag(y)"], test.p))
    assert outcome.critical_value(0.05) == test.critical_value
    for side, rejects in ("less", [True, False, False]), ("greater", [False, False, True]):
        critical = Tau(0, outcome.distribution, side).critical_value(0.05)
        taus = [Tau(critical + step, outcome.distribution, side) for step in (-0.01, 0, 0.01)]
        assert [tau.rejects(0.05) for tau in taus] == rejects


@counterexample
def test_a_straight_line_cannot_be_told_from_its_own_trend():
    with pytest.raises(pyreg.DataError):
        dickey_fuller([1, 2, 3, 4, 5, 9], trend=True)


@simulated
@for_each_case
def test_random_walks_are_rejected_at_the_stated_rates(case):
    for level in (0.01, 0.05, 0.10):
        assert is_near(share_below(case, DickeyFuller(case, ROWS).ppf(level)), level)


@simulated
@counterexample
def test_students_t_rejects_a_true_unit_root_far_too_often():
    assert share_below("a constant", StudentT(ROWS - 2).ppf(0.05)) > 0.4


@example
@rounded
@for_each_case
def test_the_two_sets_of_curves_agree_for_a_long_series(case):
    law = DickeyFuller(case, n=10**9)
    for level in (0.01, 0.05, 0.10):
        assert law.cdf(law.ppf(level)) == pytest.approx(level, abs=2e-4)


@example
@rounded
@for_each_case
def test_areas_points_and_the_density_belong_together(case):
    law, step = DickeyFuller(case, ROWS), 1e-6
    for area in (0.003, 0.3, 0.8):
        x = law.isf(area) if area == 0.3 else law.ppf(area)
        assert (law.sf(x) if area == 0.3 else law.cdf(x)) == pytest.approx(area, rel=1e-9)
        slope = (law.cdf(x + step) - law.cdf(x - step)) / (2 * step)
        assert law.pdf(x) == pytest.approx(slope, rel=1e-6)
    assert 0 < law.cdf(-1000) < 1e-20 and law.cdf(1000) == 1


X_WALK, Y_WALK = [1, 2, 4, 3, 5, 8, 7, 9, 12, 11, 15, 13], [0, 2, 1, 4, 3, 7, 5, 6, 9, 8, 12, 9]


@rounded
@example
@pytest.mark.parametrize("lags", [0, 2])
def test_engle_and_grangers_tau_depends_only_on_what_the_regressors_span(lags):
    ones = [1] * 12
    other_x, other_y = (
        [5 - 2 * x for x in X_WALK],
        [3 * y + 7 * x - 4 for x, y in zip(X_WALK, Y_WALK)],
    )
    tau = engle_granger([ones, X_WALK], Y_WALK, lags).statistic
    assert engle_granger([ones, other_x], other_y, lags).statistic == close_to(tau)


@rounded
@example
@pytest.mark.parametrize("lags", [0, 1])
@pytest.mark.parametrize("width", range(3))
def test_the_chapter_runs_two_regressions_and_counts_the_series(lags, width):
    powers = [[t**power for t in range(12)] for power in range(width)]
    outcome = engle_granger([*powers, X_WALK], Y_WALK, lags, CASES[width])
    e = pyreg.ols(f"y ~ x + {['0', '1', 'trend()'][width]}", {"x": X_WALK, "y": Y_WALK}).residuals
    second = pyreg.ols("diff(e) ~ 0 + lag(e)" + " + lag(diff(e))" * lags, {"e": e})
    law = DickeyFuller(CASES[width], n=11, series=2)
    assert outcome.statistic == pytest.approx(second.t["lag(e)"], rel=1e-12)
    assert (outcome.p, outcome.critical_value()) == (law.cdf(outcome.statistic), law.ppf(0.05))


@counterexample
def test_tau_needs_rows_with_lags_and_residuals_that_are_not_foreseen():
    for y, lags in ([1, 2, 4], 2), ([1, 2, 4, 8, 16], 0):
        with pytest.raises(pyreg.DataError):
            dickey_fuller(y, lags)


@simulated
@pytest.mark.parametrize("series", [2, 3])
def test_unrelated_walks_seem_cointegrated_at_the_stated_rate_only_under_their_own_law(series):
    generator, outcomes = random.Random(series), []
    for _ in range(draws := 500):
        steps = [[round(generator.gauss(0, 1000)) for _ in range(ROWS)] for _ in range(series)]
        y, *others = (list(accumulate(walk)) for walk in steps)
        outcomes.append(engle_granger([[1] * ROWS, *others], y))
    share = sum(outcome.rejects(0.10) for outcome in outcomes) / draws
    assert abs(share - 0.10) < 3 * math.sqrt(0.10 * 0.90 / draws)
    of_one_series = DickeyFuller("a constant", ROWS).ppf(0.10)
    assert sum(outcome.statistic < of_one_series for outcome in outcomes) / draws > 0.2


@example
@rounded
@for_each_case
@pytest.mark.parametrize("series", range(2, 7))
def test_each_further_series_moves_the_law_to_the_left(case, series):
    fewer, more = (DickeyFuller(case, 10**9, count) for count in (series - 1, series))
    for level in (0.01, 0.05, 0.10):
        assert more.ppf(level) < fewer.ppf(level)
        assert more.cdf(more.ppf(level)) == pytest.approx(level, abs=1e-3)


@counterexample
@pytest.mark.parametrize("lags", [0, 2])
def test_tau_needs_one_row_more_than_it_has_coefficients(lags):
    shortest = Y_WALK[: 2 * lags + 4]
    assert math.isfinite(dickey_fuller(shortest, lags).statistic)
    with pytest.raises(pyreg.DataError, match="Too few rows"):
        dickey_fuller(shortest[:-1], lags)
