"""The data sets that an audit tries, and the simpler ones to which a failure may shrink."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from random import Random
from typing import NamedTuple

# No more, because a student's inverse by cofactors takes a time that grows as k factorial.
MOST_REGRESSORS = 7

# Small whole numbers: spread out, full of ties, or a dummy.
_SPREADS = [range(-9, 10), range(-99, 100), range(3), range(2)]
# Pairs of a unit and an origin. Those of x stop where X'X would be all but singular in floats.
_X_SCALES = [(0.01, 0), (1, -100), (1, 1000), (5, 2000), (100, 1e4), (1000, 0), (1e4, 1e5)]
_Y_SCALES = [(1e-4, 0), (1, -1000), (10, 1e6), (1e6, 1e9), (1e12, 0)]


class Problem(NamedTuple):
    """A regression in floats. The rows of X start with a one."""

    X: tuple[tuple[float, ...], ...]
    y: tuple[float, ...]

    @staticmethod
    def of(y: Iterable[float], xs: Iterable[Iterable[float]]) -> Problem:
        return Problem(tuple((1.0, *map(float, row)) for row in zip(*xs)), tuple(map(float, y)))

    @property
    def xs(self) -> list[tuple[float, ...]]:
        return list(zip(*self.X))[1:]

    @property
    def complexity(self) -> tuple[int, int, int, float]:
        """What orders problems from the easiest to read: rows, columns, digits, then size."""
        values = [value for column in (self.y, *self.xs) for value in column]
        return len(self.X), len(self.X[0]), len(repr(values)), sum(map(abs, values))


def problems(random: Random) -> Iterator[Problem]:
    """From the plainest to the largest. Every seed meets each awkward trait."""
    # A steep slope on x1 gives an R² near 1 and a tiny p-value.
    for slope in [0, 0, 1] * 18 + [-30, 2000] * 5:
        y, *xs = _whole_numbers(random)
        yield Problem.of([value + slope * x for value, x in zip(y, xs[0])], xs)
    for unit in [0.1, -0.7, 1 / 3] * 6:
        y, *xs = ([unit * value for value in column] for column in _whole_numbers(random))
        yield Problem.of(y, xs)
    for unit, origin in _X_SCALES * 12:
        y, *xs = _whole_numbers(random)
        j = random.randrange(len(xs))
        xs[j] = [origin + unit * value for value in xs[j]]
        yield Problem.of(y, xs)
    for unit, origin in _Y_SCALES * 8:
        y, *xs = _whole_numbers(random)
        yield Problem.of([origin + unit * value for value in y], xs)
    for n in range(5, 41):
        yield _simulated(random, n, k=1 + n % 3)
    for k in [*range(4, MOST_REGRESSORS + 1)] * 3:
        yield _simulated(random, random.randint(12, 40), k)
    for n, k in (45, 5), (60, 1), (80, 4), (100, 2), (130, 3), (260, 2), (300, 3), (1030, 1):
        yield _simulated(random, n, k)


def _whole_numbers(random: Random) -> list[list[float]]:
    """The columns of y and of one to three regressors, on a few rows."""
    k = random.choice([1, 1, 2, 3])
    n = k + random.randint(2, 8)
    return [random.choices(random.choice(_SPREADS), k=n) for _ in range(k + 1)]


def _simulated(random: Random, n: int, k: int) -> Problem:
    """Data like a course's: correlated regressors with two decimals, and now and then an outlier.

    The true intercept is zero, so that even with many rows some p-value is not tiny.
    """
    slopes = [random.gauss(0, 1) for _ in range(k)]
    rows, y = [], []
    for _ in range(n):
        common = random.gauss(1, 1)
        row = [round(common + random.gauss(0, 2), 2) for _ in slopes]
        error = random.gauss(0, 30 if random.random() < 0.03 else 2)
        rows.append(row)
        y.append(round(sum(b * x for b, x in zip(slopes, row)) + error, 2))
    return Problem.of(y, zip(*rows))


def simpler(problem: Problem) -> Iterator[Problem]:
    """Boldest first: with a regressor or some rows left out, a value made 0 or 1, or sorted."""
    (X, y), xs, n = problem, problem.xs, len(problem.y)
    if len(xs) > 1:
        for j in range(len(xs)):
            yield Problem.of(y, xs[:j] + xs[j + 1 :])
    for power in reversed(range(n.bit_length())):
        yield Problem(X[: n - 2**power], y[: n - 2**power])
    for i in range(n):
        yield Problem(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :])
    for j, i, plain in product(range(len(xs) + 1), range(n), (0, 1)):
        columns = [list(column) for column in (y, *xs)]
        if columns[j][i] not in (0, plain):
            columns[j][i] = plain
            yield Problem.of(columns[0], columns[1:])
    in_order = Problem(*zip(*sorted(zip(X, y), reverse=True)))
    if in_order != problem:
        yield in_order


def nearly_collinear(condition: float, seed: int) -> Problem:
    """With x₂ = x₁ + z/c, the condition number of X is about c."""
    random = Random(seed)
    x1 = [random.uniform(-2, 2) for _ in range(20)]
    x2 = [x + random.uniform(-4, 4) / condition for x in x1]
    y = [1 + a + b + random.uniform(-1, 1) for a, b in zip(x1, x2)]
    return Problem.of(y, [x1, x2])
