"""Expectations without simulation.

Let each error take only a few values. Then n errors have finitely many outcomes, so we can run
the estimator on every one and weight the results by their probabilities. "Unbiased" becomes an
equality of Fractions. The theorems assume no particular law, so these are skewed on purpose.
"""

import math
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import pytest

from pyreg.matrix import Matrix
from pyreg.moments import with_intercept

from .routes import plus


class Law:
    """A random quantity, as pairs of a value and its probability.

    >>> die = Law((face, Fraction(1, 6)) for face in range(1, 7))
    >>> print(die.mean, die.variance, independent([die, die]).map(sum).variance)
    7/2 35/12 35/6
    """

    def __init__(self, outcomes):
        self.outcomes = list(outcomes)
        assert sum(chance for _, chance in self.outcomes) == 1

    def map(self, function):
        """The law of a function of this quantity."""
        return Law((function(value), chance) for value, chance in self.outcomes)

    def __getitem__(self, j):
        """The law of one entry of a random vector."""
        return self.map(lambda vector: vector[j])

    @property
    def mean(self):
        """Of a number or a Matrix."""
        first, *rest = (value * chance for value, chance in self.outcomes)
        return sum(rest, first)

    @property
    def variance(self):
        mean = self.mean
        return self.map(lambda value: (value - mean) ** 2).mean

    @property
    def means(self):
        """Of a vector, entry by entry."""
        return self.map(lambda vector: Matrix([vector])).mean[0]

    @property
    def covariances(self):
        """Of a vector v: the matrix E(vv') − E(v)E(v)'."""

        def square(vector):
            return Matrix([vector]).T @ Matrix([vector])

        return self.map(square).mean - square(self.means)


def independent(laws):
    """The law of a vector of independent entries: probabilities multiply."""
    return Law(
        (tuple(value for value, _ in drawn), math.prod(chance for _, chance in drawn))
        for drawn in product(*(law.outcomes for law in laws))
    )


def error(size=1):
    """An error of mean zero and variance 2·size²."""
    return Law([(2 * size, Fraction(1, 3)), (-size, Fraction(2, 3))])


COIN = Law([(-1, Fraction(1, 2)), (1, Fraction(1, 2))])
THREE_VALUES = Law([(-2, Fraction(1, 2)), (1, Fraction(1, 4)), (3, Fraction(1, 4))])


class Model(NamedTuple):
    """y = Xβ + u, for fixed regressors and an intercept. Each error has the law `u`."""

    xs: list
    beta: tuple
    u: Law = error()

    @property
    def X(self):
        return with_intercept(*self.xs)

    def responses(self, errors=None):
        """The law of y, under independent errors or else under this law of the whole vector."""
        errors, means = errors or independent([self.u] * len(self.X)), self.X @ self.beta
        return errors.map(lambda u: plus(means, u))


SIMPLE = Model([[0, 1, 3, 7]], (1, 2))
MULTIPLE = Model([[1, 2, 2, 5, 9], [0, 1, 0, 1, 1]], (3, Fraction(-1, 2), 4))
_MODELS = {
    "three rows": Model([[-1, 0, Fraction(5, 2)]], (0, 7), THREE_VALUES),
    "ties and a dummy": MULTIPLE,
    "three regressors": Model([[0, 1, 2, 3, 4], [0, 1, 4, 9, 16], [2, 0, 0, 5, 1]], (1, -2, 0, 3)),
}
for_each_model = pytest.mark.parametrize("model", _MODELS.values(), ids=list(_MODELS))
