"""Hypothesis strategies for data sets that are small, exact and awkward.

A column starts as small integers (spread out, full of ties, or a dummy), and is then given a unit
from 10⁻⁴⁰ to 10⁴⁰ and perhaps an origin far from zero. Full rank is arranged, not filtered for,
so no example is discarded on that account. Data shrink towards few rows of zeros and ones.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeVar

from hypothesis import strategies as st

from ..elimination import rank
from ..errors import PyregError
from ..exact import Number
from ..matrix import Matrix

Option = TypeVar("Option")

UNITS = (1, 1, -1, Fraction(1, 3), Fraction(-7, 10), 12, Fraction(1, 10**40), 10**40)
ORIGINS = (0, 0, 0, -5, 10**12)

# The values that a column starts from. Hypothesis shrinks towards the front of each list.
_SPREADS = [
    sorted(values, key=lambda value: (abs(value), value < 0))
    for values in (range(-9, 10), range(-99, 100), range(3), range(2))
]
_MOST_SPARE_ROWS = 6

factors = st.sampled_from([*UNITS[2:], 2])  # changes of unit, never 0 or 1
numbers = st.builds(Fraction, st.integers(-20, 20), st.integers(1, 6))


class Data(NamedTuple):
    """The response and the regressors, as columns of integers and Fractions."""

    y: list[Number]
    xs: list[list[Number]]


class Panel(NamedTuple):
    """Data whose rows each belong to an entity and a period, both counted from 0."""

    y: list[Number]
    xs: list[list[Number]]
    entity: list[int]
    period: list[int]


DataOrPanel = TypeVar("DataOrPanel", Data, Panel)


def picks(options: Sequence[Option], n: int) -> st.SearchStrategy[list[Option]]:
    """A list of n choices among at most 256 options."""
    # One draw of n bytes takes hypothesis a tenth of the time of n draws.
    raw = st.binary(min_size=n, max_size=n)
    return raw.map(lambda cells: [_chosen(options, cell) for cell in cells])


def weights(n: int) -> st.SearchStrategy[list[Number]]:
    """n positive weights: whole, fractional and lopsided."""
    return picks([1, 2, 3, Fraction(1, 2), Fraction(5, 7), 1000], n)


@st.composite
def data_sets(
    draw: st.DrawFn,
    least: int = 1,
    most: int = 3,
    origins: Sequence[Number] = ORIGINS,
    units: Sequence[Number] = UNITS,
) -> Data:
    """From `least` to `most` regressors, on k + 2 to k + 8 rows.

    With an intercept the regressors have full rank, and no fit is exact. Each column is
    unit × (origin + small integers), for one of the `units` and one of the `origins`.
    """
    if not 0 <= least <= most:
        raise PyregError(f"data_sets needs 0 <= least <= most, not least={least} and most={most}.")
    if not origins or not units or not all(units):
        raise PyregError("data_sets needs at least one origin and one unit, and no unit of zero.")
    k = draw(st.integers(least, most))
    # Rows are drawn whole and at their widest, so that dropping a row or a regressor from a
    # failing example leaves its other values as they were.
    row = picks(range(256), most + 1)
    styles = [draw(row) for _ in range(3)]
    rows = draw(st.lists(row, min_size=k + 2, max_size=k + 2 + _MOST_SPARE_ROWS))
    for_y, *for_xs = zip(*styles, *rows)
    *xs, y = _columns([*for_xs[:k], for_y], [[1] * len(rows)], origins, units)
    return Data(y, xs)


@st.composite
def panels(draw: st.DrawFn, periods: Sequence[int] = (3, 4), balanced: bool = False) -> Panel:
    """Rows in any order, with one or two regressors that entity and period effects do not absorb.

    The number of periods is one of `periods`. Entity 0 is seen in every period and every entity
    in period 0, which keeps the panel connected.
    """
    if not periods or min(periods) < 2:
        raise PyregError("A panel needs at least two periods. Give a list such as periods=[3, 4].")
    k, T = draw(st.sampled_from(list(product([1, 2], periods))))
    entities = k + 3 if T == 2 else 4  # enough to leave a residual after both sets of effects
    cells = list(product(range(entities), range(T)))
    positions = draw(picks(range(256), len(cells)))
    cells = [cell for _, cell in sorted(zip(positions, cells))]
    if not balanced:
        optional = [(entity, period) for entity, period in cells if entity and period][k + 1 :]
        missing = optional[: draw(st.integers(0, len(optional)))]
        cells = [cell for cell in cells if cell not in missing]
    entity, period = map(list, zip(*cells))
    effects = [[1] * len(cells), *dummies(entity), *dummies(period)]
    choices = [draw(picks(range(256), 3 + len(cells))) for _ in range(k + 1)]
    *xs, y = _columns(choices, effects, ORIGINS, UNITS)
    return Panel(y, xs, entity, period)


def with_column(
    strategy: st.SearchStrategy[DataOrPanel], column: Callable[[int], st.SearchStrategy[Option]]
) -> st.SearchStrategy[tuple[DataOrPanel, Option]]:
    """A pair: what the strategy gives, and a draw from `column(n)` for its n rows."""
    return strategy.flatmap(lambda data: st.tuples(st.just(data), column(len(data.y))))


def perhaps_weighted(
    strategy: st.SearchStrategy[DataOrPanel],
) -> st.SearchStrategy[tuple[DataOrPanel, list[Number] | None]]:
    """A pair: what the strategy gives, and weights or None."""
    return with_column(strategy, lambda n: weights(n) | st.none())


def dummies(labels: Sequence[int]) -> list[list[int]]:
    """A column for each level but the first."""
    return [[int(label == level) for label in labels] for level in sorted(set(labels))[1:]]


def independent(known: list[list[int]], columns: list[list[int]]) -> list[list[int]]:
    """The columns, with one cell changed in any that is a combination of those before it.

    Some cell always serves: if none did, the earlier columns would span every direction.
    """

    def has_full_rank(some: list[list[int]]) -> bool:
        return rank(Matrix([*known, *some])) == len(known) + len(some)

    if has_full_rank(columns):
        return columns
    earlier, last = independent(known, columns[:-1]), columns[-1]
    # Flipping the lowest bit swaps 0 and 1, so a dummy stays a dummy.
    changed = ([*last[:i], last[i] ^ 1, *last[i + 1 :]] for i in range(len(last)))
    candidates = ([*earlier, column] for column in [last, *changed])
    return next(filter(has_full_rank, candidates))


def _columns(
    choices: Sequence[Sequence[int]],
    known: list[list[int]],
    origins: Sequence[Number],
    units: Sequence[Number],
) -> list[list[Number]]:
    """Columns independent of one another and of the `known` ones, which must span a constant.

    A column's choices are bytes: one each for its spread, unit and origin, then one for each row.
    """
    integers, styles = [], []
    for spread, unit, origin, *cells in choices:
        values = _chosen(_SPREADS, spread)
        integers.append([_chosen(values, cell) for cell in cells])
        styles.append((_chosen(units, unit), _chosen(origins, origin)))
    return [
        [unit * (origin + value) for value in column]
        for column, (unit, origin) in zip(independent(known, integers), styles)
    ]


def _chosen(options: Sequence[Option], byte: int) -> Option:
    return options[byte % len(options)]
