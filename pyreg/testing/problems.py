"""The data sets that an audit tries, in families from the plainest to the largest.

Each awkward trait has a family of its own, so that every seed meets it.
"""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from hypothesis import strategies as st

from ..exact import Number
from .strategies import data_sets

# No more, because a student's inverse by cofactors takes a time that grows as k factorial.
MOST_REGRESSORS = 7

# Pairs of a unit and an origin. Those of x stop where X'X would be all but singular in floats.
_X_SCALES = [(0.01, 0), (1, -100), (1, 1000), (5, 2000), (100, 1e4), (1000, 0), (1e4, 1e5)]
_Y_SCALES = [(1e-4, 0), (1, -1000), (10, 1e6), (1e6, 1e9), (1e12, 0)]


class Problem(NamedTuple):
    """A regression in floats. The rows of X start with a one."""

    X: tuple[tuple[float, ...], ...]
    y: tuple[float, ...]

    @staticmethod
    def of(y: Iterable[Number], xs: Iterable[Iterable[Number]]) -> Problem:
        return Problem(tuple((1.0, *map(float, row)) for row in zip(*xs)), tuple(map(float, y)))

    @property
    def xs(self) -> list[tuple[float, ...]]:
        return list(zip(*self.X))[1:]

    @property
    def complexity(self) -> tuple[int, int, float]:
        """What orders problems from the easiest to read: rows, columns, then the values' length."""
        values = [value for column in (self.y, *self.xs) for value in column]
        return len(self.X), len(self.X[0]), sum(len(repr(value)) for value in values)


class ProblemFamily(NamedTuple):
    """`tries` of the `problems` are tried. A failure among them is shrunk within `smaller`."""

    problems: st.SearchStrategy[Problem]
    tries: int
    smaller: st.SearchStrategy[Problem]


def families() -> list[ProblemFamily]:
    decimals = data_sets(origins=[0, 0, -5], units=[0.1, 1, -0.7, 1 / 3])
    small = [
        (_whole_numbers(slopes=[0, 0, 1]), 50),
        (_whole_numbers(slopes=[-30, 2000]), 10),
        (decimals.map(lambda data: Problem.of(*data)), 20),
        *((_rescaled_x(unit, origin), 12) for unit, origin in _X_SCALES),
        *((_rescaled_y(unit, origin), 8) for unit, origin in _Y_SCALES),
    ]
    return [
        *(ProblemFamily(problems, tries, problems) for problems, tries in small),
        *(_simulated_family((n, n), (1 + n % 3, 3), 1) for n in range(5, 41)),
        _simulated_family(rows=(10, 40), regressors=(1, 4), tries=10),
        *(_simulated_family((12, 40), (k, k), 3) for k in range(4, MOST_REGRESSORS + 1)),
        _simulated_family(rows=(41, 130), regressors=(1, 5), tries=8),
        _simulated_family(rows=(260, 300), regressors=(2, 3), tries=2),
        _simulated_family(rows=(1030, 1030), regressors=(1, 1), tries=1),
    ]


@st.composite
def _whole_numbers(draw: st.DrawFn, slopes: list[int]) -> Problem:
    """Small integers. A steep slope on x1 gives an R² near 1 and a tiny p-value."""
    y, xs = draw(data_sets(origins=[0], units=[1]))
    slope = draw(st.sampled_from(slopes))
    return Problem.of([value + slope * x for value, x in zip(y, xs[0])], xs)


@st.composite
def _rescaled_x(draw: st.DrawFn, unit: float, origin: float) -> Problem:
    y, xs = draw(data_sets(1, 2, origins=[0], units=[1]))
    j = draw(st.integers(0, len(xs) - 1))
    xs[j] = [origin + unit * value for value in xs[j]]
    return Problem.of(y, xs)


@st.composite
def _rescaled_y(draw: st.DrawFn, unit: float, origin: float) -> Problem:
    y, xs = draw(data_sets(1, 2, origins=[0], units=[1]))
    return Problem.of([origin + unit * value for value in y], xs)


def _simulated_family(
    rows: tuple[int, int], regressors: tuple[int, int], tries: int
) -> ProblemFamily:
    seeds = st.integers(0, 2**16)
    problems = st.builds(_simulated, st.integers(*rows), st.integers(*regressors), seeds)
    # Half of these have the most rows, so a fault that needs them all is soon met again.
    fewer_rows = st.integers(3, 2 * rows[1]).map(lambda n: min(n, rows[1]))
    smaller = st.builds(_simulated, fewer_rows, st.integers(1, regressors[1]), seeds)
    return ProblemFamily(problems, tries, smaller)


def _simulated(n: int, k: int, seed: int) -> Problem:
    """Data like a course's: correlated regressors with two decimals, and now and then an outlier.

    The true intercept is zero, so that even with many rows some p-value is not tiny.
    With the same seed, a smaller n gives the first rows of a larger one.
    """
    random = Random(seed)
    slopes = [random.gauss(0, 1) for _ in range(MOST_REGRESSORS)]
    rows, y = [], []
    for _ in range(n):
        common = random.gauss(1, 1)
        row = [round(common + random.gauss(0, 2), 2) for _ in slopes][:k]
        error = random.gauss(0, 30 if random.random() < 0.03 else 2)
        rows.append(row)
        y.append(round(sum(b * x for b, x in zip(slopes, row)) + error, 2))
    return Problem.of(y, zip(*rows))


def nearly_collinear(condition: float, seed: int) -> Problem:
    """With x₂ = x₁ + z/c, the condition number of X is about c."""
    random = Random(seed)
    x1 = [random.uniform(-2, 2) for _ in range(20)]
    x2 = [x + random.uniform(-4, 4) / condition for x in x1]
    y = [1 + a + b + random.uniform(-1, 1) for a, b in zip(x1, x2)]
    return Problem.of(y, [x1, x2])
