"""Blocks as plain text, at most 80 columns wide."""

from __future__ import annotations

from collections.abc import Iterable

from .document import Block, Heading, Lines, Paragraph, Table

WIDTH = 80


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)


def _lines(block: Block) -> list[str]:
    import textwrap

    if isinstance(block, Heading | Paragraph):
        return textwrap.wrap(block.text, WIDTH)
    if isinstance(block, Lines):
        return list(block.lines)
    if isinstance(block, Table):
        rows = [block.header, *block.rows] if block.header else block.rows
        widths = [max(map(len, column)) for column in zip(*rows)]
        return [
            "  ".join(
                cell.ljust(width) if side == "l" else cell.rjust(width)
                for cell, width, side in zip(row, widths, block.alignment)
            ).rstrip()
            for row in rows
        ]
    return [block.title]
