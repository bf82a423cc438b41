"""engle_granger on the data that users have, and the refusal of residuals by dickey_fuller."""

import json
import random

import pytest

import pyreg
from pyreg import PyregError, augment, dickey_fuller, engle_granger, ols
from pyreg.cli.main import main

MACRO = {name: list(values) for name, values in pyreg.example("macrodata").items()}
MACRO["t"] = list(range(203))
MODEL = "log(realcons) ~ log(realdpi)"


def with_rows(rows):
    return {name: [values[row] for row in rows] for name, values in MACRO.items()}


def test_shuffled_rows_and_robust_errors_change_nothing():
    shuffled = with_rows(random.Random(1).sample(range(203), 203))
    expected = engle_granger(ols(MODEL, MACRO, consecutive=True), 2).statistic
    for options in ({}, {"cov": "HC1"}, {"cov": "HAC"}):
        test = engle_granger(ols(MODEL, shuffled, time="t", **options), 2)
        assert test.statistic == pytest.approx(expected, rel=1e-12)


def test_a_gap_gives_a_missing_lag_however_it_arose():
    holed = MACRO | {"realdpi": [None if t == 90 else x for t, x in enumerate(MACRO["realdpi"])]}
    fits = [
        ols(MODEL, with_rows([t for t in range(203) if t != 90]), time="t"),
        ols(MODEL, MACRO, time="t", where="t != 90"),
        ols(MODEL, holed, consecutive=True),
    ]
    table = augment(fits[1])
    by_hand = ols("diff(residual) ~ 0 + lag(residual) + lag(diff(residual))", table, time="t")
    for fit in fits:
        assert engle_granger(fit, 1).statistic == pytest.approx(by_hand.t["lag(residual)"])


def test_the_column_in_time_counts_as_a_trend():
    a, b = (engle_granger(ols(f"{MODEL} + {trend}", MACRO, time="t")) for trend in ("t", "trend()"))
    assert (a.statistic, a.p) == pytest.approx((b.statistic, b.p))


def test_one_unit_of_a_panel_is_tested_and_several_are_refused():
    firms, options = pyreg.example("grunfeld"), {"entity": "firm", "time": "year"}
    with pytest.raises(PyregError, match="where="):
        engle_granger(ols("invest ~ value", firms, **options))
    one = ols("invest ~ value", firms, where="firm == 'IBM'", **options)
    alone = ols("invest ~ value", firms, where="firm == 'IBM'", consecutive=True)
    assert engle_granger(one).statistic == engle_granger(alone).statistic


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("realcons ~ trend()", {}, "dickey_fuller"),
        ("realcons ~ realdpi + m1 + cpi + pop + unemp + realinv", {}, "6"),
        ("realcons ~ realdpi + C(quarter)", {}, "quarter"),
        ("realcons ~ realdpi + I(year > 1980)", {}, "1980"),
        ("realcons ~ realdpi + lag(realcons)", {}, r"lag\(realcons\)"),
        ("realcons ~ realdpi + diff(realdpi)", {}, r"diff\(realdpi\)"),
        ("realcons ~ realdpi + t", {}, r"trend\(\)"),
        ("realcons ~ 0 + realdpi + trend()", {}, "lower powers"),
        (MODEL, {"weights": "pop"}, "weights"),
        (MODEL, {"absorb": "quarter"}, "absorbed"),
    ],
)
def test_a_fit_that_the_law_does_not_cover_is_refused(formula, options, cause):
    fit = ols(formula, MACRO, **{"consecutive": True} | options)
    with pytest.raises(PyregError, match=cause):
        engle_granger(fit)


def test_rows_whose_order_is_in_doubt_are_refused():
    with pytest.raises(PyregError, match="time="):
        engle_granger(ols(MODEL, with_rows(range(202, -1, -1))))


@pytest.mark.parametrize("lags", [-1, 1.5, None, 150, 300])
def test_impossible_lags_are_refused(lags):
    with pytest.raises(PyregError):
        engle_granger(ols(MODEL, MACRO, consecutive=True), lags)


@pytest.mark.parametrize("series", ["e", "2 * e", "copy"])
def test_dickey_fuller_refuses_residuals_under_any_name(series):
    table = pyreg.derive(augment(ols(MODEL, MACRO), residual="e"), copy="e")
    with pytest.raises(PyregError, match="engle_granger"):
        dickey_fuller(series, table, time="t")
    assert not dickey_fuller("log(realcons)", table, time="t", trend=True).rejects


def test_saved_residuals_are_refused_too(tmp_path):
    augment(ols(MODEL, MACRO)).save(tmp_path / "table.csv")
    with pytest.raises(PyregError, match="engle_granger"):
        dickey_fuller("residual", tmp_path / "table.csv", time="t")


def test_the_regression_written_out_gets_no_dickey_fuller_law_either():
    fit = ols("diff(residual) ~ lag(residual)", augment(ols(MODEL, MACRO)), time="t")
    with pytest.raises(PyregError, match="engle_granger"):
        fit.test("lag(residual)", "less")


def test_the_command_gives_the_same_test(capsys):
    command = ["engle-granger", "example:macrodata", MODEL, "--lags", "2", "--format", "json"]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out)["p"] == engle_granger(ols(MODEL, MACRO), 2).p
    assert main(["engle-granger", "example:macrodata", f"{MODEL} | quarter"]) == 2
