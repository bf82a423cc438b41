"""A fit asks the values whether a regressor is the response's past. It must not be deceived."""

import math
import random
from itertools import accumulate

import pytest

from pyreg import PyregError, StudentT, nls, ols, prais_winsten

chance = random.Random(3)
NOISE = [chance.gauss(0, 1) for _ in range(60)]
GROWTH = [1.3**t * (1 + e / 1000) for t, e in enumerate(NOISE[:30])]
ANGLES = [t * math.pi / 6 for t in range(60)]
ORDINARY = {
    "a giant first row": ([5000, *NOISE[:29]], [7000, *NOISE[30:59]]),
    "steady growth": ([1.3**t for t in range(30)], GROWTH),
    "a series of dilutions": (
        [2**-t for t in range(8)],
        [5 * 2**-t + e / 100 for t, e in enumerate(NOISE[:8])],
    ),
    "a wave": (
        list(map(math.sin, ANGLES)),
        [math.cos(angle + math.pi / 12) + e / 200 for angle, e in zip(ANGLES, NOISE)],
    ),
    "two steps a row apart": ([0] * 12 + [1] * 8, [0] * 11 + [1] * 9),
    "a few dummies": ([0, 1, 1, 0, 1, 0, 0], [1, 1, 0, 1, 0, 0, 1]),
    "rows in pairs": ([t // 2 for t in range(60)], [t % 2 for t in range(60)]),
}


@pytest.mark.parametrize("case", ORDINARY)
def test_an_ordinary_regression_keeps_students_t(case):
    data = dict(zip("xy", ORDINARY[case]))
    fit = ols("y ~ x", data)
    assert fit.inference.unit_root is None
    assert fit.p["x"] == 2 * StudentT(fit.df_residual).sf(abs(fit.t["x"]))


def test_prais_winsten_takes_two_series_that_grow_alike():
    x, y = ORDINARY["steady growth"]
    assert prais_winsten("y ~ x", {"x": x, "y": y}).coef["x"] == pytest.approx(1, abs=0.01)


def test_a_growing_series_is_not_taken_for_its_own_change():
    fit = ols("y ~ lag(y)", {"y": GROWTH})
    assert fit.p["lag(y)"] < 1e-30 and fit.inference.unit_root.root == 1


@pytest.mark.parametrize("y", [GROWTH, list(accumulate(100 + e for e in NOISE))])
def test_a_further_lag_of_a_smooth_series_is_neither_a_trend_nor_a_change(y):
    assert ols("y ~ lag(y) + lag(y, 2)", {"y": y}).inference.unit_root.a == [0, 1, 1]


def test_a_ready_made_walk_of_coin_tosses_is_still_seen():
    steps = [1 if e > 0 else -1 for e in NOISE]
    data = {"step": steps, "before": list(accumulate(steps, initial=0))[:-1]}
    assert ols("step ~ before", data).inference.unit_root.coefficient == 1


@pytest.mark.parametrize(
    ("formula", "unit_root"),
    [
        ("y ~ m + r*lag(y)", "r = 1"),
        ("y ~ m + r*(lag(y) - m)", "r = 1"),
        ("y ~ m + (1 - r)*lag(y)", "r = 0"),
        ("diff(y) ~ r*(m - lag(y))", "r = 0"),
    ],
)
def test_nls_does_not_judge_a_unit_root_by_t(formula, unit_root):
    fit = nls(formula, {"y": list(accumulate(NOISE))}, {"m": 1, "r": 0.5})
    with pytest.raises(PyregError, match="unit root"):
        fit.test(unit_root)
    assert math.isnan(fit.p["r"]) == (unit_root == "r = 0") == ("unit root" in str(fit))
    assert isinstance(fit.test("r = 0.5").outcome.distribution, StudentT)
