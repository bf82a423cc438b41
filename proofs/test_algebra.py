"""The algebra that every other theorem leans on.

**Statement.** For square matrices A and B of one size, and positive numbers a and c:

1. (AB)' = B'A', and products distribute over sums.
2. det(AB) = det(A) det(B). If that of A is not zero, elimination finds the A⁻¹ with AA⁻¹ = I.
3. The rank of a matrix, and the number of independent solutions of Az = 0, add up to its columns.
4. log(ac) = log a + log c and (√a)² = a, even for numbers that no float can hold.

**Derivation.** Entry (i, j) of AB is Σₖ AᵢₖBₖⱼ, from which 1 can be read. Each move of the
elimination is a product with a simple matrix, and multiplies the determinant by that matrix's: −1
for a swap, 1/pivot for a division and 1 for a subtraction. Moves that turn A into I are together
A⁻¹, so their factors come to 1/det(A). They also turn AB into B, which gives 2.

No move changes the solutions of Az = 0. In the reduced form, each unknown whose column has no pivot
may be chosen freely, and those with a pivot then follow. That is 3. Statement 4 is what the two
functions mean. Their values are irrational, so we ask 14 digits of a logarithm and 35 of a root.
"""

from fractions import Fraction

import pytest
from hypothesis import strategies as st

from pyreg.elimination import determinant, inverse, null_space, rank
from pyreg.exact import logarithm, square_root
from pyreg.matrix import Matrix
from pyreg.testing.strategies import picks

from .kinds import counterexample, rounded, sampled, symbolic
from .symbols import unknowns

sparse_rows = st.lists(picks([0, 0, 1, -2], 4), min_size=1, max_size=4)
powers = st.integers(-2000, 2000)


def square(letter, size):
    return Matrix(unknowns(f"{letter}{i}", size) for i in range(size))


@symbolic
@pytest.mark.parametrize("size", [1, 2])
def test_the_rules_of_products_inverses_and_determinants(size):
    A, B, C = (square(letter, size) for letter in "ABC")
    assert (A @ B).T == B.T @ A.T
    assert A @ (2 * B - C) == A @ B + A @ B + -(A @ C)
    assert A @ inverse(A) == Matrix.identity(size)
    assert determinant(A @ B) == determinant(A) * determinant(B)


@sampled(sparse_rows)
def test_the_rank_and_the_solutions_of_az_equal_to_zero_account_for_every_column(rows):
    A = Matrix([*rows, [0] * 4])
    solutions = null_space(A)
    assert rank(A) == rank(A.T) == rank(A @ A.T) == 4 - rank(solutions)
    assert not any(value for z in solutions for value in A @ z)


@counterexample
def test_the_order_of_a_product_matters_and_a_swap_turns_the_determinant():
    swap, A = Matrix([[0, 1], [1, 0]]), Matrix([[1, 2], [3, 4]])
    assert swap @ A != A @ swap
    assert determinant(swap @ A) == -determinant(A) == 2


@rounded
@sampled(powers, powers)
def test_logarithms_and_roots_of_numbers_of_any_size(i, j):
    a, c = Fraction(7, 2) ** i, Fraction(5, 3) ** j
    logs = logarithm(a), logarithm(c)
    assert abs(logarithm(a * c) - sum(logs)) <= 1e-15 * (1 + 4 * sum(map(abs, logs)))
    assert abs(square_root(a) ** 2 - a) <= a / 10**35
    assert abs(logarithm(3 + Fraction(1, 7**500)) - logarithm(3)) <= 1e-15
