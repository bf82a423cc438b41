"""Settle how a column's text is written, once for the whole column.

A user's option comes first, then what the column itself shows, and then, for new rows, the way the
fit's own column was read. What none of them settles is left open, and a cell that depends on it is
refused when it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from .cells import TRUTH_VALUES
from .column import MISSING_MARKS, Style
from .labels import are_codes, is_code
from .options import OTHER_MARK, ReadOptions

# As a decimal mark, this lets no cell with a point or a comma pass for a number.
NO_DECIMAL_MARK = "\0"

_NOT_DIGITS = str.maketrans("", "", ".,'’ \u00a0\u202f")  # that a number may have among its digits


def settled(
    style: Style,
    parts: Callable[[], Iterable[Sequence[str]]],
    options: ReadOptions,
    learnt: Style | None = None,
    may_hold_na: Callable[[], bool] = lambda: True,
) -> Style:
    """The style of a column whose text cells `parts` gives, a block at a time.

    The first value says which question to ask, and the answer seldom needs more than one block.
    """
    style = _with_missing_marks(style, options, learnt)
    style, missing = style._replace(dates=options.dates or style.dates), style.missing
    values = (cell.strip() for cell in chain.from_iterable(parts()))
    first = next((value for value in values if value not in missing), "")

    def distinct() -> Iterator[set[str]]:
        return (set(map(str.strip, set(part))) - missing for part in parts())

    mark = options.decimal or ""
    if first in TRUTH_VALUES:
        style = style._replace(is_logical=all(found <= TRUTH_VALUES.keys() for found in distinct()))
    elif is_code(first):
        is_open = style.guesses_na and not learnt and may_hold_na()
        if is_open and _has_na_among_codes(parts(), missing):
            style = style._replace(missing=missing - {"NA"})
    elif first.count("/") == 2 or first.count(".") == 2 or first.count("-") >= 2:
        from .dates import order_of_dates

        style = style._replace(dates=style.dates or order_of_dates(first, distinct()))
    if any(map(str.isdigit, first)) and not mark:
        mark = decimal_mark(next(iter(parts())))
        if mark == "," and style.decimal == ".":
            mark = ""  # in memory, or in a file of commas, 1,5 could also be a list
    if learnt:
        style = style._replace(dates=style.dates or learnt.dates)
        if learnt.thousands and not mark:
            return style._replace(decimal=learnt.decimal, thousands=learnt.thousands)
    style = with_decimal_mark(style, mark) if mark else style
    return style._replace(thousands="_") if options.thousands == "_" else style


def _with_missing_marks(style: Style, options: ReadOptions, learnt: Style | None) -> Style:
    missing = options.missing_marks(style.missing)
    if learnt:  # new rows may bring further marks, if they came from read_csv
        missing = learnt.missing | (missing - MISSING_MARKS)
        return style._replace(missing=missing, guesses_na=learnt.guesses_na)
    is_told = "NA" in (options.missing or ()) or "NA" not in options.missing_marks()
    return style._replace(missing=missing, guesses_na=style.guesses_na and not is_told)


def with_decimal_mark(style: Style, mark: str) -> Style:
    """Once one mark is known to be the decimal mark, the other can only set off thousands."""
    return style._replace(decimal=mark, thousands=OTHER_MARK.get(mark, ""))


def decimal_mark(cells: Sequence[str]) -> str:
    """That of the first number which shows it. 1,234 and 1.234 do not: either could be thousands.

    >>> [decimal_mark([cell]) for cell in ("1,5", "0.125", "1,234.5", "1.234.567", "1,234")]
    [',', '.', '.', ',', '']
    """
    text = "\n".join(cells)
    if "." not in text and "," not in text:
        return ""
    for cell in cells:
        if "." not in cell and "," not in cell:
            continue
        number, _, exponent = cell.strip().lstrip("+-−").lower().partition("e")
        digits = number.translate(_NOT_DIGITS) + exponent.lstrip("+-")
        if not (number[-1:].isdigit() and digits.isdigit()):
            continue
        last = max(".,", key=number.rfind)
        whole, _, part = number.rpartition(last)
        could_be_thousands = len(part) == 3 and not exponent and not whole.startswith("0")
        if last in whole:  # a number has one decimal mark at most
            if could_be_thousands:
                return OTHER_MARK[last]
        elif not (could_be_thousands and 1 <= len(whole) <= 3):
            return last
    return ""


def _has_na_among_codes(parts: Iterable[Sequence[str]], missing: frozenset[str]) -> bool:
    labels: set[str] = set()
    for part in parts:
        labels.update(map(str.strip, set(part)))
        if not all(map(is_code, labels - missing)):
            return False
    return "NA" in labels and are_codes(labels - missing)
