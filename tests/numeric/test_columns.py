"""Columns and their kernels give exactly what Fractions and the matrix formulas give."""

import math
import pickle
import random
from fractions import Fraction
from operator import add, mul, sub

import pytest
from hypothesis import example, given, strategies as st

import pyreg
from pyreg import Matrix
from pyreg.matrix import quadratic_form
from pyreg.numeric.column import Column, SparseColumn, column_of
from pyreg.numeric.kernels import combination, cross_products, quadratic_forms
from pyreg.numeric.packing import most_bits

FRACTIONS = st.fractions(-9, 9, max_denominator=6)
KINDS_OF_CELL = st.sampled_from(
    [
        st.just(1),
        st.sampled_from([0, 0, 0, 0, 0, -7]),
        st.integers(-9, 9),
        FRACTIONS,
        st.integers(-(2**90), 2**90),
        st.integers(-9, 9).map(lambda v: v * 7**150),
    ]
)


@st.composite
def tables(draw, repeats=(1,)):
    """Two to seven columns of one length, each of its own kind."""
    n, times = draw(st.integers(1, 12)), draw(st.sampled_from(repeats))
    column = KINDS_OF_CELL.flatmap(lambda cell: st.lists(cell, min_size=n, max_size=n))
    return [values * times for values in draw(st.lists(column, min_size=2, max_size=7))]


def sparse(values):
    dense = column_of(values)
    entries = {row: value for row, value in enumerate(dense.numerators) if value}
    return SparseColumn(entries, len(dense), dense.denominator)


@given(tables(repeats=(1, 1, 1, 60)), st.sampled_from([list, sparse]))
def test_cross_products_equal_the_matrix_product(table, form):
    weights, *columns = table
    X = Matrix.from_columns(columns)
    WX = Matrix([w * x for x in row] for w, row in zip(weights, X))
    assert cross_products(list(map(form, columns))) == X.T @ X
    assert cross_products(list(map(form, columns)), weights) == WX.T @ X


def test_so_do_those_of_many_columns():
    columns = [[(-7) ** (i + j) % 1009 - 500 for i in range(9)] for j in range(53)]
    assert cross_products(columns) == Matrix(columns) @ Matrix(columns).T


@given(tables(), st.sampled_from([list, sparse]), st.data())
def test_combinations_and_quadratic_forms_equal_theirs(columns, form, data):
    X, vector = Matrix.from_columns(columns), st.tuples(*[FRACTIONS] * len(columns))
    b, B = data.draw(vector), Matrix(data.draw(st.tuples(vector, vector)))
    A = B.T @ Matrix([[1, 0], [0, -1]]) @ B
    assert combination(list(map(form, columns)), b) == X @ b
    assert quadratic_forms(list(map(form, columns)), A) == [quadratic_form(A, x) for x in X]


@given(tables(), st.sampled_from([add, sub, mul]), FRACTIONS, st.sampled_from([column_of, sparse]))
def test_arithmetic_goes_row_by_row(table, operation, number, form):
    x, y, *_ = table
    expected = list(map(operation, x, y))
    assert operation(form(x), y) == operation(column_of(x), form(y)) == expected
    assert operation(form(x), number) == [operation(value, number) for value in x]
    assert operation(number, form(x)) == [operation(number, value) for value in x]


@given(tables())
def test_a_quotient_is_exact_or_has_thirty_digits(table):
    x, y = table[0], [value or 1 for value in table[1]]
    for found, top, bottom in zip(column_of(x) / y, x, y):
        exact = Fraction(top) / bottom
        assert abs(found - exact) <= abs(exact) / 2**98
    assert column_of(x).divided_by(column_of(y), math.inf) * y == x


@given(tables())
def test_roots_have_thirty_five_digits(table):
    x = abs(column_of(table[0]))
    assert all(abs(root**2 - value) <= value / 10**35 for root, value in zip(x.roots(), x))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-9, 9), min_size=1))
@example([0.0, 1e-50, 0.5])
@example([1 - 2**-53, -(2 - 2**-52)])
@example([0.5 - 2**-54, 3.4e38, 3.5e38])
def test_floats_become_integers_with_every_bit_and_within_their_bound(values):
    column = Column.from_floats(values)
    assert column == list(map(Fraction, values))
    assert not column.bits_bound or most_bits(column.numerators) <= column.bits_bound


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(pyreg.PyregError, match="same length, not 2 and 3"):
        column_of([1, 2]) + column_of([1, 2, 3])


def test_dummies_take_no_dense_columns():
    fit = pyreg.ols("invest ~ value + C(year) + firm", pyreg.example("grunfeld"), cov="HC3")
    assert len(fit.residuals) == 220
    dummies = [fit.sample.X[x.key] for x in fit.regressors if x.levels]
    assert len(dummies) == 29 and not any("numerators" in vars(dummy) for dummy in dummies)


def test_a_sandwich_of_many_dummies_has_the_diagonal_that_its_errors_came_from():
    fit = pyreg.ols("invest ~ value + firm", "example:grunfeld", cov="HC3")
    errors = [math.sqrt(entry) for entry in fit.inference.V.diagonal]
    assert list(fit.se.values()) == pytest.approx(errors, rel=1e-15)
    assert pickle.loads(pickle.dumps(fit)).f == fit.f


def test_exact_coefficients_too_long_to_write_out_are_shown_by_their_size():
    draw = random.Random(1)
    data = {name: [draw.getrandbits(2600) for _ in range(6)] for name in "yabc"}
    exact = pyreg.ols("y ~ 0 + a + b + c", data).exact
    assert exact.coef["a"].numerator.bit_length() > 4300 * 10 / 3
    assert repr(float(exact.coef["a"])) in str(exact.coef) and "digits" in repr(exact)
