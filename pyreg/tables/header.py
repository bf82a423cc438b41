"""Learn a file's layout from its first lines, and refuse what stands in the header's place."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..errors import DataError, quote, shorten
from .names import tidy
from .records import Layout, Record, filled, is_numeral, records

if TYPE_CHECKING:
    from .reading import ReadOptions

ROWS_SAMPLED = 60


class Head(NamedTuple):
    layout: Layout
    first_line: int  # of the data
    rows: list[Record]  # the first few
    numeric: list[int]  # the columns that hold numbers in most of those rows


def read_head(lines: list[str], file: str, options: ReadOptions, missing: Collection[str]) -> Head:
    """`lines` are the first after those that `skip` passes over."""
    start, separator = (options.get("skip") or 0) + 1, options.get("sep")
    if lines and lines[0].lstrip('"').lower().startswith("sep="):  # as Excel reads it
        separator = separator or lines[0].lstrip('"')[4:5].strip('"\n')
        lines, start = lines[1:], start + 1
    separator = separator or _separator(lines)
    layout = Layout(file, separator, options.get("quotes"), options.get("ragged"))
    rows = list(islice(records("".join(lines), start, layout), ROWS_SAMPLED))
    if not rows:
        where = f" below line {start - 1}" if start > 1 else ""
        raise DataError(f"{shorten(file)} is empty{where}. It needs a header and rows of data.")
    body = [row for _, row in rows[len(rows) // 2 :]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    numeric = [i for i in range(width) if _holds_numbers(body[-12:], i, missing)]
    header, header_line = list(options.get("names") or ()), ""
    if not header:
        _refuse_title(rows, max(map(filled, body)), layout, options.get("skip"))
        if options.get("skip") is None:
            _refuse_data_as_header(rows[0], numeric, layout, missing)
        (line, header), *rows = rows
        if any(not is_numeral(header[i]) for i in numeric if i < len(header)):
            header_line = lines[line - start].strip()
        start = _line_after((line, header))
    for passed in rows[: options.get("units") or 0]:
        start = _line_after(passed)
    rows = rows[options.get("units") or 0 :]
    if options.get("units") is None and len(rows) > 2:
        _refuse_units(rows[0], numeric, layout, missing)
    header = [tidy(name) for name in header]
    # A trailing separator makes a last column with no name and nothing in it.
    while len(header) > 1 and not header[-1]:
        if any(len(row) == len(header) and row[-1].strip() for _, row in rows):
            break
        header.pop()
    layout = layout._replace(header=header, width=max(width, len(header)), header_line=header_line)
    return Head(layout, start, rows, [i for i in numeric if i < len(header)])


def _separator(lines: Sequence[str]) -> str:
    """One that most lines have. A mark that first appears among numbers is part of the data."""
    text = "".join(lines[:ROWS_SAMPLED])
    if '"' in text:
        text = re.sub(r'"[^"\n]*"', "", text)
    lines = [line for line in text.split("\n") if line.strip()] or [""]
    holding = {mark: [line for line in lines if mark in line] for mark in "\t;,"}
    marks = [mark for mark, found in holding.items() if found]
    if len(marks) < 2:
        return marks[0] if marks else ","

    def doubt(mark: str) -> tuple[bool, bool]:
        cells = re.split("[\t;,]", holding[mark][0])
        is_common = 2 * len(holding[mark]) > max(map(len, holding.values()))
        is_padding = all(mark not in line.strip() for line in holding[mark]) or (
            mark == "\t" and any(other + mark in holding[mark][0] for other in ",;")
        )
        return not is_common or is_padding, any(map(is_numeral, cells))

    return min(marks, key=doubt)


def _holds_numbers(rows: list[list[str]], column: int, missing: Collection[str]) -> bool:
    cells = [row[column] for row in rows if column < len(row)]
    present = [cell for cell in cells if cell.strip() not in missing]
    return 2 * sum(map(is_numeral, present)) > len(present)


def _line_after(record: Record) -> int:
    return record[0] + 1 + "".join(record[1]).count("\n")


def _refuse_title(rows: list[Record], usual: int, layout: Layout, skip: int | None) -> None:
    """A title is a sparser row than a row of names that follows it."""
    first_line, first = rows[0]
    most = filled(first)
    if skip == 0 or (most >= usual and not first[0].startswith("#")):
        return
    for line, row in rows[1:-1]:
        is_full = filled(row) >= max(2, usual - 1) and not row[0].startswith("#")
        is_names = not any(map(is_numeral, row)) or len(first) == 1 < usual - 1
        if is_full and is_names and (filled(row) > most or first[0].startswith("#")):
            if skip is None or len(first) < len(row):
                raise DataError(
                    f"{layout.place(first_line)}, {quote(' '.join(first).strip())}, looks like a "
                    f"title or note above the header in line {line}. Pass skip={line - 1} to "
                    f"start there, or skip={first_line - 1} if it is the header."
                )
        elif is_full and usual > 2:
            return


def _refuse_data_as_header(
    record: Record, numeric: list[int], layout: Layout, missing: Collection[str]
) -> None:
    line, row = record
    cells = [row[i].strip() for i in numeric if i < len(row) and row[i].strip() not in missing]
    are_years = len(cells) > 1 and all(len(c) == 4 and c[:2] in ("19", "20") for c in cells)
    if cells and row[0] and all(map(is_numeral, cells)) and not are_years:
        raise DataError(
            f"{layout.place(line)} holds numbers, so the file seems to have no header. Name its "
            f'{len(row)} columns, as in names="y,x", or pass skip={line - 1} if these are names.'
        )


def _refuse_units(
    record: Record, numeric: list[int], layout: Layout, missing: Collection[str]
) -> None:
    line, row = record
    words = [row[i].strip() for i in numeric if i < len(row) and row[i].strip() not in missing]
    is_wordy = words and (2 * len(words) >= len(numeric) or words[0][0] in "([")
    if is_wordy and not any(word.lstrip("-+−(").strip()[:1].isdigit() for word in words):
        if any(map(is_numeral, row)):
            return
        raise DataError(
            f"{layout.place(line)} has {quote(words[0])} above a column of numbers, and looks like "
            f"a row of units. Pass units=1 to leave it out, skip={line - 1} if it is the header, "
            "or units=0 if it is data."
        )
