"""Blocks as a Word document, set as a paper is: black on white, with few rules in its tables."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from itertools import count, pairwise
from typing import Any

from ..errors import PyregError
from .characters import html_escape, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared
from .figure import Figure
from .files import require_library
from .picture import Plot
from .text import WIDTH, decimal_tails, panels, with_hanging_indent

MOST_CELLS = 50_000  # in all the tables; the library holds some kilobytes for each
# Word's XML measures in twentieths of a point. The signs are those of Times at 10 points.
_TEXT_WIDTH, _CELL_MARGINS, _DIGIT_WIDTH = 9360, 240, 100
_SIGN_WIDTHS = {".": 50, ")": 67, "]": 67, "-": 67, "%": 167}
_MOST_ROWS_KEPT_TOGETHER = 30
_PLOT_WIDTH = round(4.7 * 914_400)  # 4.7 inches, so that a page holds two with their captions
_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RULE = '<w:{} w:val="single" w:sz="6"/>'
# The size of each style's type and the space above and below it, in points.
_HEADINGS = {"Heading 1": (16, 12, 10), "Heading 2": (13, 16, 6), "Heading 3": (11, 10, 4)}
_BODY = {"Normal": (11, 0, 8), "Caption": (10, 0, 14), "Cell": (10, 1, 2), "Working": (9, 0, 8)}


def render_word(blocks: Sequence[Block]) -> bytes:
    if sum(sum(map(len, b.rows)) for b in blocks if isinstance(b, Table)) > MOST_CELLS:
        raise PyregError(f"A Word file may have {MOST_CELLS:,} cells at most. Save this as .csv.")
    docx = require_library("docx")
    document, figure_numbers = _blank_document(docx), count(1)
    for block, following in pairwise([*prepared(blocks, visible), None]):
        if isinstance(block, Heading):
            document.add_heading(block.text, min(block.level, 3))
        elif isinstance(block, Paragraph):
            layout = document.add_paragraph(block.text).paragraph_format
            layout.keep_with_next = isinstance(following, Table | Lines)
        elif isinstance(block, Lines):
            lines = (part for line in block.lines for part in with_hanging_indent(line, WIDTH))
            document.add_paragraph("\n".join(lines), "Working")
        elif isinstance(block, Table):
            for panel, widths in panels(block, WIDTH):
                _add_table(docx, document, panel, widths)
        elif isinstance(block, Figure):
            _add_figure(document, block, next(figure_numbers))
    document.save(file := io.BytesIO())
    return file.getvalue()


def _blank_document(docx: Any) -> Any:
    """The library's template, without its author, its date or its blue headings."""
    document, points = docx.Document(), docx.shared.Pt
    about, page = document.core_properties, document.sections[0]
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(timezone.utc)
    page.left_margin = page.right_margin = docx.shared.Inches(1)
    for name, (size, above, below) in (_HEADINGS | _BODY).items():
        if name not in document.styles:
            document.styles.add_style(name, docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
        style = document.styles[name]
        style.element.get_or_add_rPr().clear()
        style.font.name = "Courier New" if name == "Working" else "Times New Roman"
        style.font.size, style.font.bold = points(size), name in _HEADINGS
        layout = style.paragraph_format
        layout.space_before, layout.space_after = points(above), points(below)
        layout.line_spacing, layout.keep_together = 1, True
    return document


def _add_figure(document: Any, figure: Figure, number: int) -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    picture = paragraph.add_run().add_picture(io.BytesIO(Plot(figure).to_png()), _PLOT_WIDTH)
    description = f"{figure.title}. A plot of {figure.y_label} against {figure.x_label}."
    picture._inline.docPr.set("descr", visible(description))  # what a screen reader says
    document.add_paragraph(f"Figure {number}. {figure.caption or figure.title}", "Caption")


def _add_table(docx: Any, document: Any, table: Table, characters: list[int]) -> None:
    """Each column has room for its digits. What is left goes mostly to capitals, which are wide."""
    needs = [size * _DIGIT_WIDTH + _CELL_MARGINS for size in characters]
    capitals = [sum(map(str.isupper, name)) for name in table.header or table.rows[0]]
    wishes = [20 * (size + 3) + 60 * number for size, number in zip(characters, capitals)]
    share = min(1, (_TEXT_WIDTH - sum(needs)) / sum(wishes))
    widths = [need + int(share * wish) for need, wish in zip(needs, wishes)]
    added = document.add_table(0, len(widths))
    for column, width in zip(added.columns, widths):
        column.width = docx.shared.Twips(width)
    added._tbl.extend(map(docx.oxml.parse_xml, _rows(table, widths)))
    document.add_paragraph(style="Cell")  # Word would join two tables that touch


def _rows(table: Table, widths: list[int]) -> Iterator[str]:
    """Written as XML, since the library has no words for rules or for a header that repeats."""
    head = [(table.header, [""] * len(widths))] if table.header else []
    rows = [*head, *zip(table.rows, decimal_tails(table))]
    is_long = len(rows) > _MOST_ROWS_KEPT_TOGETHER
    for place, (row, tails) in enumerate(rows, start=-len(head)):
        is_header, is_last = place < 0, place == len(table.rows) - 1
        rules = _RULE.format("top") if is_header or (place and place in table.rules) else ""
        rules += _RULE.format("bottom") if table.header and (is_header or is_last) else ""
        # A row without a label, such as one of standard errors, belongs to the row above.
        may_end_page = is_last or (is_long and not is_header and table.rows[place + 1][0])
        keep = "" if may_end_page else "<w:keepNext/>"
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:tcBorders>{rules}</w:tcBorders>'
            f'<w:vAlign w:val="{"bottom" if is_header else "top"}"/></w:tcPr>'
            f"{_paragraph(text, side, tail, keep)}</w:tc>"
            for text, side, tail, width in zip(row, table.align, tails, widths)
        )
        repeat = "<w:tblHeader/>" if is_header else ""
        yield f"<w:tr {_NAMESPACE}><w:trPr><w:cantSplit/>{repeat}</w:trPr>{cells}</w:tr>"


def _paragraph(text: str, side: str, tail: str, keep: str) -> str:
    """Where the layout found room to line up the decimal points, an indent does it."""
    indent = sum(_SIGN_WIDTHS.get(char, _DIGIT_WIDTH) for char in tail) if text[-1:] == " " else 0
    return (
        f'<w:p><w:pPr><w:pStyle w:val="Cell"/>{keep}<w:ind w:right="{indent}"/>'
        f'<w:jc w:val="{"left" if side == "l" else "right"}"/></w:pPr>'
        f'<w:r><w:t xml:space="preserve">{html_escape(text.rstrip(" "))}</w:t></w:r></w:p>'
    )
