"""A column's cells as the user gave them, and what one holds: a number, a word or nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from ..errors import DataError, quote, shorten

MISSING_MARKS = frozenset(
    [
        *("", ".", "..", "...", ":", "NA", "N/A", "n/a", "n.a.", "N.A.", "#N/A", "#NA", "<NA>"),
        *("NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", "\\N"),
    ]
)

Parsed = TypeVar("Parsed")

MOST_DIGITS = 400
MOST_EXPONENT = 400
TRUTH_VALUES = {"TRUE": 1, "True": 1, "true": 1, "FALSE": 0, "False": 0, "false": 0}
Cell: TypeAlias = int | float | Fraction | Decimal | str | None
BUILT_IN_TYPES = frozenset([int, bool, float, Fraction, str, type(None)])
# Other libraries' types are known by name, so that none of the libraries need be imported.
_MISSING_TYPES = ("NAType", "NaTType", "MaskedConstant", "JsNull")
_LABEL_TYPES = ("Period", "Interval", "UUID")
_NUMBER = r"([+-]?)([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?"
# Typographers' minus and spaces, and the full-width digits of East Asian keyboards.
_TO_ASCII = str.maketrans("−\u00a0\u202f\u2009’０１２３４５６７８９．，－＋", "-   '0123456789.,-+")


class Style(NamedTuple):
    """How a column is read. It is settled once, so that every part of the column is read alike."""

    # How its text is written:
    decimal: str = "."
    thousands: str = ""  # empty until the data or an option show which mark is which
    missing: frozenset[str] = MISSING_MARKS
    dates: str = ""  # a choice of the option dates=, such as "dmy"
    guesses_na: bool = True  # no option says whether NA is a label, so the other labels decide
    is_logical: bool = False  # it holds only TRUE and FALSE, which count as 1 and 0
    # What its type says:
    cell_type: type | None = None  # the type of every cell, where that is known
    is_single: bool = False  # floats that were held in single precision
    is_half: bool = False  # or in half precision
    is_category: bool = False  # declared categorical, even if its values are numbers
    levels: tuple[str, ...] = ()  # the labels in their declared order, if they have one
    value_labels: tuple[tuple[str, str], ...] = ()  # each number's name as a level, as in Stata
    # Where it came from:
    file: str = ""
    passed_over: str = ""  # a sentence on the file's lines that are no observations


PLAIN = Style()


class RawColumn(NamedTuple):
    """`places` has each cell's line in its file or, without a file, its row counting from 1."""

    name: str
    cells: Sequence[Any]
    places: Sequence[int]
    style: Style = PLAIN
    readings: dict[object, Any] | None = None  # see `for_many_fits`

    @staticmethod
    def of(name: str, cells: Sequence[Any], style: Style = PLAIN) -> RawColumn:
        return RawColumn(name, cells, range(1, len(cells) + 1), style)

    def part(self, rows: slice) -> RawColumn:
        return self._replace(cells=self.cells[rows], places=self.places[rows], readings=None)

    def for_many_fits(self) -> RawColumn:
        """The same column, which keeps whatever is read from it."""
        return self if self.readings else self._replace(readings={})

    def read(self, reader: Callable[..., Parsed], *options: object) -> Parsed:
        """What the reader makes of the cells. It may be shared, and must not be changed."""
        readings = {} if self.readings is None else self.readings
        key = reader.__name__, options, self.name, self.style
        if key not in readings:
            readings[key] = reader(self, *options)
        return cast(Parsed, readings[key])

    def place(self, row: int) -> str:
        if self.style.file:
            return f"line {self.places[row]} of {shorten(self.style.file)}"
        return f"row {self.places[row]}"

    def cite(self, row: int) -> str:
        """The start of a message about one cell."""
        return f"Column {quote(self.name)} has {quote(self.cells[row])} in {self.place(row)}"


def plain(cell: Any) -> Cell:
    """Any library's scalar as a built-in one. A date becomes its ISO text, which has one reading.

    >>> plain(float("nan")), plain(Decimal("1.125")), plain(True)
    (None, Decimal('1.125'), True)
    """
    kind = type(cell)
    if isinstance(cell, float):
        if hasattr(cell, "text"):  # read_csv's floats remember the decimal that was written
            return Decimal(cell.text)
        return None if math.isnan(cell) else float(cell)
    if kind in BUILT_IN_TYPES:
        return cell  # type: ignore[no-any-return]
    if isinstance(cell, Decimal):
        return None if cell.is_nan() else Decimal(cell)
    if kind.__name__ in _MISSING_TYPES:
        return None
    if kind.__name__ in ("datetime64", "timedelta64") and str(cell) == "NaT":
        return None
    if kind.__name__ == "timedelta64" or hasattr(cell, "total_seconds"):
        raise DataError("a duration needs a unit. Divide the column by one, such as a day")
    if kind.__name__ == "datetime64":
        return re.sub(r"T00(:00)*(\.0*)?$", "", str(cell))
    if hasattr(cell, "isoformat"):
        return str(cell.isoformat()).removesuffix("T00:00:00")
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, Real):
        return plain(float(cell))
    if isinstance(cell, Enum):
        return str(cell.value) if isinstance(cell, str) else cell.name
    if isinstance(cell, str) or kind.__name__ in _LABEL_TYPES:
        return str(cell)
    if hasattr(cell, "as_py"):  # Arrow
        return plain(cell.as_py())
    if getattr(cell, "shape", None) == () and type(cell.item()) is not kind:  # numpy
        return plain(cell.item())
    raise DataError(f"a cell must be one number, label or date, not a {kind.__name__}. Convert it")


def plain_cells(column: RawColumn) -> list[Any]:
    cells: list[Any] = []
    try:
        cells.extend(map(plain, column.cells))
    except DataError as cause:
        raise DataError(f"{column.cite(len(cells))}, but {cause}.") from None
    return cells


def spelled(text: str, style: Style) -> tuple[int, int] | None:
    """The integers (m, e) for which the text spells m × 10ᵉ, or None if it is not a number.

    >>> spelled("-1.25e3", Style()), spelled("1 200,5", Style(decimal=",")), spelled("n", Style())
    ((-125, 1), (12005, -1), None)
    """
    text = text.strip()
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    if style.is_logical and text in TRUTH_VALUES:
        return TRUTH_VALUES[text], 0
    for mark in " '" + style.thousands:  # a space or an apostrophe is never a decimal mark
        if mark in text and _is_grouped(text, mark):
            text = text.replace(mark, "")
    if style.decimal != ".":
        if "." in text:
            return None
        text = text.replace(style.decimal, ".")
    match = re.fullmatch(_NUMBER, text)
    if not match or not (match[2] or match[3]):
        return None
    sign, whole, part, exponent = match.groups("")
    if len(whole + part) > MOST_DIGITS:
        raise DataError(f"a number may have at most {MOST_DIGITS} digits")
    if len(exponent) > 9 or abs(int(exponent or 0)) > MOST_EXPONENT:
        raise DataError(f"a number's exponent must lie within ±{MOST_EXPONENT}")
    return int(sign + whole + part), int(exponent or 0) - len(part)


def value_of(text: str, style: Style) -> Fraction | None:
    parts = spelled(text, style)
    return None if parts is None else parts[0] * Fraction(10) ** parts[1]


def _is_grouped(text: str, mark: str) -> bool:
    """Whether the mark sets off thousands: 1,234,567 or, as in India, 12,34,567."""
    groups = rf"(?:(?:[{mark}]\d{{3}})*|(?:[{mark}]\d\d)*)[{mark}]\d{{3}}"
    return bool(re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}{groups}(?:(?![{mark}])[.,]\d*)?", text))


def as_category(name: str) -> str:
    """How a formula says that this column holds labels."""
    return f"C({shorten(name)})" if name.isidentifier() else f"C(`{shorten(name)}`)"
