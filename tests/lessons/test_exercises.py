"""Steps that textbook exercises ask for, each held to the longer way that a student would take."""

import json

import pytest

import pyreg
from pyreg.cli.main import main

FIRMS, MACRO, VOTERS = (pyreg.example(name) for name in ("grunfeld", "macrodata", "anes96"))
GAPPY = {**MACRO, "m1": [None if i % 9 == 0 else m for i, m in enumerate(MACRO["m1"])]}


def command(capsys, *words):
    assert main([*words, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("weights", [None, "pop"])
def test_lm_is_n_times_the_r2_of_the_restricted_residuals_on_the_same_rows(weights):
    fit = pyreg.ols("infl ~ unemp + m1 + tbilrate", GAPPY, weights=weights)
    smaller = pyreg.ols("infl ~ unemp", GAPPY, where="not missing(m1)", weights=weights)
    second = pyreg.ols("residual ~ unemp + m1 + tbilrate", pyreg.augment(smaller), weights=weights)
    test = pyreg.lm_test(fit, "m1, tbilrate")
    assert (test.statistic, test.df) == (pytest.approx(second.n * second.r2), 2)


def test_robust_lm_is_n_less_the_residual_ss_of_ones_on_the_scores():
    table = MACRO
    for name, y in ("u", "infl"), ("r1", "m1"), ("r2", "tbilrate"):
        table = pyreg.augment(pyreg.ols(f"{y} ~ unemp", table), fitted=f"{name}_", residual=name)
    ones = pyreg.ols("one ~ 0 + u:r1 + u:r2", pyreg.derive(table, one="unemp > 0"))
    fit = pyreg.ols("infl ~ m1 + unemp + tbilrate", MACRO, cov="HC0")
    assert pyreg.lm_test(fit, "m1, tbilrate").statistic == pytest.approx(203 - ones.residual_ss)


def test_lm_counts_the_rows_that_absorbed_effects_leave():
    larger = pyreg.ols("invest ~ value + capital", FIRMS, absorb="firm")
    smaller = pyreg.ols("invest ~ value", FIRMS, absorb="firm")
    share = 1 - larger.residual_ss / smaller.residual_ss
    assert pyreg.lm_test(larger, "capital").statistic == pytest.approx((220 - 11) * share)


@pytest.mark.parametrize("terms", ["unemp = 1", "unemp = m1", "Intercept, unemp, m1", None])
def test_lm_takes_only_some_terms_to_leave_out(terms):
    with pytest.raises(pyreg.PyregError, match=r"LM test|lm_test"):
        pyreg.lm_test(pyreg.ols("infl ~ unemp + m1", MACRO), terms)


@pytest.mark.parametrize("own_intercepts", ["", " + firm"])
def test_chow_is_the_f_test_of_all_the_interactions(own_intercepts):
    fit = pyreg.ols(f"invest ~ value + capital{own_intercepts}", FIRMS, where="year > 1937")
    separate = pyreg.ols("invest ~ firm*(value + capital)", FIRMS, where="year > 1937")
    test, expected = pyreg.chow(fit, "firm"), pyreg.f_test(fit, separate)
    assert (test.statistic, test.df) == (pytest.approx(expected.statistic), expected.df)


def test_chow_finds_its_groups_in_the_rows_of_a_fit_with_lags_and_gaps():
    fit = pyreg.ols("infl ~ lag(m1)", GAPPY)
    separate = pyreg.ols("infl ~ lag(m1)*I(year >= 1984)", GAPPY)
    expected = pyreg.f_test(fit, separate).statistic
    assert pyreg.chow(fit, "year >= 1984").statistic == pytest.approx(expected)


@pytest.mark.parametrize(
    "by, message",
    [("year > 0", "splits nothing"), ("m1 > 500", "not missing"), ("realgdp", "203 groups")],
)
def test_chow_refuses_groups_that_cannot_be_compared(by, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.chow(pyreg.ols("infl ~ unemp", GAPPY), by)


def test_hausman_makes_its_own_fixed_effects_without_the_constant_terms():
    table = pyreg.derive(FIRMS, size="mean(capital^2, by=firm)")
    random = pyreg.random_effects("invest ~ value + capital + size", table, entity="firm")
    fixed = pyreg.ols("invest ~ value + capital", table, absorb="firm")
    alone, paired = pyreg.hausman(random), pyreg.hausman(fixed, random)
    assert (alone.statistic, alone.df) == (pytest.approx(paired.statistic), 2)


def test_hausman_alone_does_not_compare_slopes_that_fixed_effects_confound():
    table = pyreg.derive(FIRMS, age="year + mean(capital, by=firm)")
    random = pyreg.random_effects("invest ~ value + age + year", table, entity="firm")
    with pytest.raises(pyreg.PyregError, match='form="means"'):
        pyreg.hausman(random)
    assert 0 < pyreg.hausman(random, form="means").p < 1


def test_breusch_pagan_gives_the_f_form_too():
    fit = pyreg.ols("infl ~ unemp", MACRO)
    f = pyreg.ols("residual^2 ~ unemp", pyreg.augment(fit)).f
    assert f"{f:.5g}" in str(pyreg.breusch_pagan(fit))


@pytest.mark.parametrize("options", [{}, {"time": "date"}])
def test_a_forecast_takes_lags_and_the_trend_under_their_own_names(options):
    fit = pyreg.ols("infl ~ log(lag(unemp)) + diff(m1) + trend()", MACRO, **options)
    row = {"lag(unemp, 1)": 1, "diff(m1)": 2, "trend()": 204}
    intercept, _, change, trend = fit.coef.values()
    expected = [pytest.approx(intercept + 2 * change + 204 * trend)]
    assert fit.predict(row) == pyreg.predictions(fit, row).predicted == expected
    assert pyreg.predictions(fit, row).outside == [["lag(unemp)", "trend()"]]


@pytest.mark.parametrize("options", [{}, {"time": "date"}])
def test_one_row_without_its_lag_is_told_how_to_give_it(options):
    with pytest.raises(pyreg.PyregError, match=r'give "lag\(unemp\)" a value'):
        pyreg.ols("infl ~ lag(unemp)", MACRO, **options).predict({"unemp": 6})


def test_a_hypothesis_may_spell_a_term_in_its_other_ways():
    fit = pyreg.ols("infl ~ lag(unemp) + C(quarter, base=4)", MACRO)
    assert fit.test("lag(unemp, 1)").p == fit.p["lag(unemp)"]
    assert fit.test("quarter").df == (3, 197)
    both = pyreg.ols("vote ~ educ + C(educ):age", VOTERS)
    assert both.test("educ").p == both.p["educ"]
    assert both.test("educ:age").df[0] == 7


def test_the_command_line_has_each_of_them(capsys):
    model = ("example:grunfeld", "invest ~ value + capital")
    fit = pyreg.ols(model[1], FIRMS)
    flags = ("--lm", "capital", "--chow", "year > 1944", "--alpha", "0.1", "--equation")
    found = command(capsys, "fit", *model, *flags)
    assert found["lm_test"]["p"] == pyreg.lm_test(fit, "capital").p
    assert found["chow"]["p"] == pyreg.chow(fit, "year > 1944").p
    assert found["equation"]["se"] == fit.se
    white = command(capsys, "check", *model, "--only", "white", "--form", "fitted")
    assert white["df"] == 2
    panel = ("--model", "random-effects", "--entity", "firm", "--only", "hausman")
    assert round(command(capsys, "check", *model, *panel)["p"], 3) == 0.138
    series = ("example:macrodata", "infl ~ lag(infl)")
    b = pyreg.ols(series[1], MACRO).coef.values()
    forecast = command(capsys, "predict", *series, "--at", "lag(infl)=1")
    assert forecast["predicted"] == [pytest.approx(sum(b))]


def test_an_absorbed_term_is_told_how_to_keep_its_interactions():
    table = pyreg.derive(FIRMS, size="mean(capital, by=firm)")
    with pytest.raises(pyreg.CollinearityError, match='end the formula with "- size"'):
        pyreg.ols("invest ~ C(year)*size", table, absorb="firm")
    assert (
        pyreg.ols("invest ~ C(year)*size - size", table, absorb="firm").test("year:size").df[0]
        == 19
    )
