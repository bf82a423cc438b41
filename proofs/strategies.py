"""Generated data sets: small, exact and awkward.

A column starts as small integers (spread out, full of ties, or a dummy), and is then given a unit
from 10⁻⁴⁰ to 10⁴⁰ and perhaps an origin far from zero. Full rank is arranged, not filtered for,
so no example is discarded on that account.
"""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

from pyreg.elimination import rank
from pyreg.matrix import Matrix

UNITS = [1, 1, -1, Fraction(1, 3), Fraction(-7, 10), 12, Fraction(1, 10**40), 10**40]
ORIGINS = [0, 0, 0, -5, 10**12]
_SPREADS = [range(-9, 10), range(-99, 100), range(3), range(2)]

factors = st.sampled_from([*UNITS[2:], 2])  # never zero
numbers = st.builds(Fraction, st.integers(-20, 20), st.integers(1, 6))


def picks(options, n):
    """n of the options. One draw of n bytes takes hypothesis a tenth of the time of n draws."""
    raw = st.binary(min_size=n, max_size=n)
    return raw.map(lambda cells: [options[cell % len(options)] for cell in cells])


def weights(n):
    return picks([1, 2, 3, Fraction(1, 2), Fraction(5, 7), 1000], n)


def independent(known, columns):
    """The columns, with one cell changed in any that is a combination of those before it.

    Some cell always serves: if none did, the earlier columns would span every direction.
    """

    def has_full_rank(some):
        return rank(Matrix([*known, *some])) == len(known) + len(some)

    if has_full_rank(columns):
        return columns
    earlier, last = independent(known, columns[:-1]), columns[-1]
    changed = ([*last[:i], last[i] ^ 1, *last[i + 1 :]] for i in range(len(last)))  # 0 ↔ 1
    return next(some for x in [last, *changed] if has_full_rank(some := [*earlier, x]))


def _columns(draw, count, known, origins=ORIGINS):
    """Columns independent of one another and of the `known` ones, which must span a constant."""
    n, cells, styles = len(known[0]), [], []
    for _ in range(count):
        spread, unit, origin, *raw = draw(picks(range(256), n + 3))
        values = _SPREADS[spread % len(_SPREADS)]
        cells.append([values[cell % len(values)] for cell in raw])
        styles.append((UNITS[unit % len(UNITS)], origins[origin % len(origins)]))
    return [
        [unit * (origin + value) for value in column]
        for column, (unit, origin) in zip(independent(known, cells), styles)
    ]


class Data(NamedTuple):
    y: list
    xs: list


@st.composite
def data_sets(draw, least=1, most=3, origins=ORIGINS):
    """From `least` to `most` regressors of full rank, on n ≥ k + 2 rows. No fit is exact."""
    k, spare = draw(st.sampled_from(list(product(range(least, most + 1), [0, 1, 3, 6]))))
    *xs, y = _columns(draw, k + 1, [[1] * (k + 2 + spare)], origins)
    return Data(y, xs)


@st.composite
def with_column(draw, strategy, column):
    """A pair: what the strategy gives, and a `column(n)` with as many rows."""
    data = draw(strategy)
    return data, draw(column(len(data.y)))


def perhaps_weighted(strategy):
    """A pair: what the strategy gives, and weights or None."""
    return with_column(strategy, lambda n: weights(n) | st.none())


class Panel(NamedTuple):
    y: list
    xs: list
    entity: list
    period: list


def dummies(labels):
    """A column for each level but the first."""
    return [[int(label == level) for label in labels] for level in sorted(set(labels))[1:]]


@st.composite
def panels(draw, periods=(3, 4), balanced=False):
    """Rows in any order, with regressors that entity and period effects do not absorb.

    Entity 0 is seen in every period and every entity in period 0, which keeps the panel connected.
    """
    k, T = draw(st.sampled_from(list(product([1, 2], periods))))
    cells = list(product(range(k + 3 if T == 2 else 4), range(T)))
    cells = [cell for _, cell in sorted(zip(draw(picks(range(256), len(cells))), cells))]
    if not balanced:
        optional = [cell for cell in cells if all(cell)][k + 1 :]
        missing = optional[: draw(st.integers(0, len(optional)))]
        cells = [cell for cell in cells if cell not in missing]
    entity, period = map(list, zip(*cells))
    *xs, y = _columns(draw, k + 1, [[1] * len(cells), *dummies(entity), *dummies(period)])
    return Panel(y, xs, entity, period)
