"""Find the lines that are no rows of the table: notes below it, and interruptions inside it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from itertools import groupby

from ..errors import DataError, listing, shorten
from .column import MISSING_MARKS
from .layout import Head
from .names import tidy
from .records import Record, is_numeral

_NOTE_WORDS = ("source:", "sources:", "note:", "notes:")
_NOTE_SIGNS = ("# ", "* ", "©", "```")
# A caller that must tell its user of every line passed over sets this to a dict, and finds in it
# the sentence on each file that has been read since.
SENTENCES_BY_FILE: ContextVar[dict[str, str]] = ContextVar("sentences by file")


def first_note(tail: list[Record], head: Head) -> int:
    """Where the notes start among a file's last rows; their number, if there are none.

    A note does not fit the columns. But nor may a bad row, so the first note must be plainly one.
    """
    size = len(head.layout.header)

    def in_place_of_numbers(row: Record) -> list[str]:
        cells = (row.cells[i].strip() for i in head.numeric if i < len(row.cells))
        return [cell for cell in cells if cell not in MISSING_MARKS and not is_numeral(cell)]

    def is_sparse(row: Record) -> bool:
        return len(row.cells) < size or len(row.filled) == 1 < size

    def could_be_note(row: Record) -> bool:
        is_misfit = is_sparse(row) or len(row.filled) > size or bool(in_place_of_numbers(row))
        first = row.filled[0]
        return first.lower().startswith(_NOTE_WORDS) or (is_misfit and not is_numeral(first))

    def is_plainly_note(above: Record, row: Record) -> bool:
        first, is_set_off = row.filled[0], above.next_line < row.line
        if is_set_off or first.lower().startswith(_NOTE_WORDS + _NOTE_SIGNS):
            return True
        if len(row.cells) < size and not any(map(is_numeral, row.cells)):
            return not head.layout.ragged
        has_prose = any(" " in c and not c[0].isdigit() for c in in_place_of_numbers(row))
        return is_sparse(row) and (has_prose or len(first.split()) >= 4)

    start = len(tail)
    while start > 1 and could_be_note(tail[start - 1]):
        start -= 1
    while start < len(tail) and not is_plainly_note(tail[start - 1], tail[start]):
        start += 1
    return start


def mentions(text: str, word: str) -> bool:
    """Looking for one character is many times quicker, and rules out most blocks of numbers."""
    return max(word) in text and word in text


def may_be_interrupted(text: str, head: Head) -> bool:
    """A quick look at a block's text, which spares most files the search for `interruptions`."""
    has_header = bool(head.header_text) and mentions(text, head.header_text)
    has_comment = "#" in text and ("\n#" in "\n" + text or "# " in text)
    return has_header or has_comment or bool(head.layout.ragged)


def interruptions(rows: Iterable[Record], head: Head, lines_below: int) -> dict[int, str]:
    """The lines of comments and repeated headers. A second table, under its own title, is refused.

    `lines_below` is the number of lines that `footer=` or notes take up after these rows.
    """
    found, size = {}, len(head.layout.header)
    title: Record | None = None  # the row before, if it holds one cell of words
    next_line = head.first_line
    rows = iter(rows)
    for row in rows:
        is_lone_word = len(row.filled) == 1 < size and not is_numeral(row.filled[0])
        is_header = bool(head.header_text) and _repeats(row, head.layout.header)
        if title and is_header:
            raise _second_table(title, 2 + lines_below, rows, head)
        first, is_misfit = row.cells[0], len(row.cells) != head.layout.width
        if (first.startswith("# ") and (is_lone_word or is_misfit)) or (
            first.startswith("#") and is_lone_word and is_misfit
        ):
            found[row.line], is_lone_word = "a comment", False
        elif is_lone_word and len(row.cells) < size and row.line > next_line:
            raise _second_table(row, 1 + lines_below, rows, head)
        elif is_header:
            found[row.line] = "the header again"
        is_title = is_lone_word and (len(row.cells) < size or row.line > next_line)
        title = row if is_title or (is_lone_word and " " in row.filled[0]) else None
        next_line = row.next_line
    return found


def passed_over_note(file: str, lines: Mapping[int, str], sheets: str = "") -> str:
    """The printout's sentence on these lines, each of which is mapped to what it is.

    >>> passed_over_note("a.csv", {1: "above the header", 2: "above the header", 9: "a total"})
    'Passed over in a.csv: lines 1 to 2 (above the header) and line 9 (a total).'
    """
    parts = [sheets] if sheets else []
    for kind, group in groupby(sorted(lines), key=lines.__getitem__):
        numbers = list(group)
        if len(numbers) == 1:
            parts.append(f"line {numbers[0]} ({kind})")
        elif kind in ("above the header", "units", "below the table"):
            parts.append(f"lines {numbers[0]} to {numbers[-1]} ({kind})")
        else:
            parts.append(f"lines {listing(numbers, 5)} (each {kind})")
    return f"Passed over in {shorten(file)}: {listing(parts)}." if parts else ""


def _repeats(row: Record, header: tuple[str, ...]) -> bool:
    """A file that was joined on may still have its byte order mark, before a quote."""
    names = (tidy(cell).strip('"') for cell in row.cells)
    return len(row.cells) >= len(header) and all(map(str.__eq__, names, header))


def _second_table(title: Record, count: int, rest: Iterator[Record], head: Head) -> DataError:
    count += sum(1 for _ in rest)
    return DataError(
        f"{head.layout.cite(title)} looks like the title of a second table. Pass footer={count} "
        f"to read the first table, or skip={title.line} to read from the second on."
    )
