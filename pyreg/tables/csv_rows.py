"""Split a file's text into blocks, rows and cells.

A block holds whole rows, so it can be parsed alone and in any process. A file is read as often as
needed, and refused if it changes in between.
"""

from __future__ import annotations

import csv
import re
from binascii import crc32
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TextIO

from ..errors import DataError, counted, quote, shorten
from .progress import with_progress
from .text_file import TextFile

_NUMERAL = r"[.,]?\d(?:(?:[.,]|['\s](?=\d{3}))?\d)*\.?(?:[eE][-+]?\d+)?"

CHARACTERS_IN_A_BLOCK = 1 << 18
LONGEST_LINE = 4_000_000


class Record(NamedTuple):
    line: int  # on which the row starts
    cells: list[str]

    @property
    def next_line(self) -> int:
        return self.line + 1 + "".join(self.cells).count("\n")

    @property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))


class Layout(NamedTuple):
    """How a file's lines hold its table."""

    file: str
    separator: str  # a space stands for any run of spaces and tabs
    quotes: str | None = None  # "literal" or "trust"
    ragged: str | None = None  # "pad" or "drop"
    header: tuple[str, ...] = ()
    width: int = 0  # the cells in a usual row, an empty one after a trailing separator included
    ends_with_number: bool = False  # in every row sampled

    def place(self, line: int) -> str:
        return f"Line {line} of {shorten(self.file)}"

    def cite(self, record: Record) -> str:
        return f"{self.place(record.line)}, {quote(' '.join(record.filled))},"


def is_numeral(cell: str) -> bool:
    """Whether a cell is a number in anyone's notation. It serves to tell data from headings."""
    bare = cell.strip().lstrip("-+−$€£").rstrip("% ")
    if not bare.lstrip(".,")[:1].isdigit():
        return False
    return bare.replace(".", "", 1).isdigit() or bool(
        re.fullmatch(_NUMERAL, bare.replace("’", "'"))
    )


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
        before = before.replace("\t", " ") if layout.separator == " " else before.rstrip(" ")
        if before[-1:] not in ("", "\n", layout.separator):
            return is_open
        is_open = not is_open
    return is_open != starts_in_quote


def records(text: str, first_line: int, layout: Layout) -> Iterator[Record]:
    """The rows that hold anything, of whatever length."""
    return (record for record in _rows(text, first_line, layout) if "".join(record.cells).strip())


def cells_in(
    text: str, lines: range, layout: Layout, passed_over: frozenset[int]
) -> tuple[Sequence[int], list[str]]:
    """Each row's line, and all the cells in one list, `layout.width` of them for each row.

    An empty line is no row, but a line of bare separators is a row whose values are all missing.
    """
    if not passed_over or passed_over.isdisjoint(lines):
        cells = _regular_cells(text, len(lines), layout)
        if cells:
            return lines, cells
    starts, cells = [], []
    for record in _rows(text, lines.start, layout):
        is_empty_line = len(record.cells) < 2 and not record.filled and layout.width > 1
        if not is_empty_line and record.line not in passed_over:
            starts.append(record.line)
            is_usual = len(record.cells) == len(layout.header) == layout.width
            cells += record.cells if is_usual else _fitted(record, layout)
    return starts, cells


def _regular_cells(text: str, count: int, layout: Layout) -> list[str]:
    """All the cells, if each line is a row of the usual width. This needs no loop over the rows."""
    cells: list[str] = []
    try:
        # The number of cells so far, after each row. No row is kept, which spares the collector.
        ends = list(map(len, map(cells.__iadd__, _reader(text.split("\n"), layout))))
    except csv.Error:
        return []
    # The empty line after the last newline gives an empty row, unless an open quote swallowed it.
    size = count * layout.width
    if ends != [*range(layout.width, size + 1, layout.width), size]:
        return []
    past_the_header = range(len(layout.header), layout.width)
    return [] if any(any(cells[i :: layout.width]) for i in past_the_header) else cells


def _rows(text: str, first_line: int, layout: Layout) -> Iterator[Record]:
    lines = text.split("\n")
    reader, start = _reader([line + "\n" for line in lines], layout), 0
    try:
        for cells in reader:
            end = reader.line_num
            if end > start + 1 and layout.header:
                _refuse_swallowed_rows(lines[start:end], first_line + start, layout)
            if start < len(lines) - 1 or lines[start]:
                yield Record(first_line + start, cells)
            start = end
    except csv.Error:
        raise DataError(
            f"{layout.place(first_line + start)} has a cell of more than "
            f"{csv.field_size_limit():,} characters, or an unclosed quote. Shorten or close it, "
            'or pass quotes="literal" to read quotes as ordinary characters.'
        ) from None


def _reader(lines: list[str], layout: Layout) -> Any:
    if layout.separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    return csv.reader(
        lines,
        delimiter=layout.separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if layout.quotes == "literal" else csv.QUOTE_MINIMAL,
    )


def _fitted(record: Record, layout: Layout) -> list[str]:
    """The row at the usual width. A cell too few or too many may have shifted the others."""
    cells, size = record.cells, len(layout.header)
    padded = (cells + [""] * layout.width)[: layout.width]
    if not record.filled:
        return padded
    has_extra_values = any(map(str.strip, cells[size:]))
    is_long = has_extra_values or (len(cells) > layout.width and _may_have_shifted(cells, layout))
    # Where rows end in a separator, one that has lost a cell is as long as the header.
    is_short = len(cells) < size or (len(cells) == size < layout.width and not cells[-1].strip())
    if not (is_long or is_short) or (layout.ragged == "pad" and not has_extra_values):
        return padded
    if layout.ragged == "drop":
        return [""] * layout.width
    if is_short and len(record.filled) == 1 and not is_numeral(record.filled[0]):
        raise DataError(
            f"{layout.cite(record)} is a short row among the data. If a second table starts there, "
            'leave its lines out with footer=. If it is a row of data, pass ragged="pad".'
        )
    if is_short:
        remedy = 'ragged="pad" if its last cells are missing'
    elif len(cells) == layout.width:  # as the other rows are
        remedy = 'name all the columns, as in names="id,y,x", and pass over the header with skip='
    else:
        remedy = 'put quotes around a cell that holds the separator, as in "1,234"'
    has_trailing_separator = layout.width > size and not cells[-1].strip()
    count = len(cells) - 1 if has_trailing_separator else len(cells)
    raise DataError(
        f"{layout.place(record.line)} is a {'long' if is_long else 'short'} row: it has "
        f"{counted(count, 'cell')}, and the header has {size}. Correct it, pass "
        f'ragged="drop" to leave such rows out, or {remedy}.'
    )


def _may_have_shifted(cells: list[str], layout: Layout) -> bool:
    """An empty cell too many is a trailing separator, unless it could be the row's last value."""
    has_split_number = re.search(r"(^|,)-?\d{1,3},\d{3}(\.\d*)?,", layout.separator.join(cells))
    return bool(has_split_number) or not layout.ends_with_number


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


class Block(NamedTuple):
    lines: range  # their numbers
    text: str


class Body(NamedTuple):
    """The lines of a file from `first_line` up to `end`."""

    file: TextFile
    layout: Layout
    first_line: int
    block_size: int
    end: int = 0
    checksums: tuple[int, ...] = ()  # of the blocks, when the file was opened
    passed_over: frozenset[int] = frozenset()  # the lines that are no observations

    def blocks(self) -> Iterator[Block]:
        """The lines just as they were when the file was opened. There is always one block."""
        checksums = with_progress("reading", self.checksums, len(self.checksums))
        for block, expected in zip_longest(self.blocks_as_found(), checksums):
            if block is None or checksum(block) != expected:
                name = shorten(self.file.label)
                raise DataError(f"{name} has changed since it was first read. Fit it again.")
            lines, text = block
            if self.first_line <= lines.start < self.end:
                if lines.stop > self.end:
                    text = text.rsplit("\n", lines.stop - self.end + 1)[0] + "\n"
                yield Block(range(lines.start, min(lines.stop, self.end)), text)
        if self.end <= self.first_line:
            yield Block(range(0), "")

    def blocks_as_found(self) -> Iterator[Block]:
        """What stands above the first line, and then all the rest of the file."""
        with self.file.open() as stream:
            above = (read_line(stream, self.file) for _ in range(self.first_line - 1))
            yield Block(range(0), "".join(above))
            line = self.first_line
            while text := self._next_text(stream):
                lines = range(line, line + text.count("\n"))
                yield Block(lines, text.removeprefix("\ufeff") if line == 1 else text)
                line = lines.stop

    def _next_text(self, stream: TextIO) -> str:
        """A block's worth, and as much more as it takes to end the row."""
        text = stream.read(self.block_size)
        if "\0" in text:
            raise self.file.not_text()
        if text and not text.endswith("\n"):
            text += read_line(stream, self.file) or "\n"
        more, room = [], LONGEST_LINE
        is_open = ends_in_quote(text, self.layout)
        while is_open and room > 0 and (line := read_line(stream, self.file)):
            more.append(line)
            is_open, room = ends_in_quote(line, self.layout, True), room - len(line)
        return text + "".join(more)


def block_size(sample: list[str]) -> int:
    """Long lines need a larger block, with enough rows to repay the cost of adding up its sums."""
    usual_length = sum(map(len, sample)) // max(1, len(sample))
    return CHARACTERS_IN_A_BLOCK * min(8, usual_length // 120 + 1)


def checksum(block: Block) -> int:
    return crc32(block.text.encode(errors="replace"))


def read_line(stream: TextIO, file: TextFile) -> str:
    """The next line, always with its newline; or "" at the end of the file."""
    line = stream.readline(LONGEST_LINE)
    if "\0" in line:
        raise file.not_text()
    if len(line) == LONGEST_LINE:
        raise DataError(
            f"{shorten(file.label)} has a line of more than {LONGEST_LINE:,} characters. "
            "A CSV file has one line for each row."
        )
    return line + "\n" if line and not line.endswith("\n") else line
