"""A data set about which nothing is known, not even its number of rows.

Least squares sees the data only through sums of products. So let n, Σx₁, Σx₁x₂, Σx₁y and the rest
be indeterminates, and hand those to the core. What comes back is its answer for all data at once.

The elimination divides only by its pivots, which are positive whenever X has full rank. So an
identity between its results holds for every such data set, provided that what the statement
itself divides by (the total sum of squares, say) is not zero.

Such a column has no rows to give to a chapter. So Xb, a residual and a mean are defined again here,
to state the theorems with. test_residuals.py ties each to its chapter, on rows of indeterminates.
"""

from pyreg.least_squares import least_squares
from pyreg.matrix import Matrix
from pyreg.moments import Sums

from .rational import symbol

N = symbol("n")


class Column:
    """A linear combination of named variables. `u @ v` is Σuᵢvᵢ over all the rows.

    >>> x = variable("x")
    >>> (x + 2 * ONE) @ ONE == x @ ONE + 2 * N
    True
    """

    def __init__(self, parts):
        self.parts = parts

    def __add__(self, other):
        names = {**self.parts, **other.parts}
        return Column({a: self.parts.get(a, 0) + other.parts.get(a, 0) for a in names})

    def __sub__(self, other):
        return self + -1 * other

    def __rmul__(self, factor):
        return Column({name: factor * c for name, c in self.parts.items()})

    def __matmul__(self, other):
        return sum(
            c * sum(d * _sum_of_products(a, b) for b, d in other.parts.items())
            for a, c in self.parts.items()
        )


def _sum_of_products(a, b):
    return N if a == b == "1" else symbol("Σ{}·{}".format(*sorted([a, b])))


def variable(name):
    return Column({name: 1})


ONE, Y = variable("1"), variable("y")


def design(k):
    """The columns of X: the intercept's, and k regressors."""
    return [ONE, *(variable(f"x{j}") for j in range(1, k + 1))]


def unknowns(letter, count):
    """Indeterminate numbers, such as the true coefficients β₀, β₁, …"""
    return [symbol(f"{letter}{j}") for j in range(count)]


def combination(X, b):
    """Xb."""
    return sum((c * x for c, x in zip(b, X, strict=True)), Column({}))


def sums(y, X):
    return Sums(N, Matrix([a @ b for b in X] for a in X), [x @ y for x in X], y @ y)


def estimate(y, X):
    return least_squares(sums(y, X))


def fitted(y, X):
    return combination(X, estimate(y, X).b)


def residual(y, X):
    return y - fitted(y, X)


def mean(x):
    return x @ ONE / N


def centred(x):
    return x - mean(x) * ONE
