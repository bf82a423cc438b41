"""Files that are not plain text: gzip, Excel and Stata. A library does the reading of each.

A sheet is written out as CSV, so that its titles, notes and totals are treated as a CSV file's are.
"""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from ..errors import DataError, PyregError, listing, quote, shorten, suggestion
from .csv_layout import LINES_SAMPLED
from .csv_rows import is_numeral
from .options import ReadOptions
from .text_file import BYTES_AT_ONCE, TextFile, stored

# An archive may unpack to this many bytes, or to this many times its own size if that is more.
MOST_BYTES_UNPACKED = 50_000_000
MOST_TIMES_UNPACKED = 100
MOST_CELLS = 10_000_000  # in a sheet, counting the empty ones inside its table


def unpacked(file: TextFile) -> TextFile:
    import gzip

    def blocks() -> Iterator[bytes]:
        with file.open_bytes() as packed, gzip.open(packed) as stream:
            while block := stream.read(BYTES_AT_ONCE):
                _require_modest_size(file, packed.tell(), stream.tell())
                yield block

    with _read_by_library(file, "a gzip file"):
        return file._replace(content=stored(blocks()))


def stata_frame(file: TextFile) -> Any:
    """A variable with value labels gives its numbers, as it does in Stata's own regressions."""
    try:
        import pandas
    except ImportError:
        raise _needs_extra(file, "a Stata file", "pandas", "stata") from None
    with _read_by_library(file, "a Stata file"), file.open_bytes() as stream:
        return pandas.read_stata(stream, convert_categoricals=False)


def sheet_as_csv(file: TextFile, options: ReadOptions) -> tuple[TextFile, str]:
    """The table of a workbook, and a note if other sheets were passed over for it."""
    import zipfile

    with _read_by_library(file, "an Excel workbook"), file.open_bytes() as stream:
        entries = zipfile.ZipFile(stream).infolist()
        if not any(entry.filename.startswith("xl/") for entry in entries):
            raise DataError(
                f"{shorten(file.label)} is a zip file, but no Excel workbook. Unpack it, or save "
                "the sheet as .xlsx or CSV."
            )
        _require_modest_size(
            file, stream.seek(0, io.SEEK_END), sum(entry.file_size for entry in entries)
        )
        try:
            import openpyxl
        except ImportError:
            raise _needs_extra(file, "an Excel workbook", "openpyxl", "excel") from None
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
            sheet = _chosen_sheet(book.worksheets, options.sheet, file)
            text = _as_csv(sheet, options.decimal or ".", file)
            is_guess = options.sheet is None and len(book.worksheets) > 1
    note = f"every sheet but {quote(sheet.title)}" if is_guess else ""
    return TextFile(file.label, stored(iter([text.encode()]))), note


def _chosen_sheet(sheets: list[Any], name: str | None, file: TextFile) -> Any:
    """The sheet that is named, or else the only one with a table of numbers."""
    for sheet in sheets:
        sheet.reset_dimensions()  # the size that a sheet claims is often wrong
    titles = {sheet.title: sheet for sheet in sheets}
    if name is not None:
        if name not in titles:
            raise DataError(
                f"{shorten(file.label)} has no sheet {quote(name)}. {suggestion(name, titles)}"
            )
        return titles[name]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    tables = visible if len(visible) == 1 else list(filter(_has_numbers, visible)) or visible
    if len(tables) > 1:
        raise DataError(
            f"{shorten(file.label)} has the sheets {listing(sheet.title for sheet in tables)}. "
            f"Name one, as in sheet={quote(tables[0].title)}."
        )
    return tables[0]


def _has_numbers(sheet: Any) -> bool:
    rows = islice(sheet.values, LINES_SAMPLED)
    return sum(any(is_numeral(str(cell)) for cell in row) for row in rows) >= 2


def _as_csv(sheet: Any, decimal: str, file: TextFile) -> str:
    """One line for each row, so that a line's number is the row's."""
    rows: list[list[str]] = []
    width = 0
    for cells in sheet.values:
        row = [_as_text(cell, decimal) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(cells), 1)
        if width * len(rows) > MOST_CELLS:
            raise DataError(
                f"The sheet {quote(sheet.title)} of {shorten(file.label)} has more than "
                f"{MOST_CELLS:,} cells. Save it as CSV."
            )
    width = max(map(len, rows), default=0)
    margin = next((i for i in range(width) if any(i < len(row) and row[i] for row in rows)), 0)
    text = io.StringIO()
    csv.writer(text).writerows((row + [""] * (width - len(row)))[margin:] for row in rows)
    return text.getvalue()


def _as_text(cell: Any, decimal: str) -> str:
    """Text that can be read back only as the value which the cell holds."""
    if cell is None:
        return ""
    if isinstance(cell, float):
        text = repr(cell)
        if text[-4:-3] == ".":  # 1.125 could be taken for a thousand and more, and 1.1250 cannot
            text += "0"
        return text.replace(".", decimal)
    if hasattr(cell, "isoformat"):
        return str(cell.isoformat()).removesuffix("T00:00:00")
    return " ".join(str(cell).splitlines())


@contextmanager
def _read_by_library(file: TextFile, kind: str) -> Iterator[None]:
    """A library may raise anything on a damaged file, and warns of features that do not matter."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except PyregError:
        raise
    except Exception as cause:
        raise DataError(
            f"{shorten(file.label)} starts like {kind}, but cannot be read: {shorten(cause)}. "
            "It may be damaged or cut short; save or download it again."
        ) from None


def _require_modest_size(file: TextFile, packed: int, unpacked: int) -> None:
    if unpacked > max(MOST_BYTES_UNPACKED, MOST_TIMES_UNPACKED * packed):
        raise DataError(
            f"{shorten(file.label)} unpacks to more than {MOST_BYTES_UNPACKED // 10**6} MB and "
            f"{MOST_TIMES_UNPACKED} times its size. If you trust it, save it as plain CSV."
        )


def _needs_extra(file: TextFile, kind: str, library: str, extra: str) -> DataError:
    return DataError(
        f"{shorten(file.label)} is {kind}, which pyreg reads with {library} (its extra "
        f'"{extra}"). Run pip install {library}, or save the data as CSV.'
    )
