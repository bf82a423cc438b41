"""Run `least_squares` in Decimals, with as many digits as the pivots call for.

Fractions grow with every step of an elimination: 50 regressors would take minutes. Decimals do
not. Their error is bounded as we go, and any result near that bound is refined until it is known
to a float's last bit, or is smaller than any float and so counts as zero.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ..elimination import eliminate
from ..guard_digits import working_digits
from ..least_squares import Estimate, least_squares
from ..matrix import Matrix, Vector, dot
from ..moments import Sums
from .pivots import Dependence, PivotJudge, TooFewDigits, to_decimal
from .products import RESPONSE, Key, Products
from .tolerances import DIGITS, DIGITS_BELOW_FLOATS, DIGITS_IF_WIDE, FLOAT_MARGIN

_WIDE = 40  # columns, from which the time of an elimination is felt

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
