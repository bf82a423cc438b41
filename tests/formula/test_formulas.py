"""What a formula means, and what is said when it could mean two things."""

import math

import pytest

import pyreg

DATA = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
    "a": [2, 7, 1, 8, 2, 8, 1, 8, 3, 4, 5, 9],
    "b": [1, 4, 1, 4, 2, 1, 3, 5, 6, 2, 3, 7],
    "g": ["n", "s", "w"] * 4,
    "id no": ["10", "9", "007", "07", "9.0", "10"] * 2,
}


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("a*b + a^2", "Intercept, a, b, a^2, a:b"),
        ("a*b - a:b", "Intercept, a, b"),
        ("(a + b):g - 1", "a:g[n], a:g[s], a:g[w], b:g[n], b:g[s], b:g[w]"),
        (". - `id no` - g", "Intercept, a, b"),
        ("0 + g", "g[n], g[s], g[w]"),
        ("a*g", "Intercept, a, g[s], g[w], a:g[s], a:g[w]"),
        ("A + a + I(a)", "Intercept, A"),
        ("1", "Intercept"),
        ('C(g, base="w")', 'Intercept, C(g, base="w")[n], C(g, base="w")[s]'),
        ("0 + C(`id no`)", "C(id no)[007], C(id no)[07], C(id no)[9], C(id no)[10]"),
    ],
)
def test_terms(right, names):
    assert ", ".join(pyreg.ols(f"y ~ {right}", DATA).coef) == names


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("a**2", lambda a, b, g: a * a),
        ("I(-a^2 + b)", lambda a, b, g: b - a * a),
        ("I(a - b - 1)", lambda a, b, g: a - b - 1),
        ("I(a / b / 2)", lambda a, b, g: a / b / 2),
        ("I(2^-a)", lambda a, b, g: 2.0**-a),
        ("I(a^2^2 * b)", lambda a, b, g: a**4 * b),
        ("log(a + 1)", lambda a, b, g: math.log(a + 1)),
        ("log10(a)", lambda a, b, g: math.log10(a)),
        ("exp(sqrt(abs(a - b)))", lambda a, b, g: math.exp(abs(a - b) ** 0.5)),
        ("I(a >= b)", lambda a, b, g: a >= b),
        ('I(g == "s")', lambda a, b, g: g == "s"),
    ],
)
def test_arithmetic_on_either_side(term, value):
    data = DATA | {"z": list(map(value, DATA["a"], DATA["b"], DATA["g"]))}
    for formula in ("y ~ {}", "{} ~ y"):
        found, right = (list(pyreg.ols(formula.format(t), data).coef.values()) for t in (term, "z"))
        assert found == pytest.approx(right, rel=1e-13)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y = a", 'no "~"'),
        ("y ~ a +", "found the end"),
        ("y ~ (a + b)^2", r"I\(\(a \+ b\)\^2\)"),
        ("y ~ a - b", r"I\(a - b\)"),
        ("y ~ a/b", r"I\(a/b\)"),
        ("y ~ 2*a", r"I\(2\*a\)"),
        ("y ~ a*a", r"a\^2"),
        ("y ~ a + y", "both sides"),
        ("y ~ ln(a)", '"log"'),
        ("y ~ sqr(a)", '"sqrt"'),
        ("y ~ id no", "backticks"),
        ("y ~ log(g)", "row 1"),
        ("y ~ I(1/(a - 1))", "row 3"),
        ('y ~ C(g, base="e")', 'no level "e"'),
        ('y ~ I(g == "south")', "g"),
        ("y ~ __import__('os')", "no function"),
        ("y ~ 0", "nothing to estimate"),
    ],
)
def test_refusals(formula, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.ols(formula, DATA)


@pytest.mark.parametrize("term", ["I(a)", "log((a))", "I((a + b)^2)", "C(I(a))", "I(lag(b))"])
def test_brackets_hide_no_missing_value(term):
    data = DATA | {"a": [None, *DATA["a"][1:]]}
    assert list(pyreg.ols(f"y ~ {term}", data, consecutive=True).dropped) == [0]
