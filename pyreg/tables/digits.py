"""Read a column of ordinary decimals as integers, quickly. The speed tricks of text live here.

The cells are joined into one string, so that each step is a single call and not a loop. With every
digit turned into 0, what is left of a cell is its shape (-0.00, say), and shapes are few.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress, repeat
from math import floor
from operator import le, mul
from typing import NamedTuple

from .cells import MOST_DIGITS

LONG = 10**14  # a decimal with this many digits was most likely rounded from a float
_TO_SHAPE = bytes.maketrans(b"123456789", b"000000000")


class Digits(NamedTuple):
    whole: list[int]  # each value times 10 to the power `places`
    places: int
    other_rows: list[int]  # those that hold anything else; their value is 0
    is_long: bool


def read_digits(cells: Sequence[str], decimal: str = ".") -> Digits:
    """The exact value of each cell that is made of digits, a sign, a mark and an exponent.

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
