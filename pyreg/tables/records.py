"""Split a block of a file's text into rows and columns."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import repeat
from operator import add, iadd
from typing import Any, NamedTuple, TypeAlias

from ..errors import DataError, counted, shorten
from .names import tidy

Record: TypeAlias = tuple[int, list[str]]  # the line on which a row starts, and its cells
_NUMERAL = re.compile(r"[-+$€£ ]*[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?[% ]*")


class Layout(NamedTuple):
    """How a file's lines hold its table."""

    file: str
    separator: str
    quotes: str | None = None  # "literal" or "trust"
    ragged: str | None = None  # "pad" or "drop"
    header: Sequence[str] = ()
    width: int = 0  # the cells in a usual row, an empty one after a trailing separator included
    header_line: str = ""  # which recurs where files were joined, and is then passed over

    def place(self, line: int) -> str:
        return f"Line {line} of {shorten(self.file)}"


def is_numeral(cell: str) -> bool:
    """Whether a cell is a number in anyone's notation. It serves to tell data from headings."""
    return bool(_NUMERAL.fullmatch(cell))


def filled(row: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def ends_in_quote(text: str, layout: Layout, starts_in_quote: bool = False) -> bool:
    """Whether a cell is still open after these lines.

    A quote at the start of a cell opens or closes one. After any other, no cell is open.
    """
    if '"' not in text or layout.quotes == "literal":
        return starts_in_quote
    text, is_open = text.replace('""', ""), False
    at = len(text)
    while (at := text.rfind('"', 0, at)) >= 0:
        before = text[max(0, at - 200) : at]
        if layout.separator != " ":
            before = before.rstrip(" ")
        if before[-1:] not in ("", "\n", layout.separator):
            return is_open
        is_open = not is_open
    return is_open != starts_in_quote


def records(text: str, first_line: int, layout: Layout) -> Iterator[Record]:
    """The rows that are not blank, of whatever length."""
    lines = text.split("\n")
    reader, start = _reader(lines, layout), 0
    try:
        for row in reader:
            end = reader.line_num
            if end > start + 1 and layout.header:
                _refuse_swallowed_rows(lines[start:end], first_line + start, layout)
            if "".join(row).strip():
                yield first_line + start, row
            start = end
    except csv.Error:
        raise DataError(
            f"{layout.place(first_line + start)} has a cell of more than "
            f"{csv.field_size_limit():,} characters, or an unclosed quote. Shorten or close it, "
            'or pass quotes="literal" to read quotes as ordinary characters.'
        ) from None


def columns(
    text: str, first_line: int, layout: Layout, wanted: Sequence[int]
) -> tuple[Sequence[int], list[list[str]]]:
    """Each row's line, and the cells of the wanted columns. The text must end a line."""
    count, width = text.count("\n"), layout.width
    lines: Sequence[int] = range(first_line, first_line + count)
    cells, step = _regular_cells(text, count, layout), width
    has_header = layout.header_line and layout.header_line in text
    is_regular = (
        cells
        and not has_header
        and not any(any(cells[i::step]) for i in range(len(layout.header), width))
        and not _has_blank_row(cells, width)
    )
    if not is_regular:
        lines, cells, step = [], [], len(layout.header)
        for line, row in records(text, first_line, layout):
            if not (has_header and _repeats_header(row, layout.header)):
                lines.append(line)
                cells += row if len(row) == step == width else _fitted(row, line, layout)
    return lines, [cells[i::step] for i in wanted]


def _regular_cells(text: str, count: int, layout: Layout) -> list[str]:
    """All cells in one list, if each line is a row of full width."""
    try:
        rows = list(_reader(text.split("\n"), layout))[:-1]
    except csv.Error:
        return []
    is_even = len(rows) == count and set(map(len, rows)) == {layout.width}
    return reduce(iadd, rows, []) if is_even else []


def _reader(lines: list[str], layout: Layout) -> Any:
    return csv.reader(
        map(add, lines, repeat("\n")),
        delimiter=layout.separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if layout.quotes == "literal" else csv.QUOTE_MINIMAL,
    )


def _has_blank_row(cells: list[str], width: int) -> bool:
    starts: Sequence[int] = range(0, len(cells), width)
    if all(map(str.strip, cells[::width])):
        return False
    for column in range(width):
        starts = [start for start in starts if not cells[start + column].strip()]
    return bool(starts)


def _repeats_header(row: list[str], header: Sequence[str]) -> bool:
    pairs = zip(reversed(row[: len(header)]), reversed(header))
    return len(row) >= len(header) and all(tidy(cell).strip('"') == name for cell, name in pairs)


def _fitted(row: list[str], line: int, layout: Layout) -> list[str]:
    """The row at the header's length. A cell too few or too many may have shifted the others."""
    size = len(layout.header)
    is_long = bool(filled(row[size:]))
    is_short = len(row) < size or (len(row) == size < layout.width and not row[-1].strip())
    if not (is_long or is_short):
        return row[:size]
    if layout.ragged == "drop":
        return [""] * size
    if layout.ragged == "pad" and is_short:
        return row + [""] * (size - len(row))
    remedy = 'ragged="pad" if its last cells are missing'
    if is_long:
        remedy = 'put quotes around a cell that holds the separator, as in "1,234"'
    if is_long and len(row) == layout.width:  # as the other rows are
        remedy = 'name all the columns, as in names="id,y,x", and pass over the header with skip='
    count = len(row) - (layout.width > size and not row[-1].strip())
    raise DataError(
        f"{layout.place(line)} is a {'long' if is_long else 'short'} row: it has "
        f"{counted(count, 'cell')}, and the header has {size}. Correct it, pass "
        f'ragged="drop" to leave such rows out, or {remedy}.'
    )


def _refuse_swallowed_rows(lines: list[str], line: int, layout: Layout) -> None:
    """A cell may run over several lines, but not to the end, nor over what look like rows."""
    first, *rest = (text.split(layout.separator) for text in lines)
    has_rows = any(
        min(len(first), len(row)) >= len(layout.header) and any(map(is_numeral, row))
        for row in rest
    )
    is_open = ends_in_quote("\n".join(lines), layout)
    if is_open or (has_rows and layout.quotes != "trust"):
        raise DataError(
            f"{layout.place(line)} has an unclosed quote, which swallows the lines after it. "
            'Close it, or pass quotes="literal" to read quotes as ordinary characters'
            + ("." if is_open else ', or quotes="trust" if the cell does run over several lines.')
        )
