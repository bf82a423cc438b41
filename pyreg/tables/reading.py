"""Open whatever the user passes as data."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from ..errors import PyregError, listing
from .options import OPTIONS_FOR_CELLS, ReadOptions, checked_options
from .source import Source


def open_data(data: Any, **reading: Any) -> Source:
    """A path, "example:NAME", "-", an open file or a table in memory, with any `ReadOptions`."""
    options = checked_options(reading)
    if is_file(data):
        return _open_file(data, options)
    from .memory import memory_source

    _require_only(
        options, [*OPTIONS_FOR_CELLS, "names", "totals"], "only for a file, not for data in memory"
    )
    return memory_source(data, options)


def open_new_rows(new: Any) -> Source:
    """Rows to predict. Those in memory are all wanted, and may be one row, as {"educ": 16} is."""
    if is_file(new):
        return open_data(new)
    from .memory import as_rows, memory_source

    return memory_source(as_rows(new), ReadOptions(totals="keep"))


def is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) or hasattr(type(data), "readline")


def _open_file(data: Any, options: ReadOptions) -> Source:
    """A file's kind is known by its first bytes, since a stream has no suffix."""
    from .csv_file import CsvSource
    from .text_file import TextFile

    file = TextFile.of(data, options.encoding)
    if file.kind() in ("gzip", "bz2", "lzma"):
        from .other_formats import unpacked

        file = unpacked(file, file.kind())
    kind = file.kind()
    if kind in ("xlsx", "xls"):
        from .workbooks import sheet_as_csv

        file, note = sheet_as_csv(file, options)
        return CsvSource(file, options._replace(sep=",", quotes="trust"), note)
    if options.sheet is not None and kind != "R":
        raise PyregError("sheet=: only for an Excel workbook or a file of R, which this is not.")
    if kind in ("Stata", "R"):
        from .stata_and_r import r_source, stata_source

        allowed = [*OPTIONS_FOR_CELLS, "totals", *(["sheet", "encoding"] if kind == "R" else [])]
        _require_only(options, allowed, f"not for a file of {kind}")
        return (r_source if kind == "R" else stata_source)(file, options)
    return CsvSource(file, options)


def _require_only(options: ReadOptions, allowed: Iterable[str], reason: str) -> None:
    if others := [f"{name}=" for name in options.given() if name not in allowed]:
        raise PyregError(f"{listing(others)}: {reason}.")
