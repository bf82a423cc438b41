"""Forecasts and backtests: one model in several spellings, dates, later rows and refusals."""

import json
import math
from datetime import date, timedelta

import pytest

import pyreg
from pyreg import PyregError, backtest, forecast, ols
from pyreg.cli.main import main

MACRO = {name: list(pyreg.example("macrodata")[name]) for name in pyreg.example("macrodata")}
Y = [3, 5, 4, 7, 6, 9, 7, 11, 12, 10, 14, 13]
X = [1, 0, 2, 5, 3, 3, 1, 4, 6, 2, 7, 5]
ADL = "infl ~ lag(infl) + lag(unemp)"


def macro(formula, **options):
    return ols(formula, MACRO, time="date", **options)


def ends(intervals):
    return [end for pair in intervals for end in pair]


@pytest.mark.parametrize(
    "formula",
    [
        "diff(log(m1)) ~ lag(log(m1)) + lag(diff(log(m1))) + trend()",
        "I(400 * diff(log(m1))) ~ log(lag(m1)) + lag(log(m1), 2) + lag(trend())",
        "diff(log(m1), 2) ~ lag(log(m1), 1:2) + trend()",
        "I(-log10(m1)) ~ lag(log10(m1)) + diff(lag(log10(m1))) + trend()",
    ],
)
def test_every_spelling_of_a_model_gives_the_same_levels(formula):
    plain = forecast(macro("log(m1) ~ lag(log(m1), 1:2) + trend()"), 5)
    other = forecast(macro(formula), 5)
    assert other.in_levels == pytest.approx(list(map(math.exp, plain.predicted)), rel=1e-11)
    expected = list(map(math.exp, ends(plain.interval)))
    assert ends(other.interval_in_levels) == pytest.approx(expected, rel=1e-11)


def test_a_difference_is_forecast_as_a_column_of_differences_is():
    changes = {"d": [now - before for before, now in zip(Y, Y[2:])]}
    direct = forecast(ols("d ~ lag(d)", changes), 5)
    found = forecast(ols("diff(y, 2) ~ lag(diff(y, 2))", {"y": Y}), 5)
    assert found.predicted + found.se == pytest.approx(direct.predicted + direct.se, rel=1e-13)


@pytest.mark.parametrize(
    ("times", "following"),
    [
        (range(1990, 2002), ["2002", "2003"]),
        ([f"2020-{month:02}" for month in range(1, 13)], ["2021-01", "2021-02"]),
        (range(202001, 202013), ["2021-01", "2021-02"]),
        ([date(2024, 1, 1) + timedelta(weeks=k) for k in range(12)], ["2024-03-25", "2024-04-01"]),
        ([f"2024-01-01 {h:02}:00" for h in range(12)], [f"2024-01-01 {h}:00:00" for h in (12, 13)]),
    ],
)
def test_the_dates_run_on_in_any_order_of_the_rows(times, following):
    rising = forecast(ols("y ~ lag(y)", {"t": list(times), "y": Y}), 2)
    falling = forecast(ols("y ~ lag(y)", {"t": list(times)[::-1], "y": Y[::-1]}, time="t"), 2)
    assert rising.periods == falling.periods == following
    assert rising.predicted == falling.predicted


def test_the_time_column_runs_on_as_a_regressor():
    fit = ols("y ~ year + year^2", {"year": range(1990, 2002), "y": Y})
    assert forecast(fit, 2).predicted == pytest.approx(fit.predict({"year": [2002, 2003]}))


def test_a_regressor_is_asked_for_only_when_its_future_is_needed():
    fit = macro("infl ~ lag(infl) + lag(unemp, 2)")
    assert forecast(fit, 3, {"unemp": 9}).predicted[:2] == forecast(fit, 2).predicted
    with pytest.raises(PyregError, match=r"unemp.*2009Q4"):
        forecast(fit, 3)
    with pytest.raises(PyregError, match=r"unemp.*2010Q1"):
        forecast(fit, 4, {"unemp": [9, None]})


def test_later_rows_supply_regressors_and_never_the_response():
    early = {name: column[:-7] for name, column in MACRO.items()}
    expected = forecast(ols(ADL, early, time="date"), 4, {"unemp": MACRO["unemp"][-7:]}).predicted
    blank = MACRO | {"infl": early["infl"] + [None] * 7}
    assert forecast(macro(ADL, where="year < 2008"), 4, MACRO).predicted == expected
    assert forecast(ols(ADL, blank, time="date"), 4).predicted == expected
    assert forecast(ols(ADL, blank, time="date"), 2, {"unemp": 20}).predicted[1] != expected[1]


@pytest.mark.parametrize("formula", [ADL, "infl ~ unemp"])
@pytest.mark.parametrize("time", ["date", None])
def test_rows_held_back_by_where_stay_unseen(formula, time):
    with pytest.raises(PyregError, match=r"unemp.*2008Q1"):
        forecast(ols(formula, MACRO, time=time, where="year < 2008"), 2)


def test_working_days_keep_their_dates_and_later_periods_are_numbered():
    days = [date(2024, 1, 1) + timedelta(k + k // 5 * 2) for k in range(12)]
    fit = ols("y ~ lag(y)", {"day": days, "y": Y}, time="day", consecutive=True)
    assert backtest(fit, "day > '2024-01-13'").periods == ["2024-01-15", "2024-01-16"]
    assert forecast(fit, 1).periods == ["13"]


def test_robust_errors_change_nothing():
    assert forecast(macro(ADL, cov="HAC"), 1).interval == forecast(macro(ADL), 1).interval


def test_categories_and_absorbed_effects_take_their_levels_from_new():
    seasons = {"quarter": [4, 1]}
    expected = forecast(macro("infl ~ lag(infl) + C(quarter(date))"), 2).predicted
    for fit in macro("infl ~ lag(infl) + C(quarter)"), macro("infl ~ lag(infl)", absorb="quarter"):
        assert forecast(fit, 2, seasons).predicted == pytest.approx(expected)
        with pytest.raises(PyregError, match="not seen"):
            forecast(fit, 2, {"quarter": [4, 5]})


def test_one_unit_of_a_panel_is_a_series():
    firms, model = pyreg.example("grunfeld"), "invest ~ lag(invest)"
    own = ols(model, firms, entity="firm", time="year", where="firm == 'IBM'")
    alone = ols(
        model, {"invest": [y for y, f in zip(firms["invest"], firms["firm"]) if f == "IBM"]}
    )
    assert forecast(own, 2).predicted == forecast(alone, 2).predicted
    assert backtest(own, "year > 1950").errors == backtest(alone, "row() > 16").errors
    with pytest.raises(PyregError, match="panel"):
        forecast(ols(model, firms, entity="firm", time="year"), 1)


@pytest.mark.parametrize("formula", ["log(y) ~ lag(y)", "y ~ lag(y)^2", "y ~ lag(y):lag(x)"])
def test_a_term_that_is_not_linear_goes_one_step(formula):
    fit = ols(formula, {"y": Y, "x": X}, consecutive=True)
    last = {"lag(y)": Y[-1], "lag(x)": X[-1]}
    assert forecast(fit, 1).predicted == pytest.approx(fit.predict(last))
    with pytest.raises(PyregError, match="steps=1"):
        forecast(fit, 2)


@pytest.mark.parametrize("steps", [0, -1, 1.5, "2", None, True, 10**9])
def test_steps_are_counted(steps):
    with pytest.raises(PyregError, match="steps"):
        forecast(macro(ADL), steps)


def test_the_fan_opens_from_the_last_value():
    ahead = forecast(macro("diff(log(m1)) ~ lag(diff(log(m1)))"), 4, level=0.9)
    band, *_, line = pyreg.plot(ahead).figure.layers
    assert line.y == pytest.approx([MACRO["m1"][-1], *ahead.in_levels])
    assert list(zip(band.low, band.high))[1:] == ahead.interval_in_levels
    assert band.x[1] == date(2009, 10, 1).toordinal()


def test_a_backtest_fits_all_earlier_rows_whether_chosen_or_not():
    data = {"t": list(range(12, 0, -1)), "y": Y, "x": X}
    found = backtest(ols("y ~ x", data, time="t"), "t == 6 or t > 10")
    expected = [
        ols("y ~ x", data, where=f"t < {t}").predict({"x": X[12 - t]})[0] for t in (6, 11, 12)
    ]
    assert found.periods == ["6", "11", "12"]
    assert found.predicted == pytest.approx(expected, rel=1e-14)
    assert found.errors == pytest.approx([Y[i] - p for i, p in zip((6, 1, 0), expected)])


@pytest.mark.parametrize(
    ("condition", "cause"),
    [("year > 1900", "too few"), ("year > 2050", "No row"), (5, "condition")],
)
def test_a_backtest_needs_rows_to_fit_and_rows_to_forecast(condition, cause):
    with pytest.raises(PyregError, match=cause):
        backtest(macro(ADL), condition)


def test_the_commands_give_the_same_numbers(capsys, tmp_path):
    def run(command, *words):
        assert main([command, "example:macrodata", ADL, *words, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    (new := tmp_path / "new.csv").write_text("date,unemp\n2009Q4,9.5\n")
    expected = forecast(macro(ADL), 2, {"unemp": 9.5}).predicted
    assert run("forecast", "--steps", "2", "--new", str(new))["predicted"] == pytest.approx(
        expected
    )
    expected = backtest(macro(ADL), "year > 2000").rmse
    assert run("backtest", "year > 2000")["rmse"] == pytest.approx(expected)
    assert run("plot", "--steps", "1")["y_label"] == "infl"


def test_a_backtest_keeps_its_digits_after_a_huge_value():
    data = {"t": list(range(12)), "y": Y, "x": [*X[:6], 10**80, *X[7:]]}
    found = backtest(ols("y ~ x", data, time="t"), "t >= 5")
    [expected] = ols("y ~ x", data, where="t < 11").predict({"x": X[11]})
    assert found.predicted[-1] == pytest.approx(expected, rel=1e-14)
