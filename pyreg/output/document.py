"""The blocks that every printout is made of. All their strings are plain text, never markup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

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
        width = len(self.header or self.rows[0])
        return self.align or "l" + "r" * (width - 1)


Block: TypeAlias = "Heading | Paragraph | Lines | Table | Figure"


class Printable:
    """A result that describes itself as blocks, and so can be shown in every format."""

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result's numbers under their attribute names, in types that JSON can hold."""
        raise NotImplementedError

    def __str__(self) -> str:
        from .text import render

        return render(self.blocks())

    def __repr__(self) -> str:
        return str(self)
