"""Blocks as HTML: a fragment for a notebook or a web page, or a whole page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .characters import html_escape, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared
from .figure import Figure
from .text import decimal_tails

# Colours are the host's own, or a translucent grey, so that any theme suits.
# Jupyter's own rule for table cells outranks ours unless they are marked important.
_STYLE = """
.pyreg{line-height:1.5;overflow-wrap:break-word}
.pyreg .scroll{overflow-x:auto;margin:1em 0}
.pyreg table{border-collapse:collapse;margin:0;font-variant-numeric:tabular-nums;table-layout:auto}
.pyreg th,.pyreg td{padding:.2em .8em;text-align:left!important;vertical-align:top}
.pyreg tr>:first-child{padding-left:0}
.pyreg th{font-weight:600;vertical-align:bottom;border-bottom:1px solid #888}
.pyreg .rule td{border-top:1px solid #8888}
.pyreg .r{text-align:right!important}
.pyreg td.r,.pyreg .whole{white-space:pre}
.pyreg td.prose{min-width:11em}
.pyreg [data-pad]::after{content:attr(data-pad);visibility:hidden}
.pyreg pre{overflow-x:auto;white-space:pre;padding:.7em 1em;border-radius:6px;background:#8881;
font:.85em/1.45 ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace}
.pyreg .hat{display:inline-block;width:.6em;font-family:sans-serif}
.pyreg .figures{display:grid;gap:1.5em;margin:1em 0;
grid-template-columns:repeat(auto-fill,minmax(min(100%,400px),1fr))}
.pyreg figure{margin:0;break-inside:avoid}
.pyreg figcaption{font-size:.875em;opacity:.8;max-width:520px}
"""
_PAGE_STYLE = """
:root{color-scheme:light dark}
body{font:16px system-ui,sans-serif;max-width:56rem;margin:2rem auto;padding:0 1rem;
color:#1f2328;background:#fff}
h1{font-size:1.7em;line-height:1.25}
h2{font-size:1.3em;margin-top:2em;padding-bottom:.2em;border-bottom:1px solid #8886}
h3,h4{font-size:1.05em;margin:1.6em 0 .5em}
@media (prefers-color-scheme:dark){body{color:#e3e6ea;background:#16191d}}
@media (max-width:500px){body{font-size:14px}body .pyreg table{font-size:12px}
body .pyreg :is(td,th){padding-inline:0 .8em}body .pyreg pre{white-space:pre-wrap}}
"""


def render_html(blocks: Iterable[Block], top_level: int = 3) -> str:
    """`top_level` is the tag of the highest headings. The classes keep MathJax off dollar signs."""
    parts = ['<div class="pyreg tex2jax_ignore mathjax_ignore">', f"<style>{_STYLE}</style>"]
    for are_figures, run in groupby(prepared(blocks, visible), lambda b: isinstance(b, Figure)):
        elements = [_html_block(block, top_level) for block in run]
        parts += ['<div class="figures">', *elements, "</div>"] if are_figures else elements
    return "\n".join([*parts, "</div>"])


def page(title: str, blocks: Iterable[Block]) -> str:
    """A document that runs no script and fetches nothing."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f"<title>{html_escape(title)}</title>\n<style>{_PAGE_STYLE}</style>\n</head>\n"
        f"<body>\n{render_html(blocks, top_level=1)}\n</body>\n</html>"
    )


def _html_block(block: Block, top_level: int) -> str:
    if isinstance(block, Heading):
        tag = f"h{min(top_level + block.level - 1, 6)}"
        return f"<{tag}>{html_escape(block.text)}</{tag}>"
    if isinstance(block, Paragraph):
        return f"<p>{html_escape(block.text)}</p>"
    if isinstance(block, Lines):
        # Some fixed-width fonts put the hat of σ̂ on the character after it.
        element = "<pre>" + "\n".join(map(html_escape, block.lines)) + "</pre>"
        return re.sub("[α-ω]\u0302", r'<span class="hat">\g<0></span>', element)
    if isinstance(block, Table):
        return "\n".join(['<div class="scroll"><table>', *_html_rows(block), "</table></div>"])
    from .svg import draw

    return f"<figure>{draw(block)}<figcaption>{html_escape(block.caption)}</figcaption></figure>"


def _html_rows(table: Table) -> Iterator[str]:
    if table.header:
        cells = (
            f'<th class="{side}">{html_escape(cell)}</th>'
            for cell, side in zip(table.header, table.align)
        )
        yield f"<thead><tr>{''.join(cells)}</tr></thead>"
    yield "<tbody>"
    for place, (row, tails) in enumerate(zip(table.rows, decimal_tails(table))):
        start = '<tr class="rule">' if place and place in table.rules else "<tr>"
        yield f"{start}{''.join(map(_html_cell, row, table.align, tails))}</tr>"
    yield "</tbody>"


def _html_cell(text: str, side: str, tail: str) -> str:
    if side == "r":
        kind = ' class="r"'
    elif len(text) > 24:
        kind = ' class="prose"'
    elif re.search(r"\de-\d", text):  # a browser would break 1e-9 at its hyphen
        kind = ' class="whole"'
    else:
        kind = ""
    padding = f' data-pad="{tail}"' if tail else ""
    return f"<td{kind}{padding}>{html_escape(text)}</td>"
