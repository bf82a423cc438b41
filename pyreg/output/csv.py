"""Rows as CSV, which read back to the same bits and run nothing; and a table as a result."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from numbers import Integral, Real
from typing import Any

from ..errors import PyregError, require_same_length
from .characters import visible
from .document import Block, Printable, Table, prepared
from .numbers import Rounded, number

# A spreadsheet runs a cell that starts with one of these signs, or with their full-width forms.
_STARTS_A_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """None and nan are left empty. Like the other formats, the text has no final line break.

    >>> print(csv_text([["name", "x"], ["=1+1", -0.1], ["a, b", None]]))
    name,x
    '=1+1,-0.1
    "a, b",
    """
    return "\n".join(map(_line, rows))


def rows_of_tables(blocks: Iterable[Block]) -> list[Sequence[str]]:
    """The rows of every table among the blocks, with an empty row between tables."""
    rows: list[Sequence[str]] = []
    for block in prepared(blocks, visible):
        if isinstance(block, Table):
            rows += [[], block.header, *block.rows] if block.header else [[], *block.rows]
    if not rows[1:]:
        raise PyregError("This result has no table to write as CSV. Its numbers are in the JSON.")
    return rows[1:]


def _line(row: Sequence[object]) -> str:
    # The writer is left with its usual line ending, since it then quotes both \r and \n in a cell.
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, row))
    return line.getvalue().removesuffix("\r\n")


def _cell(value: object) -> str:
    if isinstance(value, Rounded):
        value = value.value
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    if isinstance(value, Decimal):
        return "" if value.is_nan() else str(value)
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        return _cell(float(value))
    text = str(value)
    if _STARTS_A_FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        return "'" + text  # the spreadsheets' own mark for "this is text"
    return text


MOST_ROWS_PRINTED = 10


class DataTable(Printable, dict[str, Sequence[Any]]):
    """A dict from name to column, with None for a missing value.

    `print` and a notebook show its first rows. Every format, and so `save`, has all the rows.
    """

    def blocks(self) -> list[Block]:
        rows = [[_shown(value) for value in row] for row in self._rows()]
        sides = ["l" if any(isinstance(v, str) for v in cells) else "r" for cells in self.values()]
        return [Table(list(map(str, self)), rows, "".join(sides))]

    def to_dict(self) -> dict[str, Any]:
        return {name: list(column) for name, column in self.items()}

    def _rows(self) -> Iterable[Sequence[object]]:
        require_same_length("The columns", *self.values())
        return zip(*self.values())

    def _csv_rows(self) -> Iterable[Sequence[object]]:
        return chain([list(self)], self._rows())

    def _first_rows(self) -> tuple[DataTable, str]:
        """The top of the table, and a line that says how much more there is."""
        top = DataTable({name: column[:MOST_ROWS_PRINTED] for name, column in self.items()})
        count = max(map(len, self.values()), default=0)
        return top, f"\n... {count:,} rows in all" if count > MOST_ROWS_PRINTED else ""

    def __str__(self) -> str:
        top, more = self._first_rows()
        return Printable.__str__(top) + more

    def _repr_html_(self) -> str:
        top, more = self._first_rows()
        return top.to_html() + more


def _shown(value: object) -> str:
    if isinstance(value, float):
        return number(value)
    return "" if value is None else str(value)
