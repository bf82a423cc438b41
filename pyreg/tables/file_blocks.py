"""Read a file's text in blocks, as often as needed, and notice if it changes in between.

A block holds whole rows, so it can be parsed alone and in any process.
"""

from __future__ import annotations

import sys
from binascii import crc32
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from time import monotonic
from typing import NamedTuple, TextIO

from ..errors import DataError, shorten
from .records import Layout, ends_in_quote
from .text_file import TextFile

CHARACTERS_IN_A_BLOCK = 1 << 18
LONGEST_LINE = 4_000_000
SECONDS_OF_SILENCE = 1.0  # before a progress bar is shown
_CELLS = 30  # of that bar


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

    def blocks(self) -> Iterator[Block]:
        """The lines just as they were when the file was opened. There is always one block."""
        with progress() as show:
            for block, expected in zip_longest(self.blocks_as_found(), self.checksums):
                if block is None or checksum(block) != expected:
                    raise self._changed()
                lines, text = block
                if self.first_line <= lines.start < self.end:
                    show(lines.start / self.end)
                    if lines.stop > self.end:
                        text = text.rsplit("\n", lines.stop - self.end + 1)[0] + "\n"
                    yield Block(range(lines.start, min(lines.stop, self.end)), text)
        if self.end <= self.first_line:
            yield Block(range(0), "")

    def blocks_as_found(self) -> Iterator[Block]:
        """What stands above the first line, and then all the rest of the file."""
        with self.file.open() as stream:
            stamp = self.file.stamp()
            above = (read_line(stream, self.file) for _ in range(self.first_line - 1))
            yield Block(range(0), "".join(above))
            line = self.first_line
            while (text := self._next_text(stream)) and self.file.stamp() == stamp:
                lines = range(line, line + text.count("\n"))
                yield Block(lines, text.removeprefix("\ufeff") if line == 1 else text)
                line = lines.stop
            if self.file.stamp() != stamp:
                raise self._changed()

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

    def _changed(self) -> DataError:
        return DataError(
            f"{shorten(self.file.label)} has changed since it was first read. Fit it again."
        )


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


@contextmanager
def progress() -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, for long work. Gives a function to call with the share done."""
    start, shown = monotonic(), ""

    def show(share: float) -> None:
        nonlocal shown
        if monotonic() - start >= SECONDS_OF_SILENCE and sys.stderr and sys.stderr.isatty():
            shown = f"Reading [{'#' * int(share * _CELLS):<{_CELLS}}] {share:4.0%}"
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
