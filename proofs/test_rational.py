"""The symbolic checks are only as good as their algebra, so it is held to arithmetic.

Substituting numbers for the indeterminates must commute with + − × ÷, and with the whole
estimator. And `==` must be able to say no.
"""

import operator
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest
from hypothesis import strategies as st

from pyreg.least_squares import least_squares
from pyreg.matrix import dot
from pyreg.moments import sums_of_products, with_intercept
from pyreg.testing.strategies import data_sets, numbers, picks

from . import symbols
from .kinds import sampled, symbolic
from .rational import symbol
from .routes import table

x, y, z = map(symbol, "xyz")
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv]


@sampled(numbers, numbers, numbers, picks(range(256), 24))
def test_substitution_commutes_with_arithmetic(a, b, c, program):
    """Each step combines two earlier results, once as functions and once as numbers."""
    point = {"x": a, "y": b, "z": c}
    results = [(x, a), (y, b), (z, c), (x - 2 * y, a - 2 * b), (z**2 / 3 + 1, c**2 / 3 + 1)]
    for code, i, j in zip(program[::3], program[1::3], program[2::3]):
        (f, f_value), (g, g_value) = results[i % len(results)], results[j % len(results)]
        operation = OPERATIONS[code % (4 if g_value else 3)]
        results.append((operation(f, g), operation(f_value, g_value)))
    assert [f.at(point) for f, _ in results] == [value for _, value in results]


@sampled(st.sampled_from(OPERATIONS), numbers.map(lambda value: value or 1))
def test_a_number_may_stand_on_either_side(operation, number):
    f, point, value = x / (y + 1), {"x": 3, "y": 4}, Fraction(3, 5)
    assert operation(f, number).at(point) == operation(value, number)
    assert operation(number, f).at(point) == operation(number, value)


@sampled(data_sets(most=2))
def test_the_symbolic_estimate_at_a_data_set_is_that_data_sets_estimate(data):
    n, columns = len(data.y), table(data.xs, y=data.y)
    columns["1"] = [1] * n
    pairs = combinations_with_replacement(sorted(columns), 2)
    point = {"n": n, **{f"Σ{a}·{b}": dot(columns[a], columns[b]) for a, b in pairs}}
    general = symbols.estimate(symbols.Y, symbols.design(len(data.xs)))
    particular = least_squares(sums_of_products(with_intercept(*data.xs), data.y))
    assert tuple(b.at(point) for b in general.b) == particular.b
    assert general.residual_ss.at(point) == particular.residual_ss


@symbolic
def test_equality_tells_identities_from_near_misses():
    assert (x**2 - y**2) / (y - x) == -x - y
    assert x / (x * y + x * z) == (y + z) ** -1  # equal, though the first is left uncancelled
    assert x / 2 + x / 3 == Fraction(5, 6) * x
    assert x / y != y / x
    assert x / (x + 1) != 1
    assert x * x != x
    assert x + Fraction(1, 10**400) != x


@symbolic
def test_what_is_not_exact_algebra_is_refused():
    with pytest.raises(ZeroDivisionError):
        x / (y / y - 1)
    with pytest.raises(TypeError):
        x * 0.5
    with pytest.raises(TypeError):
        max(x, y)
