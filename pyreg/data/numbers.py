"""Read a column as exact numbers, or find that it is text."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from operator import mul
from typing import Any, NamedTuple

from ..errors import DataError
from ..numeric.rounding import DOUBLE, EXACT, FIFTEEN_DIGITS, SINGLE, Rounding
from ..numeric.scaled import Scaled
from .cells import MOST_DIGITS, MOST_EXPONENT, plain, spelled
from .column import Column
from .misreads import not_a_number, refuse_disguised_numbers, stray_word

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_LARGEST_BITS = (10 ** (MOST_DIGITS + MOST_EXPONENT)).bit_length()


class Numbers(NamedTuple):
    """A column's values, with 0 in the rows that are `missing` or hold `words`."""

    values: Scaled
    missing: list[int]
    words: list[int]

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.values) - len(self.missing) - len(self.words)


def read_numbers(column: Column) -> Numbers:
    """The numbers of a column that is all numbers, or else all words, apart from missing cells."""
    numbers = scan(column)
    if numbers.words:
        refuse_disguised_numbers(column, numbers.words)
        if numbers.count:
            others = {*numbers.words, *numbers.missing}
            number = next(row for row in range(len(column.cells)) if row not in others)
            raise stray_word(column.cite(numbers.words[0]), column.place(number), column.name)
    return numbers


def require_numbers(column: Column, numbers: Numbers | None = None) -> Numbers:
    numbers = numbers or read_numbers(column)
    if numbers.words:
        raise not_a_number(column, numbers.words[0])
    return numbers


def scan(column: Column) -> Numbers:
    """Sort the cells into numbers, words and missing, and pass no judgement on the mixture."""
    cells = column.cells
    kinds = set(map(type, cells))
    if kinds == {str}:
        return _from_text(column, cells)
    if kinds == {float} and math.isfinite(sum(cells)):
        return Numbers(_from_floats(column, cells), [], [])
    if kinds <= {int, bool}:
        return Numbers(_bounded(column, Scaled(list(map(int, cells)))), [], [])
    return _from_mixture(column)


def plain_cells(column: Column) -> list[Any]:
    cells: list[Any] = []
    try:
        for cell in column.cells:
            cells.append(cell if type(cell) in (int, str) else plain(cell))
    except DataError as cause:
        raise DataError(f"{column.cite(len(cells))}, but {cause}.") from None
    return cells


def _from_mixture(column: Column) -> Numbers:
    """Each kind of cell is read as a column of its own, with zeros for the others."""
    cells = plain_cells(column)
    kinds = set(map(type, cells))
    missing = [row for row, cell in enumerate(cells) if cell is None]
    words: list[int] = []
    exact = [cell if isinstance(cell, int | Fraction) else 0 for cell in cells]
    parts = [_bounded(column, Scaled.from_fractions(exact))]
    if float in kinds:
        floats = [cell if type(cell) is float else 0.0 for cell in cells]
        if math.inf in map(abs, floats):
            raise not_a_number(column, list(map(abs, floats)).index(math.inf))
        parts.append(_from_floats(column, floats))
    if str in kinds:
        text = _from_text(column, [cell if type(cell) is str else "0" for cell in cells])
        parts.append(text.values)
        missing, words = sorted(missing + text.missing), text.words
    total, rounding = parts[0], EXACT
    for part in parts[1:]:
        total, rounding = total + part, rounding.widest(part.rounding)
    return Numbers(Scaled(total.numerators, total.denominator, rounding), missing, words)


def _bounded(column: Column, values: Scaled) -> Scaled:
    if values.bits() > _LARGEST_BITS and values.largest() > 1 << _LARGEST_BITS:
        row = max(range(len(values)), key=lambda row: abs(values.numerators[row]))
        raise DataError(
            f"Column {column.name!r:.80} has a number of more than {MOST_DIGITS + MOST_EXPONENT} "
            f"digits in {column.place(row)}. Measure it in other units."
        )
    return values


def _from_floats(column: Column, floats: Sequence[float]) -> Scaled:
    """Floats are taken as rounded, unless they are whole and small enough to be exact."""
    values = Scaled.from_floats(floats)
    error, bits = (SINGLE, 24) if column.style.is_single else (DOUBLE, 53)
    if values.denominator > 1 or values.bits() > bits:
        values.rounding = Rounding.of(column.name, error)
    return values


def _from_text(column: Column, cells: Sequence[str]) -> Numbers:
    """Cells of one shape (-0.00, say) differ only in their digits, so each shape is parsed once."""
    point = column.style.decimal.encode()
    text = "\n".join(cells).encode("ascii", "replace")
    shapes = text.translate(_DIGITS_TO_ZERO).split(b"\n")
    if len(shapes) > len(cells):
        return _from_text(column, [cell.replace("\n", " ") for cell in cells])
    digits = text.replace(point, b"").split(b"\n")
    places = {shape: _decimal_places(shape, point) for shape in set(shapes)}
    numbers = Numbers(Scaled([]), [], [])
    unusual: dict[int, tuple[int, int]] = {}
    odd_shapes = {shape for shape, count in places.items() if count < 0}
    if odd_shapes:
        odd_rows = list(compress(range(len(cells)), map(odd_shapes.__contains__, shapes)))
        unusual = _read_singly(column, cells, odd_rows, numbers)
        for row in odd_rows:
            digits[row] = b"0"
    if any(mark[-1:].isdigit() for mark in column.style.missing):  # a code such as -999
        for row, cell in enumerate(cells):
            if places[shapes[row]] >= 0 and cell.strip() in column.style.missing:
                numbers.missing.append(row)
                digits[row] = b"0"
    most = max(0, *places.values(), *(-exponent for _, exponent in unusual.values()))
    whole = list(map(int, digits))
    rounding = EXACT
    if most or unusual:
        significant = [*map(abs, (m for m, _ in unusual.values())), 0]
        is_long = max(significant) >= 10**14 or max(map(abs, whole)) >= 10**14
        rounding = Rounding.of(column.name, FIFTEEN_DIGITS if is_long else 0.0)
    if any(0 <= count < most for count in places.values()):
        factors = {shape: 10 ** (most - max(count, 0)) for shape, count in places.items()}
        whole = list(map(mul, whole, map(factors.__getitem__, shapes)))
    for row, (mantissa, exponent) in unusual.items():
        whole[row] = mantissa * 10 ** (most + exponent)
    return numbers._replace(values=Scaled(whole, 10**most, rounding))


@lru_cache(maxsize=1024)
def _decimal_places(shape: bytes, point: bytes) -> int:
    """The digits after the point in an ordinary number; −1 for any other shape."""
    match = re.fullmatch(rb" *[+-]?(0*)(?:%b(0*))? *" % re.escape(point), shape[: MOST_DIGITS + 1])
    if not match or not (match[1] or match[2]) or len(shape) > MOST_DIGITS:
        return -1
    return len(match[2] or b"")


def _read_singly(
    column: Column, cells: Sequence[str], rows: list[int], found: Numbers
) -> dict[int, tuple[int, int]]:
    """Mantissa and exponent for those rows that hold numbers. The others are added to `found`."""
    unusual = {}
    seen: dict[str, tuple[int, int] | None] = {}
    for row in rows:
        cell = cells[row].strip()
        if cell in column.style.missing:
            found.missing.append(row)
            continue
        try:
            number = (
                seen[cell] if cell in seen else seen.setdefault(cell, spelled(cell, column.style))
            )
        except DataError as cause:
            raise DataError(f"{column.cite(row)}, but {cause}. Correct or rescale it.") from None
        if number is None:
            found.words.append(row)
        else:
            unusual[row] = number
    return unusual
