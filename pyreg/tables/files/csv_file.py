"""A CSV file as a source of columns.

Whatever concerns the file as a whole is settled before a fit sees any row: where the table starts
and ends, which lines are passed over, and each column's style. So it makes no difference where one
block ends and the next begins, or in which process a block is parsed.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple

from ...errors import DataError
from ..column import RawColumn, Style
from ..names import Names
from ..options import ReadOptions
from ..source import Frame, Piece
from ..styles import NO_DECIMAL_MARK, decimal_mark, settled, with_decimal_mark
from .blocks import Block, Body, block_size, checksum, read_line
from .layout import LINES_SAMPLED, Head, read_head
from .notes import first_note, interruptions, may_be_interrupted, passed_over_note
from .records import Record, cells_in, ends_in_quote, records
from .text_file import TextFile
from .totals import Survey, Total, has_outsized_value, labels_at_the_ends, mentions_total

LINES_ALWAYS_SUMMED = 1000  # a longer file is searched for totals only if it shows a sign of one
COLUMNS_WATCHED = 3  # for such a sign, among those that a fit reads anyway


class Table(NamedTuple):
    """The rows of a file that are observations."""

    body: Body
    passed_over: frozenset[int]
    numeric: tuple[tuple[int, Style], ...] = ()  # the position and style of each column of numbers

    def parse(self, block: Block) -> Parsed:
        lines, cells = cells_in(block.text, block.line, self.body.layout, self.passed_over)
        return Parsed(lines, cells, self.body.layout.width)


class Parsed(NamedTuple):
    """A block's rows. Their cells stand in one list, from which a slice gives a column."""

    lines: Sequence[int]
    cells: list[str]
    width: int

    def column(self, position: int, style: Style, name: str = "") -> RawColumn:
        return RawColumn(name, self.cells[position :: self.width], self.lines, style, {})


class CsvSource:
    def __init__(self, file: TextFile, options: ReadOptions, sheets: str | None = None) -> None:
        """`sheets` is given for the sheet of a workbook, and names any others passed over."""
        with file.open() as stream:
            lines = iter(partial(read_line, stream, file), "")
            skip = options.skip or 0
            sample = islice(lines, skip, skip + LINES_SAMPLED)
            top = [line.removeprefix("\ufeff") for line in sample]
        head = read_head(top, file.label, options)
        self.names = Names(head.layout.header, _hint_on_header(head, options))
        self._options, self._numeric = options, head.numeric
        self._wanted: dict[str, tuple[int, Style]] = {}
        # Only in a file of commas is a point taken for a decimal point without any evidence.
        has_commas = head.layout.separator == "," and sheets is None
        self._unsettled = Style(
            decimal="." if has_commas else NO_DECIMAL_MARK, cell_type=str, file=file.label
        )
        self._decimal_mark: str | None = None  # the file's, once it has been looked for

        found = _first_pass(Body(file, head.layout, head.first_line, block_size(top)), head)
        body, tail, below = _without_notes(found, head, options.footer)
        passed_over = head.passed_over | dict.fromkeys(below, "below the table")
        if found.may_be_interrupted:
            rows = (records(text, line, head.layout) for line, text in body.blocks())
            passed_over |= interruptions(chain.from_iterable(rows), head, len(below))
        self._has_na = found.has_na
        self._use(Table(body, frozenset(passed_over)))

        self._is_watching = False  # for a total that has not been searched for
        if options.totals != "keep" and head.numeric:
            ends = labels_at_the_ends(head.rows, tail)
            if ends or found.mentions_total or options.totals or body.end < LINES_ALWAYS_SUMMED:
                totals = _find_totals(self._with_numeric_styles(), self._parsed_blocks(), ends)
                if options.totals != "drop":
                    _refuse_doubtful(totals, self._table)
                if totals:
                    passed_over |= {total.line: "a total" for total in totals}
                    self._use(Table(body, frozenset(passed_over)))
            else:
                self._is_watching = True
        self._note = passed_over_note(file.label, passed_over, sheets or "")

    def select(self, names: Sequence[str], learnt: Mapping[str, Style] | None = None) -> CsvSource:
        selected = object.__new__(CsvSource)
        vars(selected).update(vars(self), _wanted={})
        for name in names:
            position = self.names.position(name)
            style = self._style(position, (learnt or {}).get(name))
            selected._wanted[name] = position, style._replace(passed_over=self._note)
        return selected

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        table = self._with_numeric_styles() if self._is_watching else self._table
        table = table._replace(body=table.body._replace(file=table.body.file.borrowed()))
        # The first block is parsed already, but is still read, to see that it has not changed.
        blocks = self._table.body.blocks()
        next(blocks)
        first = partial(_as_frame, table, self._wanted, self._first_block)
        rest = (partial(_parse_as_frame, table, self._wanted, block) for block in blocks)
        if whole:
            yield partial(dict, _joined([piece() for piece in chain([first], rest)]))
        else:
            yield from chain([first], rest)

    def _use(self, table: Table) -> None:
        self._table = table
        self._first_block = table.parse(next(table.body.blocks()))
        self._styles: dict[int, Style] = {}

    def _parsed_blocks(self) -> Iterator[Parsed]:
        yield self._first_block
        if len(self._table.body.checksums) > 2:  # the first is of the lines above the table
            yield from map(self._table.parse, islice(self._table.body.blocks(), 1, None))

    def _with_numeric_styles(self) -> Table:
        return self._table._replace(numeric=tuple((i, self._style(i)) for i in self._numeric))

    def _style(self, position: int, learnt: Style | None = None) -> Style:
        """A column that shows no decimal mark of its own takes the file's."""
        if position in self._styles and not learnt:
            return self._styles[position]

        def parts() -> Iterator[list[str]]:
            return (block.cells[position :: block.width] for block in self._parsed_blocks())

        style = settled(self._unsettled, parts, self._options, learnt, self._has_na)
        if not style.thousands and (mark := self._mark_of_file()):
            style = with_decimal_mark(style, mark)
        if not learnt:
            self._styles[position] = style
        return style

    def _mark_of_file(self) -> str:
        """The mark of the first block that shows one, unless its columns disagree."""
        if self._decimal_mark is None:
            # Between commas, the mark is in doubt only for a number in quotes, such as "1,234".
            has_commas = self._unsettled.decimal == "."
            doubtful = r'"[-+− ]*\d[\d.]*,\d' if has_commas else r"[.,](?<=\d.)\d"
            marks: set[str] = set()
            if any(re.search(doubtful, block.text) for block in self._table.body.blocks()):
                for _, cells, width in self._parsed_blocks():
                    if marks := {decimal_mark(cells[i::width]) for i in self._numeric} - {""}:
                        break
            is_clear = len(marks) == 1 and not (has_commas and "," in marks)
            self._decimal_mark = marks.pop() if is_clear else ""
        return self._decimal_mark


class _FirstPass(NamedTuple):
    body: Body
    last_blocks: list[Block]  # that hold anything
    may_be_interrupted: bool
    mentions_total: bool
    has_na: bool


def _first_pass(body: Body, head: Head) -> _FirstPass:
    """Take each block's checksum, and see from its text alone what needs a closer look."""
    checksums, last_blocks = [], deque[Block]()
    is_interrupted = has_total = has_na = False
    for block in body.blocks_as_found():
        checksums.append(checksum(block))
        if block.line < body.first_line or _is_blank(block.text, head):
            continue
        is_interrupted = is_interrupted or may_be_interrupted(block.text, head)
        has_total = has_total or mentions_total(block.text)
        has_na = has_na or "NA" in block.text
        last_blocks.append(block)
        while len(last_blocks) > 2 and block.line - last_blocks[1].line > LINES_SAMPLED:
            last_blocks.popleft()
    body = body._replace(checksums=tuple(checksums))
    return _FirstPass(body, list(last_blocks), is_interrupted, has_total, has_na)


def _is_blank(text: str, head: Head) -> bool:
    return not text.strip(head.layout.separator + ' \t\n"')


def _without_notes(
    found: _FirstPass, head: Head, footer: int | None
) -> tuple[Body, list[Record], list[int]]:
    """The lines of data, the last rows among them, and the lines of notes below them."""
    body, blocks, below = found.body, found.last_blocks, []
    if footer:
        filled = (
            line
            for block in body.blocks_as_found()
            for line, text in enumerate(block.text.split("\n"), block.line)
            if block.line >= body.first_line and not _is_blank(text, head)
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
    for line, text in reversed(blocks):
        if '"' not in text:  # then any line starts a row, and the earlier ones need no parsing
            lines = text.rstrip(head.layout.separator + "\n").count("\n") + 1
            skipped = max(0, lines - LINES_SAMPLED)
            line, text = line + skipped, text.split("\n", skipped)[-1]
        rows[:0] = deque(records(text, line, head.layout._replace(header=())), LINES_SAMPLED)
        if len(rows) >= LINES_SAMPLED // 2:
            break
    return rows


def _hint_on_header(head: Head, options: ReadOptions) -> str:
    if not head.passed_over or options.skip is not None or options.names:
        return ""
    return "If the wrong line was taken for the header, pass skip= the number of lines above it."


def _find_totals(table: Table, blocks: Iterable[Parsed], ends: dict[int, str]) -> list[Total]:
    survey, styles = Survey(len(table.numeric), ends), dict(table.numeric)
    others = [i for i in range(len(table.body.layout.header)) if i not in styles]
    for block in blocks:
        numeric = [block.column(i, style) for i, style in styles.items()]
        survey.add(numeric, [block.column(i, Style()) for i in others])
    return survey.totals()


def _refuse_doubtful(totals: list[Total], table: Table) -> None:
    for line, doubt in totals:
        if doubt:
            raise DataError(
                f"{table.body.layout.place(line)} looks like a totals row: {doubt}. Pass "
                'totals="drop" to leave such rows out, or totals="keep" if it is an observation.'
            )


@lru_cache(maxsize=4)  # so that a process searches a file once, however many blocks raise a doubt
def _unlabelled_totals(table: Table) -> list[Total]:
    return _find_totals(table, map(table.parse, table.body.blocks()), {})


def _parse_as_frame(table: Table, wanted: dict[str, tuple[int, Style]], block: Block) -> Frame:
    return _as_frame(table, wanted, table.parse(block))


def _as_frame(table: Table, wanted: dict[str, tuple[int, Style]], block: Parsed) -> Frame:
    """The wanted columns. A table with `numeric` styles has yet to be searched for totals."""
    frame = {name: block.column(i, style, name) for name, (i, style) in wanted.items()}
    numeric = dict(table.numeric)
    watched = [frame[name] for name, (i, _) in wanted.items() if i in numeric]
    if any(map(has_outsized_value, watched[:COLUMNS_WATCHED])):
        _refuse_doubtful(_unlabelled_totals(table), table)
    return frame


def _joined(frames: list[Frame]) -> Frame:
    first = frames[0]
    if len(frames) == 1 or not first:
        return first
    any_name = next(iter(first))
    lines = list(chain.from_iterable(frame[any_name].places for frame in frames))
    return {
        name: RawColumn(
            name, list(chain.from_iterable(frame[name].cells for frame in frames)), lines, c.style
        )
        for name, c in first.items()
    }
