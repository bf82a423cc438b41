"""Read a column as the labels of categories, clusters or entities."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from ..errors import DataError, quote
from ..guard_digits import working_digits
from .cells import MOST_DIGITS, Cell, spelled, value_of
from .column import PLAIN, RawColumn, Style
from .numbers import plain_cells

_KEEPS_SPELLING = r"[+-]?0\d.*|\d+[eE]\d+"  # identifiers such as 007 and 12E3
_PUNCTUATION = r"(?<!\d)[\s_.,'’]|[\s_.,'’](?!\d)|(?<=[^\W\d])-(?=\w)"


def read_labels(column: RawColumn, merge: bool = False) -> list[str | None]:
    """Each cell's label, or None where it is missing. `merge` ignores case and punctuation."""
    return column.read(_labels, merge)


def _labels(column: RawColumn, merge: bool) -> list[str | None]:
    is_plain = set(map(type, column.cells)) <= {str, int}
    cells = column.cells if is_plain else plain_cells(column)
    labels = {cell: label_of(cell, column.style, merge) for cell in set(cells)}
    return list(map(labels.__getitem__, cells))


def labels_with_codes(column: RawColumn) -> list[str | None]:
    """The labels of a whole column, in which NA is one of them if it stands among codes."""
    labels = read_labels(column)
    if None in labels and are_codes({label for label in labels if label}):
        return read_labels(column._replace(style=column.style.with_na_as_label()))
    return labels


def label_of(cell: Cell, style: Style = PLAIN, merge: bool = False) -> str | None:
    """One spelling for each level: 1 and 1.0 are the same, but 007 and 07 are not.

    >>> [label_of(cell) for cell in (1, 1.0, "1.0", "007", " north ", "NA")]
    ['1', '1', '1', '007', 'north', None]
    """
    if cell is None:
        return None
    if type(cell) is int and 0 <= cell < 1e18:  # the usual identifier needs none of the rest
        return None if str(cell) in style.missing else str(cell)
    if isinstance(cell, int | Fraction) and max(abs(cell.numerator), cell.denominator) >> 1300:
        raise DataError(f"A label that is a number must have fewer than {MOST_DIGITS} digits.")
    if isinstance(cell, Fraction):
        cell = cell.numerator if cell.denominator == 1 else str(cell)
    if not isinstance(cell, str):
        cell, style = repr(cell), PLAIN._replace(missing=style.missing)
    text = composed(cell.strip())
    if text in style.missing:
        return None
    if text.isdigit() or (text[-1:].isdigit() and re.fullmatch(_KEEPS_SPELLING, text)):
        return text
    try:
        number = spelled(text, style)
    except DataError:  # too long for a number, but a fine label
        return text
    if number is None:
        return folded(text) if merge else text
    with working_digits(MOST_DIGITS):
        return f"{Decimal(number[0]).scaleb(number[1]).normalize():f}"


def typed_label(text: str, merge: bool) -> str:
    """The label that a formula's text names. Typed there, even NA is a label."""
    return label_of(text, merge=merge) or text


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


def are_codes(labels: Collection[str]) -> bool:
    """Whether these look like codes (US, DE, APAC), among which NA is one more and not a gap."""
    return (
        all(label.isalpha() and label.isupper() and len(label) <= 5 for label in labels)
        and any(len(label) == 2 for label in labels)
        and not set(labels) <= {"YES", "NO"}
    )
