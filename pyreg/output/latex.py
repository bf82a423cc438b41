"""Blocks as LaTeX that compiles in a bare article, with no package."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from .blocks import Block, Heading, Lines, Paragraph, Table, prepared
from .characters import display_width, visible
from .latex_text import latex_escape, typewritten
from .layout import decimal_tails, panels, total_width, with_hanging_indent, wrap

# What an article's page holds, in characters of small type and in lines.
_TABLE_WIDTH, _TABLE_HEIGHT = 72, 32
# A line of typewriter type holds 70 characters at the size \small, and 80 at 8 points.
_SMALL_LINE_WIDTH, _LINE_WIDTH = 70, 80
_LONGEST_UNBROKEN_WORD = 30
_ROOM_UNDER_RULE = r"\rule{0pt}{2.4ex}"


def render_latex(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_latex_block, prepared(blocks, visible)))


def _latex_block(block: Block) -> str:
    if isinstance(block, Heading):
        command = "subsection" if block.level == 1 else "subsubsection"
        return rf"\{command}*{{\raggedright {_breakable(block.text)}}}"
    if isinstance(block, Paragraph):
        return _own_paragraph([r"\emergencystretch=4em\noindent " + _breakable(block.text)])
    if isinstance(block, Lines):
        lines = [part for line in block.lines for part in with_hanging_indent(line, _LINE_WIDTH)]
        is_narrow = max(map(display_width, lines)) <= _SMALL_LINE_WIDTH
        size = r"\small" if is_narrow else r"\fontsize{8}{10}\selectfont"
        boxes = (rf"\noindent\mbox{{\strut {typewritten(line)}}}\par" for line in lines)
        return _own_paragraph([rf"{size}\ttfamily\frenchspacing", *boxes])
    if isinstance(block, Table):
        parts = panels(block, _TABLE_WIDTH)
        return "\n\n".join(page for table, widths in parts for page in _tabulars(table, widths))
    return _latex_block(Paragraph(f"[{block.title}: a plot, shown in HTML]"))


def _breakable(text: str, longest: int = _LONGEST_UNBROKEN_WORD) -> str:
    """Escaped, and with places at which TeX may break any word that is longer than this."""
    may_break = r"\hfil\penalty0\hfilneg{}"
    long_word = rf"[^ ]{{{longest + 1},}}"
    parts = []
    for part in re.split(f"({long_word})", text):
        fragments = wrap(part, longest) if re.fullmatch(long_word, part) else [part]
        parts.append(may_break.join(map(latex_escape, fragments)))
    return "".join(parts)


def _own_paragraph(lines: Iterable[str]) -> str:
    """In braces, so that no setting leaks into the rest of the document."""
    return "\n".join(["{", *lines, r"\par\medskip}"])


def _tabulars(table: Table, widths: list[int]) -> Iterator[str]:
    """A tabular cannot break across pages, so a long table becomes several under one header."""
    start = _start_of_tabular(table, widths)
    end = [r"\hline", r"\end{tabular}"] if table.header else [r"\end{tabular}"]
    unpadded = table._replace(rows=[[cell.rstrip(" ") for cell in row] for row in table.rows])
    body: list[str] = []
    height = 0
    for place, (row, tails) in enumerate(zip(table.rows, decimal_tails(unpadded))):
        row_height = max(len(wrap(cell, width)) for cell, width in zip(row, widths))
        if body and height + row_height > _TABLE_HEIGHT:
            yield _own_paragraph([*start, *body, *end])
            body, height = [], 0
        if body and place in table.rules:
            body.append(r"\hline")
        is_under_rule = (body or start)[-1] == r"\hline"
        body.append(_latex_row(map(_latex_cell, row, widths, tails), is_under_rule))
        height += row_height
    yield _own_paragraph([*start, *body, *end])


def _start_of_tabular(table: Table, widths: list[int]) -> list[str]:
    has_room = total_width(widths) + 2 * len(widths) <= _TABLE_WIDTH
    lines = [
        rf"\small\setlength{{\tabcolsep}}{{{0.8 if has_room else 0.5}em}}",
        rf"\noindent\begin{{tabular}}{{@{{}}{table.alignment}@{{}}}}",
    ]
    if table.header:
        cells = map(_header_cell, table.header, widths, table.alignment)
        lines += [r"\hline", _latex_row(cells, is_under_rule=True), r"\hline"]
    return lines


def _header_cell(text: str, width: int, side: str) -> str:
    """A long heading is stacked in a little table of its own."""
    lines: Sequence[str] = [latex_escape(line) for line in wrap(text, width)]
    if len(lines) == 1:
        return lines[0]
    rows = r"\\{}".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{{}}{rows}\end{{tabular}}"


def _latex_cell(text: str, width: int, tail: str) -> str:
    if display_width(text) > width:
        body = _breakable(text, max(2, width - 4))
        box = rf"\parbox[t]{{{0.95 * width / _TABLE_WIDTH:.2f}\linewidth}}"
        return rf"{box}{{\raggedright\hangindent=1em {body}\strut}}"
    cell = latex_escape(text.rstrip(" "))
    if tail and text.endswith(" "):  # the layout found room to line up the decimal points
        cell += rf"\phantom{{{latex_escape(tail)}}}"
    return cell


def _latex_row(cells: Iterable[str], is_under_rule: bool) -> str:
    row = " & ".join(cells) + r" \\"
    if is_under_rule:
        return _ROOM_UNDER_RULE + row
    # The \\ that ends the row above would take a leading [ or * as its own option.
    return "{}" + row if row.lstrip().startswith(("[", "*")) else row
