"""dickey_fuller, and the rule that no unit root is judged by Student's t or by F."""

import math
import random
from itertools import accumulate, pairwise

import pytest

import pyreg
from pyreg import PyregError, StudentT, dickey_fuller, ols

from .. import reference


def walk(seed=0, n=80):
    gauss = random.Random(seed).gauss
    return list(accumulate((gauss(0, 1) for _ in range(n)), initial=50))


Y = walk()
CHANGES = [None, *(later - earlier for earlier, later in pairwise(Y))]
DATA = {
    "y": Y,
    "x": walk(1),
    "year": list(range(1940, 2021)),
    "season": [f"s{row % 4}" for row in range(81)],
    # Ready-made columns, rounded as a textbook's are.
    "before": [None, *(round(value, 3) for value in Y[:-1])],
    "change": [None, *(round(value, 3) for value in CHANGES[1:])],
    "change_before": [None, None, *(round(value, 3) for value in CHANGES[1:-1])],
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
    fit = ols("diff(r3) ~ lag(r3)", reference.FOLDER / "course" / "intqrt.csv")
    assert fit.test("lag(r3) = 0", "less").p == fit.p["lag(r3)"] == pytest.approx(0.122, abs=5e-4)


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
        ("y ~ before", "before = 1", "y", 0, False),
        ("change ~ before + change_before + year", "before", "y", 1, True),
    ],
)
def test_each_way_to_write_the_regression_gives_the_same_test(
    formula, hypothesis, series, lags, trend
):
    test, expected = (
        ols(formula, DATA).test(hypothesis, "less"),
        dickey_fuller(series, DATA, lags, trend),
    )
    assert test.p == pytest.approx(expected.p, rel=1e-2 if "before" in formula else 1e-9)
    assert test.critical_value == expected.critical_value


@pytest.mark.parametrize(
    ("formula", "options", "case"),
    [
        ("diff(y) ~ 0 + lag(y)", {}, "no constant"),
        ("diff(y) ~ lag(y)", {"cov": "HC1"}, "a constant"),
        ("diff(y) ~ 0 + season + lag(y)", {}, "a constant"),
        ("diff(y) ~ lag(y) + year + year^2", {}, "a constant and a quadratic trend"),
    ],
)
def test_the_law_follows_the_deterministic_terms(formula, options, case):
    backwards = {name: values[::-1] for name, values in DATA.items()}
    fit = ols(formula, backwards, time="year", **options)
    test = fit.test("lag(y)", "less")
    assert test.outcome.distribution.case == case and fit.p["lag(y)"] == test.p
    assert "Dickey and Fuller's" in " ".join(fit.notes())


@pytest.mark.parametrize(
    ("formula", "term", "options", "reason"),
    [
        ("diff(y) ~ lag(y) + x", "lag(y)", {}, "also has x"),
        ("diff(y) ~ lag(y) + I(year > 1980)", "lag(y)", {}, "also has"),
        ("diff(y) ~ 0 + lag(y) + trend()", "lag(y)", {}, "lower powers"),
        ("diff(y) ~ lag(y)", "lag(y)", {"cov": "HAC"}, "Newey-West"),
        ("diff(y) ~ lag(y)", "lag(y)", {"weights": "year"}, "weights"),
        ("diff(y) ~ lag(y)", "lag(y)", {"entity": "season"}, "one unbroken series"),
        ("change ~ before", "before", {"absorb": "season"}, "absorbed"),
        ("I(y - lag(y, 4)) ~ lag(y, 4)", "lag(y, 4)", {}, "first lag"),
    ],
)
def test_where_no_law_is_tabulated_there_is_no_p(formula, term, options, reason):
    fit = ols(formula, DATA, **options)
    assert math.isnan(fit.p[term]) and reason in " ".join(fit.notes())
    with pytest.raises(PyregError, match=reason):
        fit.test(f"{term} = 0", "less")


def test_no_other_road_leads_to_t_or_f():
    fit, expected = ols("diff(y) ~ lag(y) + trend()", DATA), dickey_fuller("y", DATA, trend=True)
    assert math.isnan(fit.f_p) and math.isnan(fit.anova().p) and "Overall F" not in str(fit)
    assert pyreg.estimate(fit, "-3 * `lag(y)`").p == pytest.approx(expected.p)
    assert fit.test("0 = lag(y)", "greater").p == expected.p
    assert fit.test("lag(y)", "greater").p == pytest.approx(1 - expected.p)
    assert fit.test("lag(y)").p == pytest.approx(2 * min(expected.p, 1 - expected.p))
    for joint in (
        lambda: fit.test("lag(y), trend()"),
        lambda: pyreg.f_test(ols("diff(y) ~ 1", DATA), fit),
    ):
        with pytest.raises(PyregError, match="unit root"):
            joint()
    assert math.isnan(pyreg.iv("diff(y) ~ [lag(y) ~ x]", DATA).p["lag(y)"])


def test_other_hypotheses_and_other_models_keep_students_t():
    fit = ols("y ~ lag(y) + lag(y, 2)", DATA)
    for hypothesis in ("lag(y) = 0", "lag(y) = 1", "lag(y) + lag(y, 2) = 0.5"):
        assert isinstance(fit.test(hypothesis).outcome.distribution, StudentT)
    assert fit.f_p < 1e-6
    nearly_constant = [100 + value / 100 for value in CHANGES[1:]]
    for formula, data in [
        ("y ~ x", DATA),
        ("diff(y) ~ lag(x) + diff(x)", DATA),
        ("y ~ x", {"y": nearly_constant, "x": list(range(80))}),
        (
            "y ~ x",
            {"y": [x + 1 + e / 1e4 for x, e in enumerate(CHANGES[1:])], "x": list(range(80))},
        ),
    ]:
        assert ols(formula, data).inference.unit_root is None


def test_the_decision_follows_the_critical_value_of_a_short_series():
    tests = (dickey_fuller("y", {"y": walk(seed, 12)}) for seed in range(200))
    test = next(test for test in tests if test.p < 0.05 and test.statistic > test.critical_value)
    assert not test.rejects and "follows the critical value" in " ".join(test.notes)
    assert "Reject at 5%" in pyreg.plot(test).to_html()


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


def test_a_straight_line_is_not_taken_for_the_change_in_its_own_square():
    x = range(1, 201)
    fit = pyreg.ols("y ~ x + x^2", {"x": x, "y": [3 * v + math.sin(v * v) for v in x]})
    assert fit.p["x^2"] == 2 * pyreg.StudentT(197).sf(abs(fit.t["x^2"]))
