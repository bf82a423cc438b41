"""The numbers that `explain` derives, each against another route to it."""

from fractions import Fraction

import pytest

import pyreg
from pyreg import Matrix, PyregError, ols

from .test_lessons import DATA, accumulated, every_estimator, words

THREE_POINTS = {"x": [0, 1, 2], "y": [1, 2, 4]}
OTHER_KINDS = {
    "iv": lambda: pyreg.iv("y ~ d + [x ~ z]", DATA),
    "logit": lambda: pyreg.logit("d ~ x + z", DATA),
    "poisson": lambda: pyreg.poisson("z ~ x + d", DATA),
    "random effects": lambda: pyreg.random_effects("y ~ x + d", DATA, entity="g"),
    "prais-winsten": lambda: pyreg.prais_winsten("y ~ x + d", DATA, entity="g", time="t"),
    "nls": lambda: pyreg.nls("y ~ a*x^b", DATA, start={"a": 4, "b": 0.1}),
}


def test_the_new_steps_can_be_checked_by_hand():
    work = pyreg.explain(ols("y ~ x", THREE_POINTS))
    assert work.XtX_inverse == ((Fraction(5, 6), -0.5), (-0.5, 0.5))
    assert Matrix(work.V) == Fraction(1, 6) * Matrix(work.XtX_inverse)
    assert (work.covariance, work.r) == (Fraction(3, 2), pytest.approx(3 / (2 * 14 / 3) ** 0.5))
    assert {"5/6", "-1/2", "13/14"} <= set(words(work).split())  # the last is the adjusted R²


@pytest.mark.parametrize("x", ["x", "z", "w"])
def test_covariance_and_r_are_those_of_the_columns(x):
    for fit in ols(f"y ~ {x}", DATA), accumulated(f"y ~ {x}"):
        work = pyreg.explain(fit)
        assert float(work.covariance) == pytest.approx(pyreg.covariance(DATA[x], DATA["y"]))
        assert work.r == pytest.approx(pyreg.correlation(DATA[x], DATA["y"]))


@pytest.mark.parametrize("options", [{"weights": "w"}, {"absorb": "g"}], ids=str)
def test_weights_and_effects_leave_r_but_no_covariance(options):
    fit = ols("y ~ x", DATA, **options)
    work = pyreg.explain(fit)
    assert work.covariance is None
    assert work.r**2 == pytest.approx(fit.r2) and work.r * fit.coef["x"] > 0


def test_there_is_no_r_where_it_would_not_be_the_root_of_r2():
    for formula in "y ~ 0 + x", "y ~ x + z", "I(0*y) ~ x":
        assert pyreg.explain(ols(formula, DATA)).r is None


@every_estimator
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 0 + x + z", "y ~ x*w + C(z)"])
def test_the_matrices_and_adjusted_r2_are_the_fits(formula, options):
    fit = ols(formula, DATA, **options)
    work = pyreg.explain(fit)
    assert [v**0.5 for v in Matrix(work.V).diagonal] == pytest.approx(list(fit.se.values()))
    if len(work.XtX) == len(work.XtX_inverse):  # no further effects stand among the columns
        product = Matrix(work.XtX) @ Matrix(work.XtX_inverse)
        assert all(abs(v) < 1e-25 for row in product - Matrix.identity(len(product)) for v in row)
    df_total = fit.n - bool("Intercept" in fit.coef or "absorb" in options)
    assert f"{fit.adj_r2:.6g}" in words(work).split()
    as_shown = 1 - (work.residual_ss / fit.df_residual) / (work.total_ss / df_total)
    assert float(as_shown) == pytest.approx(fit.adj_r2)


def test_newey_west_lists_bartletts_weights():
    for lags, weights in (3, {"3/4", "1/2", "1/4"}), (20, {"19/21", "1/21"}):
        work = pyreg.explain(ols("y ~ x", DATA, cov="HAC", consecutive=True, lags=lags))
        assert weights <= set(words(work).split())


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_the_identities_of_least_squares_refuse_other_fits(kind):
    other, plain = OTHER_KINDS[kind](), ols("y ~ x", DATA)
    for lesson, arguments in (
        (pyreg.variance_breakdown, [other]),
        (pyreg.omitted_variable_bias, [other, "x"]),
        (pyreg.omitted_variable_bias, [other, plain]),
        (pyreg.omitted_variable_bias, [plain, other]),
    ):
        with pytest.raises(PyregError, match=r"needs a fit made by pyreg\.ols, not a fit by"):
            lesson(*arguments)


def test_a_first_stage_is_least_squares_and_has_every_lesson():
    stage, direct = OTHER_KINDS["iv"]().first_stage["x"], ols("x ~ d + z", DATA)
    assert pyreg.variance_breakdown(stage).se == pyreg.variance_breakdown(direct).se
    assert pyreg.omitted_variable_bias(stage, "z").short == ols("x ~ d", DATA).coef
    assert pyreg.explain(stage).V == pyreg.explain(direct).V
