"""Run `least_squares` in Decimals, with as many digits as the pivots call for.

Fractions grow with every step of an elimination: 50 regressors would take minutes. Decimals do
not. Their error is bounded as we go, and any result near that bound is refined until it is known
to a float's last bit, or is smaller than any float and so counts as zero.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext
from fractions import Fraction
from operator import mul
from typing import NamedTuple, TypeVar

from ..elimination import eliminate
from ..errors import CollinearityError
from ..exact import square_root
from ..guard_digits import working_digits
from ..least_squares import Estimate, least_squares
from ..matrix import Matrix, Vector, dot
from ..moments import Sums
from .products import RESPONSE, Combination, Key, Products
from .tolerances import (
    DIGITS,
    DIGITS_BELOW_FLOATS,
    DIGITS_IF_WIDE,
    EXACT,
    FLOAT_MARGIN,
    SEVEN_DIGITS,
    ZERO_SQUARE,
    lowest_known_pivot,
    lowest_sure_pivot,
)

_WIDE = 40  # columns, from which the time of an elimination is felt
_FEW_DIGITS = Context(6, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_ZERO = Decimal(0)
_LONG_BITS = 1000

Result = TypeVar("Result")


class Solved(NamedTuple):
    """An estimate, and how far it can be trusted.

    Its b and residual sum of squares are Fractions; the latter is zero if it is no more than input
    rounding. Its inverse is in Decimals, to be computed with under `working_digits(digits)`.
    """

    estimate: Estimate
    explained_ss: Fraction  # the fall from the `total_ss` that was given, to its own full digits
    digits: int
    solver_error: Fraction  # Xb is known to within this length
    nearly_collinear: Sequence[Sequence[Key]] = ()  # sets that are dependent to about 7 digits


def solve_in_decimals(
    products: Products,
    xs: Sequence[Key],
    y: Key = RESPONSE,
    total_ss: Fraction | None = None,
    unreported: int = 0,
) -> Solved:
    """Regress y on the xs. Raises `Dependence` if the xs are collinear.

    In a wide model, dummies go first: those of one category are orthogonal, so their steps are
    nearly free until a column such as the intercept has filled the zeros between them.
    """
    total = products[y, y] if total_ss is None else total_ss
    order = list(xs)
    if len(xs) - unreported >= _WIDE:
        order[unreported:] = sorted(xs[unreported:], key=lambda x: len(products.partners(x)))
    if order == list(xs):
        return _solve_in_order(products, xs, y, total, unreported)
    try:
        solved = _solve_in_order(products, order, y, total, unreported)
    except Dependence as dependence:
        # Find it again in the order of the xs, so that it is spelled out as the user would.
        involved = {dependence.key, *dependence.combination}
        _solve_in_order(products, [x for x in xs if x in involved], y, total, 0)
        return _solve_in_order(products, xs, y, total, unreported)
    b, inverse, residual_ss, df = solved.estimate
    rows = list(map(order.index, xs))
    columns = [row - unreported for row in rows[unreported:]]
    inverse = Matrix(map(inverse.rows[i].__getitem__, columns) for i in rows)
    return solved._replace(estimate=Estimate([b[i] for i in rows], inverse, residual_ss, df))


def solve_in_fractions(
    products: Products,
    xs: Sequence[Key],
    y: Key = RESPONSE,
    total_ss: Fraction | None = None,
    unreported: int = 0,
) -> Solved:
    """The same with no rounding at all, and no allowance for that of the input."""
    estimate = least_squares(products.sums(xs, y), unreported=unreported)
    total = products[y, y] if total_ss is None else total_ss
    return Solved(estimate, total - estimate.residual_ss, DIGITS, Fraction(0))


def independent(products: Products, keys: Sequence[Key]) -> list[Key]:
    """The columns that are not combinations of those before them."""

    def attempt() -> list[Key]:
        judge = PivotJudge(products, keys, skip=True)
        eliminate(decimals(products.matrix(keys)), choose_pivot=judge)
        return judge.kept

    return _with_enough_digits(attempt, len(keys))


def decimals(A: Matrix) -> Matrix:
    return Matrix(map(to_decimal, row) for row in A)


def decimal_sums(sums: Sums) -> Sums:
    return Sums(sums.n, decimals(sums.XtX), list(map(to_decimal, sums.Xty)), to_decimal(sums.yty))


def _with_enough_digits(attempt: Callable[[], Result], columns: int) -> Result:
    digits = DIGITS if columns < _WIDE else DIGITS_IF_WIDE
    while True:
        try:
            with working_digits(digits):
                return attempt()
        except TooFewDigits:
            digits *= 2


class _Approximation(NamedTuple):
    """Results whose solver error is at most `relative_error` of the size of y's terms."""

    b: Vector
    residual_ss: Decimal
    explained_ss: Decimal
    relative_error: Decimal


def _solve_in_order(
    products: Products, xs: Sequence[Key], y: Key, total: Fraction, unreported: int
) -> Solved:
    sums = products.sums(xs, y)

    def attempt() -> Solved:
        judge = PivotJudge(products, xs)
        fit = least_squares(decimal_sums(sums), judge, unreported)
        y_length, y_rounding = judge.length_and_rounding(y)
        size = judge.size_of_terms(y_length, fit.b)
        relative_error = (judge.condition * (len(xs) + 1)).scaleb(2 - judge.digits)
        explained_ss = to_decimal(total) - fit.residual_ss
        found = _Approximation(fit.b, fit.residual_ss, explained_ss, relative_error)
        if size and not _rounds_to_the_right_floats(found, judge, size, unreported):
            with_whole_inverse = least_squares(decimal_sums(sums)) if unreported else fit
            found = _refined(found, sums, total, with_whole_inverse.XtX_inverse, judge, size)
        b = tuple(map(Fraction, found.b))
        residual, explained = Fraction(found.residual_ss), Fraction(found.explained_ss)
        may_be_rounding = not judge.far_exceeds_rounding(found.residual_ss, y_rounding, found.b)
        if may_be_rounding and residual <= products.input_rounding(judge.residual(y, b)) ** 2:
            residual, explained = Fraction(0), total
        estimate = Estimate(b, fit.XtX_inverse, residual, fit.df_residual)
        solver_error = Fraction(found.relative_error * size)
        return Solved(estimate, explained, judge.digits, solver_error, judge.nearly_collinear)

    return _with_enough_digits(attempt, len(xs))


def _rounds_to_the_right_floats(
    found: _Approximation, judge: PivotJudge, size: Decimal, unreported: int
) -> bool:
    """Whether each result is far above its error, as it is unless it is near zero."""
    least = FLOAT_MARGIN * found.relative_error * size
    if min(found.residual_ss, found.explained_ss) <= least * size:
        return False
    reported = zip(found.b[unreported:], judge.lengths[unreported:])
    return all(abs(value) * length > least for value, length in reported)


def _refined(
    found: _Approximation,
    sums: Sums,
    total_ss: Fraction,
    inverse: Matrix,
    judge: PivotJudge,
    size: Decimal,
) -> _Approximation:
    """Settle the results that are near zero.

    The inverse at hand turns what b leaves of the normal equations into a correction. Each
    correction shrinks the error by the factor `relative_error`, and costs no new elimination.
    """
    largest_unit = max(size * size, *(size / length for length in judge.lengths), Decimal(1))
    digits_wanted = DIGITS_BELOW_FLOATS + largest_unit.adjusted()
    digits_gained_each_time = -(found.relative_error.adjusted() + 1)
    with working_digits(digits_wanted + judge.digits + 10):
        _, XtX, Xty, yty = decimal_sums(sums)
        b = found.b
        for _ in range(digits_wanted // digits_gained_each_time + 1):
            gap = [target - reached for target, reached in zip(Xty, XtX @ b)]
            b = [value + change for value, change in zip(b, inverse @ gap)]
        error = size.scaleb(-digits_wanted)
        left_over = yty - dot(b, Xty)
        residual_ss = _zero_if_within(left_over, error * size)
        explained_ss = _zero_if_within(to_decimal(total_ss) - left_over, error * size)
        b = [_zero_if_within(value, error / length) for value, length in zip(b, judge.lengths)]
    # Residuals need as many more digits of b as they are smaller than y.
    extra = max(0, (size * size / residual_ss).adjusted() // 2) if residual_ss else 0
    with working_digits(judge.digits + extra) as context:
        shorten = context.plus
        relative_error = found.relative_error.scaleb(-extra)
        return _Approximation(
            list(map(shorten, b)), shorten(residual_ss), shorten(explained_ss), relative_error
        )


def _zero_if_within(value: Decimal, error: Decimal) -> Decimal:
    return value if abs(value) > error else Decimal(0)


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
    """A pivot rule for X'X in Decimals. It refuses a dependent column, or with `skip` omits it.

    When elimination reaches a column, the entries above the diagonal are the coefficients of that
    column's regression on the earlier ones, and the pivot is that regression's residual sum of
    squares. So the rule has all it needs to judge collinearity, at the precision of the input, and
    to spell it out. The length of a column is the root of its sum of squares.
    """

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
