"""Read a column as the labels of categories, clusters or entities."""

from __future__ import annotations

import re
import struct
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from ..errors import DataError, quote
from ..guard_digits import working_digits
from .cells import MOST_DIGITS, PLAIN, Cell, RawColumn, Style, plain_cells, spelled, value_of

_KEEPS_SPELLING = r"[+-]?0\d(.*\d)?|\d+[eE]\d+"  # identifiers such as 007 and 12E3
# Spaces and punctuation, but not between digits, where they tell 1.5 from 15.
_PUNCTUATION = r"(?<!\d)[\s_.,'’]|[\s_.,'’](?!\d)|(?<=[^\W\d])-(?=\w)"
_TOO_LONG = 10**MOST_DIGITS


def read_labels(column: RawColumn, merge: bool = False) -> list[str | None]:
    """Each cell's label, or None where it is missing. `merge` ignores case and punctuation."""
    return column.read(_labels, merge)


def _labels(column: RawColumn, merge: bool) -> list[str | None]:
    is_plain = set(map(type, column.cells)) <= {str, int}
    cells = column.cells if is_plain else plain_cells(column)
    labels = {cell: label_of(cell, column.style, merge) for cell in set(cells)}
    if names := dict(column.style.value_labels):
        labels = {cell: names.get(code or "", code) for cell, code in labels.items()}
        labels = {cell: name and folded(name) for cell, name in labels.items()} if merge else labels
    return list(map(labels.__getitem__, cells))


def label_of(cell: Cell, style: Style = PLAIN, merge: bool = False) -> str | None:
    """One spelling for each level: 1 and 1.0 are the same, but 007 and 07 are not.

    >>> [label_of(cell) for cell in (1, 1.0, "1.0", "007", " north ", "NA")]
    ['1', '1', '1', '007', 'north', None]
    """
    if cell is None:
        return None
    if type(cell) is int and 0 <= cell < 1e18:  # the usual identifier needs none of the rest
        return None if str(cell) in style.missing else str(cell)
    if isinstance(cell, int | Fraction) and max(abs(cell.numerator), cell.denominator) >= _TOO_LONG:
        raise DataError(f"A label that is a number must have fewer than {MOST_DIGITS} digits.")
    if type(cell) is float and (style.is_single or style.is_half) and not cell.is_integer():
        shorter = (float(f"{cell:.{digits}g}") for digits in range(1, 10))  # 3.3, not 3.29999995
        cell = next((number for number in shorter if as_held(number, style) == cell), cell)
    # A typed number prints with a point, however the column's text is written.
    form = style if isinstance(cell, str) else PLAIN
    text = composed(str(cell).strip())
    if text in style.missing:
        return None
    if text.isdigit() or text.isalpha():
        return folded(text) if merge else text
    if isinstance(cell, str) and re.fullmatch(_KEEPS_SPELLING, text):
        return text
    try:
        number = spelled(text, form)
    except DataError:  # too long for a number, but a fine label
        return text
    if number is None:
        return folded(text) if merge else text
    with working_digits(MOST_DIGITS):
        label = f"{Decimal(number[0]).scaleb(number[1]).normalize():f}"
    return None if label in style.missing else label


def as_held(value: float, style: Style) -> float:
    """The value, rounded to the precision of the column's floats."""
    code = "e" if style.is_half else "f" if style.is_single else "d"
    try:
        return float(struct.unpack(code, struct.pack(code, value))[0])
    except OverflowError:
        return float("inf")


def typed_label(text: str, merge: bool, style: Style = PLAIN) -> str:
    """The label that a formula's text names. Typed there, even NA is a label."""
    text = dict(style.value_labels).get(text, text)
    return label_of(text, Style(missing=frozenset()), merge) or text


def composed(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """The text with each accent joined to its letter, as most keyboards type it."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize(form, text)


def level_order(label: str) -> tuple[bool, Fraction, str]:
    """Numbers sort first, by value and then by spelling; words follow."""
    try:
        value = value_of(label, PLAIN)
    except DataError:
        value = None
    return value is None, value or Fraction(0), label


def in_order(labels: Collection[str], declared: Sequence[str] = ()) -> list[str]:
    """The levels in the order that the data declare, and any others after them.

    >>> in_order({"high", "low"}, ["low", "mid", "high"]), in_order({"10", "9", "a"})
    (['low', 'high'], ['9', '10', 'a'])
    """
    # Labels may have been merged, and then stand in their folded spelling.
    places = {folded(label): place for place, label in enumerate(declared)}
    places.update({label: place for place, label in enumerate(declared)})
    return sorted(labels, key=lambda label: (places.get(label, len(declared)), level_order(label)))


def folded(label: str) -> str:
    """A label without what a typist varies: case, spaces and punctuation. A+ and A- stay apart."""
    if label.isdigit():
        return label
    return re.sub(_PUNCTUATION, "", composed(label, "NFKC").casefold())


def refuse_look_alikes(name: str, places: Mapping[str, str]) -> None:
    """Refuse levels such as "North" and "north", which are more often a slip than two groups."""
    seen: dict[str, str] = {}
    for label in places:
        other = seen.setdefault(folded(label), label)
        if other != label:
            raise DataError(
                f"Column {quote(name)} has the labels {quote(other)} ({places[other]}) and "
                f"{quote(label)} ({places[label]}), which differ only in case or punctuation. "
                'Pass labels="merge" if they are one group, or labels="distinct" if they are two.'
            )


def is_code(label: str) -> bool:
    return label.isalpha() and label.isupper() and len(label) <= 5


def are_codes(labels: Collection[str]) -> bool:
    """Whether these look like codes (US, DE, APAC), among which NA is one more and not a gap."""
    return (
        all(map(is_code, labels))
        and any(len(label) == 2 for label in labels)
        and not set(labels) <= {"YES", "NO"}
    )
