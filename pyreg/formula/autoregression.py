"""Is a regressor the past of the response's own series? If so, a test may be one of a unit root.

The values are asked, not the formula, since y ~ lag(y), diff(log(y)) ~ log(lag(y)) and a table's
ready-made columns all say the same thing in different words. But values can agree by chance, or
because both lie on a smooth curve, so more is asked of them where the formula shows no such lag.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from operator import mul
from typing import Any, NamedTuple

from ..numeric.column import Column
from ..numeric.products import ONE, Key
from ..regression.sample import Sample, Stamp
from .constants import lag_length
from .design import Design, columns_in
from .expression import LAGS
from .rows import Rows

# A ready-made column is often rounded. It counts as a lag or a difference if what that leaves of
# its sum of squares is no more than one part in so many. A few rows are judged more leniently.
_CLOSENESS, _CLOSENESS_OF_A_FEW = 1000, 10
_A_FEW = 5
# Dummies and small counts match by chance, unless they move by this many sizes or this many times.
_LEAST_SIZES_OF_MOVE, _LEAST_MOVES = 5, 20
_LONGEST_SEASON = 12
_MOST_RUNS = 3  # of adjacent rows, beyond which a table with no time column may be a stacked panel


class Autoregression(NamedTuple):
    """The series has a unit root if the coefficients of the `levels` add up to `root`."""

    levels: list[Key]  # the lags of the series
    root: int  # 1 if the response is the series, and 0 if it is the change in it
    delay: int  # the number of periods from the latest of those lags to the response
    is_one_series: bool
    kinds: dict[Key, str]  # of other columns: "change", "trend", "square" (of time) or "season"


def find_autoregression(rows: Rows) -> Autoregression | None:
    """Every fit asks, so one that is no time series is turned away on its first few rows."""
    sample, design = rows.sample, rows.design
    numeric = {key: x for key, x in sample.X.items() if key != ONE and not _is_dummy(key)}
    if design.uses_order:
        typed = {lag_length(part) for part in design.nodes() if part.op == "lag"}
    else:
        typed, first = set(), rows.evaluator.kept[: _A_FEW + 1]
        pairs = [(i, i + 1) for i in range(len(first) - 1) if first[i + 1] == first[i] + 1]
        if not any(_may_be_the_past(sample.y, x, pairs) for x in numeric.values()):
            return None
    timeline = _Timeline(rows.places_in_time(), least=2 if design.uses_order else _A_FEW)
    written_as_lags = _lags_of_the_response(design)
    for delay in sorted(typed | {1}):
        # A change is sought first, as a model of Δy may have the lag of Δy beside that of y.
        for root in (0, 1):
            for key, x in numeric.items():
                match = timeline.past_of(sample.y, x, delay, root)
                factors, _ = key  # see design.column_key
                if match and _is_telling(
                    *match, is_written=not written_as_lags.isdisjoint(factors)
                ):
                    longest = max(_LONGEST_SEASON, len(numeric), *typed)
                    return _described(rows, timeline, key, root, delay, longest)
    return None


def _lags_of_the_response(design: Design) -> set[str]:
    """The keys of the factors that take a lag or a difference of one of its columns."""
    own = set(columns_in(design.formula.response.walk()))
    return {
        factor.key
        for factor in design.formula.factors
        if any(part.op in LAGS and own & set(columns_in(part.walk())) for part in factor.walk())
    }


def _is_telling(y: Column, match: Column, is_written: bool) -> bool:
    """Whether the match follows even those moves of y that y's own past does not foretell.

    Its last two values foretell any line, parabola, wave or steady growth. Such a curve is in
    proportion to the change in another like it, though neither is the past of the other.
    If the lag is written in the formula, an exact match is enough.
    """
    from ..regression.fitted import regress

    missed = regress(Sample(y, {"match": match}), drop_redundant=True).regression.residual_ss
    if is_written and not missed:
        return True
    moves = [later - earlier for earlier, later in pairwise(y.numerators) if later != earlier]
    if len(set(moves)) < _LEAST_SIZES_OF_MOVE and len(moves) < _LEAST_MOVES:
        return False
    n = len(y)
    past = {"last": y.take(range(1, n - 1)), "before": y.take(range(n - 2))}
    on_past = Sample(y.take(range(2, n)), {ONE: Column.constant(1, n - 2), **past})
    return _CLOSENESS * missed < regress(on_past, drop_redundant=True).regression.residual_ss


def _is_dummy(key: Any) -> bool:
    _, levels = key  # see design.column_key
    return bool(levels)


def _may_be_the_past(y: Column, x: Column, pairs: Sequence[Sequence[int]]) -> bool:
    changes = [(now, later, now) for now, later in pairs]
    return _is_copy(y, x, pairs, _CLOSENESS_OF_A_FEW) or _is_change(
        y, x, changes, _CLOSENESS_OF_A_FEW
    )


def _described(
    rows: Rows, timeline: _Timeline, latest: Key, root: int, delay: int, longest: int
) -> Autoregression:
    X, kinds, is_plain = rows.sample.X, {}, True
    for key in X:
        if key in (ONE, latest):
            continue
        # After one foreign column, all that is left to learn is which others are lags.
        kinds[key] = (
            timeline.kind(X[key], X[latest], longest) if is_plain or not _is_dummy(key) else ""
        )
        is_plain = is_plain and bool(kinds[key])
    levels = [latest, *(key for key, kind in kinds.items() if kind == "level")]
    is_one_series = len({entity for entity, _ in timeline.stamps}) == 1
    if not rows.design.uses_order:
        is_one_series = rows.sample.n - len(list(timeline.rows_at(0, 1))) <= _MOST_RUNS
    return Autoregression(levels, root, delay, is_one_series, kinds)


Relation = Callable[[Column, Column, Sequence[Sequence[int]], int], bool]


class _Timeline:
    """Tries relations between the values of rows that lie some periods apart."""

    def __init__(self, stamps: Sequence[Stamp], least: int = 0) -> None:
        self.stamps, self._least = sorted(stamps), least
        self._row_of = {stamp: row for row, stamp in enumerate(stamps)}
        first, last = dict(reversed(self.stamps)), dict(self.stamps)
        self._span = max((last[entity] - first[entity] for entity in first), default=0)
        self._groups: dict[tuple[int, ...], list[Sequence[int]]] = {}  # all of rows_at, by offsets

    def rows_at(self, *offsets: int) -> Iterator[Sequence[int]]:
        """For each row that has them all, the rows so many periods after it."""
        if max(offsets) - min(offsets) > self._span:
            return iter(())  # a panel of short series would be searched to its end in vain
        return (found for found in zip(*map(self._rows_after, offsets)) if -1 not in found)

    def _rows_after(self, offset: int) -> Iterator[int]:
        """In order of time, the row so many periods after each, or −1 if there is none."""
        row_of = self._row_of.get
        return (row_of((entity, period + offset), -1) for entity, period in self.stamps)

    def holds(self, relation: Relation, z: Column, x: Column, *offsets: int) -> bool:
        """Of z in each row, and x at these offsets from it. Most fail early, and cheaply."""
        for count in (_A_FEW, 20 * _A_FEW):
            some = list(islice(self.rows_at(0, *offsets), count))
            if len(some) < self._least or not relation(z, x, some, _CLOSENESS_OF_A_FEW):
                return False
        if offsets not in self._groups:
            self._groups[offsets] = list(self.rows_at(0, *offsets))
        return relation(z, x, self._groups[offsets], _CLOSENESS)

    def past_of(self, y: Column, x: Column, delay: int, root: int) -> tuple[Column, Column] | None:
        """If x is the past of y: y in order of time, and the later x or change in x that it is."""
        if root and self.holds(_is_copy, y, x, delay):
            now, later = zip(*self._groups[delay,])
            return y.take(now), x.take(later)
        for start in {0, delay - 1}:
            if not root and self.holds(_is_change, y, x, delay, start):
                now, later, earlier = zip(*self._groups[delay, start])
                return y.take(now), x.take(later) - x.take(earlier)
        return None

    def kind(self, z: Column, x: Column, longest: int) -> str:
        """What z is, beside the latest lag x. Nothing if it is another variable altogether."""
        # A dummy is no lag of x, though its zeros would pass many trials.
        if z.sparse_entries() is None or x.sparse_entries() is not None:
            # Lags come first, since that of a smooth series would pass for a trend too.
            if any(self.holds(_is_copy, z, x, -lag - 1) for lag in range(longest)):
                return "level"
            if any(self.holds(_is_change, z, x, -lag, -lag - 1) for lag in range(longest)):
                return "change"
        if self.holds(_is_square, z, z, 1, 2):
            return "square"
        if self.holds(_is_trend, z, z, 1):
            return "trend"
        if any(self.holds(_repeats, z, z, length) for length in range(2, _LONGEST_SEASON + 1)):
            return "season"
        return ""


# Each relation is tried on whole numbers: the numerators of z in the first row of each group, and
# of x in the others.


def _is_copy(z: Column, x: Column, groups: Sequence[Sequence[int]], closeness: int) -> bool:
    """z is what x is in another row. The yardstick is how irregularly x moves between the two."""
    Z, X = z.numerators, x.numerators
    misses = [Z[row] * x.denominator - X[other] * z.denominator for row, other in groups]
    moves = [(X[other] - X[row]) * z.denominator for row, other in groups]
    return _is_small(_square(misses), moves, closeness)


def _is_change(z: Column, x: Column, groups: Sequence[Sequence[int]], closeness: int) -> bool:
    """z is in proportion to the change in x between two rows, as a percentage may be.

    The yardstick is how irregularly z moves. A smooth trend is the change in its own square, and
    must not pass for a series that is regressed on its past.
    """
    Z, X = [z.numerators[group[0]] for group in groups], x.numerators
    changes = [X[later] - X[earlier] for _, later, earlier in groups]
    explained = sum(map(mul, Z, changes)) ** 2 // (_square(changes) or 1)
    moves = [later - earlier for earlier, later in pairwise(Z)]
    return _is_small(_square(Z) - explained, moves, closeness)


def _is_trend(z: Column, _: Column, groups: Sequence[Sequence[int]], closeness: int) -> bool:
    Z = z.numerators
    return _is_steady([Z[later] - Z[row] for row, later in groups], closeness)


def _is_square(z: Column, _: Column, groups: Sequence[Sequence[int]], closeness: int) -> bool:
    Z = z.numerators
    return _is_steady([Z[last] - 2 * Z[middle] + Z[row] for row, middle, last in groups], closeness)


def _repeats(z: Column, _: Column, groups: Sequence[Sequence[int]], closeness: int) -> bool:
    return all(z.numerators[row] == z.numerators[later] for row, later in groups)


def _is_small(square: int, values: Sequence[int], closeness: int) -> bool:
    """Beside the spread of the values. A few rows may all be alike, but not the whole series."""
    spread = _spread(values)
    if not spread and closeness == _CLOSENESS:
        return False
    return closeness * square * len(values) <= spread


def _is_steady(steps: Sequence[int], closeness: int) -> bool:
    return closeness * _spread(steps) < sum(steps) ** 2


def _spread(values: Sequence[int]) -> int:
    """n times the sum of squares about the mean, which is a whole number."""
    return len(values) * _square(values) - sum(values) ** 2


def _square(values: Sequence[int]) -> int:
    return sum(map(mul, values, values))
