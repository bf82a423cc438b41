"""The blocks that every printout is made of. All their strings are plain text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from .figure import Figure


class Heading(NamedTuple):
    text: str
    level: int = 1


class Paragraph(NamedTuple):
    text: str


class Lines(NamedTuple):
    """Lines whose breaks and spacing matter: worked steps, or something to type."""

    lines: Sequence[str]


class Table(NamedTuple):
    """Cells of text. Without a header, the table is a plain list of labels and values."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = ""  # "l" or "r" for each column; by default, the first left and the others right
    rules: Sequence[int] = ()  # the rows that have a line above them

    @property
    def alignment(self) -> str:
        width = max(map(len, [self.header, *self.rows]))
        return (self.align or "l").ljust(width, "r")[:width]


Block: TypeAlias = "Heading | Paragraph | Lines | Table | Figure"


def prepared(blocks: Iterable[Block], clean: Callable[[str], str]) -> Iterator[Block]:
    """The blocks that hold anything, with each string cleaned and each table's rows filled out."""
    for block in blocks:
        if isinstance(block, Heading | Paragraph):
            if block.text:
                yield block._replace(text=clean(block.text))
        elif isinstance(block, Lines):
            if block.lines:
                yield Lines(list(map(clean, block.lines)))
        elif isinstance(block, Table):
            if align := block.alignment:
                header = _filled(block.header, len(align), clean) if block.header else []
                rows = [_filled(row, len(align), clean) for row in block.rows]
                yield Table(header, rows, align, block.rules)
        else:
            yield block._replace(title=clean(block.title), caption=clean(block.caption))


def _filled(row: Sequence[str], width: int, clean: Callable[[str], str]) -> list[str]:
    return [clean(cell) for cell in row] + [""] * (width - len(row))
