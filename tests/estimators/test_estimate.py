"""`pyreg.estimate`: outside answers, the spelling of names, and refusals."""

import json
import math

import pytest

import pyreg
from pyreg.cli.main import main

from ..reference import FOLDER, load, needs_reference

CASES = [case for case in load("course/expected.json") if case["call"] == "estimate"]
DATA = {
    "y": [1, 3, 4, 8, 9, 9, 14, 12, 15, 13, 16, 15],
    "x": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13],
    "hourly wage": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
    "g": list("abcabcabcabc"),
}


def close(expected, rel=1e-13):
    return pytest.approx(expected, rel=rel, abs=0)


@needs_reference
@pytest.mark.parametrize("case", CASES)
def test_r_answers(case):
    fit = pyreg.ols(case["formula"], FOLDER / "course" / case["file"], **case["options"])
    result = pyreg.estimate(fit, case["expression"])
    assert {"estimate": result.estimate, "se": result.se} == close(case["expected"], 1e-6)


@pytest.mark.parametrize("options", [{}, {"cov": "HC3"}, {"cluster": "g"}])
def test_a_coefficient_alone_is_its_row_of_the_table(options):
    fit = pyreg.ols("y ~ x", DATA, **options)
    result = pyreg.estimate(fit, "x", level=0.9)
    assert (result.estimate, result.se, result.p) == (fit.coef["x"], fit.se["x"], fit.p["x"])
    assert result.interval == fit.conf_int(0.9)["x"]


def test_it_agrees_with_a_model_that_has_the_function_as_a_parameter():
    result = pyreg.estimate(pyreg.ols("y ~ x + x^2", DATA), "-x / (2 * `x^2`)")
    vertex = pyreg.nls("y ~ top + c*(x - turn)^2", DATA, {"top": 15, "c": -1, "turn": 10})
    assert (result.estimate, result.se) == close((vertex.coef["turn"], vertex.se["turn"]), 1e-11)
    slope_at_zero = pyreg.estimate(vertex, "-2 * c * turn")
    assert slope_at_zero.se == close(pyreg.ols("y ~ x + x^2", DATA).se["x"], 1e-11)


@pytest.mark.parametrize("name", ["exp", "log", "log10", "sqrt", "abs", "sin", "cos", "atan"])
def test_each_function(name):
    fit, f, h = pyreg.ols("y ~ x", DATA), getattr(math, name, abs), 1e-5
    b, result = fit.coef["x"], pyreg.estimate(fit, f"pi * {name}(x)")
    assert result.estimate == close(math.pi * f(b))
    assert result.se == close(math.pi * abs(f(b + h) - f(b - h)) / (2 * h) * fit.se["x"], 1e-8)


@pytest.mark.parametrize(
    ("terms", "typed", "name"),
    [
        ("x + lag(x)", "lag(x)", "lag(x)"),
        ("x + lag(x, 2)", "lag(x,2)", "lag(x, 2)"),
        ("log(x)", "log(x)", "log(x)"),
        ("x^2", "x^2", "x^2"),
        ("x + x^2", "I(x^2)", "x^2"),
        ("x + g", "g[b]", "g[b]"),
        ("x * g", "x:g[c]", "x:g[c]"),
        ("x * `hourly wage`", "x:hourly wage", "x:hourly wage"),
        ("x", "(Intercept)", "Intercept"),
    ],
)
def test_a_name_may_be_typed_as_the_table_prints_it(terms, typed, name):
    fit = pyreg.ols(f"y ~ {terms}", DATA, consecutive=True)
    assert pyreg.estimate(fit, f"1 + 2 * {typed}").estimate == close(1 + 2 * fit.coef[name])


def test_a_name_that_could_be_arithmetic_is_refused_with_both_spellings():
    fit = pyreg.ols("y ~ x + x^2 + log(x)", DATA)
    for typed in ("-x / (2 * x^2)", "log(x)"):
        with pytest.raises(pyreg.FormulaError, match=r"backticks.*brackets"):
            pyreg.estimate(fit, typed)
    assert pyreg.estimate(fit, "(x)^2").estimate == close(fit.coef["x"] ** 2)
    assert pyreg.estimate(fit, "log((x))").estimate == close(math.log(fit.coef["x"]))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("xx / 2", 'no term "xx". Did you mean "x"'),
        ("lag(x)", 'no term "lag'),
        ("1 + 2", "uses no coefficient"),
        ("x = 1", "is an equation"),
        ("x > 1", "expected an operator"),
        ("", "expected a name"),
        (None, "is text"),
        ("log(-x)", "undefined"),
        ("1 / (x - x)", "undefined"),
        ("sqrt(x - x)", "no variance"),
        ("x^9^9^9", "range of a float"),
        ("exp(-1e15 * x)", "range of a float"),
        ("exp(1000 * x)", "does not fit in a float"),
        ("x - x", "no variance"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.estimate(pyreg.ols("y ~ x", DATA), function)


def test_what_is_not_a_fit_or_a_level_is_refused():
    with pytest.raises(pyreg.PyregError, match="takes a fit"):
        pyreg.estimate(DATA, "x")
    with pytest.raises(pyreg.PyregError, match="percentage"):
        pyreg.estimate(pyreg.ols("y ~ x", DATA), "x", level=95)


def test_an_exact_fit_gives_the_estimate_alone():
    result = pyreg.estimate(pyreg.ols("y ~ x", {"x": [0, 1, 2], "y": [1, 3, 5]}), "1 / x")
    assert (result.estimate, result.se) == (0.5, 0)
    assert math.isnan(result.p) and "no error" in str(result)


def test_every_format_and_the_command_line(capsys):
    function = "-Intercept / income"
    result = pyreg.estimate(pyreg.ols("foodexp ~ income", "example:engel"), function, 0.9)
    for form in ("text", "markdown", "latex", "html", "csv", "json"):
        assert "303.9" in getattr(result, f"to_{form}")()
    command = ["fit", "example:engel", "foodexp ~ income", "--level", "0.9"]
    assert main([*command, "--estimate", function, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["estimates"] == [json.loads(result.to_json())]
    assert main([*command, "--estimate", "-Intercept/income"]) == 0
    assert "delta method" in capsys.readouterr().out
