"""Marginal effects, against the predictions of data in which the variable is changed."""

import random
from statistics import fmean

import pytest

import pyreg
from pyreg import marginal_effects

draw = random.Random(3)
ROWS = [
    {
        "x": draw.uniform(1, 3),
        "z": draw.uniform(-1, 1),
        "d": draw.randrange(2),
        "g": draw.choice("abc"),
        "firm": row % 6,
        "y": draw.randrange(2),
    }
    for row in range(120)
]
FORMULAS = [
    "y ~ x * z * d + g",
    "y ~ log(x) + x^2:g + I(z / x) + exp(z * d) + C(g, base='b')",
    "y ~ 0 + g + g:d + sqrt(x):I(g == 'a') + abs(z):I(d == 1) + I((x - z)^3)",
]


def mean_prediction(fit, name, change):
    return fmean(fit.predict([row | {name: change(row[name])} for row in ROWS]))


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("estimator", [pyreg.ols, pyreg.logit, pyreg.probit, pyreg.poisson])
def test_an_effect_goes_through_every_term(estimator, formula):
    fit = estimator(formula, ROWS)
    expected = {}
    for name in "xz":
        high = mean_prediction(fit, name, lambda value: value + 1e-5)
        expected[name] = (high - mean_prediction(fit, name, lambda value: value - 1e-5)) / 2e-5
    expected["d"] = mean_prediction(fit, "d", lambda _: 1) - mean_prediction(fit, "d", lambda _: 0)
    factor, base = ("C(g, base='b')", "b") if "base" in formula else ("g", "a")
    means = {level: mean_prediction(fit, "g", lambda _, level=level: level) for level in "abc"}
    expected |= {f"{factor}[{g}]": means[g] - means[base] for g in "abc" if g != base}
    found = {name: effect.estimate for name, effect in marginal_effects(fit).items()}
    assert found == pytest.approx(expected, rel=1e-6)


def test_in_a_straight_line_the_effects_are_the_coefficients():
    rows = [row | {"y": row["y"] + 10**14} for row in ROWS]
    fit = pyreg.ols("y ~ x + d + g + I(z > 0) + lag(x)", rows, cov="HC3", consecutive=True)
    effects = marginal_effects(fit, level=0.9)
    assert list(effects) == list(fit.coef)[1:]
    for name, effect in effects.items():
        expected = fit.coef[name], fit.se[name], fit.p[name], *fit.conf_int(0.9)[name]
        assert (effect.estimate, effect.se, effect.p, *effect.interval) == pytest.approx(expected)


def test_a_step_is_held_fixed_while_its_variable_moves():
    fit = pyreg.ols("y ~ x + I(x > 2)", ROWS)
    found = {name: effect.estimate for name, effect in marginal_effects(fit).items()}
    assert found == pytest.approx({name: fit.coef[name] for name in ("x", "I(x > 2)")})


def test_effects_that_cannot_be_given_are_left_out_in_words():
    rows = [row | {"big": row["firm"] // 3} for row in ROWS]
    effects = marginal_effects(pyreg.ols("y ~ z + z:big + sqrt(x)", rows, absorb="firm"))
    assert list(effects) == ["z", "x"] and "big is left out" in str(effects)
    effects = marginal_effects(pyreg.logit("y ~ z + sqrt(firm)", ROWS))
    assert list(effects) == ["z"] and "undefined in row 1" in " ".join(effects.notes)


def test_with_instruments():
    fit = pyreg.iv("y ~ d + [x ~ z]", ROWS)
    assert marginal_effects(fit)["x"].se == pytest.approx(fit.se["x"])


def test_at_a_whole_point_an_effect_is_that_of_the_predictions_there():
    fit = pyreg.probit("vote ~ age + I(age > 65) + C(educ) + age:selfLR", pyreg.example("anes96"))
    point = {"age": 70, "educ": 3, "selfLR": 5}
    effects = pyreg.marginal_effects(fit, at=point)

    def mean(**moved):
        return fit.predict(point | moved)[0]

    assert effects.coef["C(educ)[6]"] == pytest.approx(mean(educ=6) - mean(educ=1))
    assert effects.coef["age"] == pytest.approx((mean(age=70.01) - mean(age=69.99)) / 0.02)
    for bad in ("median", {"agee": 3}, {"educ": 99}, {"age": "old"}):
        with pytest.raises(pyreg.PyregError):
            pyreg.marginal_effects(fit, at=bad)


def test_a_ready_made_column_follows_its_source_to_a_point_and_to_new_rows():
    data = pyreg.derive(pyreg.example("grunfeld"), lvalue="log(value)", capital2="capital^2")
    ready = pyreg.ols("invest ~ lvalue + capital + capital2", data)
    written = pyreg.ols("invest ~ log(value) + capital + capital^2", data)
    point = {"value": 9000, "capital": 50}
    found, expected = (pyreg.marginal_effects(fit, at=point) for fit in (ready, written))
    assert found.coef == pytest.approx(expected.coef)
    found, expected = (pyreg.predictions(fit, point) for fit in (ready, written))
    assert found.predicted == pytest.approx(expected.predicted)
    assert found.prediction_interval[0] == pytest.approx(expected.prediction_interval[0])
    assert found.outside == [["lvalue"]]


@pytest.mark.parametrize(
    ("estimator", "options"), [(pyreg.tobit, {}), (pyreg.poisson, {"exposure": "income"})]
)
def test_the_effect_at_the_means_is_the_slope_of_the_predictions_there(estimator, options):
    anes = pyreg.example("anes96")
    fit = estimator("TVnews ~ age", anes, **options)
    age, income = pyreg.mean(anes["age"]), pyreg.mean(anes["income"])
    low, high = fit.predict({"age": [age - 0.01, age + 0.01], "income": [income, income]})
    assert pyreg.marginal_effects(fit, at="mean").coef["age"] == pytest.approx((high - low) / 0.02)
