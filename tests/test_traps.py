"""Small inputs that regression tools get wrong, each from memory and from a file."""

import csv
import math
from typing import NamedTuple

import pytest

import pyreg


class Trap(NamedTuple):
    formula: str
    data: dict
    options: dict = {}  # noqa: RUF012


TRAPS = {
    "power-term-dropped": Trap(
        "y ~ x + x**2", {"y": [3, 4, 9, 15, 27, 35, 52], "x": [1, 2, 3, 4, 5, 6, 7]}
    ),
    "caret-is-xor": Trap(
        "y ~ x + I(x^2)", {"y": [3, 4, 9, 15, 27, 35, 52], "x": [1, 2, 3, 4, 5, 6, 7]}
    ),
    "log-of-zero": Trap("log(pay) ~ x", {"pay": [4, 0, 7, 9, 8, 13], "x": [1, 2, 3, 4, 5, 6]}),
    "predict-unseen-level": Trap(
        "y ~ region",
        {"y": [2, 4, 7, 9, 5, 3], "region": ["east", "east", "north", "north", "south", "south"]},
    ),
    "cluster-after-missing": Trap(
        "y ~ x",
        {
            "y": [2, 5, 4, 9, 7, 12, 10, 15, 13],
            "x": [1, 2, None, 4, 5, 6, 7, 8, 9],
            "firm": [1, 1, 1, 2, 2, 2, 3, 3, 3],
        },
        {"cluster": "firm"},
    ),
    "diff-across-gap": Trap(
        "diff(y) ~ diff(x)",
        {
            "unit": [1, 1, 1, 1, 2, 2, 2, 2],
            "year": [2001, 2002, 2004, 2005, 2001, 2002, 2003, 2004],
            "y": [3, 5, 14, 15, 20, 24, 25, 31],
            "x": [1, 2, 3, 5, 2, 5, 6, 10],
        },
        {"entity": "unit", "time": "year"},
    ),
    "no-intercept-r2": Trap("y ~ x - 1", {"y": [21, 19, 22, 20, 18, 21], "x": [3, 4, 5, 6, 7, 8]}),
    "perfect-fit": Trap(
        "y ~ x + z",
        {"y": [10, 13, 16, 19, 22, 25], "x": [1, 2, 3, 4, 5, 6], "z": [3, 1, 4, 1, 5, 9]},
    ),
    "dummy-trap": Trap(
        "y ~ urban + rural",
        {"y": [10, 12, 11, 13, 11, 14], "urban": [1, 1, 1, 0, 0, 0], "rural": [0, 0, 0, 1, 1, 1]},
    ),
    "unix-timestamps": Trap(
        "y ~ t",
        {
            "y": [3, 5, 4, 8, 9, 11],
            "t": [1760000000, 1760000010, 1760000020, 1760000030, 1760000040, 1760000050],
        },
    ),
    "huge-scale": Trap(
        "y ~ x",
        {
            "y": [9, 8, 8, 5, 4, 1],
            "x": [
                1100000000000000,
                1400000000000000,
                1900000000000000,
                2300000000000000,
                2600000000000000,
                3200000000000000,
            ],
        },
    ),
    "p-value-underflow": Trap(
        "y ~ x",
        {
            "y": [1001, 1999, 3000, 4002, 4998, 6001, 7000, 7999, 9001, 9998, 11002, 12000],
            "x": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
        },
    ),
    "singleton-clusters": Trap(
        "y ~ x",
        {"y": [2, 5, 4, 9, 7, 12], "x": [1, 2, 3, 4, 5, 6], "id": [11, 12, 13, 14, 15, 16]},
        {"cluster": "id"},
    ),
    "spaces-in-names": Trap(
        "`hourly wage` ~ `years of school`",
        {"hourly wage": [2, 5, 4, 9, 7, 12], "years of school": [1, 2, 3, 4, 5, 6]},
    ),
    "decimal-commas": Trap(
        "y ~ price",
        {"y": [2, 5, 4, 9, 7, 12], "price": ["1,5", "2,25", "3,5", "4,75", "5,5", "6,25"]},
    ),
    "f-test-different-samples": Trap(
        "y ~ x + z",
        {
            "y": [2, 5, 4, 9, 7, 12, 30, 1],
            "x": [1, 2, 3, 4, 5, 6, 7, 8],
            "z": [2, 1, 5, 3, 4, 2, None, None],
        },
    ),
    "constant-regressor": Trap("y ~ rate", {"y": [1, 2, 4], "rate": [0.1, 0.1, 0.1]}),
    "sum-computed-in-floats": Trap(
        "y ~ rent + food + spend",
        {
            "y": [2, 5, 4, 9, 7, 12, 6],
            "rent": [0.1, 0.7, 0.3, 1.9, 2.2, 0.6, 1.3],
            "food": [0.2, 0.1, 1.4, 0.7, 3.1, 2.3, 0.9],
            "spend": [
                0.30000000000000004,
                0.7999999999999999,
                1.7,
                2.5999999999999996,
                5.300000000000001,
                2.9,
                2.2,
            ],
        },
    ),
}
# Coefficients, standard errors, R² and n, from exact arithmetic.
RIGHT = {
    "power-term-dropped": (
        [3.5714285714285716, -2.0833333333333335, 1.2738095238095237],
        [2.312712575263583, 1.32539088488356, 0.16192226796113623],
        0.9955629107305608,
        7,
    ),
    "caret-is-xor": (
        [3.5714285714285716, -2.0833333333333335, 1.2738095238095237],
        [2.312712575263583, 1.32539088488356, 0.16192226796113623],
        0.9955629107305608,
        7,
    ),
    "cluster-after-missing": (
        [1.6756756756756757, 1.4189189189189189],
        [0.6018800675960311, 0.09942340748025653],
        0.8537907535042205,
        8,
    ),
    "diff-across-gap": (
        [-0.5, 1.5],
        [1.0313706851545077, 0.414208434789757],
        0.8138297872340425,
        5,
    ),
    "no-intercept-r2": ([3.3316582914572863], [0.4932820579621317], 0.9012196847148841, 6),
    "perfect-fit": ([7.0, 3.0, 0.0], [0.0, 0.0, 0.0], 1.0, 6),
    "unix-timestamps": (
        [-281599997.3333333, 0.16],
        [44789114.959945776, 0.025448360411214073],
        0.9081081081081082,
        6,
    ),
    "huge-scale": (
        [13.75619152449092, -3.8029719317556415e-15],
        [1.101919127241873, 5.006138157960078e-16],
        0.9351792188053908,
        6,
    ),
    "p-value-underflow": (
        [0.10606060606060606, 999.9965034965035],
        [0.8900740183495129, 0.12093724435991388],
        0.9999998537408279,
        12,
    ),
    "singleton-clusters": (
        [0.4, 1.7428571428571429],
        [1.027952194552701, 0.3317380680184214],
        0.8115594329334788,
        6,
    ),
    "spaces-in-names": (
        [0.4, 1.7428571428571429],
        [1.6353243452861925, 0.4199125273342591],
        0.8115594329334788,
        6,
    ),
}
REFUSED = {
    "log-of-zero": ["pay", "log"],
    "dummy-trap": ["urban", "rural"],
    "decimal-commas": ["price"],
    "constant-regressor": ["rate"],
    "sum-computed-in-floats": ["rent", "food", "spend"],
}


@pytest.fixture(params=["memory", "file"])
def fit(request, tmp_path):
    def fit(name, formula=None, **more):
        trap = TRAPS[name]
        data = trap.data
        if request.param == "file":
            data = tmp_path / "trap.csv"
            with data.open("w", newline="") as file:
                csv.writer(file).writerows([trap.data, *zip(*trap.data.values())])
        return pyreg.ols(formula or trap.formula, data, **trap.options, **more)

    return fit


@pytest.mark.parametrize("name", RIGHT)
def test_right_numbers(name, fit):
    found = fit(name)
    coef, se, r2, n = RIGHT[name]
    numbers = [*found.coef.values(), *found.se.values(), found.r2, found.n]
    assert numbers == pytest.approx([*coef, *se, r2, n], rel=1e-14, abs=0)


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_cause(name, fit):
    with pytest.raises(pyreg.PyregError) as refusal:
        fit(name)
    assert [word for word in REFUSED[name] if word not in str(refusal.value)] == []


def test_the_log_of_zero_is_placed(fit):
    with pytest.raises(pyreg.DataError, match=r"row 2|line 3"):
        fit("log-of-zero")


def test_an_unseen_level_is_not_the_base(fit):
    found = fit("predict-unseen-level")
    with pytest.raises(pyreg.PyregError, match=r"region.*west"):
        found.predict({"region": ["west"]})


def test_an_f_test_needs_the_same_rows(fit):
    with pytest.raises(pyreg.PyregError, match=r"8.*6|6.*8"):
        pyreg.f_test(fit("f-test-different-samples", "y ~ x"), fit("f-test-different-samples"))


def test_tail_probabilities(fit):
    assert fit("p-value-underflow").p["x"] == pytest.approx(1.64708557968023e-35, rel=1e-12, abs=0)
    assert fit("singleton-clusters").p["x"] == pytest.approx(0.00331603, abs=5e-9)


def test_the_printout_says_what_is_unusual(fit):
    assert "uncentred" in str(fit("no-intercept-r2")).lower()
    assert "x is missing" in " ".join(str(fit("cluster-after-missing")).split())
    assert "`" not in " ".join(fit("spaces-in-names").coef)
    assert "exact" in str(fit("perfect-fit"))
    assert all(map(math.isnan, fit("perfect-fit").p.values()))


def test_the_advice_on_decimal_commas_works(fit):
    coef = fit("decimal-commas", decimal=",").coef
    assert list(coef.values()) == pytest.approx([-0.342498505678422, 1.7286312014345486], rel=1e-14)
