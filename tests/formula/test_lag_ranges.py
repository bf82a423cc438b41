"""A range of lags is the same as writing each lag out."""

import pytest

import pyreg
from pyreg import PyregError, example, iv, ols

MACRO = example("macrodata")


def fit_of(formula, estimator=ols):
    return estimator(formula, MACRO, consecutive=True)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("lag(unemp, 1:3)", "lag(unemp) + lag(unemp, 2) + lag(unemp, 3)"),
        ("lag(unemp, 0:1)", "unemp + lag(unemp)"),
        ("lag(unemp, -1:1)", "lag(unemp, -1) + unemp + lag(unemp)"),
        ("lag(unemp, k=2:2)", "lag(unemp, 2)"),
        ("lag(unemp - m1, 0:1)", "I(unemp - m1) + lag(unemp - m1)"),
        ("unemp + lag(unemp, 0:3) - lag(unemp, 2)", "unemp + lag(unemp) + lag(unemp, 3)"),
        ("lag(log(m1), 1:2)*unemp", "(lag(log(m1)) + lag(log(m1), 2))*unemp"),
        ("lag(m1, 1:2):C(quarter)", "(lag(m1) + lag(m1, 2)):C(quarter)"),
        ("lag(unemp, 1) + lag(unemp)", "lag(unemp)"),
        ("log(lag(m1, k=1)) + diff(unemp,1)", "log(lag(m1)) + diff(unemp)"),
    ],
)
def test_two_spellings_give_the_same_names_and_numbers(short, long):
    assert [*fit_of(f"infl ~ {short}").coef.items()] == [*fit_of(f"infl ~ {long}").coef.items()]


def test_a_range_serves_as_instruments():
    short = fit_of("infl ~ [unemp ~ lag(unemp, 1:2)]", iv)
    assert short.coef == fit_of("infl ~ [unemp ~ lag(unemp) + lag(unemp, 2)]", iv).coef


def test_each_lag_is_found_by_its_number():
    coef = fit_of("infl ~ lag(unemp, 0:2)").coef
    assert [coef[f"lag(unemp, {k})"] for k in range(3)] == list(coef.values())[1:]


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("lag(unemp, 0:2)", "unemp, lag(unemp), lag(unemp, 2)"),
        ("lag(unemp, 1:2) = 0, m1", "lag(unemp), lag(unemp, 2), m1"),
        ("m1:lag(unemp, 1:2)", "lag(unemp):m1, lag(unemp, 2):m1"),
        ("lag(tbilrate, 1:2):C(quarter)", "lag(tbilrate):quarter, lag(tbilrate, 2):quarter"),
    ],
)
def test_a_range_in_a_hypothesis_tests_each_lag(short, long):
    fit = fit_of("infl ~ lag(unemp, 0:2)*m1 + lag(tbilrate, 1:2):C(quarter)")
    assert fit.test(short).to_dict() == fit.test(long).to_dict()


def test_predictions_and_sentences_are_those_of_the_lags_written_out():
    short, long = fit_of("infl ~ lag(unemp, 1:2)"), fit_of("infl ~ lag(unemp) + lag(unemp, 2)")
    assert short.predict(MACRO)[2:] == pytest.approx(long.fitted)
    said = str(pyreg.interpret(short)).splitlines()[2:]
    assert said == str(pyreg.interpret(long)).splitlines()[2:]


def test_a_long_difference_is_the_value_less_its_lag():
    by_hand = fit_of("infl ~ I(unemp - lag(unemp, 6))")
    assert [*fit_of("infl ~ diff(unemp, 6)").coef.values()] == [*by_hand.coef.values()]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("infl ~ lag(unemp, 4:1)", "1:4"),
        ("infl ~ lag(unemp, 1:2.5)", "whole number"),
        ("infl ~ lag(unemp, 1:9000)", "terms"),
        ("infl ~ log(lag(unemp, 1:2))", "range"),
        ("infl ~ diff(unemp, 1:2)", "range"),
        ("lag(infl, 1:2) ~ unemp", "range"),
        ("infl ~ lag(infl, 0:2)", "both sides"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(formula, cause):
    with pytest.raises(PyregError, match=cause):
        fit_of(formula)


def test_a_hypothesis_names_the_lag_that_the_model_lacks():
    with pytest.raises(PyregError, match=r"lag\(unemp, 3\)"):
        fit_of("infl ~ lag(unemp, 1:2)").test("lag(unemp, 1:3)")
