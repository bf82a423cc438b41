"""What one cell holds: a number, a word or nothing."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ..errors import DataError
from .column import Style

MOST_DIGITS = 400
MOST_EXPONENT = 400

Cell: TypeAlias = int | float | Fraction | str | None
_NUMBER = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_MISSING_TYPES = ("NAType", "NaTType", "MaskedConstant")  # of pandas and numpy


def plain(cell: Any) -> Cell:
    """Any library's scalar as a built-in one. Decimals and dates become the text they spell."""
    kind = type(cell)
    if cell is None or kind in (int, str, bool, Fraction):
        return cell  # type: ignore[no-any-return]
    if isinstance(cell, float):
        return None if math.isnan(cell) else getattr(cell, "text", None) or float(cell)
    if kind.__name__ in _MISSING_TYPES:
        return None
    if kind.__name__ in ("datetime64", "timedelta64"):
        return None if str(cell) == "NaT" else re.sub(r"T00(:00)*(\.0*)?$", "", str(cell))
    if isinstance(cell, Decimal):
        return None if cell.is_nan() else str(cell)
    if hasattr(cell, "isoformat"):
        return str(cell.isoformat()).removesuffix("T00:00:00")
    if getattr(cell, "shape", None) == () and hasattr(cell, "item"):
        value = cell.item()
        return plain(float(cell) if type(value) is kind else value)
    if isinstance(cell, int | Fraction):
        return Fraction(cell) if isinstance(cell, Fraction) else int(cell)
    if isinstance(cell, list | tuple | dict | set | bytes | complex) or hasattr(cell, "shape"):
        raise DataError(f"a cell must be one number or label, not a {kind.__name__}")
    return str(cell)


def spelled(text: str, style: Style) -> tuple[int, int] | None:
    """The integers (m, e) for which the text spells m × 10ᵉ, or None if it is not a number.

    >>> spelled("-1.25e3", Style()), spelled("1,5", Style(decimal=",")), spelled("n", Style())
    ((-125, 1), (15, -1), None)
    """
    text = text.strip().replace("−", "-")
    if style.thousands == " ":  # typographers' spaces too
        text = text.replace("\u00a0", " ").replace("\u202f", " ")
    if style.thousands and style.thousands in text:
        mark = re.escape(style.thousands)
        if not re.fullmatch(
            rf"[+-]?[1-9][0-9]{{0,2}}({mark}[0-9]{{2,3}})*{mark}[0-9]{{3}}(\D\d*)?", text
        ):
            return None
        text = text.replace(style.thousands, "")
    if style.decimal != ".":
        text = text.replace(".", "?").replace(style.decimal, ".")
    match = _NUMBER.fullmatch(text)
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
