"""Where a file's table lies: its separator and header, and the lines that are none of its rows.

`read_head` judges the first lines, `first_note` the last, and `interruptions` those between.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from itertools import groupby
from typing import NamedTuple

from ..errors import DataError, listing, shorten
from .cells import MISSING_MARKS
from .csv_rows import Layout, Record, is_numeral, records
from .options import ReadOptions
from .source import tidy

LINES_SAMPLED = 150
ROWS_EXAMINED = 12  # of the sample's last, to see what a row of data looks like

_NOTE_WORDS = ("source:", "sources:", "note:", "notes:")
_NOTE_SIGNS = ("# ", "* ", "©", "```")
# A caller that must tell its user of every line passed over sets this to a dict, and finds in it
# the sentence on each file that has been read since.
SENTENCES_BY_FILE: ContextVar[dict[str, str]] = ContextVar("sentences by file")


class Head(NamedTuple):
    layout: Layout
    first_line: int  # of the data
    rows: list[Record]  # the first rows of data
    numeric: list[int]  # the columns that hold numbers
    header_text: str  # the header's line, which recurs where files were joined; or ""
    passed_over: dict[int, str]  # what each line above the data is, other than the header


def read_head(lines: list[str], file: str, options: ReadOptions) -> Head:
    """`lines` are the first after those that `skip` passes over."""
    start, separator = (options.skip or 0) + 1, options.sep
    if lines and lines[0].lstrip('"').lower().startswith("sep="):  # as Excel reads it
        separator = separator or lines[0].lstrip('"')[4:5].strip('"\n')
        lines, start = lines[1:], start + 1
    layout = Layout(file, separator or _separator(lines), options.quotes, options.ragged)
    rows = list(records("".join(lines), start, layout))
    if not rows:
        where = f" below line {start - 1}" if start > 1 else ""
        raise DataError(f"{shorten(file)} is empty{where}. It needs a header and rows of data.")
    missing = options.missing_marks()
    body = _usual_rows(rows)
    numeric = [i for i in range(len(body[0])) if _holds_numbers([row[i] for row in body], missing)]
    passed_over = dict.fromkeys(range(1, (options.skip or 0) + 1), "above the header")
    header, header_text, first_line = list(options.names or ()), "", rows[0].line
    if not header:
        at = _header_row(rows, body, numeric, missing) if options.skip is None else 0
        passed_over.update({row.line: "above the header" for row in rows[:at]})
        record, *rows = rows[at:]
        if options.skip is None:
            _refuse_data_as_header(record, numeric, layout, missing)
        header, first_line = record.cells, record.next_line
        if not _is_data(record, numeric):  # or else a row of data could be taken for a repeat
            header_text = lines[record.line - start].strip()
    units = options.units
    if units is None:
        units = _rows_of_units(rows[:-2], numeric, missing)
    for record in rows[:units]:
        passed_over[record.line], first_line = "units", record.next_line
    rows = rows[units:]
    if len(header) == len(body[0]) - 1 and _are_numbered(rows):
        header = ["", *header]  # R's write.table gives its column of row numbers no heading
    if header[0] == "#" and len(header) == len(body[0]) + 1:
        header = header[1:]  # numpy's savetxt writes its header as a comment
    names = _without_trailing_separator(list(map(tidy, header)), rows)
    last = len(names) - 1
    layout = layout._replace(
        header=names,
        width=max(len(body[0]), len(names)),
        ends_with_number=last in numeric and all(_cell(row, last) for row in rows),
    )
    numeric = [i for i in numeric if i <= last]
    return Head(layout, first_line, rows, numeric, header_text, passed_over)


def _separator(lines: Sequence[str]) -> str:
    """The mark that cuts the most numbers cleanly out of the lines."""
    text = "".join(lines)
    if '"' in text:
        text = re.sub(r'"[^"\n]*"', "word", text)
    lines = list(filter(str.strip, text.split("\n")))
    marks = [mark for mark in "\t;,|" if mark in text] or [","]
    if len(marks) == 1 and all(marks[0] in line for line in lines) and marks != ["\t"]:
        return marks[0]

    def cut(mark: str | None) -> list[list[str]]:
        return [cells for line in lines if len(cells := line.split(mark)) > 1]

    def clean_numbers(mark: str | None) -> int:
        cells = [cell.strip() for row in cut(mark)[-ROWS_EXAMINED:] for cell in row]
        words = [cell for cell in cells if not is_numeral(cell)]
        uncut = [word for word in words if any(other in word for other in marks)]
        return len(cells) - len(words) - len(uncut)

    def lines_alike(mark: str | None) -> int:
        return max(Counter(map(len, cut(mark))).values(), default=0)

    most_lines = max(map(lines_alike, marks))
    usual = [mark for mark in marks if 2 * lines_alike(mark) > most_lines] or marks
    best = max(usual, key=lambda mark: (clean_numbers(mark), lines_alike(mark)))
    # Spaces also stand inside names and labels, so they must line the cells up better.
    if lines_alike(None) > lines_alike(best) and clean_numbers(None) >= max(1, clean_numbers(best)):
        return " "
    return best


def _usual_rows(rows: list[Record]) -> list[list[str]]:
    """Some rows that are surely data: late ones, with a number and of the most common length."""
    with_numbers = [row.cells for row in rows if any(map(is_numeral, row.cells))]
    candidates = with_numbers or [row.cells for row in rows]
    counts = Counter(map(len, candidates))
    width = max(counts, key=lambda length: counts[length] * length)
    return [cells for cells in candidates if len(cells) == width][-ROWS_EXAMINED:]


def _holds_numbers(cells: list[str], missing: Collection[str]) -> bool:
    present = [cell for cell in cells if cell.strip() not in missing]
    return 2 * sum(map(is_numeral, present)) > len(present)


def _cell(row: Record, column: int) -> str:
    return row.cells[column].strip() if column < len(row.cells) else ""


def _is_data(row: Record, numeric: list[int]) -> bool:
    return 2 * sum(is_numeral(_cell(row, i)) for i in numeric) > len(numeric)


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdigit() and cell[:2] in ("18", "19", "20")


def _header_row(
    rows: list[Record], body: list[list[str]], numeric: list[int], missing: Collection[str]
) -> int:
    """The row above the data that names the most of their columns.

    Among equals it is no comment, has no numbers, follows an empty line, and comes first.
    """
    width = len(body[0])
    # The first column does not count: a title fills it, and an index leaves it without a name.
    used = [i for i in range(1, width) if any(cells[i].strip() for cells in body)]

    def is_name(cell: str, column: int) -> bool:
        is_value = column in numeric and is_numeral(cell) and not _is_year(cell)
        return bool(cell) and not is_value

    def merit(at: int) -> tuple[int, bool, bool, bool]:
        row = rows[at]
        beyond = sum(bool(cell.strip()) for cell in row.cells[width:])
        named = sum(is_name(_cell(row, i), i) for i in used) - beyond
        has_values = any(is_numeral(c) or (c and c in missing) for c in row.filled)
        is_repeat = any(row.cells == earlier.cells for earlier in rows[:at])
        is_set_off = bool(numeric) and at > 0 and rows[at - 1].next_line < row.line
        is_comment = row.cells[0].startswith("#")
        return named, not is_comment, not has_values, is_set_off and not is_repeat

    # The data start with two rows of numbers, though the first may yet be a header of years.
    last = len(rows) - 1
    are_data = (i for i in range(last) if all(_is_data(row, numeric) for row in rows[i : i + 2]))
    end = next(are_data, last)
    candidates = [at for at in range(end) if not _has_data(rows[at], numeric, missing)] or [end]
    candidates += [at for at in range(end + 1) if _is_row_of_years(rows[at], numeric)]
    return max(candidates, key=merit)


def _has_data(row: Record, numeric: list[int], missing: Collection[str]) -> bool:
    """Whether each column of numbers has a number or a gap here, and some have a value."""
    cells = list(filter(None, (_cell(row, i) for i in numeric)))
    return bool(cells) and all(is_numeral(cell) or cell in missing for cell in cells)


def _is_row_of_years(row: Record, numeric: list[int]) -> bool:
    numerals = list(filter(is_numeral, (_cell(row, i) for i in numeric)))
    return len(numerals) > 1 and all(map(_is_year, numerals))


def _refuse_data_as_header(
    row: Record, numeric: list[int], layout: Layout, missing: Collection[str]
) -> None:
    has_index = not row.cells[0]  # as in ",0,1", which pandas writes
    if _has_data(row, numeric, missing) and not has_index and not _is_row_of_years(row, numeric):
        raise DataError(
            f"{layout.place(row.line)} holds numbers, so the file seems to have no header. Name "
            f'its {len(row.cells)} columns, as in names="y,x", or pass skip={row.line - 1} if '
            "these are names."
        )


def _rows_of_units(rows: list[Record], numeric: list[int], missing: Collection[str]) -> int:
    """How many rows come before any number, and describe the columns of numbers in words."""
    count = 0
    for at, row in enumerate(rows):
        if any(map(is_numeral, row.cells)):
            break
        words = [cell for i in numeric if (cell := _cell(row, i)) not in missing]
        if not words and count:  # a detail that this table leaves blank
            continue
        from .disguised_numbers import is_date

        figures = [word for word in words if word.lstrip("-+−")[:1].isdigit()]
        if not words or not all(map(is_date, figures)):  # a date of release is no value
            break
        # One stray word in a row that is otherwise full of labels is a value.
        is_full = len(row.filled) == len(row.cells)
        if len(words) == 1 and is_full and not count and not words[0].startswith(("(", "[")):
            break
        count = at + 1
    return count


def _are_numbered(rows: list[Record]) -> bool:
    has_last_cell = any(row.cells[-1].strip() for row in rows)  # and not a trailing separator
    return has_last_cell and all(row.cells[0] == str(i) for i, row in enumerate(rows, 1))


def _without_trailing_separator(names: list[str], rows: list[Record]) -> tuple[str, ...]:
    """A trailing separator makes a last column with no name and nothing in it."""
    while len(names) > 1 and not names[-1]:
        if any(len(row.cells) == len(names) and row.cells[-1].strip() for row in rows):
            break
        names.pop()
    return tuple(names)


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


def may_be_interrupted(text: str, head: Head) -> bool:
    """A quick look at a block's text, which spares most files the search for `interruptions`."""
    has_header = bool(head.header_text) and head.header_text in text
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
