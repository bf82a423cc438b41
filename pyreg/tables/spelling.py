"""How a column's text is written: its decimal mark, its order of dates, and its missing values.

`settled` decides this once for a whole column. A user's option comes first, then what the column
itself shows, and then, for new rows, the way the fit's own column was read. What none of them
settles is left open, and a cell that depends on it is refused when it is read.

`Spelling` remembers it for a fit, and finds the misreadings that no one block can show. The blocks
may be an Accumulator's chunks, which no source ever sees together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from ..errors import DataError, listing, shorten
from .cells import MISSING_MARKS, TRUTH_VALUES, RawColumn, Style, as_category
from .labels import are_codes, is_code, refuse_look_alikes
from .numbers import Numbers, stray_word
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
        style = style._replace(value_labels=style.value_labels or learnt.value_labels)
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


class Spelling:
    """That of each block adds up to that of the whole. Each part is kept by the column's name."""

    def __init__(self) -> None:
        self.styles: dict[str, Style] = {}  # new rows are read by these
        self.passed_over: list[str] = []  # a sentence for each file
        self.words: dict[str, dict[str, str]] = {}  # each label in words, and its first place
        self.first_word: dict[str, str] = {}
        self.first_number: dict[str, str] = {}
        self.has_na: set[str] = set()  # NA stood among labels, and was guessed to be missing

    @staticmethod
    def of(
        frame: Mapping[str, RawColumn],
        read_as_numbers: Mapping[str, Numbers],
        read_as_labels: Mapping[str, list[str | None]],
    ) -> Spelling:
        spelling = Spelling()
        spelling.passed_over = lines_passed_over(frame)
        for name, column in frame.items():
            spelling.styles[name] = column.style._replace(cell_type=None, file="", passed_over="")
        for name, numbers in read_as_numbers.items():
            if numbers.words:
                spelling.first_word[name] = frame[name].cite(numbers.words[0])
            elif numbers.count:
                missing = set(numbers.missing)
                first = next(row for row in range(len(numbers.values)) if row not in missing)
                spelling.first_number[name] = frame[name].place(first)
        for name, labels in read_as_labels.items():
            column = frame[name]
            first_rows = dict(zip(reversed(labels), reversed(range(len(labels)))))
            words = (label for label in dict.fromkeys(labels) if label and not label.isdigit())
            spelling.words[name] = {word: column.place(first_rows[word]) for word in words}
            gaps = (cell for cell, label in zip(column.cells, labels) if label is None)
            may_hide_na = None in first_rows and column.style.guesses_na
            if may_hide_na and any(isinstance(c, str) and c.strip() == "NA" for c in gaps):
                spelling.has_na.add(name)
        return spelling

    def include(self, other: Spelling) -> None:
        """Take in that of further rows. If the two conflict, nothing changes."""
        first_word = other.first_word | self.first_word
        first_number = other.first_number | self.first_number
        for name in first_word.keys() & first_number.keys():
            raise stray_word(first_word[name], first_number[name], name)
        self.first_word, self.first_number = first_word, first_number
        self.has_na |= other.has_na
        self.passed_over = list(dict.fromkeys(self.passed_over + other.passed_over))
        for name, style in other.styles.items():
            self.styles[name] = _combined(self.styles.get(name, style), style)
        for name, places in other.words.items():
            mine = self.words.setdefault(name, {})
            mine.update({label: place for label, place in places.items() if label not in mine})

    def settled_styles(self) -> dict[str, Style]:
        """Those which earlier chunks have shown, and by which a later one can be read."""
        return {
            name: style
            for name, style in self.styles.items()
            if style.thousands or style.dates or "NA" not in style.missing
        }

    def require_one_reading_of_na(self) -> None:
        """A chunk may have guessed otherwise than all the rows together would."""
        doubtful = []
        for name, places in self.words.items():
            is_among_codes = are_codes(places.keys() - {"NA"})
            is_label = "NA" in places and self.styles[name].guesses_na
            if (is_among_codes and name in self.has_na) or (is_label and not is_among_codes):
                doubtful.append(name)
        if doubtful:
            raise DataError(
                f"In {listing(doubtful)}, the chunks leave it unclear whether NA is a code like "
                'US. Pass not_missing="NA" if it is, or missing="NA" if it marks a missing value.'
            )

    def require_distinct_labels(self) -> None:
        for name, places in self.words.items():
            refuse_look_alikes(name, places)

    def notes(self) -> Iterator[str]:
        """What the printout says of the lines passed over, and of any guess about NA."""
        yield from self.passed_over
        if coded := [name for name in self.first_number if self.styles[name].value_labels]:
            yield (
                f"The numbers of {listing(coded)} were used, not the value labels. For a dummy "
                f"of each label, write {as_category(coded[-1])}."
            )
        for name in sorted(self.words):
            if name in self.has_na:
                yield (
                    f"In {shorten(name)}, NA was read as missing. "
                    'If it is a label, pass not_missing="NA".'
                )
            elif "NA" in self.words[name] and self.styles[name].guesses_na:
                yield (
                    f"In {shorten(name)}, NA was read as a code like the others. "
                    'If it marks a missing value, pass missing="NA".'
                )

    def to_json(self) -> dict[str, Any]:
        styles = {
            name: style._asdict() | {"missing": sorted(style.missing)}
            for name, style in self.styles.items()
        }
        return vars(self) | {"styles": styles, "has_na": sorted(self.has_na)}

    @staticmethod
    def from_json(state: Mapping[str, Any]) -> Spelling:
        spelling = Spelling()
        for name, fields in state["styles"].items():
            style = Style(**fields)
            style = style._replace(missing=frozenset(style.missing), levels=tuple(style.levels))
            labels = tuple((code, label) for code, label in style.value_labels)
            spelling.styles[name] = style._replace(value_labels=labels)
        spelling.passed_over, spelling.has_na = list(state["passed_over"]), set(state["has_na"])
        spelling.words = {name: dict(places) for name, places in state["words"].items()}
        spelling.first_word = dict(state["first_word"])
        spelling.first_number = dict(state["first_number"])
        return spelling


def lines_passed_over(frame: Mapping[str, RawColumn]) -> list[str]:
    """A sentence for each file behind these columns that had lines which are no observations."""
    return list(filter(None, dict.fromkeys(column.style.passed_over for column in frame.values())))


def _combined(earlier: Style, later: Style) -> Style:
    """A later chunk may settle what an earlier one left open, or declare further levels."""
    if later == earlier:
        return earlier
    numbers = earlier if earlier.thousands else later
    return earlier._replace(
        decimal=numbers.decimal,
        thousands=numbers.thousands,
        missing=earlier.missing if "NA" in later.missing else later.missing,
        dates=earlier.dates or later.dates,
        levels=tuple(dict.fromkeys(earlier.levels + later.levels)),
        value_labels=tuple(dict(later.value_labels + earlier.value_labels).items()),
    )
