"""Past a limit comes a short refusal, before the work is tried; within them, the right answer."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from statistics import linear_regression

import pytest

import pyreg

X, Y = [1, 2, 3, 5, 8, 9], [2, 5, 4, 9, 7, 12]
DATA = {"y": Y, "x": X} | {f"v{i}": X for i in range(600)}
MANY = range(20_000)
PAST = {
    "exponent in a formula": ("y ~ I(x*1e999999999)", DATA, "exponent"),
    "exponent in a cell": ("y ~ x", {"y": Y, "x": ["1e999999999", *X[1:]]}, "exponent"),
    "exponent of a Decimal": ("y ~ x", {"y": Y, "x": [Decimal("1e-999999999")] * 6}, "exponent"),
    "digits of text": ("y ~ x", {"y": Y, "x": ["9" * 100_000, *X[1:]]}, "digits"),
    "digits of an int": ("y ~ x", {"y": Y, "x": [1 << 100_000, *X[1:]]}, "digits"),
    "digits of a label": ("y ~ C(x)", {"y": Y, "x": [Fraction(1, 1 << 100_000)] * 6}, "digits"),
    "denominators": ("y ~ x", {"y": MANY, "x": [Fraction(1, 10**9 + i) for i in MANY]}, "digits"),
    "power": ("y ~ x^999999999", DATA, "power"),
    "nested powers": ("y ~ I(((x^50)^50)^50)", DATA, "power"),
    "tower": ("y ~ x^9^9^9", DATA, "power"),
    "crossed terms": ("y ~ " + "*".join(f"v{i}" for i in range(30)), DATA, "500 terms"),
    "dot": ("y ~ .", DATA, "500 terms"),
    "identifier": ("y ~ x", {"y": MANY, "x": [f"id{i}" for i in MANY]}, "absorb="),
    "depth": ("y ~ " + "(" * 5000 + "x" + ")" * 5000, DATA, "deep"),
    "chain": ("y ~ I(x" + "/2" * 5000 + ")", DATA, "deep"),
    "length": ("y ~ x" + " + x" * 100_000, DATA, "characters"),
    "lag": ("y ~ lag(x, 999999999)", DATA, "lag"),
    "long name": ("y ~ " + "z" * 10_000, DATA, "no column"),
    "long word": ("y ~ x", {"y": Y, "x": ["z" * 100_000, *X[1:]]}, "row 1"),
}

# A short way inside each limit: the formula, the data, and the regressor that they come to.
WITHIN = {
    "exponent in a formula": ("y ~ I(x*1e100)", DATA, [x * 10**100 for x in X]),
    "exponent in a cell": ("y ~ x", {"y": Y, "x": ["1e100", *X[1:]]}, [10**100, *X[1:]]),
    "digits of text": ("y ~ x", {"y": Y, "x": ["9" * 90, *X[1:]]}, [10**90 - 1, *X[1:]]),
    "denominators": ("y ~ x", {"y": Y, "x": [Fraction(1, x) for x in X]}, [1 / x for x in X]),
    "power": ("y ~ x^20", DATA, [x**20 for x in X]),
    "nested powers": ("y ~ I((x^3)^4)", DATA, [x**12 for x in X]),
    "depth": ("y ~ " + "(" * 10 + "x" + ")" * 10, DATA, X),
    "chain": ("y ~ I(x" + "/2" * 10 + ")", DATA, [x / 1024 for x in X]),
    "length": ("y ~ x" + " + x" * 200, DATA, X),
    "long name": ("y ~ " + "z" * 500, {"y": Y, "z" * 500: X}, X),
}


@pytest.mark.parametrize("case", WITHIN)
def test_within_a_limit(case):
    formula, data, x = WITHIN[case]
    _, slope = pyreg.ols(formula, data).coef.values()
    assert slope == pytest.approx(linear_regression(x, Y).slope, rel=1e-12, abs=0)


@pytest.mark.parametrize("case", PAST)
def test_past_a_limit(case):
    formula, data, message = PAST[case]
    with pytest.raises(pyreg.PyregError, match=message) as refusal:
        pyreg.ols(formula, data)
    assert len(str(refusal.value)) < 400


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_the_refusals_fit_in_a_gigabyte():
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))\n"
        "from tests import test_limits as t; list(map(t.test_past_a_limit, t.PAST))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0
    )


@pytest.mark.parametrize("text", ["y,x\n1," + "2" * 200_000 + ",3\n", "y" * 5_000_000], ids=len)
def test_a_huge_cell_or_line(text, tmp_path):
    (tmp_path / "huge.csv").write_text(text)
    with pytest.raises(pyreg.DataError, match="characters"):
        pyreg.read_csv(tmp_path / "huge.csv")


@pytest.mark.parametrize("exponent", [300, -300])
@pytest.mark.parametrize("kind", [str, float])
def test_values_near_the_ends_of_floats(exponent, kind):
    x, y = ([kind(f"{v}e{exponent}") for v in values] for values in (X, Y))
    fit, plain = pyreg.ols("y ~ x", {"x": x, "y": y}), pyreg.ols("y ~ x", {"x": X, "y": Y})
    assert (fit.coef["x"], fit.r2) == pytest.approx((plain.coef["x"], plain.r2), rel=1e-14)
    assert fit.sigma / 10.0**exponent == pytest.approx(plain.sigma, rel=1e-14)
    assert pyreg.stdev(x) / 10.0**exponent == pytest.approx(pyreg.stdev(X), rel=1e-14)
    assert f"e{exponent:+}" in str(fit)
    with pytest.raises(pyreg.PyregError, match="does not fit in a float"):
        pyreg.variance(x)
