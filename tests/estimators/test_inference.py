"""Tests, intervals and predictions of a fit."""

import io
import math
import pickle

import pytest

import pyreg
from pyreg import PyregError

DATA = pyreg.example("grunfeld")
FIT = pyreg.ols("invest ~ value + capital + capital^2 + firm", DATA)
SIMPLE = pyreg.ols("invest ~ value", DATA)


def test_a_printed_test_shows_the_four_steps():
    test = SIMPLE.test("value = 0.13", alternative="greater", alpha=0.01)
    assert test.statistic == pytest.approx(
        (SIMPLE.coef["value"] - 0.13) / SIMPLE.se["value"], rel=1e-13
    )
    assert test.p == pyreg.StudentT(218).sf(test.statistic)
    assert test.p + SIMPLE.test("value = 0.13", "less").p == pytest.approx(1)
    for step in ("H0: value = 0.13", "H1: value > 0.13", "Statistic", "Critical value", "Decision"):
        assert step in str(test)


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "value = capital",
            "value - capital = 0",
            "2*(value - capital)/4 == 0",
            "VALUE - `capital`",
        ],
        ["capital^2 = 0", "I(capital ** 2)", "capital^2"],
        [
            "value = 0, capital = 0",
            "value = capital = 0",
            "value, capital",
            "value + capital = 0, value = 0",
        ],
        ["firm[US Steel] = firm[IBM]", "`firm[US Steel]` - firmIBM = 0"],
        ["firm", "firm = 0"],
    ],
)
def test_spellings_of_one_hypothesis_agree(spellings):
    assert len({FIT.test(text).statistic for text in spellings}) == 1


@pytest.mark.parametrize(
    ("hypothesis", "words"),
    [
        ("valu = 0", 'Did you mean "value"'),
        ("value > 0", "alternative="),
        ("value * capital = 1", "not linear"),
        ("value = 0, value = 1", "contradicts"),
        ("1 = 1", "empty"),
        ("value =", "the end"),
    ],
)
def test_bad_hypotheses_are_named(hypothesis, words):
    with pytest.raises(PyregError, match=words):
        FIT.test(hypothesis)


@pytest.mark.parametrize(
    ("level", "words"), [(0.05, "alpha.*0.95"), (95, "percentage.*0.95"), (1, "like 0.95")]
)
def test_a_level_that_is_not_one_is_refused(level, words):
    with pytest.raises(PyregError, match=words):
        SIMPLE.conf_int(level)
    with pytest.raises(PyregError, match=words):
        SIMPLE.interval({"value": [1]}, level=level)


@pytest.mark.parametrize(
    "options", [{}, {"cov": "HC1"}, {"cluster": "year"}, {"weights": "value"}, {"absorb": "firm"}]
)
def test_nested_f_is_the_joint_test(options):
    larger = pyreg.ols("invest ~ value + capital + capital^2", DATA, **options)
    for formula, restrictions in [
        ("invest ~ value", "capital = 0, capital^2 = 0"),
        ("invest ~ I(value + capital)", "value = capital, capital^2 = 0"),
    ]:
        test = pyreg.f_test(pyreg.ols(formula, DATA, **options), larger)
        assert test.statistic == larger.test(restrictions).statistic
        assert test.df == (2, larger.inference.df)


@pytest.mark.parametrize(
    ("smaller", "words"),
    [
        (pyreg.ols("invest ~ log(value)", DATA), "not nested"),
        (pyreg.ols("log(invest) ~ value", DATA), "response"),
        (pyreg.ols("invest ~ value", DATA, weights="capital"), "weights"),
        (pyreg.ols("invest ~ value", DATA, cov="HC0"), "different covariances"),
        (pyreg.ols("invest ~ value", {**DATA, "value": DATA["value"][::-1]}), "not nested"),
        (FIT, "more parameters"),
    ],
)
def test_models_that_are_not_nested_are_refused(smaller, words):
    with pytest.raises(PyregError, match=words):
        pyreg.f_test(smaller, FIT)


@pytest.mark.parametrize("options", [{}, {"cov": "HC1"}])
def test_columns_that_span_a_constant_are_centred(options):
    usual, cells = (
        pyreg.ols(f"invest ~ {start}firm + value", DATA, **options) for start in ("", "0 + ")
    )
    assert (cells.r2, cells.adj_r2, cells.f) == (usual.r2, usual.adj_r2, usual.f)
    assert "ncentred" not in str(cells)
    assert "Uncentred" in str(pyreg.ols("invest ~ 0 + value", DATA))


def test_an_intercept_alone_is_the_mean():
    fit = pyreg.ols("invest ~ 1", DATA)
    assert fit.predict({"value": [1, 2]}) == [pyreg.mean(DATA["invest"])] * 2
    assert fit.sigma == pyreg.stdev(DATA["invest"])
    assert fit.r2 == 0 and math.isnan(fit.f)


def test_predictions_of_the_data_are_the_fitted_values():
    assert FIT.predict(DATA) == list(FIT.fitted)
    assert SIMPLE.predict({"value": 100}) == SIMPLE.predict([{"value": 100.0}])
    known, unknown = SIMPLE.predict({"value": [100, None]})
    assert math.isfinite(known) and math.isnan(unknown)


def test_a_weighted_prediction_interval_needs_the_new_weight():
    fit = pyreg.ols("invest ~ value", DATA, weights="capital")
    with pytest.raises(PyregError, match="capital"):
        fit.interval({"value": [100]}, "prediction")
    [(mean_low, mean_high)] = fit.interval({"value": [100]})
    [(low, high)] = fit.interval({"value": [100], "capital": [4]}, "prediction")
    own_error = (2 * pyreg.StudentT(218).isf(0.025) * fit.sigma) ** 2 / 4
    assert (high - low) ** 2 == pytest.approx((mean_high - mean_low) ** 2 + own_error, rel=1e-12)


def test_a_fit_keeps_its_own_copy_and_cannot_be_changed():
    data = {"x": [0, 1, 2], "y": [1, 2, 4]}
    fit = pyreg.ols("y ~ x", data)
    data["y"][0] = 99
    assert pickle.loads(pickle.dumps(fit)).residuals == fit.residuals == (1 / 6, -1 / 3, 1 / 6)
    with pytest.raises(TypeError):
        fit.coef["x"] = 0
    with pytest.raises(KeyError, match="no term"):
        fit.coef["z"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cov": "HC1", "cluster": "firm"}, "only one"),
        ({"lags": 2}, "HAC"),
        ({"cov": "HAC", "lags": -1}, "whole number"),
        ({"cov": "HC4"}, "HC3"),
        ({"weight": "value"}, 'Did you mean "weights"'),
        ({"entity": "firm", "time": "firm"}, "both"),
        ({"time": "year", "workers": 2}, "workers"),
        ({"weights": [1, 2]}, "its name"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, words):
    with pytest.raises(PyregError, match=words):
        pyreg.ols("invest ~ value", DATA, **options)


def test_where_gives_the_fit_of_the_rows_that_pass():
    rows = [dict(zip(DATA, row)) for row in zip(*DATA.values())]
    kept = [row for row in rows if row["capital"] > 5 and row["firm"] != "IBM"]
    formula = "invest ~ log(capital - 5) + firm"
    fit = pyreg.ols(formula, DATA, where="capital > 5, firm != 'IBM'", cov="HC1")
    by_hand = pyreg.ols(formula, kept, cov="HC1")
    assert (fit.coef, fit.se, fit.residuals) == (by_hand.coef, by_hand.se, by_hand.residuals)
    assert "16 where capital > 5 is false" in fit.to_dict()["notes"][0]
    assert fit.predict(kept[:2]) == by_hand.predict(kept[:2])
    lagged = pyreg.ols(
        "invest ~ lag(value)", DATA, where="year >= 1950", entity="firm", time="year"
    )
    assert lagged.n == 5 * 11
    assert all("where=" in step for step in pyreg.check(lagged).findings["independence"].next)


def test_the_advice_on_an_influential_row_leaves_that_row_out():
    fit = pyreg.ols("foodexp ~ income", "example:engel")
    assert 'where="row() != 139"' in pyreg.check(fit).findings["influential rows"].next[-1]
    refit = pyreg.ols("foodexp ~ income", "example:engel", where="row() != 139")
    assert list(refit.dropped) == list(pyreg.influence(fit).most_influential(1))


def test_a_nested_f_of_zero_is_zero_when_the_response_is_far_from_zero():
    data = {"y": [10**12 - 9] * 9 + [10**12 - 8], "a": [-9] * 3 + [-8] * 7, "b": [-10] + [-9] * 9}
    assert pyreg.f_test(pyreg.ols("y ~ a", data), pyreg.ols("y ~ a + b", data)).statistic == 0


@pytest.mark.parametrize("law", [pyreg.Normal(), pyreg.ChiSquared(3)], ids=repr)
@pytest.mark.parametrize("method", ["pdf", "cdf", "sf"])
@pytest.mark.parametrize("x", [None, "1", [1.0]])
def test_a_distribution_refuses_what_is_not_a_number(law, method, x):
    with pytest.raises(pyreg.PyregError, match="one number"):
        getattr(law, method)(x)


def test_a_prediction_interval_finds_its_weights_in_any_letter_case():
    fit = pyreg.ols("y ~ x", {"x": [0, 1, 2, 3], "y": [1, 2, 4, 4], "w": [1, 2, 1, 3]}, weights="w")
    upper, lower = (fit.interval({"x": 1, name: 2}, "prediction") for name in "Ww")
    assert upper == lower


def test_a_table_that_serves_many_fits_is_read_by_each_fits_own_options():
    data = pyreg.read_csv(io.StringIO("x,y\n1,1\n2,3\n3,-9\n4,4\n5,7\n"))
    options = [{}, {"missing": "-9"}, {}]
    fits = [pyreg.ols("y ~ x", data, **given) for given in options]
    assert [fit.n for fit in fits] == [5, 4, 5]
    assert fits[0].residuals == fits[2].residuals
    assert sum(fits[0].fitted) == pytest.approx(6)


def test_an_interval_with_no_robust_variance_has_no_width():
    data = {"g": list("aaabbbb"), "y": [0, 0, 0, 1, 5, 2, 9]}
    fit = pyreg.ols("y ~ I(g == 'a')", data, cov="HC1")
    assert fit.interval({"g": "a"}) == [(0.0, 0.0)]


@pytest.mark.parametrize("options", [{"cov": "HC1"}, {"cluster": "c"}])
@pytest.mark.parametrize("y", [[3, 9, 8, 2, 5, 9, 7, 9, 1], [5, 7, 7, 4, 6, 3, 7, 0, 6]])
@pytest.mark.parametrize("w", [[1, 8, 5, 4, 4, 8, 8, 7, 3], [5, 4, 4, 1, 5, 5, 6, 3, 5]])
def test_a_robust_variance_of_zero_is_refused_whichever_way_it_rounds(options, y, w):
    rows = {"y": y, "w": w, "g": list("abbbbcccc"), "c": list("012341234")}
    assert pyreg.ols("y ~ g", rows, weights="w").se["Intercept"] > 0
    with pytest.raises(pyreg.PyregError, match="variance of Intercept is zero"):
        pyreg.ols("y ~ g", rows, weights="w", **options)
