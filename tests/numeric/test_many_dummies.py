"""Models with many dummies or effects: the same answers, in the room and time of a few columns."""

import math
import multiprocessing
import random
import tracemalloc
from fractions import Fraction

import pytest

from pyreg import PyregError, logit, ols, poisson
from pyreg.guard_digits import working_digits
from pyreg.matrix import Matrix
from pyreg.numeric.column import Column, column_of
from pyreg.numeric.groups import Groups, split_by_label
from pyreg.numeric.kernels import Deviations, quadratic_forms
from pyreg.numeric.solver import to_decimal


def table(n, levels, seed=1):
    chance = random.Random(seed)
    data = {name: [chance.randint(1, 99) for _ in range(n)] for name in "xyw"}
    return data | {name: [chance.randrange(levels) for _ in range(n)] for name in "ab"}


def peak_bytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_room_for_a_row_does_not_grow_with_the_dummies():
    """A dense column for each of 60 dummies would take 480 bytes a row."""

    def room(levels):
        data = table(4000, levels)

        def job():
            fit = ols("y ~ lag(x) + C(a)", data, consecutive=True)
            return str(fit), fit.residuals

        return peak_bytes(job)

    room(2)  # for the imports
    assert room(60) - room(2) < 4000 * 480 / 2


def test_forms_of_deviations_are_those_of_the_columns_written_out():
    data, chance = table(40, 7), random.Random(2)
    X = [*split_by_label(Column([1] * 40), data["a"]).values(), column_of(data["x"]) / 3]
    groups = Groups(data["b"])
    means = [groups.totals(x) / groups.totals([1] * 40) for x in X]
    half = Matrix([Fraction(chance.randint(-9, 9), 7) for _ in X] for _ in X)
    deviations = Deviations(X, means, groups)
    A = half + half.T
    assert quadratic_forms(deviations, A) == quadratic_forms(list(deviations), A)


def test_leverage_with_two_absorbed_factors_is_that_of_their_dummies():
    data = table(150, 14)
    fits = (
        lambda **options: ols("y ~ x", data, absorb=["a", "b"], weights="w", **options),
        lambda **options: ols("y ~ x + C(a) + C(b)", data, weights="w", **options),
    )
    assert fits[0](cov="HC3").se["x"] == pytest.approx(fits[1](cov="HC3").se["x"], rel=1e-14)
    absorbed, dummies = (sum(fit().interval(data, "prediction"), ()) for fit in fits)
    assert absorbed == pytest.approx(dummies, rel=1e-13)


def test_a_robust_test_of_a_few_among_many_coefficients():
    data = table(150, 8)
    wide = ols("y ~ x + w + C(a)", data, cov="HC1").test("x = 0, w = 0.1")
    narrow = ols("y ~ x + w", data, absorb="a", cov="HC1").test("x = 0, w = 0.1")
    assert wide.statistic == pytest.approx(narrow.statistic, rel=1e-14)


def test_a_logit_on_dummies_gives_the_shares():
    data = table(300, 9)
    fit = logit("I(y > 50) ~ C(a)", data)
    ones = [y > 50 for y, a in zip(data["y"], data["a"]) if a == 4]
    assert fit.predict({"a": 4}) == pytest.approx([sum(ones) / len(ones)], rel=1e-12)
    assert fit.iterations < 6


def test_a_long_fraction_rounds_as_a_short_one_does():
    with working_digits(40):
        assert to_decimal(Fraction(-(2 * 7**2000 + 1), 3 * 7**2000)) == to_decimal(Fraction(-2, 3))


def test_poisson_does_not_predict_across_effects_that_only_zeros_connect():
    rows = [(a, b) for a in "pq" for b in "AB"] + [(a, b) for a in "rs" for b in "CD"]
    a, b = zip(*rows, ("zero", "A"), ("zero", "C"))
    data = {
        "a": a,
        "b": b,
        "y": [1, 2, 3, 5, 2, 7, 4, 1, 0, 0],
        "x": [1, 3, 2, 7, 1, 5, 4, 2, 1, 2],
    }
    fit = poisson("y ~ x", data, absorb=["a", "b"])
    assert math.fsum(fit.fitted) == pytest.approx(25)
    with pytest.raises(PyregError, match="unconnected"):
        fit.predict({"a": "p", "b": "D", "x": 1})


def slope_by_workers(path):
    return ols("y ~ x", path, workers=2).coef["x"]


def test_workers_are_no_obstacle_in_a_process_that_may_start_none(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("y,x\n" + "".join(f"{i * i % 97},{i % 89}\n" for i in range(70_000)))
    fit = ols("y ~ x", path)
    assert len(list(fit.model.passes.each_block(len))) > 1
    with multiprocessing.Pool(1) as daemons:
        assert daemons.apply(slope_by_workers, [path]) == fit.coef["x"]


def test_poisson_fits_a_table_with_a_parameter_for_each_cell():
    cells = {"g": list("abab"), "h": list("uuvv"), "y": [30, 50, 20, 11]}
    fit = poisson("y ~ g*h", cells)
    assert fit.coef["g[b]:h[v]"] == pytest.approx(math.log(30 * 11 / (50 * 20)))
    assert fit.se["g[b]:h[v]"] == pytest.approx(math.sqrt(1 / 30 + 1 / 50 + 1 / 20 + 1 / 11))
    assert math.isnan(fit.dispersion) and "nan" not in str(fit)
    with pytest.raises(PyregError, match="a parameter for each row"):
        poisson("y ~ g*h", cells, cov="HC1")


def test_poisson_says_when_a_regressor_varies_only_among_zeros():
    data = {"a": list("aabbzz"), "y": [1, 3, 7, 6, 0, 0], "d": [0, 0, 1, 1, 0, 1]}
    with pytest.raises(PyregError, match="In the others: d does not vary"):
        poisson("y ~ d", data, absorb="a")


@pytest.mark.parametrize("start", ["", "0 + "])
@pytest.mark.parametrize("has_lone_row", [False, True])
@pytest.mark.parametrize("cov", ["HC0", "HC1"])
def test_the_robust_overall_f_of_many_dummies_is_the_test_of_all_slopes(start, has_lone_row, cov):
    draw = random.Random(4)
    data = {name: [draw.gauss(0, 1) for _ in range(150)] for name in "xy"}
    data["g"] = [f"g{i % 25}" for i in range(149)] + ["lone" if has_lone_row else "g0"]
    expected = ols("y ~ x + g", data, cov=cov).test("x, g")
    fit = ols(f"y ~ {start}x + g", data, cov=cov)
    assert (fit.f, fit.f_p) == pytest.approx((expected.statistic, expected.p), rel=1e-13)
