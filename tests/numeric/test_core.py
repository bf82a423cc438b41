"""The core on plain sequences and matrices, with no formula."""

import decimal
import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given, strategies as st

import pyreg
from pyreg import ChiSquared, FisherF, Matrix, Normal, PyregError, StudentT
from pyreg.elimination import determinant, inverse, null_space, rank, solve
from pyreg.exact import rounded, square_root


def matrices(rows, columns, largest=3):
    entries = st.integers(-largest, largest)
    return st.lists(
        st.lists(entries, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    ).map(Matrix)


@given(matrices(3, 3), matrices(3, 3))
def test_determinants_multiply(A, B):
    assert determinant(A @ B) == determinant(A) * determinant(B)


@given(matrices(4, 4))
def test_inverse_undoes_the_matrix(A):
    assume(determinant(A))
    assert A @ inverse(A) == inverse(A) @ A == Matrix.identity(4)


@given(matrices(3, 5, largest=1))
def test_rank_and_null_space_fill_the_columns(A):
    free = null_space(A)
    assert rank(A) == rank(A.T) == 5 - len(free)
    assert all(A @ z == (0, 0, 0) for z in free)


@pytest.mark.parametrize("kind", [Fraction, Decimal, float])
def test_one_elimination_serves_every_number_type(kind):
    z = solve(Matrix([map(kind, (0, 2)), map(kind, (4, 1))]), [kind(1), kind(1)])
    assert z == (0.125, 0.5)
    assert {type(value) for value in z} == {kind}


def test_pivoting_saves_floats_from_a_tiny_first_entry():
    assert solve(Matrix([[1e-20, 1.0], [1.0, 1.0]]), [1.0, 2.0]) == (1.0, 1.0)


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda: inverse(Matrix([[1, 2], [2, 4]])), "Column 1"),
        (lambda: determinant(Matrix([[1, 2]])), "square"),
        (lambda: Matrix([[1, 2], [3]]), "same length"),
        (lambda: Matrix([[1, 2]]) @ Matrix([[1, 2]]), "same length"),
        (lambda: Matrix([[1, 2]]) + Matrix([[1]]), "same length"),
        (lambda: pyreg.simple_regression([1, 1], [1, 2]), "does not vary"),
        (lambda: pyreg.variance([1]), "at least 2"),
        (lambda: pyreg.correlation([1, 1], [1, 2]), "does not vary"),
        (lambda: StudentT(0), "Degrees of freedom"),
        (lambda: ChiSquared("3"), "Degrees of freedom"),
        (lambda: Normal().ppf(1.5), "between 0 and 1"),
        (lambda: rounded(Fraction(10) ** 400), "does not fit in a float"),
        (lambda: rounded(Fraction(10) ** -400), "does not fit in a float"),
    ],
)
def test_bad_input_is_named(work, words):
    with pytest.raises(PyregError, match=words):
        work()


@given(st.floats(1e-300, 1e300))
def test_square_root_is_correctly_rounded(x):
    assert rounded(square_root(x)) == math.sqrt(x)


@pytest.mark.parametrize("law", [Normal(), StudentT(3), ChiSquared(3), FisherF(3, 7)])
def test_the_ends_of_a_distribution(law):
    lowest = -math.inf if law.cdf(0) else 0
    assert (law.cdf(-math.inf), law.cdf(math.inf), law.sf(math.inf)) == (0, 1, 0)
    assert (law.ppf(0), law.ppf(1), law.isf(0)) == (lowest, math.inf, math.inf)
    assert law.pdf(math.inf) == 0
    assert math.isnan(law.cdf(math.nan))


def test_densities_in_closed_form():
    assert Normal().pdf(0) == pytest.approx(1 / math.sqrt(2 * math.pi), rel=1e-14)
    assert StudentT(1).pdf(-2) == pytest.approx(1 / (5 * math.pi), rel=1e-14)
    assert [ChiSquared(df).pdf(0) for df in (1, 2, 3)] == [math.inf, 0.5, 0]
    assert FisherF(2, 2).pdf(3) == pytest.approx(1 / 16, rel=1e-14)
    assert StudentT(5).ppf(0.5) == 0


def test_the_callers_decimal_settings_do_not_matter():
    data = {"x": [0.1, 0.7, 0.4, 1.9], "y": [1.0, 2.5, 2.25, 7.0]}
    usual = str(pyreg.ols("y ~ x", data, cov="HC3")), StudentT(1e6).sf(3)
    with decimal.localcontext(decimal.Context(prec=3, traps=list(decimal.getcontext().traps))):
        assert (str(pyreg.ols("y ~ x", data, cov="HC3")), StudentT(1e6).sf(3)) == usual
