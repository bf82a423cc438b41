"""Read a CSV file in blocks, as often as needed, and notice if it changes in between.

Whatever concerns the file as a whole is settled when it is opened, so that each block can be
parsed alone, in any process, and it makes no difference where one ends and the next begins.
"""

from __future__ import annotations

from binascii import crc32
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, islice, zip_longest
from typing import TYPE_CHECKING, Any, TextIO

from ..errors import DataError, quote, shorten
from .column import RawColumn, Style
from .header import ROWS_SAMPLED, read_head
from .names import Names
from .progress import progress
from .records import Layout, Record, columns, ends_in_quote, records
from .source import Frame, Piece
from .text_file import TextFile
from .totals import Totals, mentions_total, without_notes

if TYPE_CHECKING:
    from .reading import ReadOptions

CHARACTERS_IN_A_BLOCK = 1 << 18
LONGEST_LINE = 4_000_000
LINES_ALWAYS_SUMMED = 1000
Block = tuple[int, str]  # its first line's number, and whole lines of text


class CsvSource:
    def __init__(self, data: Any, style: Style, options: ReadOptions) -> None:
        self.file = TextFile(data, options.get("encoding"))
        self._wanted: dict[str, int] = {}
        self._index: list[tuple[int, int]] = []  # each block's first line and checksum
        with self.file.open() as file:
            lines = iter(partial(self._line, file), "")
            skip = options.get("skip") or 0
            top = list(islice(lines, skip, skip + 3 * ROWS_SAMPLED))
        self.head = read_head(top, self.file.label, options, style.missing)
        self.layout = self.head.layout
        self.names = Names(self.layout.header)
        last_blocks, is_labelled = self._survey(options.get("footer") or 0)
        marks = [style.decimal] * len(self.layout.header)
        if self.layout.separator != "," and not options.keys() & {"decimal", "thousands"}:
            from .decimals import decimal_marks

            marks = decimal_marks(self.head, (text for _, text in self._blocks()))
        self._styles = [style._replace(decimal=mark, file=self.file.label) for mark in marks]
        self._left_out: frozenset[int] = frozenset()  # the lines of totals
        tail = self._tail(last_blocks, options.get("footer"))
        if options.get("totals") != "keep" and tail and self.head.numeric:
            self._find_totals(tail, is_labelled, options.get("totals") == "drop")

    def select(self, names: Sequence[str]) -> CsvSource:
        selected = object.__new__(CsvSource)
        vars(selected).update(
            vars(self), _wanted={name: self.names.position(name) for name in names}
        )
        return selected

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        wanted = {name: (i, self._styles[i]) for name, i in self._wanted.items()}
        parse = partial(_frame, self.layout, wanted, self._left_out)
        if whole:
            yield partial(dict, parse(self._blocks()))
        else:
            yield from (partial(parse, [block]) for block in self._blocks())

    def _survey(self, footer: int) -> tuple[list[Block], bool]:
        """Index the blocks and find the end. Gives the last ones, and whether any says "total"."""
        line, is_labelled = 1, False
        last: deque[Block] = deque()
        for text in self._texts():
            if "\0" in text:
                raise self.file.not_text()
            self._index.append((line, crc32(text.encode(errors="replace"))))
            if line >= self.head.first_line:
                is_labelled = is_labelled or mentions_total(text)
                last.append((line, text))
            line += text.count("\n")
            while len(last) > 1 and line - last[1][0] > footer + 3 * ROWS_SAMPLED:
                last.popleft()
        self._index.append((line, 0))
        self._end = line  # the first line after the data
        if footer:
            self._end = self._filled_lines(last, self.head.first_line)[-footer:][0]
        return list(last), is_labelled

    def _filled_lines(self, blocks: Iterable[Block], *more: int) -> list[int]:
        blank = self.layout.separator + ' \t"'
        numbered = (pair for line, text in blocks for pair in enumerate(text.split("\n"), line))
        return [*more, *(line for line, text in numbered if text.strip(blank))]

    def _tail(self, blocks: list[Block], footer: int | None) -> list[Record]:
        """The last rows of data. Notes below them are refused, unless `footer` is given."""
        if not blocks:
            return []
        line, text = blocks[0][0], "".join(text for _, text in blocks)
        lines = text.split("\n")[: max(0, self._end - line)]
        start = 0 if '"' in text else max(0, len(lines) - 3 * ROWS_SAMPLED)
        rows = records("\n".join(lines[start:]), line + start, self.layout._replace(header=()))
        tail, note = without_notes(list(deque(rows, ROWS_SAMPLED)), self.head)
        if note and footer is None and not ends_in_quote(text, self.layout):
            count = sum(line >= note[0] for line in self._filled_lines(blocks))
            raise DataError(
                f"{self.layout.place(note[0])}, {quote(' '.join(note[1]).strip())}, looks like a "
                f"note below the table. Pass footer={count} to leave out the lines from there on, "
                "or footer=0 if it is a row of data."
            )
        return tail

    def _find_totals(self, tail: list[Record], is_labelled: bool, drop: bool) -> None:
        totals = Totals(self.head, tail, self._styles)
        if is_labelled or self._end < LINES_ALWAYS_SUMMED or totals.are_likely():
            rows = (
                row for line, text in self._blocks() for row in records(text, line, self.layout)
            )
            found = totals.find(rows, is_labelled)
            if found and not drop:
                raise totals.refusal(found[0])
            self._left_out = frozenset(line for line, _ in found)

    def _blocks(self) -> Iterator[Block]:
        """The lines of data, just as they were when the file was opened. There is always one."""
        first, lines = self.head.first_line, self._index[-1][0]
        with progress() as show:
            expected = zip(self._index, self._index[1:])
            for text, entry in zip_longest(self._texts(), expected):
                if not (text and entry) or crc32(text.encode(errors="replace")) != entry[0][1]:
                    raise self._changed()
                (line, _), (after, _) = entry
                if after > self._end:
                    text = "".join(f"{t}\n" for t in text.split("\n")[: max(0, self._end - line)])
                if first <= line < self._end:
                    show(line / lines)
                    yield line, text
        if self._end <= first:
            yield first, ""

    def _texts(self) -> Iterator[str]:
        """What precedes the data, then blocks of lines, none of which ends inside a cell."""
        # Long lines need a larger block, with enough rows to repay the cost of adding up its sums.
        length = sum(len("".join(row)) for _, row in self.head.rows) // (len(self.head.rows) or 1)
        size = CHARACTERS_IN_A_BLOCK * min(8, length // 100 + 1)
        with self.file.open() as file:
            stamp = self.file.stamp()
            above = "".join(self._line(file) for _ in range(self.head.first_line - 1))
            yield from filter(None, [above])
            while start := file.read(size):
                parts = [start, "" if start[-1] == "\n" else self._line(file, False) or "\n"]
                is_open, room = ends_in_quote("".join(parts), self.layout), LONGEST_LINE
                while is_open and room > 0 and (line := self._line(file, False)):
                    parts.append(line)
                    is_open, room = ends_in_quote(line, self.layout, True), room - len(line)
                if self.file.stamp() != stamp:
                    break
                yield "".join(parts).removeprefix("" if above else "\ufeff")
            if self.file.stamp() != stamp:
                raise self._changed()

    def _line(self, file: TextIO, may_be_first: bool = True) -> str:
        line = file.readline(LONGEST_LINE)
        if "\0" in line:
            raise self.file.not_text()
        if len(line) == LONGEST_LINE:
            raise DataError(
                f"{shorten(self.file.label)} has a line of more than {LONGEST_LINE:,} characters. "
                "A CSV file has one line for each row."
            )
        line += "\n" if line[-1:] not in "\n" else ""
        return line.removeprefix("\ufeff") if may_be_first else line

    def _changed(self) -> DataError:
        return DataError(
            f"{shorten(self.file.label)} has changed since it was first read. Fit it again."
        )


def _frame(
    layout: Layout,
    wanted: dict[str, tuple[int, Style]],
    left_out: frozenset[int],
    blocks: Iterable[Block],
) -> Frame:
    places: Any = None
    cells: list[Any] = []
    for line, text in blocks:
        lines, more = columns(text, line, layout, [i for i, _ in wanted.values()])
        if left_out:
            kept = [line not in left_out for line in lines]
            lines, more = list(compress(lines, kept)), [list(compress(c, kept)) for c in more]
        if places is None:
            places, cells = lines, more
            continue
        places = places if isinstance(places, list) else list(places)
        for whole, part in zip([places, *cells], [lines, *more]):
            whole.extend(part)
    return {
        name: RawColumn(name, column, places, style)
        for (name, (_, style)), column in zip(wanted.items(), cells)
    }
