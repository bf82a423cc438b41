"""Is a column a combination of the others, at the precision of the input?

When elimination of X'X reaches a column, the entries above the diagonal are the coefficients of
that column's regression on the earlier ones, and the pivot is that regression's residual sum of
squares. So the pivot rule has all it needs to judge collinearity, and to spell it out.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext
from fractions import Fraction
from operator import mul

from ..errors import CollinearityError
from ..exact import square_root
from ..matrix import Vector
from .products import ONE, Combination, Key, Products
from .tolerances import EXACT, SEVEN_DIGITS

_FEW_DIGITS = Context(6, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_ROUGH = Decimal("1e-1000")  # the squared length, relatively, that rounded group weights can leave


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
    return Decimal(value.numerator) / value.denominator


class PivotJudge:
    """A pivot rule for X'X in Decimals. It refuses a dependent column, or with `skip` omits it."""

    def __init__(self, products: Products, keys: Sequence[Key], skip: bool = False) -> None:
        self.products, self.keys, self.skip = products, keys, skip
        self.digits = getcontext().prec
        self.kept: list[Key] = []
        self.lengths: list[Decimal] = []  # of the columns kept
        self.errors: list[Decimal] = []
        self.condition = Decimal(1)  # bounds the factor by which rounding errors can grow
        self.doubtful: list[list[Key]] = []  # sets of columns dependent to about 7 digits

    def __call__(self, rows: Sequence[Vector], top: int, column: int) -> int | None:
        key, pivot = self.keys[column], rows[column][column]
        factors = [row[column] for row in rows[:top]]
        length, error = self.measure(key)
        size = self.size(length, factors)
        sure = pivot > (size * size).scaleb(
            -self.digits // 3
        )  # it has kept two thirds of its digits
        if not (sure and self.clear_of_noise(pivot, error, factors)):
            dependence = self._dependence(key, pivot, factors, size)
            if dependence and self.skip:
                return None
            if dependence:
                raise dependence
            if not sure:
                raise TooFewDigits
        self.kept.append(key)
        self.lengths.append(length)
        self.errors.append(error)
        self.condition += size * size / pivot
        return column

    def measure(self, key: Key) -> tuple[Decimal, Decimal]:
        """A column's length, and a generous bound on the length of its rounding error."""
        products, raw = self.products, self.products.raw
        length = _length(products[key, key])
        sources, absolute = raw.rounding.get(key, EXACT)
        error = Decimal(0)
        if sources:
            relative = sum(power * max(error, SEVEN_DIGITS) for power, error in sources.values())
            error += Decimal(relative) * (length if raw is products else _length(raw[key, key]))
        if absolute:
            error += to_decimal(absolute) * _length(raw[ONE, ONE] or Fraction(raw.n))
        return length, error

    def size(self, length: Decimal, factors: Vector) -> Decimal:
        """The total length of the parts that cancel when the kept columns are taken from one."""
        return sum(map(mul, map(abs, factors), self.lengths), length)

    def clear_of_noise(self, square: Decimal, error: Decimal, factors: Vector) -> bool:
        """A quick test that spares nearly every column the exact one."""
        bound: Decimal = sum(map(mul, map(abs, factors), self.errors), error)
        return square > bound * bound

    def leftover(self, key: Key, factors: Sequence[Fraction]) -> dict[Key, Fraction]:
        """The column less its regression on those kept, as a combination."""
        return {**{k: -c for k, c in zip(self.kept, factors) if c}, key: Fraction(1)}

    def _dependence(
        self, key: Key, pivot: Decimal, factors: Vector, size: Decimal
    ) -> Dependence | None:
        if pivot > (size * size).scaleb(8 - self.digits):
            leftover, square = self.leftover(key, list(map(Fraction, factors))), Fraction(pivot)
        else:  # no digit of the pivot is known, so guess the exact combination and try it
            dust = (size * self.condition).scaleb(6 - self.digits)
            guesses = [
                self._simplest(c) if abs(c) * length > dust else Fraction(0)
                for c, length in zip(factors, self.lengths)
            ]
            leftover = self.leftover(key, guesses)
            square = self.products.square(leftover)
        noise = self.products.noise(leftover)
        is_exact = square <= Fraction(size * size * _ROUGH)
        if is_exact or square <= noise * noise:
            parts = self._larger_than(leftover, key, 0 if is_exact else 3 * square_root(square))
            return Dependence(key, {k: -leftover[k] for k in parts}, is_exact)
        if square <= self.products.noise(leftover, SEVEN_DIGITS) ** 2:
            self.doubtful.append([*self._larger_than(leftover, key, 30 * square_root(square)), key])
        return None

    def _larger_than(self, leftover: Combination, key: Key, least: Fraction | int) -> list[Key]:
        """The other columns that play a real part in a combination."""
        squares = {k: c * c * self.products[k, k] for k, c in leftover.items() if k != key}
        return [k for k, square in squares.items() if square > least * least]

    def _simplest(self, value: Decimal) -> Fraction:
        """The simplest fraction that agrees with the leading digits of a value."""
        unit = Fraction(10) ** value.adjusted()
        return (Fraction(value) / unit).limit_denominator(10 ** (self.digits // 4)) * unit


def _length(square: Fraction) -> Decimal:
    """Lengths serve only in bounds, and a root to a few digits is much quicker."""
    return to_decimal(square).sqrt(_FEW_DIGITS)
