"""Read a column as exact numbers, or find that it is text.

Typed cells are taken by their type. Text is read by `read_digits`, at the end of this file, where
the tricks of speed live.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import compress, repeat
from math import floor
from operator import le, mul
from typing import Any, NamedTuple

from ..errors import DataError, quote
from ..numeric.column import Column
from ..numeric.packing import most_bits
from ..numeric.tolerances import EXACT, FIFTEEN_DIGITS, HALF, SINGLE, Rounding
from .cells import (
    BUILT_IN_TYPES,
    MISSING_MARKS,
    MOST_DIGITS,
    MOST_EXPONENT,
    PLAIN,
    RawColumn,
    Style,
    as_category,
    plain_cells,
    spelled,
    value_of,
)
from .labels import as_held

_LARGEST_BITS = (10 ** (MOST_DIGITS + MOST_EXPONENT)).bit_length()

LONG = 10**14  # a decimal with this many digits was most likely rounded from a float
_TO_SHAPE = bytes.maketrans(b"123456789", b"000000000")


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
        from .disguised_numbers import refuse_disguised_numbers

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


def stray_word(word: str, place_of_number: str, name: str) -> DataError:
    return DataError(
        f"{word}, but a number in {place_of_number}. Correct the cell, or name it with missing= "
        f"if it marks a missing value. If the values are labels, write {as_category(name)}."
    )


def not_a_number(column: RawColumn, row: int) -> DataError:
    return DataError(
        f"{column.cite(row)}, where a finite number is needed. Correct the cell, "
        "or name it with missing= if it marks a missing value."
    )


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
    floats = [as_held(float(code), style) for code in codes if abs(code) < 1e308]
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
    error, bits = (HALF, 11) if column.style.is_half else (error, bits)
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


class ComputedCells(Sequence[Any]):
    """A user sees ints or floats, and None in the `missing` rows. A fit takes `values` as it is.

    So a derived column gives the same fit as its expression would inside the formula: nothing is
    rounded on the way, and the bound on its input rounding, which finds collinearity, is kept.
    """

    def __init__(self, values: Column, missing: list[int]) -> None:
        self.values, self.missing = values, missing  # `values` has 0 in the missing rows

    @cached_property
    def _plain(self) -> list[Any]:
        values = self.values
        cells: list[Any] = list(values.numerators) if values.denominator == 1 else values.floats()
        for row in self.missing:
            cells[row] = None
        return cells

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._plain)

    def __getitem__(self, rows: Any) -> Any:
        if not isinstance(rows, slice):
            return self._plain[rows]
        taken, gaps = range(len(self))[rows], set(self.missing)
        missing = [position for position, row in enumerate(taken) if row in gaps]
        return ComputedCells(self.values.take(taken), missing)


class Digits(NamedTuple):
    whole: list[int]  # each value times 10 to the power `places`
    places: int
    other_rows: list[int]  # those that hold anything else; their value is 0
    is_long: bool


def read_digits(cells: Sequence[str], decimal: str = ".") -> Digits:
    """The exact value of each cell that is made of digits, a sign, a mark and an exponent.

    The cells are joined into one string, so that each step is a single call and not a loop. With
    every digit turned into 0, what is left of a cell is its shape (-0.00, say), and shapes are few.

    >>> read_digits(["1.5", "-0.25", "NA", "3"])
    Digits(whole=[150, -25, 0, 300], places=2, other_rows=[2], is_long=False)
    """
    text = "\n".join(cells).encode("ascii", "replace")
    shape = text.translate(_TO_SHAPE)
    if b"0" not in shape:  # labels
        return Digits([0] * len(cells), 0, list(range(len(cells))), False)
    is_whole = b"." not in shape
    if (decimal == "." or is_whole) and not shape.translate(None, b"0.-\n"):
        with suppress(ValueError):  # an empty cell, or one like 1-2
            if short := _short(cells, shape):
                return short
    shapes, point = shape.split(b"\n"), decimal.encode()
    if len(shapes) > len(cells):  # a cell holds a line break
        return read_digits([cell.replace("\n", " ") for cell in cells], decimal)
    digits = text.replace(point, b"").split(b"\n")
    places = {shape: _decimal_places(shape, point) for shape in set(shapes)}
    other_shapes = {shape for shape, count in places.items() if count < 0}
    other_rows, exponents = [], {}
    if other_shapes:
        places.update({shape: _mantissa_places(shape, point) for shape in other_shapes})
        for row in compress(range(len(cells)), map(other_shapes.__contains__, shapes)):
            if places[shapes[row]] < 0:
                digits[row] = b"0"
                other_rows.append(row)
            else:
                digits[row], _, power = digits[row].lower().partition(b"e")
                exponents[row] = int(power) - places[shapes[row]]
    # Each cell is now a whole number. What remains is to give them all the same decimal places.
    mantissas = whole = list(map(int, digits))
    long_shapes = {shape for shape, count in places.items() if count > 0 and len(shape) > 15}
    candidates = compress(whole, map(long_shapes.__contains__, shapes)) if long_shapes else ()
    is_long = any(map(le, repeat(LONG), map(abs, candidates)))
    most = max(0, *places.values(), -min(exponents.values(), default=0))
    if any(0 <= count < most for count in places.values()):
        factors = {shape: 10 ** (most - max(count, 0)) for shape, count in places.items()}
        whole = list(map(mul, whole, map(factors.__getitem__, shapes)))
    powers = {exponent: 10 ** (most + exponent) for exponent in set(exponents.values())}
    for row, exponent in exponents.items():
        whole[row] = mantissas[row] * powers[exponent]
    return Digits(whole, most, other_rows, is_long)


def _short(cells: Sequence[str], shape: bytes) -> Digits | None:
    """Up to 14 digits survive a trip through a float, and Python reads floats faster than ints."""
    if b"0" * 9 in shape:  # up to 8 digits before the point, and up to 6 after it
        return None
    places = 0
    while b".0" + b"0" * places in shape:
        places += 1
    if places > 6:
        return None
    scale = 10.0**places
    return Digits([floor(value * scale + 0.5) for value in map(float, cells)], places, [], False)


def _decimal_places(shape: bytes, point: bytes) -> int:
    """The digits after the point in an ordinary number; −1 for any other shape."""
    bare = shape.strip(b" ")
    unsigned = bare[1:] if bare.startswith((b"+", b"-")) else bare
    whole, _, part = unsigned.partition(point)
    return len(part) if (whole + part).isdigit() and len(shape) <= MOST_DIGITS else -1


def _mantissa_places(shape: bytes, point: bytes) -> int:
    """The same for a number with an exponent of one or two digits."""
    mantissa, _, exponent = shape.lower().partition(b"e")
    is_small = exponent in (b"0", b"00", b"+0", b"+00", b"-0", b"-00")
    return _decimal_places(mantissa, point) if is_small and mantissa[-1:] != b" " else -1
