"""Run the core's estimator in Decimals, with as many digits as the pivots call for.

Fractions grow with every step of an elimination: 50 regressors would take minutes. Decimals do
not. Their error is bounded as we go, and any result near that bound is refined until it is known
to a float's last bit, or is smaller than any float and so counts as zero.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, getcontext
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from ..elimination import eliminate
from ..guard_digits import working_digits
from ..least_squares import Estimate, least_squares
from ..matrix import Matrix, Vector, dot
from ..moments import Sums
from .column import Column
from .pivots import Dependence, PivotJudge, TooFewDigits, to_decimal
from .products import Key, Products

_WIDE = 40  # columns, from which the time of an elimination is felt
_MARGIN = Decimal("1e19")  # a result this far above its error bound rounds to the right float
_BELOW_FLOATS = 345  # digits from 1 down to well under the smallest float

Result = TypeVar("Result")


class Regression(NamedTuple):
    """The regression of one column on those that `keys` names."""

    keys: tuple[Key, ...]
    b: tuple[Fraction, ...]
    inverse: Matrix  # (X'X)⁻¹ in Decimals; compute with it under `working_digits(digits)`
    residual_ss: Fraction  # zero if it is no more than the input's own rounding
    explained_ss: Fraction  # the fall from the `total_ss` that was given
    digits: int
    resolution: Fraction  # Xb is known to within this length
    doubtful: list[list[Key]]  # sets of columns that are dependent to about 7 digits


def regress(
    products: Products, xs: Sequence[Key], y: Key, total_ss: Fraction | None = None
) -> Regression:
    """Regress y on the xs. Raises `Dependence` if the xs are collinear.

    In a wide model, dummies go first: those of one category are orthogonal, so their steps are
    nearly free until a column such as the intercept has filled the zeros between them.
    """
    order = sorted(xs, key=lambda x: len(products.table.get(x, ()))) if len(xs) >= _WIDE else xs
    if list(order) == list(xs):
        return _regress(products, xs, y, total_ss)
    try:
        found = _regress(products, order, y, total_ss)
    except Dependence as dependence:  # find it again as the user would, in the order of the xs
        involved = {dependence.key, *dependence.combination}
        _regress(products, [x for x in xs if x in involved], y, total_ss)
        return _regress(products, xs, y, total_ss)
    places = list(map(found.keys.index, xs))
    inverse = Matrix([found.inverse.rows[i][j] for j in places] for i in places)
    return found._replace(keys=tuple(xs), b=tuple(found.b[i] for i in places), inverse=inverse)


def _regress(
    products: Products, xs: Sequence[Key], y: Key, total_ss: Fraction | None
) -> Regression:
    sums = products.sums(xs, y)
    total = sums.yty if total_ss is None else total_ss

    def attempt() -> Regression:
        judge = PivotJudge(products, xs)
        fit = least_squares(decimal_sums(sums), judge)
        length, error = judge.measure(y)
        size = judge.size(length, fit.b)
        slack = (judge.condition * (len(xs) + 1)).scaleb(2 - judge.digits)
        blur = _MARGIN * slack * size
        b, residual_ss = fit.b, fit.residual_ss
        explained_ss = to_decimal(total) - residual_ss
        settled = min(residual_ss, explained_ss) > blur * size and all(
            abs(value) * x_length > blur for value, x_length in zip(b, judge.lengths)
        )
        if size and not settled:
            b, residual_ss, explained_ss, slack = _refined(sums, total, fit, judge, size, slack)
        exact_b = tuple(map(Fraction, b))
        residual, explained = Fraction(residual_ss), Fraction(explained_ss)
        if not judge.clear_of_noise(residual_ss, error, b) and (
            residual <= products.noise(judge.leftover(y, exact_b)) ** 2
        ):
            residual, explained = Fraction(0), total
        return Regression(
            tuple(xs),
            exact_b,
            fit.XtX_inverse,
            residual,
            explained,
            judge.digits,
            Fraction(slack * size),
            judge.doubtful,
        )

    return _with_more_digits(attempt, len(xs))


def independent(products: Products, keys: Sequence[Key]) -> list[Key]:
    """The columns that are not combinations of those before them."""

    def attempt() -> list[Key]:
        judge = PivotJudge(products, keys, skip=True)
        eliminate(decimals(products.matrix(keys)), choose_pivot=judge)
        return judge.kept

    return _with_more_digits(attempt, len(keys))


def regress_columns(
    y: Column, xs: Mapping[Any, Column], weights: Column | None = None
) -> tuple[Regression, Products]:
    """An auxiliary regression, leaving out columns that repeat earlier ones. y has the key None."""
    products = Products.of({**xs, None: y}, weights)
    return regress(products, independent(products, list(xs)), None), products


def nested_residual_ss(
    y: Key, smaller: tuple[Products, Regression], larger: tuple[Products, Regression]
) -> tuple[Fraction, Fraction]:
    """Those of two nested regressions, with enough digits for their difference, even a zero one.

    Where the leading digits cancel, each is summed exactly at the b found. It then lies above its
    minimum by no more than the square of the resolution.
    """
    restricted, full = smaller[1].residual_ss, larger[1].residual_ss
    if restricted - full >= full / 10**3:
        return restricted, full
    restricted, full = (
        products.square({y: Fraction(-1), **dict(zip(found.keys, found.b))})
        for products, found in (smaller, larger)
    )
    is_zero = restricted - full <= smaller[1].resolution ** 2 + larger[1].resolution ** 2
    return full if is_zero else restricted, full


def decimals(A: Matrix) -> Matrix:
    return Matrix(map(to_decimal, row) for row in A)


def decimal_sums(sums: Sums) -> Sums:
    return Sums(sums.n, decimals(sums.XtX), list(map(to_decimal, sums.Xty)), to_decimal(sums.yty))


def _with_more_digits(attempt: Callable[[], Result], columns: int) -> Result:
    digits = 57 if columns < _WIDE else 38  # three machine words, or two
    while True:
        try:
            with working_digits(digits):
                return attempt()
        except TooFewDigits:
            digits *= 2


def _refined(
    sums: Sums, total: Fraction, fit: Estimate, judge: PivotJudge, size: Decimal, slack: Decimal
) -> tuple[Vector, Decimal, Decimal, Decimal]:
    """Settle results that are near zero: b, the two sums of squares, and the new error bound.

    The inverse at hand turns what b leaves of the normal equations into a correction. Each
    correction shrinks the error by the factor `slack`, and costs no new elimination.
    """
    largest_unit = max(size * size, *(size / length for length in judge.lengths), Decimal(1))
    wanted = _BELOW_FLOATS + largest_unit.adjusted()
    digits = getcontext().prec
    with working_digits(wanted + digits + 10):
        _, XtX, Xty, yty = decimal_sums(sums)
        b = fit.b
        for _ in range(wanted // -(slack.adjusted() + 1) + 1):
            gap = [target - reached for target, reached in zip(Xty, XtX @ b)]
            b = [value + change for value, change in zip(b, fit.XtX_inverse @ gap)]
        dust = size.scaleb(-wanted)
        residual_ss = yty - dot(b, Xty)
        squares = [residual_ss, to_decimal(total) - residual_ss]
        residual_ss, explained_ss = (s if s > dust * size else Decimal(0) for s in squares)
        b = [v if abs(v) * length > dust else Decimal(0) for v, length in zip(b, judge.lengths)]
    # Residuals need as many more digits of b as they are smaller than y.
    extra = max(0, (size * size / residual_ss).adjusted() // 2) if residual_ss else 0
    with working_digits(digits + extra):
        return [+value for value in b], +residual_ss, +explained_ss, slack.scaleb(-extra)
