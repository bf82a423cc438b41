"""Blocks as plain text, at most 80 columns wide. LaTeX fits its tables in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from .characters import display_width, for_encoding, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared

WIDTH = 80

GAP = 2  # between columns
_NARROWEST_TEXT = 18  # a column of text is not wrapped more tightly than this
_MOST_PADDING = 5  # numbers that would need more spaces to line up stay flush right
_NUMBER = re.compile(
    r"[(\[<]?[-−+]?\d[\d,]*"  # up to the decimal point
    r"(?P<tail>(\.\d+)?(e[-+]?\d+)?[%)\]*]*)"  # decimals, exponent, and any bracket or stars
)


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
        return ["\n\n".join("\n".join(_table(*panel)) for panel in panels(block, WIDTH))]
    return wrap(f"[{block.title}: a plot, shown in HTML]", WIDTH)


def _table(table: Table, widths: list[int]) -> Iterator[str]:
    rule = "─" * total_width(widths)
    if table.header:
        yield from _row(table.header, widths, table.align)
        yield rule
    for place, row in enumerate(table.rows):
        if place and place in table.rules:
            yield rule
        yield from _row(row, widths, table.align)


def _row(cells: Sequence[str], widths: list[int], alignment: str) -> Iterator[str]:
    # Beside numbers, the rest of a long name is indented, or it would look like a row of its own.
    indents = ["  " if "r" in alignment and side == "l" else "" for side in alignment]
    for line in zip_longest(*map(wrap, cells, widths, indents), fillvalue=""):
        yield (" " * GAP).join(map(padded, line, widths, alignment)).rstrip(" ")


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Break at spaces or, in a word too long for a line, anywhere. Inner spacing is kept.

    >>> wrap("b = 1 + 2 + 3", 9, indent="  ")
    ['b = 1 + 2', '  + 3']
    """
    if display_width(text) <= width:
        return [text]
    lines, line = [], ""
    for piece in _unbreakable_pieces(text, width - display_width(indent)):
        if display_width(line + piece) > width:
            if line.strip(" "):
                lines.append(line.rstrip(" "))
            line, piece = indent, piece.lstrip(" ")
        line += piece
    return [*lines, line]


def _unbreakable_pieces(text: str, room: int) -> Iterator[str]:
    """Words, each with the spaces before it.

    A word with no room on a line breaks after the signs that join a name's parts (: _ / [) and,
    failing that, into characters.
    """
    for word in re.findall(" *[^ ]+", text):
        if display_width(word.lstrip(" ")) <= room:
            yield word
            continue
        for part in re.findall(r"[^:_/\[]+[:_/\[]?|.", word):
            if display_width(part.lstrip(" ")) <= room:
                yield part
            else:
                yield from part


def with_hanging_indent(line: str, width: int) -> list[str]:
    """A line of a calculation, with what overflows indented beneath it."""
    margin = min(len(line) - len(line.lstrip(" ")), width // 2)
    return wrap(line.rstrip(" "), width, " " * (margin + 4))


def padded(cell: str, width: int, side: str) -> str:
    gap = " " * (width - display_width(cell))
    return cell + gap if side == "l" else gap + cell


def decimal_tails(table: Table) -> list[list[str]]:
    """For each cell, the digits that it lacks beside the longest number of its column.

    Leaving their width blank after the cell lines up the decimal points. Each part of the table
    between two rules is lined up on its own.

    >>> decimal_tails(Table((), [["0.125"], ["2.5"], ["17"]], "r"))
    [[''], ['25'], ['.125']]
    """
    tails: list[list[str]] = []
    for start, end in pairwise(sorted({0, *table.rules, len(table.rows)})):
        columns = map(_tails_of_column, zip(*table.rows[start:end]), table.align)
        tails += map(list, zip(*columns))
    return tails


def _tails_of_column(cells: Sequence[str], side: str) -> list[str]:
    """Numbers among words, or of very different sizes, look better flush right."""
    flush_right = [""] * len(cells)
    if side == "l" or any(cell[:1].isalpha() for cell in cells):
        return flush_right
    numbers = [_NUMBER.fullmatch(cell.rstrip(" ")) for cell in cells]
    longest = max((number["tail"] for number in numbers if number), key=len, default="")
    tails = [longest[len(number["tail"]) :] if number else "" for number in numbers]
    if max(len(tail.rstrip("*)")) for tail in tails) > _MOST_PADDING:
        return flush_right
    return tails


def _with_points_in_line(table: Table, width: int) -> Table:
    """With spaces after its numbers, unless they would make it too wide."""
    rows = [
        [cell + " " * len(tail) for cell, tail in zip(row, tails)]
        for row, tails in zip(table.rows, decimal_tails(table))
    ]
    spaced = table._replace(rows=rows)
    return spaced if total_width(_natural_widths(spaced)) <= width else table


def _natural_widths(table: Table) -> list[int]:
    rows = [table.header, *table.rows] if table.header else table.rows
    return [max(map(display_width, column)) for column in zip(*rows)]


def total_width(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def panels(table: Table, width: int) -> Iterator[tuple[Table, list[int]]]:
    """Tables that fit, each with its columns' widths. Text and headers wrap before numbers do.

    Columns that still do not fit go to a further panel, which repeats the first column.
    """
    table = _with_points_in_line(table, width)
    natural = [min(width, size) for size in _natural_widths(table)]
    least = [min(size, _least_width(table, j, width)) for j, size in enumerate(natural)]
    for columns in _columns_by_panel(least, width):
        widths = {j: natural[j] for j in columns}
        while total_width(list(widths.values())) > width:
            can_shrink = [j for j in columns if widths[j] > least[j]] or columns
            widths[max(can_shrink, key=widths.__getitem__)] -= 1
        header = [table.header[j] for j in columns] if table.header else []
        rows = [[row[j] for j in columns] for row in table.rows]
        align = "".join(table.align[j] for j in columns)
        yield Table(header, rows, align, table.rules), list(widths.values())


def _least_width(table: Table, column: int, page_width: int) -> int:
    """A column of numbers needs room for each number, and for each word of its heading."""
    if table.align[column] == "l":
        return _NARROWEST_TEXT
    words = table.header[column].split() if table.header else []
    sizes = [min(display_width(word), _NARROWEST_TEXT) for word in words]
    sizes += [display_width(row[column]) for row in table.rows]
    return min(max([2, *sizes]), (page_width - GAP) // 2)


def _columns_by_panel(least_widths: list[int], page_width: int) -> list[list[int]]:
    groups = [[0]]
    for column in range(1, len(least_widths)):
        if total_width([least_widths[j] for j in (*groups[-1], column)]) > page_width:
            groups.append([0])
        groups[-1].append(column)
    return groups
