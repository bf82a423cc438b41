"""A printable result describes itself as blocks of plain text, and the renderers do the rest.

A renderer is imported when it is first used, so that printing text does not load the others.
"""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..errors import PyregError, quote

if TYPE_CHECKING:
    from .figure import Figure

DOCUMENT_FORMATS = ("text", "markdown", "latex", "html", "csv", "json", "docx")
PICTURE_FORMATS = ("svg", "png", "pdf", "text", "markdown", "html", "json", "docx")
BINARY_FORMATS = ("png", "pdf", "docx")
SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".docx": "docx",
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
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
            every = [block.header, *block.rows]
            if width := max(map(len, every)):
                header, *rows = ([*map(clean, row)] + [""] * (width - len(row)) for row in every)
                align = (block.align or "l").ljust(width, "r")[:width]
                yield Table(header if block.header else [], rows, align, block.rules)
        else:
            yield block._replace(title=clean(block.title), caption=clean(block.caption))


class Printable:
    """A subclass supplies `blocks` and `to_dict`, and can then be shown in every format."""

    _formats: Sequence[str] = DOCUMENT_FORMATS

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result's numbers under their attribute names, in types that JSON can hold."""
        raise NotImplementedError

    def to_text(self, encoding: str | None = None) -> str:
        """Plain text. Given an encoding, the symbols that it lacks are spelt in ASCII."""
        from .text import render_text

        return render_text(self.blocks(), encoding)

    def to_markdown(self, encoding: str | None = None) -> str:
        from .markdown import render_markdown

        return render_markdown(self.blocks(), encoding)

    def to_latex(self) -> str:
        """To be put inside a document. It needs no package."""
        from .latex import render_latex

        return render_latex(self.blocks())

    def to_html(self) -> str:
        """To be put inside a page. It brings its own style."""
        from .html import render_html

        return render_html(self.blocks())

    def to_docx(self) -> bytes:
        """A Word file, with real tables and the plots. It needs the extra pyreg[word]."""
        from .word import render_word

        return render_word(self.blocks())

    def to_csv(self) -> str:
        """The result's tables with their numbers unrounded, and a blank line between tables."""
        from .csv import csv_text

        return csv_text(self._csv_rows())

    def _csv_rows(self) -> Iterable[Sequence[object]]:
        """A result whose printed tables would not suit a spreadsheet gives other rows here."""
        from .csv import rows_of_tables

        return rows_of_tables(self.blocks())

    def to_json(self) -> str:
        """`to_dict` as JSON, with null for a number that is not finite."""
        import json

        return json.dumps(_with_nulls(self.to_dict()), indent=2, default=str)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the suffix names. A failure leaves an existing file whole."""
        from .files import require_path

        require_path(path)
        self._write(path, format_of(path, self._formats))

    def _write(self, path: str | os.PathLike[str], form: str) -> None:
        if form == "markdown":
            from .markdown import save_markdown

            save_markdown(self.blocks(), path)
        else:
            from .files import write_whole

            content = getattr(self, f"to_{form}")()
            write_whole(path, content if form in BINARY_FORMATS else content + "\n")

    def _repr_html_(self) -> str:
        return Printable.to_html(self)  # a notebook wants a fragment, even of a whole report

    def __str__(self) -> str:
        return self.to_text(getattr(sys.stdout, "encoding", None))  # so that print cannot fail

    def __repr__(self) -> str:
        return str(self)


def _with_nulls(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nulls(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def suffix_of(path: str | os.PathLike[str]) -> str:
    return os.path.splitext(path)[1].lower()


def format_of(path: str | os.PathLike[str], formats: Sequence[str]) -> str:
    """The format that a file's suffix names, which must be one of these."""
    form = SUFFIXES.get(suffix_of(path), "")
    if form not in formats:
        *others, last = (suffix for suffix, name in SUFFIXES.items() if name in formats)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise PyregError(f"This cannot be saved as {quote(path)}. End the name with {choices}.")
    return form
