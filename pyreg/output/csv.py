"""Rows as CSV: numbers read back to the same bits, and a spreadsheet runs none of the text."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real

from ..errors import PyregError
from .characters import visible
from .document import Block, Table, prepared
from .numbers import Rounded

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
