"""choose_lags gives what a fit of each length would report on the rows of the longest."""

import json

import pytest

from pyreg import PyregError, choose_lags, example, ols
from pyreg.cli.main import main

MACRO, FIRMS = example("macrodata"), example("grunfeld")
PANEL = {"entity": "firm", "time": "year"}


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("invest ~ lag(invest, 1:p) + lag(value, 0:p)", {}),
        ("invest ~ lag(invest, 1:p) + lag(invest, 2)", {"weights": "capital"}),
        ("invest ~ lag(invest, 1:p)", {"absorb": "firm"}),
        ("invest ~ lag(log(value), 1:p) * C(year > 1945)", {"cov": "HC1"}),
    ],
)
def test_the_criteria_are_those_of_fits_of_the_same_rows(formula, options):
    choice = choose_lags(formula, FIRMS, most=3, **PANEL, **options)
    assert list(choice.aic) == list(choice.bic) == [0, 1, 2, 3]
    for p in (1, 2, 3):
        fit = ols(formula.replace(":p", f":{p}"), FIRMS, where="year >= 1938", **PANEL, **options)
        assert (choice.n, choice.aic[p], choice.bic[p]) == pytest.approx((fit.n, fit.aic, fit.bic))
    assert choice.aic[choice.by_aic] == min(choice.aic.values())
    assert choice.bic[choice.by_bic] == min(choice.bic.values())


def test_with_no_lags_the_rest_of_the_model_is_left_and_a_column_may_be_called_p():
    data = {"p": list(MACRO["infl"]), "x": list(MACRO["unemp"])}
    choice = choose_lags("x ~ p + lag(p, 1:p)", data, most=2)
    assert choice.bic[0] == ols("x ~ p", data, where="row() > 2").bic


def test_a_model_may_have_nothing_but_lags():
    choice = choose_lags("unemp ~ 0 + lag(unemp, 1:p)", MACRO, most=2, consecutive=True)
    assert choice.aic[0] > choice.aic[1] > choice.aic[2]


@pytest.mark.parametrize(
    ("formula", "most", "cause"),
    [
        ("infl ~ lag(infl, 1:4)", 8, "1:p"),
        ("infl ~ lag(infl, 1:p)", 0, "most="),
        ("infl ~ lag(infl, 1:p)", 2.5, "most="),
        ("infl ~ lag(infl, 1:p)", 150, "Too few rows"),
        ("infl ~ lag(trend(), 1:p)", 2, "collinearity"),
        ("I(2 * infl) ~ lag(infl, 0:p)", 2, "exactly"),
    ],
)
def test_what_has_no_best_length_is_refused(formula, most, cause):
    with pytest.raises(PyregError, match=cause):
        choose_lags(formula, MACRO, most, consecutive=True)


def test_the_command_gives_the_same_criteria(capsys):
    formula, flags = "unemp ~ lag(unemp, 1:p)", ["--most", "3", "--weights", "pop"]
    assert main(["choose-lags", "example:macrodata", formula, *flags, "--format", "json"]) == 0
    expected = choose_lags(formula, MACRO, 3, weights="pop").bic
    assert list(json.loads(capsys.readouterr().out)["bic"].values()) == list(expected.values())


def test_p_ends_a_range_only_for_choose_lags_and_may_also_name_a_column():
    data = {"y": [1, 4, 2, 8, 5, 7, 3, 9, 2], "x": range(9), "p": [2, 1, 3, 1, 5, 2, 4, 4, 1]}
    with pytest.raises(PyregError, match="choose_lags"):
        ols("y ~ lag(y, 1:p)", data, consecutive=True)
    found = choose_lags("y ~ lag(y, 1:p) + x^2:p", data, most=1, consecutive=True)
    assert found.aic[1] == pytest.approx(ols("y ~ lag(y) + x^2:p", data).aic)
