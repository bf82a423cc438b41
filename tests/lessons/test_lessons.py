"""The lessons: each number is checked against a second route to it, such as another fit."""

import json
import math
import random
import re
from itertools import pairwise

import pytest
from hypothesis import given, reject, strategies as st

import pyreg
from pyreg import PyregError, ols
from pyreg.cli.main import main

from ..reference import FOLDER, needs_reference

_random = random.Random(5)
N = 24
DATA = {
    "x": [round(1 + 8 * _random.random(), 2) for _ in range(N)],
    "z": [1 + int(7 * _random.random()) for _ in range(N)],
    "w": [1 + 2 * _random.random() for _ in range(N)],
    "y": [1 + 8 * _random.random() for _ in range(N)],
    "d": [i % 2 for i in range(N)],
    "after": [i // 2 % 2 for i in range(N)],
    "g": ["abc"[i // 8] for i in range(N)],
    "t": [i % 8 for i in range(N)],
}
OPTIONS = [
    {},
    {"weights": "w"},
    {"cov": "HC1"},
    {"cluster": "t"},
    {"absorb": "g"},
    {"absorb": ["g", "t"], "weights": "w"},
]
every_estimator = pytest.mark.parametrize("options", OPTIONS, ids=str)


def words(result):
    return " ".join(str(result).split())


def in_order(formula):
    """A fit in which each row is the next period, if the formula needs to know."""
    return ols(formula, DATA, consecutive=any(x in formula for x in ("lag", "diff", "trend")))


def reading(formula, term):
    fit = in_order(formula)
    return fit.coef[term], pyreg.interpret(fit)[term]


def accumulated(formula):
    accumulator = pyreg.Accumulator(formula)
    accumulator.add(DATA)
    return accumulator.fit()


def test_the_worksheet_is_in_fractions():
    text = words(pyreg.explain(ols("y ~ x", {"x": [0, 1, 2], "y": [1, 2, 4]})))
    assert {"7/3", "3/2", "5/6", "9/2", "14/3", "27/28"} <= set(re.findall(r"\d+/\d+", text))


def test_the_elimination_has_a_step_for_each_pivot():
    data = {"a": [0, 0, 1, 1], "b": [0, 1, 1, 2], "y": [1, 0, 2, 5]}
    work = pyreg.explain(ols("y ~ a + b", data))
    assert re.findall(r"pivot, ([\d/]+)", words(work)) == ["4", "1", "1"]
    assert list(work.coef.values()) == [0, 2, 1]


@every_estimator
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 0 + x", "y ~ 0 + x + z", "y ~ x*w + C(z)"])
def test_the_work_reaches_the_fit_and_its_identities_hold(formula, options):
    fit = ols(formula, DATA, **options)
    work = pyreg.explain(fit)
    assert {name: float(b) for name, b in work.coef.items()} == fit.coef
    assert all(identity.holds for identity in work.identities)
    assert ("sum to zero" in words(work)) == ("Intercept" in fit.coef)
    assert ("√V" in words(work)) == (not fit.covariance.is_classical)
    assert max(map(len, str(work).splitlines())) <= 84  # a combining accent takes no column


def test_long_and_wide_work_is_elided():
    draw = random.Random(1).random
    data = {f"x{j}": [draw() for _ in range(200)] for j in range(31)}
    work = pyreg.explain(ols("x0 ~ .", data))
    assert len(str(work).splitlines()) < 170
    assert all(identity.holds for identity in work.identities)


@pytest.mark.parametrize("scale", [1e300, 1e-300])
def test_sums_past_the_range_of_floats_are_shown(scale):
    work = pyreg.explain(ols("y ~ x", DATA | {"y": [scale * y for y in DATA["y"]]}))
    assert ("e+602" if scale > 1 else "e-598") in str(work)
    assert math.isnan(work.to_dict()["total_ss"])


def test_an_exact_fit_has_no_tests_and_an_accumulator_no_rows():
    assert "p-value" not in words(pyreg.explain(ols("I(0.7*x + 1) ~ x", DATA)))
    work = pyreg.explain(accumulated("y ~ x"))
    assert work.coef == ols("y ~ x", DATA).exact.coef
    assert "no rows" in words(work)


@pytest.mark.parametrize(
    ("formula", "term", "kind", "step", "phrase"),
    [
        ("y ~ x + z", "x", "level-level", 1, "one unit in x goes with a predicted y"),
        ("y ~ log(x)", "log(x)", "level-log", 0.01, "a rise of 1% in x"),
        ("y ~ log10(x)", "log10(x)", "level-log", 0.01 / math.log(10), "1% in x"),
        ("log(y) ~ log(x)", "log(x)", "log-log", 0.01, "the elasticity is"),
        ("diff(log(y)) ~ diff(log(x))", "diff(log(x))", "growth-growth", 0.01, "growth rate of y"),
        ("diff(y) ~ diff(x)", "diff(x)", "level-level", 1, "the change in x"),
        ("y ~ lag(x, 2)", "lag(x, 2)", "level-level", 1, "x 2 periods earlier"),
        ("y ~ trend()", "trend()", "trend", 1, "each further period"),
        ("y ~ d", "d", "dummy", 1, "d = 1 rather than 0"),
        ("d ~ x", "x", "dummy-level", 1, "probability of d = 1"),
        ('y ~ C(g, base="b")', 'C(g, base="b")[a]', "category", 1, "g = a rather than b"),
        ("y ~ x*g", "x", "level-level", 1, "where g is a,"),
        ("y ~ g + g:x", "g[c]:x", "level-level", 1, "where g is c,"),
        ("y ~ x*d", "x:d", "interaction", 1, "where d is 1"),
    ],
)
def test_each_form_is_read_in_its_own_units(formula, term, kind, step, phrase):
    b, found = reading(formula, term)
    assert (found.kind, found.effect) == (kind, pytest.approx(b * step))
    assert phrase in found.sentence.lower()


@pytest.mark.parametrize("log", ["log", "log10"])
def test_the_exact_percent_is_the_ratio_of_two_predictions(log):
    fit = ols("log(y) ~ d + log(x)", DATA)
    start, dummy, larger = map(math.exp, fit.predict({"d": [0, 1, 0], "x": [2, 2, 2.02]}))
    found = pyreg.interpret(ols(f"{log}(y) ~ d + log10(x)", DATA))
    assert found["d"].percent == pytest.approx(100 * fit.coef["d"])
    assert found["d"].exact_percent == pytest.approx(100 * (dummy / start - 1))
    assert found["log10(x)"].exact_percent == pytest.approx(100 * (larger / start - 1))


@pytest.mark.parametrize("square", ["x^2", "I(x*x)", "I(x^2/100)"])
@pytest.mark.parametrize(("peak", "inside"), [(4, True), (20, False)])
def test_a_quadratic_turns_where_it_was_built_to(square, peak, inside):
    data = {"x": range(9), "y": [7 - (x - peak) ** 2 for x in range(9)]}
    found = pyreg.interpret(ols(f"y ~ x + {square}", data))[square]
    assert (found.turning_point, found.turns_in_data) == (pytest.approx(peak), inside)
    assert found.effect == pytest.approx(-2)


def test_a_difference_in_differences_is_that_of_four_means():
    def cell(d, after):
        rows = zip(DATA["y"], DATA["d"], DATA["after"])
        return pyreg.mean([y for y, *group in rows if group == [d, after]])

    _, found = reading("y ~ after*d", "after:d")
    assert found.kind == "difference in differences"
    assert found.effect == pytest.approx(cell(1, 1) - cell(0, 1) - cell(1, 0) + cell(0, 0))


@pytest.mark.parametrize("terms", ["x^2", "x:d", "log(x)", "lag(x)", "I(x/w)", "diff(x)"])
def test_nothing_is_held_fixed_for_a_variable_that_stands_in_two_terms(terms):
    readings = pyreg.interpret(in_order(f"y ~ x + {terms} + z"))
    assert "fixed" not in readings["x"].sentence + readings[terms].sentence
    assert "holding" in readings["z"].sentence


@pytest.mark.parametrize("term", ["log(x)", "x^3", "x:z:d", "I(x > 4)"])
def test_some_terms_have_no_simple_reading(term):
    _, found = reading(f"y ~ x + {term}", term)
    assert found.effect is None
    assert "no simple reading" in found.sentence


def test_lags_add_up_unless_the_response_feeds_back():
    fit = in_order("y ~ x + lag(x)")
    assert pyreg.interpret(fit).long_run == {
        "x": float(fit.exact.coef["x"] + fit.exact.coef["lag(x)"])
    }
    assert not pyreg.interpret(in_order("y ~ x + lag(x) + lag(y)")).long_run


@every_estimator
def test_a_change_is_a_linear_combination(options):
    fit = ols("y ~ x + z", DATA, **options)
    moved = pyreg.change(fit, {"x": 1, "z": 2}, level=0.9)
    assert moved.estimate / moved.se == pytest.approx(fit.test("x + 2*z = 0").statistic)
    assert pyreg.change(fit, {"x": 1}, level=0.9).interval == fit.conf_int(0.9)["x"]


def test_a_nonlinear_change_is_the_gap_between_two_predictions():
    fit = ols("log(y) ~ x*g + x^2 + log(z)", DATA)
    before, after = fit.predict({"x": [3, 5], "g": ["a", "c"], "z": [2, 2.2]})
    moved = pyreg.change(fit, {"x": 2, "g": "c", "z": "10%"}, at={"x": 3})
    assert moved.estimate == pytest.approx(after - before)
    assert moved.exact_percent == pytest.approx(100 * math.expm1(after - before))
    assert not moved.notes
    assert "outside the range" in words(pyreg.change(fit, {"z": 9}, at={"z": 2}))


def test_a_lag_changes_under_its_own_name():
    fit = in_order("y ~ x + lag(x)")
    assert pyreg.change(fit, {"lag(x)": 2}).estimate == 2 * fit.coef["lag(x)"]


@pytest.mark.parametrize(
    ("changes", "at", "message"),
    [
        ({"x": 1}, None, "starting value of x"),
        ({"d": 1}, None, "starting value of z"),
        ({"educ": 1}, None, '"educ" is not one'),
        ({"g": "north"}, None, 'no level "north"'),
        ({"x": math.nan}, {"x": 1}, "finite number"),
        ({"x": "much"}, {"x": 1}, "finite number"),
        ({}, None, "as mappings"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(changes, at, message):
    with pytest.raises(PyregError, match=message):
        pyreg.change(ols("y ~ x + x^2 + z*d + g", DATA), changes, at)


def test_predictions_in_levels_and_outside_the_data():
    fit, new = ols("log(y) ~ log(x) + g", DATA), {"x": [5, 50], "g": ["a", "b"]}
    table = pyreg.predictions(fit, new, 0.9)
    assert table.predicted == fit.predict(new)
    assert table.mean_interval == fit.interval(new, "mean", 0.9)
    assert table.prediction_interval == fit.interval(new, "prediction", 0.9)
    assert table.outside == [[], ["x"]]
    smeared = [pyreg.mean([math.exp(y + e) for e in fit.residuals]) for y in table.predicted]
    assert table.in_levels == pytest.approx(smeared)
    in_tens = pyreg.predictions(ols("log10(y) ~ log(x) + g", DATA), new)
    assert in_tens.in_levels == pytest.approx(smeared)


def test_what_a_fit_cannot_predict_is_left_out_with_the_reason():
    robust = pyreg.predictions(ols("y ~ x", DATA, cov="HC1"), {"x": 5})
    assert robust.mean_interval and robust.prediction_interval is None
    assert "classical covariance" in words(robust)
    for fit in ols("log(y) ~ x", DATA, weights="w"), accumulated("log(y) ~ x"):
        table = pyreg.predictions(fit, {"x": 5})
        assert table.in_levels is None
        assert "smearing needs" in words(table)


@given(st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=4, max_size=9))
def test_short_is_long_plus_b_times_delta(rows):
    data = dict(zip("aby", zip(*rows)))
    try:
        lesson = pyreg.omitted_variable_bias(ols("y ~ a + b", data), "b")
    except pyreg.CollinearityError:
        reject()
    assert lesson.holds
    assert lesson.short == ols("y ~ a", data).coef
    assert lesson.delta["b"] == ols("b ~ a", data).coef


@every_estimator
def test_a_whole_category_can_be_omitted(options):
    short, long = ols("y ~ x", DATA, **options), ols("y ~ x + C(z)", DATA, **options)
    lesson = pyreg.omitted_variable_bias(long, "C(z)")
    assert lesson.short == short.coef
    assert lesson.bias["x"] == pytest.approx(short.coef["x"] - long.coef["x"])
    assert pyreg.omitted_variable_bias(short, long).to_dict() == lesson.to_dict()


def test_the_short_fit_is_moved_to_the_long_fits_rows():
    data = DATA | {"z": [None, *DATA["z"][1:]]}
    short, long = ols("y ~ x", data), ols("y ~ x + z", data)
    same_rows = ols("y ~ x", {name: column[1:] for name, column in DATA.items()})
    assert pyreg.omitted_variable_bias(short, long).short == same_rows.coef
    with pytest.raises(PyregError, match="short fit first"):
        pyreg.omitted_variable_bias(long, short)
    with pytest.raises(PyregError, match="differ"):
        pyreg.omitted_variable_bias(ols("w ~ x", data), long)


@every_estimator
def test_the_parts_of_a_variance_are_those_of_the_auxiliary_fit(options):
    parts = pyreg.variance_breakdown(ols("y ~ x + z", DATA, **options))
    classical = {name: options[name] for name in options.keys() - {"cov", "cluster"}}
    auxiliary = ols("x ~ z", DATA, **classical)
    assert parts.r2["x"] == pytest.approx(auxiliary.r2)
    assert float(parts.total_ss["x"]) == pytest.approx(auxiliary.total_ss)
    assert parts.se["x"] == ols("y ~ x + z", DATA, **classical).se["x"]


def test_a_seed_fixes_the_samples_on_every_python():
    def estimates(seed):
        return pyreg.simulate("y = 1 + 0.5*x", samples=2, seed=seed).estimates["x"]

    assert estimates(1) == pytest.approx([0.5302051228543164, 0.532748969455666], rel=1e-12)
    assert estimates(1) == estimates(1) != estimates(2)


@pytest.mark.parametrize("options", [{}, {"weights": "w", "absorb": "g"}], ids=str)
def test_a_fit_taken_as_the_truth_is_recovered(options):
    fit = ols("y ~ x + d", DATA, **options)
    run = pyreg.simulate(fit, samples=300)
    assert run.truth == fit.coef
    assert abs(run.bias["x"]) < 3 * run.bias_error["x"]
    assert run.sd["x"] == pytest.approx(fit.se["x"], rel=0.13)  # three simulation errors
    assert abs(run.coverage["x"] - 0.95) < 0.04


@pytest.mark.parametrize(
    ("violation", "cov"), [("heteroskedasticity", "HC1"), ("autocorrelation", "HAC")]
)
def test_robust_errors_mend_coverage(violation, cov):
    usual, robust = (
        pyreg.simulate("y = 1 + 0.5*x", samples=250, violation=violation, cov=kind)
        for kind in (None, cov)
    )
    assert usual.estimates == robust.estimates
    assert abs(usual.bias["x"]) < 3 * usual.bias_error["x"]
    assert usual.coverage["x"] < min(0.91, robust.coverage["x"] - 0.02)


def test_an_omitted_variable_biases_the_slope_by_the_formula():
    run = pyreg.simulate("y = 2*x", DATA, sigma=3, samples=100, violation="omitted variable")
    assert abs(run.bias["x"] - 3 * 0.7 / pyreg.stdev(DATA["x"])) < 3 * run.bias_error["x"]


def test_an_equation_may_have_any_linear_terms():
    run = pyreg.simulate("y = 2 - x/4 + 3*x*z - 0.5*log(z) + x", samples=2, sigma=1e-9)
    assert run.truth == {"Intercept": 2, "x": 0.75, "x:z": 3, "log(z)": -0.5}
    assert dict(run.mean) == pytest.approx(dict(run.truth))


def test_a_table_is_a_population_with_conditional_means():
    table = {"x": [1, 1, 2, 2, 3, 3], "y": [2, 4, 3, 7, 6, 8]}
    run = pyreg.simulate("y ~ x", table, n=3, samples=100)
    assert run.conditional_means == {1: 3, 2: 5, 3: 7}
    assert run.truth == {"Intercept": 1, "x": 2}
    assert run.skipped and run.skipped + run.samples == 100  # a draw may hold only one x
    assert run.to_html().count("<svg") == 2


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["1 + x"], {}, "State the population"),
        (["y = 1 + lag(x)"], {}, "no lags"),
        (["y = x"], {"sigma": -1}, "above 0"),
        (["y = x"], {"samples": 1}, "samples="),
        (["y = x"], {"violation": "heteroscedasticity"}, "Did you mean"),
        (["y ~ x", DATA], {"sigma": 1}, "Leave out sigma="),
        ([ols("y ~ x", DATA)], {"n": 9}, "Leave out n="),
        ([in_order("y ~ lag(y)")], {}, "lag of the response"),
    ],
)
def test_a_simulation_that_makes_no_sense_is_refused(arguments, options, message):
    with pytest.raises(PyregError, match=message):
        pyreg.simulate(*arguments, **options)


def test_panel_estimators_share_their_rows():
    panel = {"entity": "g", "time": "t"}
    pooled = ols("y ~ x^2 + z", DATA, **panel)
    within = ols("y ~ I(x**2)", DATA, absorb="g", cluster="g")
    differenced = ols("diff(y) ~ 0 + diff(x^2)", DATA, **panel)
    table = pyreg.compare(pooled, within, differenced, names=["P", "FE", "FD"])
    assert list(table.coef) == ["x^2", "z", "Intercept"]
    assert table.se["x^2"] == [pooled.se["x^2"], within.se["x^2"], differenced.se["diff(x^2)"]]
    assert table.coef["z"] == [pooled.coef["z"], None, None]
    assert table.r2 == [pooled.r2, within.r2, differenced.r2]
    assert table.facts["Standard errors"][1] == within.covariance.label


def test_a_nonlinear_fit_can_be_compared():
    curve = pyreg.nls("y ~ a*x^b", DATA, start={"a": 4, "b": 0.1})
    assert pyreg.compare(ols("y ~ x", DATA), curve).coef["b"] == [None, curve.coef["b"]]


def test_an_equation_wraps_with_each_error_beneath_its_coefficient():
    fit = ols("y ~ x + C(z) + g", DATA)
    lines = str(pyreg.equation(fit)).splitlines()
    assert max(map(len, lines)) <= 80
    for name, b in fit.coef.items():
        size, se = f"{abs(b):#.4g}", f"({fit.se[name]:#.4g})"
        pairs = pairwise(lines)
        assert any(size in top and top.index(size) == below.find(se) + 1 for top, below in pairs)


@needs_reference
def test_wooldridges_figures():
    def fit(formula, name):
        return ols(formula, FOLDER / "textbook" / f"{name}.csv")

    wages = pyreg.interpret(fit("wage ~ exper + exper^2", "wage1"))
    assert round(wages["exper^2"].turning_point, 1) == 24.3
    houses = pyreg.interpret(fit("rprice ~ y81*nearinc", "kielmc"))
    assert round(houses["y81:nearinc"].effect, 1) == -11863.9
    grades = pyreg.omitted_variable_bias(fit("colGPA ~ hsGPA + ACT", "gpa1"), "hsGPA")
    assert (round(grades.short["ACT"], 4), round(grades.long["ACT"], 4)) == (0.0271, 0.0094)


def printed(capsys, command, *arguments):
    assert main([command, "example:grunfeld", *arguments, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_commands_print_the_same_numbers(capsys):
    formula = "invest ~ value + capital"
    fit = ols(formula, "example:grunfeld")
    assert printed(capsys, "explain", formula)["coef"] == fit.coef
    assert printed(capsys, "interpret", formula)["readings"]["value"]["effect"] == fit.coef["value"]
    within = ols(formula, "example:grunfeld", absorb="firm")
    table = printed(capsys, "compare", formula, f"{formula} | firm")
    assert table["coef"]["value"] == [fit.coef["value"], within.coef["value"]]
    expected = fit.predict({"value": 900, "capital": 5})
    for at in ["--at", "value=900,capital=5"], ["--at", "value=900", "--at", "capital=5"]:
        assert printed(capsys, "predict", formula, *at)["predicted"] == expected


def test_new_rows_are_read_with_the_same_options(capsys, tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("x|y\n0,5|1\n1,5|2\n2,5|4\n")
    new.write_text("x\n1,5\n")
    arguments = ["predict", str(old), "y ~ x", "--sep", "|", "--decimal", ","]
    assert main([*arguments, "--new", str(new), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["predicted"] == [7 / 3]
    assert main([*arguments, "--at", "x"]) == 2
    assert "NAME=VALUE" in capsys.readouterr().err
    assert main([*arguments, "--at", "x=1,xx=2"]) == 2
    assert 'Did you mean "x"' in capsys.readouterr().err


def test_a_simulation_without_a_regressor_shows_the_omitted_variable_bias():
    long = pyreg.ols("invest ~ capital + value", "example:grunfeld")
    draws = pyreg.simulate(long, samples=60, omit="value")
    bias = pyreg.omitted_variable_bias(long, "value").bias["capital"]
    assert abs(draws.bias["capital"] - bias) < 3 * draws.bias_error["capital"] < bias / 10


def test_a_table_is_saved_in_the_form_that_its_suffix_names(tmp_path):
    table = pyreg.compare(
        pyreg.ols("invest ~ value + value^2", "example:grunfeld", where="year > 1940")
    )
    table.save(tmp_path / "table.tex")
    saved = (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert saved.strip() == table.to_latex()
    assert "value$^{2}$" in saved and "1940" in saved
