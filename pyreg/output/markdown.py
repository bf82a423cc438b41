"""Blocks as Markdown, with the pipe tables of GitHub and pandoc."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .characters import display_width, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared
from .layout import padded

# A tilde between spaces, an underscore inside a word and a lone & are no markup.
_MARKUP = r"[\\`*\[\]<>|$^]|(?<! )~|~(?! )|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#"
_LIST_MARK = r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))"


def render_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown_block, prepared(blocks, visible)))


def markdown_escape(text: str) -> str:
    r"""
    >>> print(markdown_escape("a*b | log_wage _x_"))
    a\*b \| log_wage \_x\_
    """
    return re.sub(_MARKUP, r"\\\g<0>", text.strip())


def _markdown_block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * min(block.level + 1, 6)} {markdown_escape(block.text)}"
    if isinstance(block, Paragraph):
        return re.sub(_LIST_MARK, r"\1\\", markdown_escape(block.text))
    if isinstance(block, Lines):
        text = "\n".join(block.lines)
        fence = "`" + max(["``", *re.findall("`+", text)])
        return f"{fence}text\n{text}\n{fence}"
    if isinstance(block, Table):
        return _pipe_table(block)
    from base64 import b64encode

    from .svg import draw

    image = f"data:image/svg+xml;base64,{b64encode(draw(block).encode()).decode()}"
    caption = _markdown_block(Paragraph(block.caption))
    return f"![{markdown_escape(block.title)}]({image})\n\n{caption}".strip()


def _pipe_table(table: Table) -> str:
    alignment = table.alignment
    rows = [
        list(map(markdown_escape, row))
        for row in (table.header or [""] * len(alignment), *table.rows)
    ]
    widths = [min(max(3, *map(display_width, column)), 40) for column in zip(*rows)]
    dashes = ("-" * (width - 1) for width in widths)
    rows.insert(1, [f":{d}" if side == "l" else f"{d}:" for d, side in zip(dashes, alignment)])
    return "\n".join(f"| {' | '.join(map(padded, row, widths, alignment))} |" for row in rows)
