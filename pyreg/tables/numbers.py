"""Read a column as exact numbers, or find that it is text."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import DataError, quote
from ..numeric.column import Column
from ..numeric.packing import most_bits
from ..numeric.tolerances import EXACT, FIFTEEN_DIGITS, SINGLE, Rounding
from .cells import BUILT_IN_TYPES, MOST_DIGITS, MOST_EXPONENT, plain_cells, spelled, value_of
from .column import MISSING_MARKS, PLAIN, RawColumn, Style
from .computed import ComputedCells
from .digits import LONG, read_digits
from .misreads import not_a_number, refuse_disguised_numbers, stray_word

_LARGEST_BITS = (10 ** (MOST_DIGITS + MOST_EXPONENT)).bit_length()


class Numbers(NamedTuple):
    """A column's values, with 0 in the rows that are `missing` or hold `words`."""

    values: Column
    missing: list[int]
    words: list[int]

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.values) - len(self.missing) - len(self.words)


def read_numbers(column: RawColumn) -> Numbers:
    """The numbers of a column that is all numbers, or else all words, apart from missing cells."""
    numbers = scan(column)
    if numbers.words:
        refuse_disguised_numbers(column, numbers.words, numbers.count > 0)
        if numbers.count:
            others = {*numbers.words, *numbers.missing}
            number = next(row for row in range(len(column.cells)) if row not in others)
            raise stray_word(column.cite(numbers.words[0]), column.place(number), column.name)
    return numbers


def require_numbers(column: RawColumn, numbers: Numbers | None = None) -> Numbers:
    numbers = numbers or read_numbers(column)
    if numbers.words:
        raise not_a_number(column, numbers.words[0])
    return numbers


def scan(column: RawColumn) -> Numbers:
    """Sort the cells into numbers, words and missing, and pass no judgement on the mixture."""
    if isinstance(column.cells, ComputedCells):
        return Numbers(column.cells.values, column.cells.missing, [])
    return column.read(_by_type if column.style.missing <= MISSING_MARKS else _without_codes)


def _without_codes(column: RawColumn) -> Numbers:
    """With the numbers that mark a gap, such as -999, as missing however they are written."""
    numbers = _by_type(column)
    values = numbers.values
    marked = {code * values.denominator for code in _codes_for_missing(column.style)}
    whole = {int(code) for code in marked if code.denominator == 1}
    rows = {row for row, value in enumerate(values.numerators) if value in whole}
    for row in rows:
        values.numerators[row] = 0
    return numbers._replace(missing=sorted({*numbers.missing, *rows}.difference(numbers.words)))


def _codes_for_missing(style: Style) -> list[Fraction]:
    """Each numeric mark, as it is written and as a float of the column's precision holds it."""
    codes = []
    for mark in style.missing - MISSING_MARKS:
        code = value_of(mark, PLAIN)
        if code is None:
            code = value_of(mark, style)
        if code is not None:
            codes.append(code)
    doubles = [float(code) for code in codes if abs(code) < 1e308]
    floats = array("f", doubles).tolist() if style.is_single else doubles
    return codes + [Fraction(code) for code in floats if math.isfinite(code)]


def _by_type(column: RawColumn) -> Numbers:
    cells, known_type = column.cells, column.style.cell_type
    kinds = {known_type} if known_type else set(map(type, cells))
    if kinds == {str}:
        return _from_text(column, cells, column.style)
    if kinds == {float} and math.isfinite(sum(cells)):
        return Numbers(_from_floats(column, cells), [], [])
    if kinds <= {int, bool}:
        whole = list(cells if bool not in kinds else map(int, cells))
        return Numbers(_bounded(column, Column(whole)), [], [])
    return _from_mixture(column, cells if kinds <= BUILT_IN_TYPES else plain_cells(column))


def _from_mixture(column: RawColumn, cells: Sequence[Any]) -> Numbers:
    """Each kind of cell is read as a column of its own, with zeros for the others."""
    kinds = set(map(type, cells))
    missing = [row for row, cell in enumerate(cells) if cell is None or cell != cell]
    words: list[int] = []
    parts = []
    if kinds & {int, bool, Fraction} or not kinds & {float, Decimal, str}:
        exact = [cell if type(cell) in (int, bool, Fraction) else 0 for cell in cells]
        parts.append(_bounded(column, Column.from_fractions(exact)))
    if float in kinds:
        floats = [cell if type(cell) is float and cell == cell else 0.0 for cell in cells]
        if not all(map(math.isfinite, floats)):
            raise not_a_number(column, list(map(math.isfinite, floats)).index(False))
        parts.append(_from_floats(column, floats))
    if Decimal in kinds:
        digits = [str(cell) if type(cell) is Decimal else "0" for cell in cells]
        decimals = _from_text(column, digits, PLAIN)
        if decimals.words:
            raise not_a_number(column, decimals.words[0])
        parts.append(decimals.values)
    if str in kinds:
        text = _from_text(column, [c if type(c) is str else "" for c in cells], column.style)
        parts.append(text.values)
        missing = sorted(missing + [row for row in text.missing if type(cells[row]) is str])
        words = text.words
    total, rounding = parts[0], parts[0].rounding
    for part in parts[1:]:
        total, rounding = total + part, rounding.widest(part.rounding)
    return Numbers(Column(total.numerators, total.denominator, rounding), missing, words)


def _bounded(column: RawColumn, values: Column) -> Column:
    values.bits_bound = most_bits(values.numerators)
    if values.bits_bound - values.denominator.bit_length() > _LARGEST_BITS:
        row = max(range(len(values)), key=lambda row: abs(values.numerators[row]))
        raise DataError(
            f"Column {quote(column.name)} has a number of more than {MOST_DIGITS + MOST_EXPONENT} "
            f"digits in {column.place(row)}. Measure it in other units."
        )
    return values


def _from_floats(column: RawColumn, floats: Sequence[float]) -> Column:
    """Floats are taken as rounded, unless they are whole and small enough to be exact.

    A double has often passed through a spreadsheet's 15 digits, so it is allowed as much error.
    """
    values = Column.from_floats(floats)
    error, bits = (SINGLE, 24) if column.style.is_single else (FIFTEEN_DIGITS, 53)
    if values.denominator > 1 or values.bits() > bits:
        values.rounding = Rounding.of(column.name, error)
    return values


def _from_text(column: RawColumn, cells: Sequence[str], style: Style) -> Numbers:
    """Ordinary numbers are read in bulk, and whatever else there is one by one."""
    whole, places, other_rows, is_long = read_digits(cells, style.decimal)
    missing, words = [], []
    unusual: dict[int, tuple[int, int]] = {}  # the mantissa and exponent in each such row
    seen: dict[str, tuple[int, int] | None] = {}
    for row in other_rows:
        cell = cells[row].strip()
        if cell in style.missing:
            missing.append(row)
            continue
        if cell not in seen:
            try:
                seen[cell] = spelled(cell, style)
            except DataError as cause:
                message = f"{column.cite(row)}, but {cause}. Correct or rescale it."
                raise DataError(message) from None
        if number := seen[cell]:
            unusual[row] = number
        else:
            words.append(row)
    most = max([places, *(-exponent for _, exponent in unusual.values())])
    whole = Column(whole, 10**places).over(10**most)
    for row, (mantissa, exponent) in unusual.items():
        whole[row] = mantissa * 10 ** (most + exponent)
        is_long = is_long or (exponent != 0 and abs(mantissa) >= LONG)
    rounding = EXACT
    if most or is_long:
        rounding = Rounding.of(column.name, FIFTEEN_DIGITS if is_long else 0.0)
    return Numbers(Column(whole, 10**most, rounding), missing, words)
