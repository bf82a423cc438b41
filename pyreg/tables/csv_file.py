"""A CSV file as a source of columns.

Whatever concerns the file as a whole is settled before a fit sees any row: where the table starts
and ends, which lines are passed over, and each column's style. So it makes no difference where one
block ends and the next begins, or in which process a block is parsed.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from .cells import RawColumn, Style
from .csv_layout import (
    LINES_SAMPLED,
    SENTENCES_BY_FILE,
    Head,
    first_note,
    interruptions,
    may_be_interrupted,
    passed_over_note,
    read_head,
)
from .csv_rows import (
    Block,
    Body,
    Record,
    block_size,
    cells_in,
    checksum,
    ends_in_quote,
    read_line,
    records,
)
from .options import ReadOptions
from .source import Frame, Names, Piece
from .spelling import NO_DECIMAL_MARK, decimal_mark, settled, with_decimal_mark
from .text_file import TextFile
from .totals import SHORT_TABLE, Rows, find_totals, mentions_total

_HINT_ON_HEADER = "If the wrong line was taken for the header, pass skip= the lines above it."

Wanted: TypeAlias = dict[str, tuple[int, Style]]  # the position and style of each column


class Parsed(NamedTuple):
    """A block's rows. Their cells stand in one list, from which a slice gives a column."""

    lines: Sequence[int]
    cells: list[str]
    width: int
    readings: dict[int, dict[object, Any]]  # of each column, so that none is read twice

    @staticmethod
    def of(body: Body, block: Block) -> Parsed:
        lines, cells = cells_in(block.text, block.lines, body.layout, body.passed_over)
        return Parsed(lines, cells, body.layout.width, {})

    def column(self, position: int, style: Style, name: str = "") -> RawColumn:
        readings = self.readings.setdefault(position, {})
        return RawColumn(name, self.cells[position :: self.width], self.lines, style, readings)

    def frame(self, wanted: Wanted) -> Frame:
        return {name: self.column(i, style, name) for name, (i, style) in wanted.items()}


class CsvSource:
    def __init__(self, file: TextFile, options: ReadOptions, sheets: str | None = None) -> None:
        """`sheets` is given for the sheet of a workbook, and names any others passed over."""
        with file.open() as stream:
            lines = iter(partial(read_line, stream, file), "")
            skip = options.skip or 0
            sample = islice(lines, skip, skip + LINES_SAMPLED)
            top = [line.removeprefix("\ufeff") for line in sample]
        head = read_head(top, file.label, options)
        is_guess = head.passed_over and options.skip is None and not options.names
        first, *others = head.layout.header
        if not first and head.rows and head.rows[0].cells[0] not in ("", "0", "1"):
            first = "" if "rownames" in others else "rownames"  # they are more than row numbers
        self.names = Names([first, *others], _HINT_ON_HEADER if is_guess else "")
        self._options, self._numeric = options, head.numeric
        self._wanted: Wanted = {}
        # Only in a file of commas is a point taken for a decimal point without any evidence.
        has_commas = head.layout.separator == "," and sheets is None
        self._unsettled = Style(
            decimal="." if has_commas else NO_DECIMAL_MARK, cell_type=str, file=file.label
        )
        self._decimal_mark: str | None = None  # the file's, once it has been looked for

        body = Body(file, head.layout, head.first_line, block_size(top))
        self._signs = signs = _first_pass(body, head, has_commas)
        body, tail, below = _without_notes(signs, head, options.footer)
        passed_over = head.passed_over | dict.fromkeys(below, "below the table")
        if signs.may_be_interrupted:
            rows = (records(text, lines.start, head.layout) for lines, text in body.blocks())
            passed_over |= interruptions(chain.from_iterable(rows), head, len(below))
        self._sheets = sheets or ""
        self._use(body, passed_over)
        ends = {row.line: row.cells for row in head.rows + tail if row.line < body.end}
        self._ends = {line: ends[line] for line in sorted(ends) if line not in passed_over}
        self._may_hold_totals = options.totals != "keep"

    def require_column(self, name: str) -> None:
        self.names.position(name)

    def select(self, names: Sequence[str], learnt: Mapping[str, Style] | None = None) -> CsvSource:
        positions = {name: self.names.position(name) for name in names}
        selected = object.__new__(CsvSource)
        vars(selected).update(vars(self))
        if self._may_hold_totals and positions:
            selected._pass_over_totals(positions.values())
        selected._wanted = {
            name: (position, selected._style(position, (learnt or {}).get(name)))
            for name, position in positions.items()
        }
        return selected

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        blocks, borrowed = self._body.blocks(), self._body._replace(file=self._body.file.borrowed())
        next(blocks)  # it is parsed already, but is still read, to see that it has not changed
        first = partial(self._first_block.frame, self._wanted)
        rest = (partial(_parse_as_frame, borrowed, self._wanted, block) for block in blocks)
        pieces: Iterable[Piece] = chain([first], rest)
        return iter([partial(dict, _joined(piece() for piece in pieces))] if whole else pieces)

    def _pass_over_totals(self, used: Iterable[int]) -> None:
        width = self._body.layout.width
        styles = {position: self._style(position) for position in used}

        def rows(block: Parsed) -> Rows:
            columns = [block.column(position, style) for position, style in styles.items()]
            return Rows(columns, [block.cells[i::width] for i in range(width)])

        cells = [cell for row in self._ends.values() for cell in (row + [""] * width)[:width]]
        ends = rows(Parsed(list(self._ends), cells, width, {}))
        blocks, drop = map(rows, self._parsed_blocks()), self._options.totals == "drop"
        if totals := find_totals(blocks, ends, self._signs.mentions_total, drop):
            self._use(self._body, self._passed_over | dict.fromkeys(totals, "a total"))
        self._may_hold_totals = False

    def _use(self, body: Body, passed_over: dict[int, str]) -> None:
        self._passed_over = passed_over
        note = passed_over_note(body.file.label, passed_over, self._sheets)
        SENTENCES_BY_FILE.get({})[body.file.label] = note
        self._unsettled = self._unsettled._replace(passed_over=note)
        self._body = body = body._replace(passed_over=frozenset(passed_over))
        self._first_block = Parsed.of(body, next(body.blocks()))
        self._styles: dict[int, Style] = {}

    def _parsed_blocks(self) -> Iterator[Parsed]:
        yield self._first_block
        if len(self._body.checksums) > 2:  # the first is of the lines above the table
            yield from map(partial(Parsed.of, self._body), islice(self._body.blocks(), 1, None))

    def _style(self, position: int, learnt: Style | None = None) -> Style:
        """A column that shows no decimal mark of its own takes the file's."""
        if position in self._styles and not learnt:
            return self._styles[position]

        def parts() -> Iterator[list[str]]:
            return (block.cells[position :: block.width] for block in self._parsed_blocks())

        may_hold_na = partial(self._may_hold_na, position)
        style = settled(self._unsettled, parts, self._options, learnt, may_hold_na)
        if not style.thousands and (mark := self._mark_of_file()):
            style = with_decimal_mark(style, mark)
        if not learnt:
            self._styles[position] = style
        return style

    def _may_hold_na(self, position: int) -> bool:
        """Only lines with an NA are parsed. One that is not a whole row may hold it anywhere."""
        layout = self._body.layout._replace(header=())
        for block in self._body.blocks() if self._signs.has_na else ():
            lines = [line for line in block.text.split("\n") if "NA" in line]
            for _, cells in records("\n".join(lines), 1, layout):
                if len(cells) != layout.width or "NA" in cells[position]:
                    return True
        return False

    def _mark_of_file(self) -> str:
        """The mark of the first block that shows one, unless its columns disagree."""
        if self._decimal_mark is None:
            marks: set[str] = set()
            if self._signs.has_doubtful_mark:
                for _, cells, width, _ in self._parsed_blocks():
                    if marks := {decimal_mark(cells[i::width]) for i in self._numeric} - {""}:
                        break
            has_commas = self._unsettled.decimal == "."
            is_clear = len(marks) == 1 and not (has_commas and "," in marks)
            self._decimal_mark = marks.pop() if is_clear else ""
        return self._decimal_mark


def _parse_as_frame(body: Body, wanted: Wanted, block: Block) -> Frame:
    return Parsed.of(body, block).frame(wanted)


def _joined(frames: Iterator[Frame]) -> Frame:
    whole: dict[str, list[str]] = {}
    lines: list[int] = []
    for frame in frames:
        for column in islice(frame.values(), 1):
            lines += column.places
        for name, column in frame.items():
            whole.setdefault(name, []).extend(column.cells)
    return {name: RawColumn(name, whole[name], lines, frame[name].style, {}) for name in whole}


class _Signs(NamedTuple):
    """What one quick pass over the text shows: where it ends, and what needs a closer look."""

    body: Body
    last_blocks: list[Block]  # that hold anything
    may_be_interrupted: bool
    mentions_total: bool
    has_na: bool
    has_doubtful_mark: bool  # a point or comma in a number, which could be read in two ways


def _first_pass(body: Body, head: Head, has_commas: bool) -> _Signs:
    """Nothing is parsed here: the text of each block is only searched, and its checksum taken."""
    checksums, last_blocks = [], deque[Block]()
    is_interrupted = has_total = has_na = has_mark = False
    for block in body.blocks_as_found():
        checksums.append(checksum(block))
        if not block.lines or _is_blank(block.text, head):
            continue
        is_interrupted = is_interrupted or may_be_interrupted(block.text, head)
        has_total = has_total or mentions_total(block.text)
        has_na = has_na or "NA" in block.text
        has_mark = has_mark or _has_doubtful_mark(block.text, has_commas)
        last_blocks.append(block)
        enough = block.lines.start - SHORT_TABLE
        while len(last_blocks) > 2 and last_blocks[1].lines.start < enough:
            last_blocks.popleft()
    body = body._replace(checksums=tuple(checksums))
    return _Signs(body, list(last_blocks), is_interrupted, has_total, has_na, has_mark)


def _has_doubtful_mark(text: str, has_commas: bool) -> bool:
    if has_commas:  # then only a number in quotes is in doubt, such as "1,234"
        return '"' in text and bool(re.search(r'"[-+ ]*\d[\d.]*,\d', text))
    return ("." in text or "," in text) and bool(re.search(r"[.,]\d", text))


def _is_blank(text: str, head: Head) -> bool:
    return not text.strip(head.layout.separator + ' \t\n"')


def _without_notes(
    found: _Signs, head: Head, footer: int | None
) -> tuple[Body, list[Record], list[int]]:
    """The lines of data, the last rows among them, and the lines of notes below them."""
    body, blocks, below = found.body, found.last_blocks, []
    if footer:
        filled = (
            line
            for block in body.blocks_as_found()
            for line, text in zip(block.lines, block.text.split("\n"))
            if not _is_blank(text, head)
        )
        below = list(deque(filled, footer))
        above = body._replace(end=below[0] if below else 0).blocks()
        blocks = list(deque((b for b in above if not _is_blank(b.text, head)), 4))
    tail = _last_rows(blocks, head)
    if footer is None and blocks and not ends_in_quote(blocks[-1].text, head.layout):
        start = first_note(tail, head)
        tail, below = tail[:start], [row.line for row in tail[start:]]
    end = tail[-1].next_line if tail else body.first_line
    return body._replace(end=end), tail, below


def _last_rows(blocks: list[Block], head: Head) -> list[Record]:
    rows: list[Record] = []
    for lines, text in reversed(blocks):
        line = lines.start
        if '"' not in text:  # then any line starts a row, and the earlier ones need no parsing
            last = text.rstrip(head.layout.separator + "\n")
            skipped = max(0, last.count("\n") - SHORT_TABLE)
            line, text = line + skipped, text.split("\n", skipped)[-1]
        rows[:0] = deque(records(text, line, head.layout._replace(header=())), SHORT_TABLE)
        if len(rows) >= SHORT_TABLE:
            break
    return rows
