"""Is a column a combination of the others, at the precision of the input?

When elimination of X'X reaches a column, the entries above the diagonal are the coefficients of
that column's regression on the earlier ones, and the pivot is that regression's residual sum of
squares. So the pivot rule has all it needs to judge collinearity, and to spell it out.

The length of a column is the root of its sum of squares.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext
from fractions import Fraction
from operator import mul

from ..errors import CollinearityError
from ..exact import square_root
from ..matrix import Vector
from .products import Combination, Key, Products
from .tolerances import EXACT, SEVEN_DIGITS, ZERO_SQUARE, lowest_known_pivot, lowest_sure_pivot

_FEW_DIGITS = Context(6, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_ZERO = Decimal(0)
_LONG_BITS = 1000


class Dependence(CollinearityError):
    """Column `key` equals `combination` of earlier ones, exactly or else up to rounding."""

    def __init__(self, key: Key, combination: Combination, is_exact: bool) -> None:
        super().__init__(key, combination, is_exact)
        self.key, self.combination, self.is_exact = key, combination, is_exact

    def __str__(self) -> str:
        return "A regressor is a combination of the others, so their effects cannot be told apart."


class TooFewDigits(Exception):
    """The working precision cannot vouch for a pivot."""


def to_decimal(value: Fraction | int) -> Decimal:
    """Rounded to the working precision."""
    if not value:
        return _ZERO
    top, bottom = value.numerator, value.denominator
    if bottom.bit_length() > _LONG_BITS:
        # A long integer is slow to convert, and its bits far below the precision change nothing.
        spare = min(top.bit_length(), bottom.bit_length()) - 8 * getcontext().prec
        if spare > 0:
            top, bottom = top >> spare, bottom >> spare
    return Decimal(top) / bottom


class PivotJudge:
    """A pivot rule for X'X in Decimals. It refuses a dependent column, or with `skip` omits it."""

    def __init__(self, products: Products, keys: Sequence[Key], skip: bool = False) -> None:
        self.products, self.keys, self.skip = products, keys, skip
        self.digits = getcontext().prec
        self.kept: list[Key] = []
        self.lengths: list[Decimal] = []  # of the columns kept
        self.roundings: list[Decimal] = []  # of their input rounding, generously
        self.condition = Decimal(1)  # bounds the factor by which solver error can grow
        self.nearly_collinear: list[list[Key]] = []  # sets that are dependent to about 7 digits

    def __call__(self, rows: Sequence[Vector], top: int, column: int) -> int | None:
        key, pivot = self.keys[column], rows[column][column]
        factors = [row[column] for row in rows[:top]]
        length, rounding = self.length_and_rounding(key)
        size = self.size_of_terms(length, factors)
        is_sure = pivot > lowest_sure_pivot(size, self.digits)
        if not (is_sure and self.far_exceeds_rounding(pivot, rounding, factors)):
            dependence = self._dependence(key, pivot, factors, size)
            if dependence and self.skip:
                return None
            if dependence:
                raise dependence
            if not is_sure:
                raise TooFewDigits
        self.kept.append(key)
        self.lengths.append(length)
        self.roundings.append(rounding)
        self.condition += size * size / pivot
        return column

    def length_and_rounding(self, key: Key) -> tuple[Decimal, Decimal]:
        """A column's length, and a generous bound on the length of its input rounding."""
        products, raw = self.products, self.products.raw
        length = _length(products[key, key])
        sources, absolute = raw.rounding.get(key, EXACT)
        rounding = _ZERO
        if sources:
            relative = sum(power * max(error, SEVEN_DIGITS) for power, error in sources.values())
            rounding += Decimal(relative) * (length if raw is products else _length(raw[key, key]))
        if absolute:
            rounding += to_decimal(absolute) * _length(products.total_weight)
        return length, rounding

    def size_of_terms(self, length: Decimal, factors: Vector) -> Decimal:
        """The total length of the terms that cancel when the kept columns are taken from one."""
        return sum(map(mul, map(abs, factors), self.lengths), length)

    def far_exceeds_rounding(self, square: Decimal, rounding: Decimal, factors: Vector) -> bool:
        """A quick test of a residual sum of squares, which spares most columns the exact one."""
        bound: Decimal = sum(map(mul, map(abs, factors), self.roundings), rounding)
        return square > bound * bound

    def residual(self, key: Key, factors: Sequence[Fraction]) -> dict[Key, Fraction]:
        """The column less its regression on those kept, as a combination."""
        return {**{k: -c for k, c in zip(self.kept, factors) if c}, key: Fraction(1)}

    def _dependence(
        self, key: Key, pivot: Decimal, factors: Vector, size: Decimal
    ) -> Dependence | None:
        if pivot > lowest_known_pivot(size, self.digits):
            residual, square = self.residual(key, list(map(Fraction, factors))), Fraction(pivot)
        else:  # the pivot may be a true zero, so guess the exact combination and try it
            residual = self.residual(key, self._simplest_factors(factors, size))
            square = self.products.square(residual)
        if square <= Fraction(size * size) * ZERO_SQUARE:
            return Dependence(key, self._parts(residual, key, longer_than=0), is_exact=True)
        if square <= self.products.input_rounding(residual) ** 2:
            parts = self._parts(residual, key, longer_than=3 * square_root(square))
            return Dependence(key, parts, is_exact=False)
        if square <= self.products.input_rounding(residual, SEVEN_DIGITS) ** 2:
            parts = self._parts(residual, key, longer_than=30 * square_root(square))
            self.nearly_collinear.append([*parts, key])
        return None

    def _parts(self, residual: Combination, key: Key, longer_than: Fraction | int) -> Combination:
        """What the column is made of, less the terms that are too short to play a real part."""
        return {
            other: -factor
            for other, factor in residual.items()
            if other != key and factor**2 * self.products[other, other] > longer_than**2
        }

    def _simplest_factors(self, factors: Vector, size: Decimal) -> list[Fraction]:
        """For each factor, the simplest fraction that agrees with its leading digits."""
        solver_error = (size * self.condition).scaleb(6 - self.digits)
        simplest = []
        for factor, length in zip(factors, self.lengths):
            if abs(factor) * length <= solver_error:
                simplest.append(Fraction(0))
                continue
            unit = Fraction(10) ** factor.adjusted()
            leading = (Fraction(factor) / unit).limit_denominator(10 ** (self.digits // 4))
            simplest.append(leading * unit)
        return simplest


def _length(square: Fraction) -> Decimal:
    """Lengths serve only in bounds, and a root to a few digits is much quicker."""
    return to_decimal(square).sqrt(_FEW_DIGITS)
