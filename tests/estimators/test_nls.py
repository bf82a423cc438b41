"""Nonlinear least squares: derivatives, certified answers, hard starts, and honest failures."""

import decimal
import json
import math
import pickle
from random import Random

import pytest

import pyreg
from pyreg.cli.main import main
from pyreg.methods.derivatives import apply, second_derivatives
from pyreg.numeric.arrays import Array

from ..reference import FOLDER, correct_digits, load, needs_reference

NIST = load("nist/nonlinear/certified.json")
X = [i / 2 for i in range(13)]
GROWTH = "y ~ a * exp(b*x)"
AB = {"a": 1, "b": 1}


def sample(f, sd=0.05, x=X):
    gauss = Random(1).gauss
    return {"x": x, "y": [f(value) + gauss(0, sd) for value in x]}


def growing(x):
    return 2 * math.exp(0.3 * x)


def close(expected, rel=1e-11):
    return pytest.approx(expected, rel=rel, abs=0)


DATA = sample(growing)


@pytest.mark.parametrize("name", ["exp", "log", "log10", "sqrt", "sin", "cos", "atan"])
@pytest.mark.parametrize("u", [0.5, 2.7])
def test_second_derivatives_of_each_function(name, u):
    f, h = getattr(math, name), 1e-4
    [second] = second_derivatives(lambda b: apply(name, b["u"]), {"u": Array([u])})["u", "u"].rows
    assert second == pytest.approx((f(u + h) - 2 * f(u) + f(u - h)) / h**2, abs=1e-5)


@needs_reference
@pytest.mark.parametrize("start", ["start1", "start2"])
@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(name, start):
    case = NIST[name]
    fit = pyreg.nls(
        f"{case['response']} ~ {case['model']}",
        FOLDER / "nist" / "nonlinear" / f"{name}.csv",
        start={f"b{j + 1}": value for j, value in enumerate(case[start])},
    )
    found = [*fit.coef.values(), *fit.se.values(), fit.residual_ss, fit.sigma]
    certified = [*case["coef"], *case["se"], case["ss_residual"], case["sigma"]]
    assert min(map(correct_digits, found, certified)) >= 10


@pytest.mark.parametrize("weights", [None, "w"])
def test_a_linear_model_gives_what_ols_gives(weights):
    data = {**DATA, "x": [None, *X[1:]], "w": [1, 2, 0, *range(1, 11)]}
    fit = pyreg.nls("log(y) ~ a + b*x", data, {"a": 0, "b": 0}, weights=weights)
    line = pyreg.ols("log(y) ~ x", data, weights=weights)
    for name in ("coef", "se", "t", "p"):
        assert [*getattr(fit, name).values()] == close([*getattr(line, name).values()], 1e-10)
    for name in ("sigma", "residual_ss", "fitted", "residuals", "dropped", "n", "df_residual"):
        assert getattr(fit, name) == close(getattr(line, name), 1e-10)
    new = {"x": [2.25], "w": [4]}
    for kind in ("mean", "prediction"):
        assert fit.interval(new, kind)[0] == close(line.interval(new, kind)[0])
    assert fit.conf_int(0.9)["b"] == close(line.conf_int(0.9)["x"])
    assert fit.test("b = 0.3", "less").p == close(line.test("x = 0.3", "less").p, 1e-9)
    assert fit.test("a = 1, b = 0").p == close(line.test("Intercept = 1, x = 0").p, 1e-9)
    assert (fit.n, fit.dropped) == (line.n, line.dropped) and fit.dropped


PANEL = {**DATA, "w": [1, 2, 3] * 4 + [5], "g": list("aabbbccddeeff"), "t": [*range(12), 14]}


@pytest.mark.parametrize(
    "options",
    [
        {"where": "x > 1 and g != 'c'"},
        {"cov": "HC1"},
        {"cov": "HC3", "weights": "1/w"},
        {"cov": "HAC", "lags": 2, "time": "t"},
        {"cluster": "g", "weights": "w"},
    ],
)
def test_the_options_mean_what_they_do_for_ols(options):
    fit = pyreg.nls("y ~ a + b*x", PANEL, AB, **options)
    line = pyreg.ols("y ~ x", PANEL, **options)
    assert isinstance(fit, pyreg.Fit) and fit.dropped == line.dropped
    assert fit.covariance.description == line.covariance.description
    assert fit.covariance.description in str(fit)
    for name in ("coef", "se", "p"):
        assert [*getattr(fit, name).values()] == close([*getattr(line, name).values()], 1e-10)
    assert fit.interval({"x": 2})[0] == close(line.interval({"x": 2})[0])


def test_robust_errors_are_those_of_the_regression_on_the_derivatives():
    fit = pyreg.nls(GROWTH, PANEL, AB, cluster="g")
    a, b = fit.coef.values()
    J = {"da": [math.exp(b * x) for x in X], "db": [a * x * math.exp(b * x) for x in X]}
    last = pyreg.ols("e ~ 0 + da + db", {**J, "e": fit.residuals, "g": PANEL["g"]}, cluster="g")
    assert [*fit.se.values()] == close([*last.se.values()])
    with pytest.raises(pyreg.PyregError, match="one new error"):
        fit.interval({"x": 1}, "prediction")


def test_lags_follow_time_and_a_model_may_have_no_variable():
    fit = pyreg.nls("y ~ a * lag(y)^b", PANEL, AB, time="t")
    assert fit.dropped == (0, 12)
    mean = pyreg.nls("y ~ a", DATA, {"a": 0})
    assert mean.predict({"x": [1, 2]}) == close([pyreg.mean(DATA["y"])] * 2)


def test_a_column_of_labels_is_no_number():
    with pytest.raises(pyreg.DataError, match='"g"'):
        pyreg.nls("y ~ a * g^b", PANEL, AB)


def test_nearly_dependent_derivatives_are_summed_exactly():
    data = {"x": [2000 + x for x in X], "y": DATA["y"]}
    fit = pyreg.nls("y ~ a + b*x + c*x^2 + d*x^3", data, dict.fromkeys("abcd", 0))
    cubic = pyreg.ols("y ~ x + x^2 + x^3", data)
    assert [*fit.coef.values()] == close([*cubic.coef.values()], 1e-7)


def test_the_delta_method_does_not_depend_on_how_the_model_is_written():
    fit, other = pyreg.nls(GROWTH, DATA, AB), pyreg.nls("y ~ exp(a) * b^x", DATA, AB)
    assert other.se["a"] == close(fit.se["a"] / fit.coef["a"])
    assert other.interval({"x": 7})[0] == close(fit.interval({"x": 7})[0])


def bell(x, centre, width):
    return math.exp(-(((x - centre) / width) ** 2))


@pytest.mark.parametrize(
    ("model", "f", "truth", "start"),
    [
        ("a*(1 - exp(-b*x))", lambda x: 90 * (1 - math.exp(-x / 2)), (90, 0.5), (0, 0)),
        ("a*exp(-((x - b)/c)^2)", lambda x: bell(x, 2, 0.3), (1, 2, 0.3), (5, 4.5, 0.5)),
        ("a/(1 + exp(b - c*x))", lambda x: 70 / (1 + math.exp(6 - 2 * x)), (70, 6, 2), (1, 1, 1)),
        ("a*(x/b)^c/(1 + (x/b)^c)", lambda x: x**0.5 / (2 + x**0.5), (1, 4, 0.5), (9, 1, 3)),
        ("(a + x)/(1 + b*x^2)", lambda x: (3 + x) / (1 + x * x / 5), (3, 0.2), (-40, 40)),
        ("a*(x - b)*(x > b)", lambda x: 2 * max(x - 2.23, 0), (2, 2.23), (1, 1)),
        ("a^2 * x", lambda x: 4 * x, (2,), (0,)),  # a maximum of the sum of squares
        (
            "a*exp(-b*x) + c*exp(-d*x)",
            lambda x: 3 * math.exp(-0.5 * x) - 2 * math.exp(-1.5 * x),
            (3, 0.5, -2, 1.5),
            (100, 20, -300, 45),
        ),
        (
            "a*exp(-b*x) + c*exp(-d*x)",
            lambda x: 3 * math.exp(-0.5 * x) + 2 * math.exp(-1.5 * x),
            (2, 1.5, 3, 0.5),  # the faster term comes first in the start, so it does here
            (30, 0.11, 1, 0.1),
        ),
    ],
)
def test_poor_starts_reach_the_minimum(model, f, truth, start):
    data = sample(f, 1e-6, [i / 8 for i in range(49)])
    fit = pyreg.nls(f"y ~ {model}", data, dict(zip("abcd", start)))
    assert list(fit.coef.values()) == close(truth, 1e-3)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e300, 1), (1e-9, 1e300), (1e6, 1e-300)])
def test_units_do_not_matter(x_unit, y_unit):
    data = {"x": [x * x_unit for x in X], "y": [y * y_unit for y in DATA["y"]]}
    fit, plain = pyreg.nls(GROWTH, data, {"a": 0, "b": 0}), pyreg.nls(GROWTH, DATA, AB)
    assert [fit.coef["a"] / y_unit, fit.coef["b"] * x_unit] == close([*plain.coef.values()])
    assert fit.to_dict()["t"] == close(dict(plain.t))


@pytest.mark.parametrize(
    ("model", "f", "b"),
    [
        ("a*exp(b*x) + c", growing, 0.3),
        ("a*sin(b*x + c)", lambda x: 2 * math.sin(1.25 * x), 1.25),
    ],
)
def test_an_exact_fit_says_so(model, f, b):
    fit = pyreg.nls(f"y ~ {model}", sample(f, 0), {**AB, "c": 1})
    assert dict(fit.coef) == close({"a": 2, "b": b, "c": 0}, 1e-15)
    assert fit.sigma == fit.residual_ss == fit.se["a"] == max(fit.residuals) == 0
    assert math.isnan(fit.p["a"]) and "exact fit" in str(fit)
    with pytest.raises(pyreg.PyregError, match="exact"):
        fit.test("a = 1")


def test_a_true_zero_is_zero():
    fit = pyreg.nls(GROWTH, {"x": [-2, -1, 0, 1, 2], "y": [2, 1, 3, 1, 2]}, AB)
    assert dict(fit.coef) == {"a": 1.8, "b": 0}


def test_repeating_every_row_changes_no_estimate():
    repeated = {name: column * 170 for name, column in DATA.items()}
    assert dict(pyreg.nls(GROWTH, repeated, AB).coef) == close({**pyreg.nls(GROWTH, DATA, AB).coef})


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        ("a * b * x", DATA, "not identified.*a and b"),
        ("a * exp(x + b)", DATA, "not identified.*a and b"),
        ("a * exp(b*x)", sample(lambda x: 0, 0), "any effect of b"),
        ("a * (1 - exp(-b*x))", sample(lambda x: 2 * x, 0), "asymptote"),
        ("a * (1 - exp(-b*x))", sample(lambda x: 5 + 1 / x, x=X[1:]), "plateau"),
        ("a + sqrt(b) * x", sample(lambda x: -x), "did not converge"),
    ],
)
def test_no_minimum_no_answer(model, data, message):
    with pytest.raises(pyreg.ConvergenceError, match=message):
        pyreg.nls(f"y ~ {model}", data, AB)


@pytest.mark.parametrize(
    ("formula", "start", "options", "message"),
    [
        (GROWTH, {"a": 1}, {}, '"b" is a parameter, give it a starting value'),
        (GROWTH, None, {}, "starting value"),
        (GROWTH, [1, 1], {}, "maps each parameter"),
        (GROWTH, {**AB, "c": 1}, {}, "does not use c"),
        (GROWTH, {**AB, "x": 1}, {}, "both a parameter and a column"),
        (GROWTH, {"a": 1, "b": math.inf}, {}, 'start of "b"'),
        (GROWTH, {"a": 1, "b": 200}, {}, "too large for a float in row 9"),
        (GROWTH, AB, {"absorb": "x"}, "does not take absorb="),
        (GROWTH, AB, {"cov": "HC9"}, "Unknown cov"),
        (GROWTH, AB, {"wieghts": "x"}, 'Did you mean "weights"'),
        ("y ~ a * log(b - x)", AB, {}, "undefined.* row 3"),
        ("y ~ sqrt(a) * x", {"a": 0}, {}, "derivative in a"),
        ("y^a ~ b * x", AB, {}, "left side"),
        ("y ~ x", {}, {}, "no parameter"),
        ("y ~ lag(a*x)", {"a": 1}, {}, "cannot hold a parameter"),
        ("y ~ a * lag(x, 11)^b", AB, {}, "Too few rows: 2 .* 11 of 13 rows left out"),
    ],
)
def test_refusals(formula, start, options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.nls(formula, DATA, start, **options)


def test_predictions_skip_gaps_and_refuse_what_is_undefined():
    fit = pyreg.nls("y ~ a * x^b", DATA, AB)
    first, gap = fit.predict({"x": [X[3], None]})
    assert first == close(fit.fitted[3]) and math.isnan(gap)
    with pytest.raises(pyreg.DataError, match="undefined in row 2"):
        fit.predict({"x": [1, -1]})


def test_what_only_a_linear_fit_has_is_refused():
    fit = pickle.loads(pickle.dumps(pyreg.nls(GROWTH, DATA, AB)))
    assert fit.sigma > 0 and not any(hasattr(fit, name) for name in ("r2", "anova", "f"))
    with pytest.raises(pyreg.PyregError, match="ols"):
        pyreg.f_test(fit, fit)


def test_the_callers_decimal_context_does_not_matter():
    expected = pyreg.nls(GROWTH, DATA, AB)
    with decimal.localcontext(decimal.Context(3, traps=[decimal.Inexact, decimal.FloatOperation])):
        fit = pyreg.nls(GROWTH, DATA, AB)
        assert fit.to_dict() == expected.to_dict()
        assert fit.interval({"x": 1}) == expected.interval({"x": 1})


def test_command_line(capsys):
    command = ["nls", "example:engel", "foodexp ~ a * income^b"]
    fit = pyreg.nls(command[2], command[1], AB)
    for start in (["--start", "a=1", "--start", "b=1"], ["--start", "a=1, b=1"]):
        assert main([*command, *start, "--test", "b = 1", "--format", "json"]) == 0
        numbers = json.loads(capsys.readouterr().out)
        assert numbers["coef"] == dict(fit.coef)
        assert numbers["tests"][0]["p"] == fit.test("b = 1").p
    assert main([*command, "--start", "a=1,b=1", "--level", "0.9"]) == 0
    assert "90% low" in capsys.readouterr().out
    for start in ("a=1,b", "a=1,a=2", "a=1,b=one", "a=1"):
        assert main([*command, "--start", start]) == 2
        assert "start" in capsys.readouterr().err
