"""What a student reads is what runs: every function of a chapter is reached by a public call."""

import ast
import random
import sys
from pathlib import Path

import pytest

import pyreg

PACKAGE = Path(pyreg.__file__).parent
# The other chapters of Part I are on matrices and distributions, which users call themselves.
PART_I = ("descriptive", "simple", "moments", "least_squares", "variation", "inference")
CHAPTERS = [*(PACKAGE / f"{name}.py" for name in PART_I), *PACKAGE.glob("methods/*.py")]
SHORTHANDS = {"coefficients", "with_intercept"}
# What a chapter uses on plain lists, where a fit passes a quicker one that proofs/ holds equal.
PLAIN_DEFAULTS = {
    "Regression",
    "regress",
    "Guess",
    "solve_what_varies",
    "score_distance",
    "Family",
    "Law",
}


def table(n, groups):
    draw = random.Random(n)
    data = {name: [draw.gauss(0, 1) for _ in range(n)] for name in ("a", "z1", "z2", "u")}
    data["g"], data["t"] = [i % groups for i in range(n)], [i // groups for i in range(n)]
    data["x"] = [sum(row) for row in zip(data["z1"], data["z2"], data["u"])]
    data["y"] = [x + u + g % 3 for x, u, g in zip(data["x"], data["u"], data["g"])]
    data["w"] = [draw.randint(1, 5) for _ in range(n)]
    data["d"] = [int(x + draw.gauss(0, 2) > 0) for x in data["x"]]
    return data


def public_calls():
    """A course's worth of results, each from a name that the manual gives."""
    small, panel = table(30, groups=1), table(160, groups=40)
    x, y, model = small["x"], small["y"], "y ~ x + a"
    pyreg.simple_regression(x, y).at(1), pyreg.correlation(x, y), pyreg.stdev(x), pyreg.mean(x)
    yield pyreg.describe(small, ["x", "x / sd(x)"])
    fit = pyreg.ols(model, small, time="t")
    yield from (pyreg.report(fit), fit.anova(), fit.test("x = 0, a = 0"), fit.test("x = 1"))
    yield from (pyreg.omitted_variable_bias(fit, "a"), pyreg.variance_breakdown(fit))
    yield from (pyreg.estimate(fit, "-(x - a) / a + 1 / x"), pyreg.marginal_effects(fit))
    yield from (pyreg.lm_test(fit, "x"), pyreg.chow(fit, "x > 0"), pyreg.reset(fit, form="lm"))
    yield pyreg.white(fit, form="fitted")
    yield from (pyreg.forecast(fit, 1, {"x": 0, "a": 0}), pyreg.backtest(fit, "t > 20"))
    yield from (pyreg.influence(fit), pyreg.vif(fit), pyreg.durbin_watson(fit))
    yield from (pyreg.standardized(fit), pyreg.explain(pyreg.ols("y ~ x", small)))
    yield pyreg.f_test(pyreg.ols("y ~ x", small), fit)
    yield pyreg.predictions(pyreg.ols(model, small, weights="w"), small)
    yield pyreg.interpret(pyreg.ols("y ~ x + lag(y)", small, time="t"))
    logged = pyreg.ols("log(w) ~ x", small)
    yield from (pyreg.interpret(logged), pyreg.predictions(logged, small))
    yield pyreg.simulate(fit, samples=3)
    yield sum(pyreg.Accumulator(model).add(small) for _ in range(2)).fit()
    for options in (
        {"weights": "w"},
        {"cov": "HC1"},
        {"cov": "HAC", "entity": "g", "time": "t"},
        {"cluster": "g"},
    ):
        fit = pyreg.ols(model, panel, **options)
        yield from (fit, pyreg.check(fit))
    by_unit = {"entity": "g", "time": "t"}
    fixed = pyreg.ols(model, panel, absorb="g", **by_unit)
    yield from (pyreg.check(fixed), pyreg.ols(model, panel, absorb="g", cov="HC3"))
    yield pyreg.ols(model, small, cov="HC2")
    yield pyreg.hausman(pyreg.random_effects(model, panel, entity="g"), form="means")
    yield pyreg.hausman(fixed, pyreg.random_effects(model, panel, entity="g"))
    yield from (
        pyreg.prais_winsten(model, small, time="t"),
        pyreg.dickey_fuller("y", small, time="t"),
    )
    for options in ({}, {"cov": "HC1"}):
        yield pyreg.iv("y ~ a + [x ~ z1 + z2]", panel, **options)
    yield pyreg.iv("y ~ [x + a ~ z1 + z2 + w]", panel)
    for estimator in (pyreg.logit, pyreg.probit, pyreg.poisson):
        fit = estimator("d ~ x + I(w > 2)", panel)
        yield from (fit, pyreg.marginal_effects(fit), pyreg.check(fit), pyreg.interpret(fit))
        yield pyreg.plot(fit, "residuals")
        yield pyreg.lr_test(estimator("d ~ x", panel), fit)
    censored = pyreg.tobit("w ~ x", panel, left=1, right=5, cov="HC1")
    yield from (censored, pyreg.marginal_effects(censored), pyreg.predictions(censored, small))
    with pytest.raises(pyreg.PyregError, match="exactly"):
        pyreg.tobit("y ~ x", {"x": [0, 1, 2, 3], "y": [0, 0, 1, 3]})
    for separated in (pyreg.logit, pyreg.poisson):
        with pytest.raises(pyreg.PyregError, match="x"):
            separated("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 0, 1, 1]})
    yield pyreg.marginal_effects(pyreg.ols("y ~ x + d", small))
    yield pyreg.breusch_godfrey(pyreg.ols("y ~ x + a + z1 + w + d", small))
    yield pyreg.engle_granger(pyreg.ols("y ~ x", small, time="t"))
    yield pyreg.choose_lags("y ~ lag(y, 1:p)", small, most=1, time="t")
    walk = pyreg.ols("diff(y) ~ lag(y)", small, time="t")
    yield from (walk.test("lag(y) = 0"), pyreg.plot(walk.test("lag(y) = 0")))
    yield pyreg.plot(pyreg.shapiro_wilk(walk))
    for curve in ("(a * income)^b", "a * income / (b + income)"):
        yield pyreg.nls(f"foodexp ~ {curve}", "example:engel", {"a": 9, "b": 2})


def functions_of(path):
    """Those that do something. A method that only states an interface is left out."""
    parts = ast.parse(path.read_text(encoding="utf-8")).body
    parts = [part for part in parts if getattr(part, "name", "") not in PLAIN_DEFAULTS]
    for node in (node for part in parts for node in ast.walk(part)):
        if not isinstance(node, ast.FunctionDef) or node.name in SHORTHANDS:
            continue
        last = node.body[-1]
        if not isinstance(last, ast.Expr) and ast.unparse(last) != "raise NotImplementedError":
            first_line = min(part.lineno for part in (node, *node.decorator_list))
            yield (str(path), first_line), f"{path.name}: {node.name}"


def test_every_function_of_a_chapter_runs_in_some_public_call():
    called, previous = set(), sys.gettrace()
    sys.settrace(lambda frame, *_: called.add(frame.f_code))
    try:
        for result in public_calls():
            result.to_dict(), str(result)
    finally:
        sys.settrace(previous)
    places = {(code.co_filename, code.co_firstlineno) for code in called}
    functions = dict(pair for path in CHAPTERS for pair in functions_of(path))
    assert len(functions) > 100
    idle = [name for place, name in functions.items() if place not in places]
    assert not idle, ", ".join(idle)
