"""The blocks that every printout is made of. All their strings are plain text, never markup."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..errors import PyregError, quote

if TYPE_CHECKING:
    from .figure import Figure

_SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
}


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
                header, *rows = (
                    [*map(clean, row), *[""] * (len(align) - len(row))]
                    for row in (block.header, *block.rows)
                )
                yield Table(header if block.header else (), rows, align, block.rules)
        else:
            yield block._replace(title=clean(block.title), caption=clean(block.caption))


def format_of(path: str | os.PathLike[str] | None) -> str | None:
    """The format that a file's suffix names."""
    return _SUFFIXES.get(os.path.splitext(path or "")[1].lower())


class Printable:
    """A result that describes itself as blocks, and so can be shown in every format."""

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result's numbers under their attribute names, in types that JSON can hold."""
        raise NotImplementedError

    def to_text(self, encoding: str | None = None) -> str:
        """Plain text. Given an encoding, the symbols that it lacks are spelt in ASCII."""
        from .text import render_text

        return render_text(self.blocks(), encoding)

    def to_markdown(self) -> str:
        from .markdown import render_markdown

        return render_markdown(self.blocks())

    def to_latex(self) -> str:
        """To be put inside a document. It needs no package."""
        from .latex import render_latex

        return render_latex(self.blocks())

    def to_html(self) -> str:
        """To be put inside a page. It brings its own style."""
        from .html import render_html

        return render_html(self.blocks())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the form that the suffix names. A failure leaves an existing file whole."""
        from .files import write_whole

        form = format_of(path)
        if form in (None, "json"):
            raise PyregError(f"End the name {quote(path)} with .txt, .md, .tex or .html.")
        write_whole(path, getattr(self, f"to_{form}")() + "\n")

    def _repr_html_(self) -> str:
        return Printable.to_html(self)  # a notebook wants a fragment, even of a whole report

    def __str__(self) -> str:
        return self.to_text(getattr(sys.stdout, "encoding", None))  # so that print cannot fail

    def __repr__(self) -> str:
        return str(self)
