"""A column of exact numbers, held as integers over one common denominator.

A Fraction for each cell would reduce itself after every operation. Integers do not, and Python
maps over them some thirty times faster.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress, islice, repeat
from operator import add, mul, neg, sub, truediv

from ..errors import DataError
from ..exact import rounded
from ..matrix import Matrix
from .packing import exponent_range, is_sparse, most_bits
from .tolerances import EXACT, Rounding

MOST_BITS = 40_000


class Column:
    """Values `numerators[i] / denominator`, with exact + − × and a bound on inherited rounding.

    >>> x = Column.from_floats([0.5, 1.25])
    >>> (x * x - x).floats()
    [-0.25, 0.3125]
    """

    __slots__ = ("bits_bound", "denominator", "numerators", "rounding")

    def __init__(
        self,
        numerators: list[int],
        denominator: int = 1,
        rounding: Rounding = EXACT,
        bits_bound: int = 0,
    ):
        self.numerators = numerators
        self.denominator = denominator
        self.rounding = rounding
        self.bits_bound = bits_bound  # of the numerators, where that came cheaply; otherwise 0

    @staticmethod
    def constant(value: Fraction | int, length: int) -> Column:
        return Column([value.numerator] * length, value.denominator)

    @staticmethod
    def from_fractions(values: Sequence[Fraction | int]) -> Column:
        denominator = 1
        for other in {value.denominator for value in values}:
            denominator = math.lcm(denominator, other)
            require_size(denominator.bit_length())
        return Column([v.numerator * (denominator // v.denominator) for v in values], denominator)

    @staticmethod
    def from_floats(values: Sequence[float], rounding: Rounding = EXACT) -> Column:
        """The binary values of finite floats: one power of two makes them all whole."""
        floor = math.floor
        if all(map(float.is_integer, values)):
            return Column(list(map(floor, values)), 1, rounding)
        low, high = exponent_range(values)
        shift = 52 - low
        try:
            scale = 2.0**shift
            whole = [floor(value * scale) for value in values]
            return Column(whole, 1 << shift, rounding, high + shift)
        except OverflowError:  # the values span more than a float's range
            ratios = map(float.as_integer_ratio, values)
            return Column(
                [(top << shift) // bottom for top, bottom in ratios], 1 << shift, rounding
            )

    def over(self, denominator: int) -> list[int]:
        """The numerators over a multiple of the present denominator."""
        return _times(self.numerators, denominator // self.denominator)

    def as_exact(self) -> Column:
        """The same values without their error bound, which takes time to carry along."""
        return Column(self.numerators, self.denominator)

    def take(self, rows: Iterable[int]) -> Column:
        return Column(list(map(self.numerators.__getitem__, rows)), self.denominator, self.rounding)

    def to_nearest(self, exponent: int) -> Column:
        """Each value moved to the nearest multiple of 2 to this power."""
        up, down = 1 << max(0, -exponent), 1 << max(0, exponent)
        scale, step = Fraction(up, self.denominator * down).as_integer_ratio()
        values, half = _times(self.numerators, scale), step // 2
        if step & (step - 1):
            steps = [(value + half) // step for value in values]
        else:
            shift = half.bit_length()
            steps = [(value + half) >> shift for value in values]
        return Column(_times(steps, down), up, self.rounding)

    def roots(self) -> Column:
        """Square roots, to 36 digits or more."""
        least = min(filter(None, self.numerators), default=1) * self.denominator
        spare = max(0, 120 - least.bit_length() // 2)
        squares = _times(self.numerators, self.denominator << 2 * spare)
        return Column(list(map(math.isqrt, squares)), self.denominator << spare)

    def floats(self) -> list[float]:
        try:
            return list(map(truediv, self.numerators, repeat(self.denominator)))
        except OverflowError:
            return list(map(rounded, self.fractions()))  # raises, and says why

    def fractions(self) -> list[Fraction]:
        return [Fraction(value, self.denominator) for value in self.numerators]

    def total(self) -> Fraction:
        return Fraction(sum(self.numerators), self.denominator)

    def largest(self) -> Fraction:
        """The greatest size of any value."""
        return Fraction(max(map(abs, self.numerators), default=0), self.denominator)

    def bits(self) -> int:
        return max(most_bits(self.numerators), self.denominator.bit_length())

    def largest_error(self) -> Fraction | int:
        relative = self.rounding.relative
        return self.rounding.absolute + (Fraction(relative) * self.largest() if relative else 0)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.numerators[row], self.denominator)

    def __neg__(self) -> Column:
        return Column(list(map(neg, self.numerators)), self.denominator, self.rounding)

    def __abs__(self) -> Column:
        return Column(list(map(abs, self.numerators)), self.denominator, self.rounding)

    def __add__(self, other: Column) -> Column:
        """The sum has no error bound of its own: `data.functions.total` gives a formula's one."""
        return self._paired(add, other)

    def __sub__(self, other: Column) -> Column:
        return self._paired(sub, other)

    def _paired(self, operation: Callable[[int, int], int], other: Column) -> Column:
        common = math.lcm(self.denominator, other.denominator)
        return Column(list(map(operation, self.over(common), other.over(common))), common)

    def __mul__(self, other: Column | Fraction | int) -> Column:
        mine = self.rounding
        if not isinstance(other, Column):
            values = _times(self.numerators, other.numerator)
            rounding = Rounding(
                mine.sources, mine.absolute and mine.absolute * abs(Fraction(other))
            )
            return Column(values, self.denominator * other.denominator, rounding)
        theirs = other.rounding
        absolute = (mine.absolute and mine.absolute * other.largest()) + (
            theirs.absolute and theirs.absolute * self.largest()
        )
        values = list(map(mul, self.numerators, other.numerators))
        return Column(values, self.denominator * other.denominator, mine.times(theirs, absolute))

    def __pow__(self, power: int) -> Column:
        """A whole power of 0 or more, by repeated squaring."""
        if power < 2:
            return self if power else Column.constant(1, len(self))
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half


def combination(columns: Sequence[Column], factors: Sequence[Fraction | int]) -> Column:
    """Σ factor × column, exactly: the product Xb. There must be at least one column."""
    scales = Column.from_fractions([Fraction(f, c.denominator) for c, f in zip(columns, factors)])
    n, total = len(columns[0]), [0] * len(columns[0])
    for column, scale in zip(columns, scales.numerators):
        values = column.numerators
        if is_sparse(values):
            for row in compress(range(n), values):
                total[row] += scale * values[row]
        elif scale:
            total = [t + scale * x for t, x in zip(total, values)]
    return Column(total, scales.denominator)


def quadratic_forms(columns: Sequence[Column], A: Matrix) -> Column:
    """x'Ax for each row x of the columns, exactly. A must be symmetric."""
    n, used = len(columns[0]), [j for j, column in enumerate(columns) if any(column.numerators)]
    # A in units that make every column whole, and then as whole numbers itself.
    pairs = [(j, i) for place, j in enumerate(used) for i in used[: place + 1]]
    units = [column.denominator for column in columns]
    factors = Column.from_fractions(
        [Fraction(A[j, i]) * (2 - (i == j)) / (units[i] * units[j]) for j, i in pairs]
    )
    total, whole = [0] * n, iter(factors.numerators)
    earlier: list[Column] = []
    occupied: list[set[int]] = []  # the rows of each column that is mostly zeros
    for j in used:
        values = columns[j].numerators
        rows = list(compress(range(n), values)) if is_sparse(values) else []
        mine = set(rows)
        earlier.append(Column(values))
        occupied.append(mine)
        # Two dummies of one category share no row, so their product is skipped.
        meet = [not (mine and theirs and mine.isdisjoint(theirs)) for theirs in occupied]
        parts = [part.take(rows) if rows else part for part in compress(earlier, meet)]
        scales = list(compress(list(islice(whole, len(earlier))), meet))
        term = (combination(parts, scales) * parts[-1]).numerators
        if not rows:
            total = list(map(add, total, term))
        for row, value in zip(rows, term):
            total[row] += value
    return Column(total, factors.denominator)


def binary_exponent(value: Fraction) -> int:
    """log₂ of a positive value, to within 1."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def require_size(bits: int) -> None:
    if bits > MOST_BITS:
        raise DataError(
            f"Exact values would need more than {MOST_BITS * 3 // 10:,} digits. "
            "Use smaller powers, or round the data."
        )


def _times(values: list[int], factor: int) -> list[int]:
    return values if factor == 1 else list(map(mul, values, repeat(factor)))
