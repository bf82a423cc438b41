"""Robust covariances, time series and panels."""

import math
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

import pyreg
from pyreg import Matrix, PyregError
from pyreg.elimination import inverse
from pyreg.exact import square_root
from pyreg.least_squares import coefficients
from pyreg.matrix import dot, quadratic_form


def panel(seed=0, entities=7, periods=6):
    """Unbalanced, with gaps."""
    draw = random.Random(seed)
    return [
        {
            "id": f"e{i}",
            "t": 2000 + 2 * t,
            "g": i // 2,
            "x": draw.gauss(i, 1),
            "z": draw.gauss(0, 1),
            "w": draw.uniform(1, 3),
            "y": draw.gauss(i + t, 2),
        }
        for i in range(entities)
        for t in range(periods)
        if t < 2 or draw.random() < 0.8
    ]


ROWS = panel()


def sandwich_by_definition(X, y, w, kernel):
    """Var(b) as the double sum over pairs of rows, in Fractions."""
    b = coefficients(X, y, w)
    bread = inverse(Matrix([wi * x for x in row] for wi, row in zip(w, X)).T @ X)
    h = [wi * quadratic_form(bread, row) for wi, row in zip(w, X)]
    pulls = [bread @ [x * wi * (yi - dot(row, b)) for x in row] for row, yi, wi in zip(X, y, w)]
    pairs = [(i, j, kernel(i, j, h)) for i in range(len(y)) for j in range(len(y))]
    return [sum(k * pulls[i][c] * pulls[j][c] for i, j, k in pairs if k) for c in range(len(b))]


SMALL = panel(1, entities=4, periods=5)
N = len(SMALL)


def bartlett(i, j, h):
    apart = abs(SMALL[i]["t"] - SMALL[j]["t"]) // 2
    return (SMALL[i]["id"] == SMALL[j]["id"]) * max(0, 1 - Fraction(apart, 3))


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("options", "kernel"),
    [
        ({"cov": "HC0"}, lambda i, j, h: i == j),
        ({"cov": "HC1"}, lambda i, j, h: (i == j) * Fraction(N, N - 4)),
        ({"cov": "HC2"}, lambda i, j, h: i == j and 1 / (1 - h[i])),
        ({"cov": "HC3"}, lambda i, j, h: i == j and 1 / (1 - h[i]) ** 2),
        (
            {"cluster": "id"},
            lambda i, j, h: (SMALL[i]["id"] == SMALL[j]["id"]) * Fraction(4 * (N - 1), 3 * (N - 4)),
        ),
        ({"cov": "HAC", "lags": 2, "entity": "id", "time": "t"}, bartlett),
    ],
)
def test_sandwiches_match_their_definition_on_an_ill_conditioned_design(options, kernel, weights):
    rows = [
        {
            **row,
            "x": 10**9 + round(100 * row["x"]),
            "y": round(99 * row["y"]),
            "w": round(9 * row["w"]),
        }
        for row in SMALL
    ]
    fit = pyreg.ols("y ~ x + x^2 + x^3", rows, weights=weights, **options)
    X = Matrix([row["x"] ** d for d in range(4)] for row in rows)
    variances = sandwich_by_definition(
        X, [r["y"] for r in rows], [r.get(weights, 1) for r in rows], kernel
    )
    assert list(fit.se.values()) == pytest.approx(
        [float(square_root(v)) for v in variances], rel=1e-15, abs=0
    )
    assert fit.test("x^3").statistic == fit.t["x^3"]
    assert fit.f == fit.test("x, x^2, x^3").statistic


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("effects", [["id"], ["t", "id"]])
@pytest.mark.parametrize(
    "options",
    [{}, {"cov": "HC1"}, {"cov": "HC3"}, {"cov": "HAC", "lags": 1, "entity": "id", "time": "t"}],
)
def test_absorbing_gives_all_that_dummies_give(effects, weights, options):
    absorbed = pyreg.ols("y ~ x + z", ROWS, absorb=effects, weights=weights, **options)
    dummies = pyreg.ols(
        "y ~ x + z + " + " + ".join(f"C({e})" for e in effects), ROWS, weights=weights, **options
    )
    for name in "xz":
        assert absorbed.coef[name] == dummies.coef[name]
        assert absorbed.se[name] == pytest.approx(dummies.se[name], rel=1e-15)
    assert absorbed.residuals == dummies.residuals
    assert (absorbed.df_residual, absorbed.effects.r2, absorbed.aic) == (
        dummies.df_residual,
        dummies.r2,
        dummies.aic,
    )
    assert absorbed.predict(ROWS[:3]) == dummies.predict(ROWS[:3])
    if not options:
        assert absorbed.interval(ROWS[:3], "prediction") == dummies.interval(ROWS[:3], "prediction")
        pooled = pyreg.ols("y ~ x + z", ROWS, weights=weights)
        statistic = pyreg.f_test(pooled, dummies).statistic
        assert (
            absorbed.effects.test().statistic
            == pyreg.f_test(pooled, absorbed).statistic
            == statistic
        )


def test_many_groups_with_float_weights():
    rows = panel(2, entities=150, periods=3)
    fit = pyreg.ols("y ~ x", rows, absorb=["id", "g", "t"], weights="w", cluster="g")
    assert fit.coef["x"] == float(fit.exact.coef["x"])
    assert fit.df_residual == len(rows) - 150 - 2 - 1
    with pytest.raises(PyregError, match="g does not vary within id"):
        pyreg.ols("y ~ x + g", rows, absorb="id", weights="w")


@pytest.mark.parametrize(
    ("cluster", "counted"), [("id", 2 + 1 + 5), ("g", 2 + 1 + 5), ("t", 2 + 1 + 6)]
)
def test_effects_nested_in_the_clusters_count_as_one_parameter(cluster, counted):
    absorbed = pyreg.ols("y ~ x + z", ROWS, absorb=["id", "t"], cluster=cluster)
    dummies = pyreg.ols("y ~ x + z + C(id) + C(t)", ROWS, cluster=cluster)
    factor = math.sqrt(dummies.df_residual / (len(ROWS) - counted))
    assert absorbed.se["x"] == pytest.approx(dummies.se["x"] * factor, rel=1e-14)


@settings(max_examples=15)
@given(st.permutations(ROWS))
@pytest.mark.parametrize(
    "options",
    [{"cov": "HAC"}, {"cluster": "id", "absorb": ["id", "t"]}, {"cov": "HC2", "weights": "w"}],
)
def test_shuffling_a_panel_changes_nothing(options, shuffled):
    fits = [
        pyreg.ols("diff(y) ~ lag(x) + z", rows, entity="id", time="t", **options)
        for rows in (ROWS, shuffled)
    ]
    assert fits[0].to_dict() == fits[1].to_dict()


@pytest.mark.parametrize(
    "times",
    [
        [1990, 1995, 2000, 2010, 2015, 2020],
        ["2020Q3", "2020Q4", "2021Q1", "2021Q3", "2021Q4", "2022Q1"],
        ["2020-01-31", "2020-02-29", "2020-03-31", "2020-05-31", "2020-06-30", "2020-07-31"],
        [
            f"2024-01-{day}T{hour}:00-05:00"
            for day, hour in [(10, "00"), (10, "06"), (10, 12), (11, "00"), (11, "06"), (11, 12)]
        ],
        [f"2024-03-{day:02}T16:00-0{5 if day < 10 else 4}:00" for day in (7, 8, 9, 11, 12, 13)],
        ["2020-12-21", "2020-12-28", "2021-01-04", "2021-01-18", "2021-01-25", "2021-02-01"],
    ],
)
def test_a_gap_in_time_gives_a_missing_lag_and_a_step_in_the_trend(times):
    data = {"t": times, "y": [1, 4, 2, 8, 5, 7], "periods": [1, 2, 3, 5, 6, 7]}
    assert pyreg.ols("y ~ lag(y)", data, time="t").dropped == (0, 3)
    trend, by_hand = pyreg.ols("y ~ trend()", data, time="t"), pyreg.ols("y ~ periods", data)
    assert list(trend.coef.values()) == list(by_hand.coef.values())
    assert trend.predict({"t": times[-1:]}) == by_hand.predict({"periods": [7]})


def test_a_forecast_takes_its_lags_from_the_new_rows():
    fit = pyreg.ols("y ~ lag(x)", ROWS, entity="id", time="t")
    first, second = fit.predict({"id": ["new"] * 2, "t": [2030, 2032], "x": [0, None]})
    assert math.isnan(first) and second == fit.coef["Intercept"]


def test_more_terms_than_clusters_rule_out_only_the_large_joint_tests():
    fit = pyreg.ols("y ~ x + z + w + t", ROWS, cluster="g")
    assert math.isnan(fit.f) and "no overall F" in str(fit)
    assert fit.test("x, z").df == (2, 3)
    with pytest.raises(PyregError, match="singular"):
        fit.test("x, z, w, t")


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (
            lambda: pyreg.ols("y ~ x", ROWS + ROWS[:1], entity="id", time="t"),
            '2000 is repeated for entity "e0"',
        ),
        (lambda: pyreg.ols("y ~ lag(x)", ROWS, time="t"), "entity="),
        (lambda: pyreg.ols("y ~ lag(x)", ROWS, absorb="id"), "time="),
        (lambda: pyreg.ols("y ~ x", ROWS, absorb="id", where="diff(x) > 0"), "time="),
        (lambda: pyreg.ols("diff(y) ~ x", ROWS, cluster="id"), "time="),
        (lambda: pyreg.ols("y ~ x", ROWS, where="id != 'E1'"), 'no label "E1".*"e1"'),
        (
            lambda: pyreg.ols(
                "y ~ 1", {"y": [1, 4, 2], "t": [0, 30, 61]}, time="t", cov="HAC", lags=4
            ),
            "nothing to pair",
        ),
        (lambda: pyreg.ols("y ~ x + g", ROWS, absorb="id"), "g does not vary within id"),
        (lambda: pyreg.ols("y ~ x + I(g + t)", ROWS, absorb=["id", "t"]), "sum of effects"),
        (
            lambda: pyreg.ols("y ~ x + I(z > 99)", [*ROWS, {"y": 1, "x": 1, "z": 100}], cov="HC3"),
            "leverage 1",
        ),
        (lambda: pyreg.ols("y ~ C(g)", ROWS, cluster="g"), "variance of .* is zero"),
        (lambda: pyreg.ols("y ~ x", ROWS[:2] * 2, cluster="id"), "single cluster"),
        (lambda: pyreg.ols("y ~ x", ROWS, cov="HC1").anova(), "equal variance"),
        (lambda: pyreg.ols("y ~ x", ROWS, cov="HC1").interval(ROWS, "prediction"), "one new error"),
        (lambda: pyreg.ols("y ~ x", ROWS, absorb="id").predict({"x": 1, "id": "e9"}), "not seen"),
        (lambda: pyreg.ols("y ~ x", ROWS, weights="z"), "negative"),
    ],
)
def test_what_an_estimator_cannot_give_is_refused_with_the_reason(work, words):
    with pytest.raises(PyregError, match=words):
        work()


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 1"])
def test_identical_groups_have_an_f_of_exactly_zero(formula):
    data = {"x": [7, -8, 2, 5] * 3, "y": [8, 5, 7, 7] * 3, "g": sorted("abc" * 4)}
    [found] = pyreg.check(pyreg.ols(formula, data, entity="g")).findings["independence"].tests
    assert found.statistic == 0
    assert pyreg.ols("y ~ x", data, absorb="g").effects.test().statistic == 0
