"""dickey_fuller, and the rule that `test` judges no written unit root by t or by F."""

import random
from itertools import accumulate, pairwise

import pytest

import pyreg
from pyreg import PyregError, StudentT, dickey_fuller, nls, ols
from pyreg.output.numbers import p_value

from .. import reference


def students_p(fit, term):
    return 2 * StudentT(fit.inference.df).sf(abs(fit.t[term]))


def walk(seed=0, n=80):
    gauss = random.Random(seed).gauss
    return list(accumulate((gauss(0, 1) for _ in range(n)), initial=50))


Y = walk()
DATA = {
    "y": Y,
    "x": walk(1),
    "year": list(range(1940, 2021)),
    "season": [f"s{row % 4}" for row in range(81)],
}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("seed", range(6))
def test_random_series_agree_with_statsmodels(seed):
    adfuller = pytest.importorskip("statsmodels.tsa.stattools").adfuller
    y, lags, trend = walk(seed, 20 + 30 * seed), seed % 4, seed % 2 == 1
    for series in (y, [a - b for a, b in pairwise(y)]):
        expected = adfuller(series, lags, "ct" if trend else "c", autolag=None)
        test = dickey_fuller("a series", {"a series": series}, lags, trend)
        assert (test.statistic, test.p) == pytest.approx((expected[0], expected[1]))
        assert test.critical_value == pytest.approx(expected[4]["5%"])


@reference.needs_reference
def test_the_interest_rate_keeps_its_unit_root():
    fit = ols("diff(r3) ~ lag(r3)", reference.FOLDER / "course" / "intqrt.csv", consecutive=True)
    assert fit.test("lag(r3) = 0", "less").p == pytest.approx(0.122, abs=5e-4)


@pytest.mark.parametrize(
    ("formula", "hypothesis", "series", "lags", "trend"),
    [
        ("diff(y) ~ lag(y)", "lag(y)", "y", 0, False),
        ("y ~ lag(y)", "lag(y) = 1", "y", 0, False),
        ("y ~ lag(y)", "2*lag(y) = 2", "y", 0, False),
        ("y ~ lag(y) + trend()", "lag(y) = 1", "y", 0, True),
        ("y ~ year + lag(y) + lag(diff(y))", "lag(y) = 1", "y", 1, True),
        ("y ~ lag(y, 2) + lag(y)", "lag(y) + lag(y, 2) = 1", "y", 1, False),
        ("I(y - lag(y)) ~ diff(lag(y)) + lag(y)", "lag(y)", "y", 1, False),
        ("log(y) ~ log(lag(y))", "log(lag(y)) = 1", "log(y)", 0, False),
        ("I(100*diff(log(y))) ~ lag(log(y))", "lag(log(y))", "log(y)", 0, False),
        ("diff(y) ~ lag(diff(y))", "lag(diff(y)) = 1", "diff(y)", 0, False),
        ("diff(y - x) ~ lag(y - x)", "lag(y - x)", "y - x", 0, False),
    ],
)
def test_each_way_to_write_the_regression_gives_the_same_test(
    formula, hypothesis, series, lags, trend
):
    test, expected = (
        ols(formula, DATA, time="year").test(hypothesis, "less"),
        dickey_fuller(series, DATA, lags, trend),
    )
    assert test.p == pytest.approx(expected.p, rel=1e-9)
    assert test.critical_value == expected.critical_value


@pytest.mark.parametrize(
    ("formula", "options", "case"),
    [
        ("diff(y) ~ 0 + lag(y)", {}, "no constant"),
        ("diff(y) ~ lag(y)", {"cov": "HC1"}, "a constant"),
        ("diff(y) ~ lag(y) + year + year^2", {}, "a constant and a quadratic trend"),
    ],
)
def test_the_law_follows_the_deterministic_terms(formula, options, case):
    backwards = {name: values[::-1] for name, values in DATA.items()}
    fit = ols(formula, backwards, time="year", **options)
    test = fit.test("lag(y)", "less")
    assert test.outcome.distribution.case == case
    assert p_value(test.p) in " ".join(fit.notes())


@pytest.mark.parametrize(
    ("formula", "term", "options", "reason"),
    [
        ("diff(y) ~ lag(y) + x", "lag(y)", {}, "also has x"),
        ("diff(y) ~ lag(y) + I(year > 1980)", "lag(y)", {}, "also has"),
        ("diff(y) ~ 0 + lag(y) + trend()", "lag(y)", {}, "lower powers"),
        ("diff(y) ~ lag(y)", "lag(y)", {"cov": "HAC"}, "Newey-West"),
        ("diff(y) ~ lag(y)", "lag(y)", {"weights": "year"}, "weights"),
        ("diff(y) ~ lag(y)", "lag(y)", {"absorb": "season"}, "absorbed"),
        ("diff(y, 4) ~ lag(y)", "lag(y)", {}, "first lag"),
        ("I(y - lag(y, 4)) ~ lag(y, 4)", "lag(y, 4)", {}, "first lag"),
    ],
)
def test_where_no_law_is_tabulated_the_test_is_refused(formula, term, options, reason):
    fit = ols(formula, DATA, **options)
    assert fit.p[term] == students_p(fit, term) and "unit root" in " ".join(fit.notes())
    with pytest.raises(PyregError, match=reason):
        fit.test(f"{term} = 0", "less")


def test_every_form_of_the_test_avoids_t_and_f():
    fit, expected = ols("diff(y) ~ lag(y) + trend()", DATA), dickey_fuller("y", DATA, trend=True)
    assert fit.test("0 = lag(y)", "greater").p == expected.p
    assert fit.test("lag(y)", "greater").p == pytest.approx(1 - expected.p)
    assert fit.test("lag(y)").p == pytest.approx(2 * min(expected.p, 1 - expected.p))
    assert p_value(expected.p) in " ".join(fit.test("lag(y)").notes)
    for joint in (
        lambda: fit.test("lag(y), trend()"),
        lambda: pyreg.estimate(fit, "lag(y)"),
        lambda: pyreg.estimate(ols("y ~ lag(y)", DATA), "lag(y) - 1"),
        lambda: pyreg.f_test(ols("diff(y) ~ 1", DATA), fit),
    ):
        with pytest.raises(PyregError, match="unit root"):
            joint()
    with pytest.raises(PyregError, match="unit root"):
        pyreg.iv("diff(y) ~ [lag(y) ~ x]", DATA).test("lag(y)")


def test_other_hypotheses_keep_students_t():
    fit = ols("y ~ lag(y) + lag(y, 2)", DATA)
    for hypothesis in ("lag(y) = 0", "lag(y) = 1", "lag(y) + lag(y, 2) = 0.5"):
        assert isinstance(fit.test(hypothesis).outcome.distribution, StudentT)
    assert fit.f_p < 1e-6
    assert pyreg.estimate(fit, "lag(y) - 1").p == pytest.approx(fit.test("lag(y) = 1").p)
    assert pyreg.estimate(fit, "Intercept / (1 - lag(y))").se > 0


@pytest.mark.parametrize(
    ("formula", "unit_root"),
    [
        ("y ~ m + r*lag(y)", "r = 1"),
        ("y ~ m + r*(lag(y) - m)", "r = 1"),
        ("y ~ m + (1 - r)*lag(y)", "r = 0"),
        ("diff(y) ~ r*(m - lag(y))", "r = 0"),
    ],
)
def test_nls_does_not_judge_a_unit_root_by_t(formula, unit_root):
    fit = nls(formula, DATA, {"m": 50, "r": 0.5})
    with pytest.raises(PyregError, match="unit root"):
        fit.test(unit_root)
    assert (unit_root == "r = 0") == ("unit root" in str(fit))
    assert isinstance(fit.test("r = 0.5").outcome.distribution, StudentT)


def test_the_decision_follows_the_critical_value_of_a_short_series():
    tests = (dickey_fuller("y", {"y": walk(seed, 12)}) for seed in range(200))
    test = next(test for test in tests if test.p < 0.05 and test.statistic > test.critical_value)
    assert not test.rejects and "follows the critical value" in " ".join(test.notes)
    assert "Reject at 5%" in pyreg.plot(test).to_html()


@pytest.mark.parametrize("series", ["y", "diff(log(y))"])
@pytest.mark.parametrize("where", [None, "year > 1950 and year != 1970"])
def test_the_statistic_is_the_t_of_its_fit_across_gaps_and_rows_left_out(series, where):
    rows = [row for row in range(80, -1, -1) if row not in (40, 41)]
    data = {"year": [1940 + row for row in rows], "y": [Y[row] for row in rows]}
    data["y"][10] = None
    test = dickey_fuller(series, data, lags=2, trend=True, time="year", where=where)
    assert test.statistic == pytest.approx(test.fit.t[f"lag({series})"], rel=1e-12)
    assert test.outcome.distribution.n == test.fit.n


def test_a_line_of_rounded_decimals_is_an_exact_fit():
    with pytest.raises(PyregError, match="exact"):
        dickey_fuller("y", {"y": [step / 10 for step in range(30)]})


def test_one_unit_of_a_panel_can_be_tested():
    grunfeld, panel = pyreg.example("grunfeld"), {"entity": "firm", "time": "year"}
    assert dickey_fuller("invest", grunfeld, where="firm == 'IBM'", **panel).fit.n == 19
    with pytest.raises(PyregError, match="one series"):
        dickey_fuller("invest", grunfeld, **panel)


@pytest.mark.parametrize(
    ("series", "options", "message"),
    [
        ("y", {"lags": -1}, "whole number"),
        ("y", {"lags": None}, "whole number"),
        ("y", {"lags": 80}, "Too few rows"),
        ("y", {"trend": "ct"}, "True or False"),
        ("y ~ x", {}, "~"),
        ("year", {}, "exact"),
        ("season", {}, "season"),
        ("yy", {}, "Did you mean"),
    ],
)
def test_bad_input_is_refused(series, options, message):
    with pytest.raises(PyregError, match=message):
        dickey_fuller(series, DATA, **options)
