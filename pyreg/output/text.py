"""Blocks as plain text, at most 80 columns wide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from .blocks import Block, Heading, Lines, Paragraph, Table, prepared
from .characters import for_encoding, visible
from .layout import GAP, padded, panels, total_width, with_hanging_indent, wrap

WIDTH = 80


def render_text(blocks: Iterable[Block], encoding: str | None = None) -> str:
    """Symbols that the encoding lacks are spelt out first, so that tables still line up."""
    ready = prepared(blocks, lambda text: for_encoding(visible(text), encoding))
    return for_encoding("\n\n".join("\n".join(_lines(block)) for block in ready), encoding)


def _lines(block: Block) -> list[str]:
    if isinstance(block, Heading | Paragraph):
        return wrap(block.text, WIDTH)
    if isinstance(block, Lines):
        return [part for line in block.lines for part in with_hanging_indent(line, WIDTH)]
    if isinstance(block, Table):
        lines: list[str] = []
        for panel, widths in panels(block, WIDTH):
            if lines:
                lines.append("")
            lines += _table(panel, widths)
        return lines
    return wrap(f"[{block.title}: a plot, shown in HTML]", WIDTH)


def _table(table: Table, widths: list[int]) -> Iterator[str]:
    rule, alignment = "─" * total_width(widths), table.alignment
    if table.header:
        yield from _row(table.header, widths, alignment)
        yield rule
    for place, row in enumerate(table.rows):
        if place and place in table.rules:
            yield rule
        yield from _row(row, widths, alignment)


def _row(cells: Sequence[str], widths: list[int], alignment: str) -> Iterator[str]:
    # Beside numbers, the rest of a long name is indented, or it would look like a row of its own.
    indents = ["  " if "r" in alignment and side == "l" else "" for side in alignment]
    for line in zip_longest(*map(wrap, cells, widths, indents), fillvalue=""):
        yield (" " * GAP).join(map(padded, line, widths, alignment)).rstrip(" ")
