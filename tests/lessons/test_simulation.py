"""`simulate`: its shortcut against a full fit, and OLS beside IV against the theory."""

import json
import math
import random
from fractions import Fraction

import pytest

import pyreg
from pyreg import Matrix, PyregError, iv, ols, simulate
from pyreg.cli.main import main
from pyreg.numeric.column import SparseColumn, column_of
from pyreg.numeric.kernels import products_with

from .test_lessons import DATA, words
from .test_worksheet import OTHER_KINDS

LINE = "y = 1 + 0.5*x"


def test_the_kernel_is_its_formula():
    X = [column_of([1] * 8), column_of(DATA["x"][:8]), SparseColumn({3: 5}, 8, denominator=2)]
    y, w = column_of(DATA["y"][:8]), column_of(DATA["w"][:8])
    assert tuple(products_with(X, y)) == Matrix(X) @ list(y)
    assert tuple(products_with(X, y, w)) == Matrix(X) @ list(y * w)


@pytest.mark.parametrize("cov", [None, "HC3", "HAC"])
@pytest.mark.parametrize(
    "options", [{}, {"weights": "w"}, {"absorb": "g"}, {"absorb": ["g", "t"], "weights": "w"}]
)
@pytest.mark.parametrize("sigma", [1, 1e-12])
def test_each_sample_gives_what_a_full_fit_of_it_gives(options, cov, sigma):
    options = {"entity": "g", "time": "t", **options}
    fit = ols("y ~ x + z", DATA, **options)
    run = simulate(fit, samples=2, seed=3, sigma=sigma, cov=cov)
    weights, draw = DATA["w"] if "weights" in options else [1] * fit.n, random.Random(3).random
    refits = []
    for _ in range(2):
        polar = [(math.sqrt(-2 * math.log(1 - draw())), math.tau * draw()) for _ in fit.fitted[::2]]
        u = [radius * f(angle) for radius, angle in polar for f in (math.cos, math.sin)]
        y = [mean + sigma / math.sqrt(w) * e for mean, w, e in zip(fit.fitted, weights, u)]
        refits.append(ols("y ~ x + z", DATA | {"y": list(map(Fraction, y))}, cov=cov, **options))
    assert run.estimates["x"] == [refit.coef["x"] for refit in refits]
    mean_se = sum(refit.se["x"] for refit in refits) / 2
    assert run.mean_se["x"] == pytest.approx(mean_se, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("options", "second_estimate"),
    [
        ({}, 0.16198801988117295),
        ({"violation": "heteroskedasticity"}, 0.004647560188040946),
        ({"violation": "autocorrelation", "cov": "HAC"}, 0.02765611475247973),
        ({"violation": "omitted variable"}, 0.7869694349418593),
        ({"omit": "z"}, 0.21013877576039638),
    ],
)
def test_a_seed_gives_the_samples_that_it_always_gave(options, second_estimate):
    fit = ols("y ~ x + z", DATA, absorb=["g", "t"], weights="w", entity="g", time="t")
    run = simulate(fit, samples=2, seed=7, **options)
    assert run.estimates["x"][1] == pytest.approx(second_estimate, rel=1e-12)


def test_autocorrelation_follows_time_and_not_the_order_of_the_rows():
    backwards = {"t": range(80, 0, -1), "y": [i % 7 for i in range(80)]}
    fit = ols("y ~ t", backwards, time="t")
    run = simulate(fit, samples=200, violation="autocorrelation", strength=0.6)
    # On a trend, AR(1) errors swell the slope's variance by about (1 + ρ) / (1 − ρ) = 4.
    assert run.sd["t"] / fit.se["t"] == pytest.approx(2, rel=0.15)


def test_iv_mends_the_bias_that_ols_keeps():
    x = [i % 10 for i in range(60)]
    run = simulate(LINE, {"x": x}, violation="endogeneity", samples=150)
    # Cov(x, u) / Var(x), where the instrument leaves a share 1 − 0.7² of x's variance to v.
    expected = 0.7 * math.sqrt(1 - 0.7**2) / pyreg.stdev(x)
    assert run.ols.bias["x"] == pytest.approx(expected, abs=0.015)  # four simulation errors
    assert abs(run.iv.bias["x"]) < 0.025
    assert run.ols.coverage["x"] < 0.2 and run.iv.coverage["x"] > 0.9
    assert run.first_stage_f == pytest.approx(60 * 0.7**2 / (1 - 0.7**2), rel=0.15)
    assert words(run).count("is biased") == words(run).count("no bias") == 1
    assert run.to_html().count("<svg") == 2


def test_a_weak_instrument_draws_iv_towards_ols():
    run = simulate(LINE, violation="endogeneity", relevance=0.05, samples=120)
    assert run.iv.bias["x"] > run.ols.bias["x"] / 2
    assert run.share_weak > 0.9 and "instruments are weak" in words(run)


@pytest.mark.parametrize("options", [{}, {"weights": "w", "absorb": "g"}], ids=str)
def test_a_fit_of_iv_is_a_population(options):
    draw, n = random.Random(2).random, 90
    z, v, c = ([4 * draw() for _ in range(n)] for _ in range(3))
    x = [2 * a + b + d for a, b, d in zip(z, v, c)]
    y = [a + 3 * b + d + draw() for a, b, d in zip(x, v, c)]
    data = {"y": y, "x": x, "z": z, "c": c, "w": [1, 2, 9] * 30, "g": list("abcde") * 18}
    fit = iv("y ~ c + [x ~ z]", data, **options)
    run = simulate(fit, samples=80)
    assert run.truth == fit.coef
    # A median of 80 has a simulation error of 0.14 standard deviations.
    assert abs(run.iv.bias["x"]) < 0.45 * fit.se["x"]
    assert abs(run.ols.median["x"] - ols("y ~ c + x", data, **options).coef["x"]) < fit.se["x"] / 2
    assert run.first_stage_f == pytest.approx(pyreg.first_stage_f(fit, "x").statistic, rel=0.1)


@pytest.mark.parametrize("kind", [kind for kind in OTHER_KINDS if kind != "iv"])
def test_each_fit_that_cannot_be_simulated_is_refused_by_name(kind):
    fit = OTHER_KINDS[kind]()
    with pytest.raises(PyregError, match=f'a fit by "{fit.estimator}"'):
        simulate(fit)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([LINE], {"relevance": 0.5}, "Leave out relevance="),
        ([LINE], {"violation": "endogeneity", "relevance": 1}, "below 1"),
        ([LINE], {"violation": "endogeneity", "cov": "HC3"}, "only in least squares"),
        (["y = x + x^2"], {"violation": "endogeneity"}, r"tied to x\^2"),
        (["y = x + 2*I(3*x)"], {}, r"I\(3\*x\) is a combination of x"),
        (["y = educ", {"educ": [3, 3, 3, 3]}], {}, "educ does not vary"),
        (["y = educ", {"educ": [3, 3, 3, 3]}], {"violation": "endogeneity"}, "educ does not vary"),
        (["y = a + b"], {"n": 3}, "at least 4"),
        (["y ~ rare", {"y": range(40), "rare": [1] + [0] * 39}], {"n": 4}, "rare does not vary"),
        ([ols("y ~ 0 + x", DATA)], {"omit": "x"}, "nothing to estimate"),
        ([iv("y ~ [x ~ z]", DATA)], {"omit": "x"}, "Leave out omit="),
        ([iv("y ~ [x + w ~ z + d]", DATA)], {}, r"this fit has 2 \(x and w\)"),
        (["y ~ lag(x)", DATA], {}, "drawn at random"),
        (["y ~ lag(x)", {"y": [1, 3, 2, 5, 4], "x": [2, 1, 5, 3, 4]}], {}, "drawn at random"),
        ([LINE], {"sigma": 1e308}, "do not fit in a float"),
        ([[1, 2]], {}, "not a list"),
    ],
)
def test_what_cannot_be_simulated_is_refused_in_the_users_names(arguments, options, message):
    with pytest.raises(PyregError, match=message):
        simulate(*arguments, samples=10, **options)


def test_a_regressor_may_have_any_name():
    run = simulate("y = 2*response", samples=2, sigma=1e-6)
    assert run.mean["response"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("words_typed", "arguments", "options"),
    [
        (
            [LINE, "--violation", "endogeneity", "--n", "9"],
            [LINE],
            {"violation": "endogeneity", "n": 9},
        ),
        (
            ["example:engel", "--sigma", "9", "y = income"],
            ["y = income", "example:engel"],
            {"sigma": 9},
        ),
    ],
)
def test_the_command_takes_an_equation(words_typed, arguments, options, capsys):
    assert main(["simulate", *words_typed, "--samples", "4", "--format", "json"]) == 0
    expected = simulate(*arguments, samples=4, **options).to_json()
    assert json.loads(capsys.readouterr().out) == json.loads(expected)


@pytest.mark.parametrize(
    ("words_typed", "message"),
    [
        (["y ~ x"], "needs a FILE"),
        ([LINE, "--weights", "w"], "--weights needs a formula"),
        ([LINE, "--sep", ";"], "--sep needs a FILE"),
        ([LINE, "--strength", "0.2"], "needs --violation"),
    ],
)
def test_the_command_drops_no_flag(words_typed, message, capsys):
    assert main(["simulate", *words_typed]) == 2
    assert message in capsys.readouterr().err


def test_the_bootstrap_draws_as_many_rows_as_the_table_has():
    engel = pyreg.example("engel")
    draws = pyreg.simulate("foodexp ~ income", engel, samples=300)
    robust = pyreg.ols("foodexp ~ income", engel, cov="HC0")
    assert draws.n == robust.n
    assert draws.sd["income"] == pytest.approx(robust.se["income"], rel=0.2)
