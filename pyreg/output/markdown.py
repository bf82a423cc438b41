"""Blocks as Markdown, with the pipe tables of GitHub and pandoc."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable

from .characters import display_width, for_encoding, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared
from .figure import Figure
from .text import padded

# A tilde between spaces, an underscore inside a word and a lone & are no markup.
_MARKUP = "|".join(
    [
        r"[\\`*\[\]<>|$^]",
        r"(?<! )~|~(?! )",
        r"(?<![^\W_])_|_(?![^\W_])",
        r"&(?=#?\w+;)",
        r"(?<!\S)#",
    ]
)
# Where a backslash must go, so that a paragraph like "1. Step" or "- 3" does not become a list.
_LIST_MARK = r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))"


def render_markdown(blocks: Iterable[Block], encoding: str | None = None) -> str:
    """One text that holds its own figures. Symbols that the encoding lacks are spelt in ASCII."""
    ready = prepared(blocks, lambda text: for_encoding(visible(text), encoding))
    return "\n\n".join(_markdown_block(block, _data_uri) for block in ready)


def save_markdown(blocks: Iterable[Block], path: str | os.PathLike[str]) -> None:
    """Write the figures of notes.md beside it, as notes-1.svg, notes-2.svg and so on.

    GitHub shows a picture that is a file, and drops one that is embedded in the text.
    """
    from urllib.parse import quote

    from .files import is_stream, write_whole
    from .svg import draw

    stem = os.path.splitext(path)[0]
    pictures: dict[str, str] = {}

    def file_beside(figure: Figure) -> str:
        picture_path = f"{stem}-{len(pictures) + 1}.svg"
        pictures[picture_path] = draw(figure)
        return quote(os.fsencode(os.path.basename(picture_path)))

    link_to = _data_uri if is_stream(path) else file_beside
    text = "\n\n".join(_markdown_block(block, link_to) for block in prepared(blocks, visible))
    write_whole(path, text + "\n")
    for picture_path, svg in pictures.items():
        write_whole(picture_path, svg + "\n")


def markdown_escape(text: str) -> str:
    r"""
    >>> print(markdown_escape("a*b | log_wage _x_"))
    a\*b \| log_wage \_x\_
    """
    return re.sub(_MARKUP, r"\\\g<0>", text.strip())


def _markdown_block(block: Block, link_to: Callable[[Figure], str]) -> str:
    if isinstance(block, Heading):
        return f"{'#' * min(block.level + 1, 6)} {markdown_escape(block.text)}"
    if isinstance(block, Paragraph):
        return re.sub(_LIST_MARK, r"\1\\", markdown_escape(block.text))
    if isinstance(block, Lines):
        text = "\n".join(block.lines)
        longest_run = max(re.findall("`+", text), key=len, default="")
        fence = "`" * max(3, len(longest_run) + 1)
        return f"{fence}text\n{text}\n{fence}"
    if isinstance(block, Table):
        return _pipe_table(block)
    caption = _markdown_block(Paragraph(block.caption), link_to)
    return f"![{markdown_escape(block.title)}]({link_to(block)})\n\n{caption}".strip()


def _data_uri(figure: Figure) -> str:
    from base64 import b64encode

    from .svg import draw

    return f"data:image/svg+xml;base64,{b64encode(draw(figure).encode()).decode()}"


def _pipe_table(table: Table) -> str:
    header = table.header or [""] * len(table.align)
    rows = [list(map(markdown_escape, row)) for row in (header, *table.rows)]
    widths = [min(max(3, *map(display_width, column)), 40) for column in zip(*rows)]
    dashes = ("-" * (width - 1) for width in widths)
    rows.insert(1, [f":{d}" if side == "l" else f"{d}:" for d, side in zip(dashes, table.align)])
    return "\n".join(f"| {' | '.join(map(padded, row, widths, table.align))} |" for row in rows)
