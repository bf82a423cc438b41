"""Fitting lines and tables into a width, counted in characters. Text and LaTeX both need it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .blocks import Table
from .characters import display_width

GAP = 2
_NARROWEST_TEXT = 18
_NUMBER = re.compile(r"([(\[<]?[-−+]?\d[\d,]*)((?:\.\d+)?(?:e[-+]?\d+)?[%)\]*]*)")


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Break at spaces or, in a word too long for a line, anywhere. Inner spacing is kept.

    >>> wrap("b = 1 + 2 + 3", 9, indent="  ")
    ['b = 1 + 2', '  + 3']
    """
    if display_width(text) <= width:
        return [text]
    lines, line = [], ""
    for word in re.findall(" *[^ ]+", text):
        fits_alone = display_width(indent + word.lstrip(" ")) <= width
        # A long name breaks best after the signs that join its parts.
        for part in [word] if fits_alone else re.findall(r"[^:_/\[]+[:_/\[]?|.", word):
            for piece in [part] if display_width(indent + part.lstrip(" ")) <= width else part:
                if display_width(line + piece) > width:
                    lines += [line.rstrip(" ")] if line.strip(" ") else []
                    line, piece = indent, piece.lstrip(" ")
                line += piece
    return [*lines, line]


def hanging(line: str, width: int) -> list[str]:
    """A line of working, with what overflows set in beneath it."""
    margin = min(len(line) - len(line.lstrip(" ")), width // 2)
    return wrap(line.rstrip(" "), width, " " * (margin + 4))


def padded(cell: str, width: int, side: str) -> str:
    gap = " " * (width - display_width(cell))
    return cell + gap if side == "l" else gap + cell


def decimal_tails(table: Table) -> list[list[str]]:
    """For each cell, text whose width, left blank after it, lines up decimal points between rules.

    >>> decimal_tails(Table((), [["0.125"], ["2.5"], ["17"]], "r"))
    [[''], ['25'], ['.125']]
    """
    tails: list[list[str]] = []
    for start, end in pairwise(sorted({0, *table.rules, len(table.rows)})):
        columns = map(_tails, zip(*table.rows[start:end]), table.alignment)
        tails += map(list, zip(*columns))
    return tails


def _tails(cells: Sequence[str], side: str) -> list[str]:
    """Numbers among words, or of very different sizes, would straggle, and stay flush right."""
    numbers = [_NUMBER.fullmatch(cell) if side == "r" else None for cell in cells]
    longest = max((number[2] for number in numbers if number), key=len, default="")
    tails = [longest[len(number[2]) :] if number else "" for number in numbers]
    has_words = any(cell[:1].isalpha() for cell in cells)
    is_compact = max(len(tail.rstrip("*)")) for tail in tails) <= 5
    return tails if is_compact and not has_words else [""] * len(cells)


def _with_points_in_line(table: Table, width: int) -> Table:
    """With spaces after its numbers, unless they would make it too wide."""
    rows = [
        [cell + " " * len(tail) for cell, tail in zip(row, tails)]
        for row, tails in zip(table.rows, decimal_tails(table))
    ]
    spaced = table._replace(rows=rows)
    return spaced if span(_natural_widths(spaced)) <= width else table


def _natural_widths(table: Table) -> list[int]:
    rows = [table.header, *table.rows] if table.header else table.rows
    return [max(map(display_width, column)) for column in zip(*rows)]


def span(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def panels(table: Table, width: int) -> Iterator[tuple[Table, list[int]]]:
    """Tables that fit, each with its columns' widths. Text and headers wrap before numbers do.

    Columns that still do not fit go to a further panel, which repeats the first column.
    """
    table, alignment = _with_points_in_line(table, width), table.alignment
    natural = [min(width, size) for size in _natural_widths(table)]
    least = [min(size, _NARROWEST_TEXT) for size in natural]
    for j, side in enumerate(alignment):
        if side == "r":
            words = table.header[j].split() if table.header else []
            sizes = [min(display_width(word), _NARROWEST_TEXT) for word in words]
            sizes += [display_width(row[j]) for row in table.rows]
            least[j] = min(max([2, *sizes]), natural[j], (width - GAP) // 2)
    groups = [[0]]
    for j in range(1, len(least)):
        if span([least[i] for i in (*groups[-1], j)]) > width:
            groups.append([0])
        groups[-1].append(j)
    for group in groups:
        widths = {j: natural[j] for j in group}
        while span(list(widths.values())) > width:
            widths[max(group, key=lambda j: (widths[j] > least[j], widths[j]))] -= 1
        header = [table.header[j] for j in group if table.header]
        rows = [[row[j] for j in group] for row in table.rows]
        align = "".join(alignment[j] for j in group)
        yield Table(header, rows, align, table.rules), list(widths.values())
