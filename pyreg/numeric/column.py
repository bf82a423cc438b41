"""A column of exact numbers, with + − × ÷ row by row: the type that the chapters compute with.

A Fraction for each cell would reduce itself after every operation. So a column holds integers over
one common denominator, and Python maps over those some thirty times faster. Entries of another
type, such as the symbols of proofs/, are held as they are, over a denominator of 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, compress, repeat
from operator import add, mul, neg, sub, truediv
from typing import TypeAlias

from .. import descriptive
from ..errors import DataError, require_same_length
from ..exact import Number, exact, logarithm, ratio, rounded
from ..matrix import Matrix, Vector
from .packing import exponent_range, most_bits
from .tolerances import EXACT, QUOTIENT_BITS, Rounding

MOST_BITS = 40_000
_ROOT_BITS = 120


class Column:
    """The values `numerators[i] / denominator`, and a bound on their input rounding.

    The other operand may be a column, a plain sequence or a single number.

    >>> x = column_of([0.5, 1.25])
    >>> print(*(x * x - x), *(1 - x))
    -1/4 5/16 1/2 -1/4
    """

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
    def constant(value: Number, length: int) -> Column:
        top, bottom = _top_and_bottom(value)
        return Column([top] * length, bottom)

    @staticmethod
    def from_fractions(values: Sequence[Fraction | int]) -> Column:
        denominator = 1
        for other in {value.denominator for value in values}:
            denominator = common_multiple(denominator, other)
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
            whole = [(top << shift) // bottom for top, bottom in ratios]
            return Column(whole, 1 << shift, rounding)

    # Reading the values.

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, row: int) -> Number:
        return ratio(self.numerators[row], self.denominator)

    def __iter__(self) -> Iterator[Number]:
        return map(ratio, self.numerators, repeat(self.denominator))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Column | Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Column([{', '.join(map(str, self))}])"

    def floats(self) -> list[float]:
        try:
            return list(map(truediv, self.numerators, repeat(self.denominator)))
        except OverflowError:
            return list(map(rounded, self))  # raises, and says why

    def decimals(self) -> list[Decimal]:
        return [Decimal(numerator) / self.denominator for numerator in self.numerators]

    def over(self, denominator: int) -> list[int]:
        """The numerators over a multiple of the present denominator."""
        return _times(self.numerators, denominator // self.denominator)

    def sparse_entries(self) -> dict[int, int] | None:
        """The nonzero numerators by row, if a glance shows mostly zeros. Only speed hangs on it."""
        values = self.numerators
        glance = values[:: len(values) // 31 + 1]
        if 4 * glance.count(0) < 3 * len(glance):
            return None
        return dict(zip(compress(range(len(values)), values), filter(None, values)))

    def is_dummy(self) -> bool:
        """Whether its values are 0 and 1, and both occur."""
        zero_and_one = {0, self.denominator}
        return zero_and_one.issuperset(self.numerators) and len(set(self.numerators)) == 2

    def is_ones(self) -> bool:
        """Whether it is like the intercept's column, by which nothing need be multiplied."""
        return (
            self.denominator == 1
            and self.numerators[:1] == [1]
            and self.numerators.count(1) == len(self)
        )

    def total(self) -> Number:
        return ratio(sum(self.numerators), self.denominator)

    def mean(self) -> Number:
        return ratio(descriptive.mean(self.numerators), self.denominator)

    def largest(self) -> Fraction:
        """The greatest size of any value."""
        return Fraction(max(map(abs, self.numerators), default=0), self.denominator)

    def bits(self) -> int:
        return max(most_bits(self.numerators), self.denominator.bit_length())

    def largest_error(self) -> Fraction | int:
        relative = self.rounding.relative
        return self.rounding.absolute + (Fraction(relative) * self.largest() if relative else 0)

    # Exact operations.

    def as_exact(self) -> Column:
        """The same values without their input rounding, which takes time to carry along."""
        return Column(self.numerators, self.denominator, EXACT, self.bits_bound)

    def take(self, rows: Iterable[int]) -> Column:
        return Column(list(map(self.numerators.__getitem__, rows)), self.denominator, self.rounding)

    def with_row(self, value: int) -> Column:
        """With one more, at the end."""
        if not value and (entries := self.sparse_entries()) is not None:
            return SparseColumn(entries, len(self) + 1, self.denominator)
        return Column([*self.numerators, value * self.denominator], self.denominator)

    def running_totals(self) -> Column:
        """The sum of the first 0, 1, …, n values."""
        return Column(list(accumulate(self.numerators, initial=0)), self.denominator)

    def __neg__(self) -> Column:
        return Column(list(map(neg, self.numerators)), self.denominator, self.rounding)

    def __abs__(self) -> Column:
        return Column(list(map(abs, self.numerators)), self.denominator, self.rounding)

    def __add__(self, other: Operand) -> Column:
        """A sum carries no input rounding. A formula works that out, as it knows the parts."""
        if isinstance(other, int) and not other:
            return self.as_exact()
        return self._paired(add, other)

    def __sub__(self, other: Operand) -> Column:
        return self._paired(sub, other)

    def __rsub__(self, other: Operand) -> Column:
        return self._beside(other) - self

    def __mul__(self, other: Operand) -> Column:
        if not isinstance(other, Column | Sequence):
            top, bottom = _top_and_bottom(other)
            rounding = self.rounding
            if rounding.absolute:
                rounding = rounding._replace(absolute=rounding.absolute * abs(Fraction(other)))
            return Column(_times(self.numerators, top), self.denominator * bottom, rounding)
        other = self._beside(other)
        if isinstance(other, SparseColumn):
            return other * self
        values = list(map(mul, self.numerators, other.numerators))
        return Column(values, self.denominator * other.denominator, self._rounding_times(other))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, power: int) -> Column:
        """A whole power of 0 or more, by repeated squaring."""
        if power < 2:
            return self if power else Column.constant(1, len(self))
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half

    # Operations that may round.

    def __truediv__(self, other: Operand) -> Column:
        if isinstance(other, Column | Sequence):
            return self.divided_by(self._beside(other), QUOTIENT_BITS)
        reciprocal: Fraction = ratio(1, *exact([other]))
        return self * reciprocal

    def __rtruediv__(self, other: Operand) -> Column:
        return self._beside(other) / self

    def divided_by(self, other: Column, bits: float) -> Column:
        """Exact if the divisors have a common multiple of at most `bits` bits, as small counts do.

        Otherwise the exact quotients would be vastly long, so each is kept to that many bits.
        """
        divisors = other.numerators
        if not _are_integers(divisors):
            return Column(list(map(ratio, self, other)))
        multiple = 1
        for divisor in set(divisors):
            multiple = common_multiple(multiple, divisor)
            if multiple.bit_length() > bits:
                shortest = min(map(int.bit_length, filter(None, self.numerators)), default=0)
                multiple = 1 << most_bits(divisors) + max(0, int(bits) - shortest)
                break
        scale = Fraction(other.denominator, self.denominator * multiple)
        if _are_integers(self.numerators):
            values = [top * multiple // bottom for top, bottom in zip(self.numerators, divisors)]
        else:
            values = [top * (multiple // bottom) for top, bottom in zip(self.numerators, divisors)]
        return Column(values) * scale

    def to_nearest(self, exponent: int) -> Column:
        """Each value moved to the nearest multiple of 2 to this power."""
        up, down = 1 << max(0, -exponent), 1 << max(0, exponent)
        scale, step = Fraction(up, self.denominator * down).as_integer_ratio()
        values, half = _times(self.numerators, scale), step // 2
        if step.bit_count() == 1:  # a power of two, so the division is a shift
            shift = half.bit_length()
            steps = [(value + half) >> shift for value in values]
        else:
            steps = [(value + half) // step for value in values]
        return Column(_times(steps, down), up, self.rounding)

    def roots(self) -> Column:
        """Square roots, to 36 digits or more."""
        least = Fraction(min(filter(None, self.numerators), default=1), self.denominator)
        places = max(0, _ROOT_BITS - binary_exponent(least) // 2)
        squares = self.to_nearest(-2 * places).numerators
        return Column(list(map(math.isqrt, squares)), 1 << places)

    def logs(self) -> list[float]:
        """Natural logarithms of positive values, even of those that no float can hold."""
        if self.bits() < 1000:
            return list(map(math.log, self.floats()))
        return list(map(logarithm, self))

    def _beside(self, other: Operand) -> Column:
        """The other operand as a column of the same length."""
        if not isinstance(other, Column | Sequence):
            return Column.constant(other, len(self))
        require_same_length("Columns that are combined row by row", self, other)
        return column_of(other)

    def _paired(self, operation: Callable[[int, int], int], operand: Operand) -> Column:
        other = self._beside(operand)
        common = common_multiple(self.denominator, other.denominator)
        return Column(list(map(operation, self.over(common), other.over(common))), common)

    def _rounding_times(self, other: Column) -> Rounding:
        absolute: Fraction | int = 0
        if self.rounding.absolute:
            absolute += self.rounding.absolute * other.largest()
        if other.rounding.absolute:
            absolute += other.rounding.absolute * self.largest()
        return self.rounding.times(other.rounding, absolute)


class SparseColumn(Column):
    """A column that is zero but for its `entries`, so that 500 dummies take the room of one."""

    def __init__(
        self, entries: dict[int, int], length: int, denominator: int = 1, rounding: Rounding = EXACT
    ) -> None:
        self.entries, self.length = entries, length
        self.denominator, self.rounding, self.bits_bound = denominator, rounding, 0

    @cached_property
    def numerators(self) -> list[int]:  # type: ignore[override]
        """Written out in full only for an operation that has no sparse form."""
        values = [0] * self.length
        for row, value in self.entries.items():
            values[row] = value
        return values

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, row: int) -> Number:
        return ratio(self.entries.get(row, 0), self.denominator)

    def sparse_entries(self) -> dict[int, int] | None:
        return self.entries if 4 * len(self.entries) <= self.length else None

    def is_ones(self) -> bool:
        return len(self.entries) == self.length and super().is_ones()

    def total(self) -> Number:
        return ratio(sum(self.entries.values()), self.denominator)

    def mean(self) -> Number:
        return ratio(self.total(), self.length)

    def take(self, rows: Iterable[int]) -> Column:
        return Column(list(map(self.entries.get, rows, repeat(0))), self.denominator, self.rounding)

    def as_exact(self) -> Column:
        return SparseColumn(self.entries, self.length, self.denominator)

    def __sub__(self, other: Operand) -> Column:
        if not isinstance(other, SparseColumn):
            return super().__sub__(other)
        common = common_multiple(self.denominator, self._beside(other).denominator)
        mine, theirs = common // self.denominator, common // other.denominator
        entries = {row: value * mine for row, value in self.entries.items()}
        for row, value in other.entries.items():
            entries[row] = entries.get(row, 0) - value * theirs
        return SparseColumn(entries, self.length, common)

    def __mul__(self, other: Operand) -> Column:
        other = self._beside(other)
        if isinstance(other, SparseColumn):
            rows = self.entries.keys() & other.entries.keys()
            entries = {row: self.entries[row] * other.entries[row] for row in rows}
        else:
            entries = {row: value * other.numerators[row] for row, value in self.entries.items()}
        denominator = self.denominator * other.denominator
        return SparseColumn(entries, self.length, denominator, self._rounding_times(other))

    __rmul__ = __mul__


Values: TypeAlias = Column | Vector
Operand: TypeAlias = Values | Number
# Several variables: a Matrix, which is given by rows, or a sequence with the values of each.
Variables: TypeAlias = Matrix | Sequence[Values]


def column_of(values: Values) -> Column:
    """Any sequence of numbers as a column, each meaning just what it holds or spells."""
    if isinstance(values, Column):
        return values
    types = set(map(type, values))
    if types == {int}:
        return Column(list(values))
    if types == {float} and math.isfinite(sum(values)):
        return Column.from_floats(values)
    entries = exact(values)
    if all(isinstance(entry, int | Fraction) for entry in entries):
        return Column.from_fractions(entries)
    return Column(entries)


def columns_of(X: Variables) -> list[Column]:
    return list(map(column_of, X.T if isinstance(X, Matrix) else X))


def common_multiple(a: int, b: int) -> int:
    """The least one. GraalPy 23's math.lcm raises TypeError on a short and a long integer."""
    return abs(a // math.gcd(a, b) * b)


def binary_exponent(value: Fraction) -> int:
    """log₂ of a positive value, to within 1."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def require_size(bits: int) -> None:
    if bits > MOST_BITS:
        raise DataError(
            f"Exact values would need more than {MOST_BITS * 3 // 10:,} digits. "
            "Use smaller powers, or round the data."
        )


def _top_and_bottom(value: Number) -> tuple[Number, int]:
    [value] = exact([value])
    return (value.numerator, value.denominator) if isinstance(value, Fraction) else (value, 1)


def _are_integers(values: list[int]) -> bool:
    """False for symbols."""
    return set(map(type, values)) <= {int}


def _times(values: list[int], factor: Number) -> list[int]:
    return values if factor == 1 else list(map(mul, values, repeat(factor)))
