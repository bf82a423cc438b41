"""Excel's workbooks, through openpyxl and xlrd.

A sheet is written out as CSV, so that its titles, notes and totals are treated as a CSV file's are.
"""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import DataError, quote, shorten
from .csv_layout import LINES_SAMPLED
from .csv_rows import is_numeral
from .options import ReadOptions
from .other_formats import chosen_table, library, read_by_library, require_modest_size
from .text_file import TextFile, stored

MOST_CELLS = 10_000_000  # in a sheet, counting the empty ones inside its table


class Sheet(NamedTuple):
    """Rows and columns count from 0."""

    rows: dict[int, dict[int, Any]]  # the cells that hold something
    merged: list[tuple[int, int, int]]  # each range's first row, the row below it, and its column
    uncalculated: list[str]  # cells such as B7, whose formulas have no true value stored


def sheet_as_csv(file: TextFile, options: ReadOptions) -> tuple[TextFile, str]:
    """The sheet that is named or else the only one of numbers, and a note on any others."""
    reader = _xlsx_sheets if file.kind() == "xlsx" else _xls_sheets
    with read_by_library(file, "an Excel workbook", "save it with no password"):
        found = list(reader(file, options.sheet))
        sheets = {title: sheet for title, _, sheet in found}
        visible = [title for title, is_visible, _ in found if is_visible] or list(sheets)
        likely = [title for title in visible if _has_numbers(sheets[title])] or visible
        title = chosen_table(options.sheet, sheets, likely, file.label)
        place = f"The sheet {quote(title)} of {shorten(file.label)}"
        text = _as_csv(sheets[title], options.decimal or ".", place)
    note = f"every sheet but {quote(title)}" if options.sheet is None and len(sheets) > 1 else ""
    return TextFile(file.label, stored(iter([text.encode()]))), note


def _xlsx_sheets(file: TextFile, wanted: str | None) -> Iterator[tuple[str, bool, Sheet]]:
    """Each sheet, with its title and whether it is visible. One that is not wanted stays empty."""
    with file.open_bytes() as stream, zipfile.ZipFile(stream) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        require_modest_size(file, stream.seek(0, io.SEEK_END), size)
        if "xl/workbook.xml" not in archive.namelist():
            raise file.refusal("a zip file, but no Excel workbook. Unpack it, or save it as CSV")
        settings = archive.read("xl/workbook.xml")
        if b"purl.oclc.org/ooxml/spreadsheetml" in settings:
            raise file.refusal("Strict Open XML. Save it as an Excel Workbook (.xlsx) or as CSV")
        # A program that cannot calculate says so here. openpyxl takes silence to say the same.
        is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"|calcOnSave="(0|false)"', settings))
        book = library("openpyxl", "excel", file).load_workbook(stream, read_only=True)
        for source in book.worksheets:
            sheet = Sheet({}, [], [])
            if wanted in (None, source.title):
                _fill_from_xlsx(sheet, source, is_stale)
            yield source.title, source.sheet_state == "visible", sheet


def _fill_from_xlsx(sheet: Sheet, source: Any, is_stale: bool) -> None:
    """Of openpyxl's readers, only this inner one sees formulas, values and merged cells at once."""
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):  # type: ignore[misc]
        def parse_extensions(self, element: Any) -> None:
            """They hold no data, and openpyxl would warn of each."""

        def parse_cell(self, element: Any) -> None:
            cell = super().parse_cell(element)
            lacks_value = cell["value"] is None and element.get("t") != "str"
            if (is_stale or lacks_value) and element.find(FORMULA_TAG) is not None:
                sheet.uncalculated.append(element.get("r"))
            elif cell["value"] not in (None, ""):
                sheet.rows.setdefault(cell["row"] - 1, {})[cell["column"] - 1] = cell["value"]

    book = source.parent
    with source._get_source() as xml:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        parser = Parser(xml, source._shared_strings, True, *dates)
        list(parser.parse())
    for cells in getattr(parser.merged_cells, "mergeCell", ()):
        sheet.merged.append((cells.min_row - 1, cells.max_row, cells.min_col - 1))


def _xls_sheets(file: TextFile, wanted: str | None) -> Iterator[tuple[str, bool, Sheet]]:
    xlrd, content, log = library("xlrd", "excel", file), file.read_bytes(), io.StringIO()
    if content.startswith(xlrd.compdoc.SIGNATURE):
        # A small workbook is a chain of short sectors. xlrd would follow a loop in it for ever.
        parts = xlrd.compdoc.CompDoc(content, log)
        starts = [p.first_SID for p in parts.dirlist if p.etype == 2 and 0 < p.tot_size < 4096]
        links = [sector for sector in (*starts, *parts.SSAT) if sector >= 0]
        if len(set(links)) < len(links):
            raise ValueError("a sector is used twice")
    book = xlrd.open_workbook(None, log, file_contents=content, formatting_info=True)
    value_by_type = {
        xlrd.XL_CELL_TEXT: str,
        xlrd.XL_CELL_NUMBER: lambda x: int(x) if x.is_integer() and abs(x) < 1e15 else x,
        xlrd.XL_CELL_DATE: lambda days: xlrd.xldate_as_datetime(days, book.datemode),
        xlrd.XL_CELL_BOOLEAN: bool,
        xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
    }
    for source in book.sheets():
        sheet = Sheet({}, [cells[:3] for cells in source.merged_cells], [])
        for row in range(source.nrows if wanted in (None, source.name) else 0):
            for column, cell in enumerate(source.row(row)):
                if cell.value != "":
                    sheet.rows.setdefault(row, {})[column] = value_by_type[cell.ctype](cell.value)
        yield source.name, source.visibility == 0, sheet


def _has_numbers(sheet: Sheet) -> bool:
    top = (sheet.rows.get(row, {}).values() for row in range(LINES_SAMPLED))
    with_numbers = sum(any(is_numeral(str(cell)) for cell in cells) for cells in top)
    return with_numbers + len(sheet.uncalculated) >= 2


def _as_csv(sheet: Sheet, decimal: str, place: str) -> str:
    """One line for each row, so that a line's number is the row's."""
    if sheet.uncalculated:
        raise DataError(
            f"{place} has formulas that were never calculated, first in {sheet.uncalculated[0]}. "
            "Open it in a spreadsheet, recalculate everything, and save it."
        )
    rows, used = sheet.rows, set().union(*sheet.rows.values()) or {0}
    height, columns = max(rows, default=0) + 1, range(min(used), max(used) + 1)
    if height * len(columns) > MOST_CELLS:
        raise DataError(f"{place} has more than {MOST_CELLS:,} cells. Save it as CSV.")
    for top, below, column in sheet.merged:  # such a cell belongs to every row beside it
        for row in filter(rows.__contains__, range(top, min(below, height))):
            rows[row][column] = rows.get(top, {}).get(column)
    text = io.StringIO()
    lines = (map(rows.get(row, {}).get, columns) for row in range(height))
    csv.writer(text).writerows([_as_text(cell, decimal) for cell in line] for line in lines)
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
