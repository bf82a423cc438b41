"""Open whatever the user passes as data."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, TypedDict

from ..errors import PyregError, listing, require_choice
from .column import PLAIN
from .source import Source

EXAMPLES = ("engel", "grunfeld", "longley", "macrodata")


class ReadOptions(TypedDict, total=False):
    sep: str | None
    decimal: str | None
    thousands: str | None
    encoding: str | None
    skip: int | None
    dates: str | None
    missing: str | Iterable[str] | None


READ_OPTIONS = tuple(ReadOptions.__annotations__)


def open_data(data: Any, **options: Any) -> Source:
    """A path, "example:NAME" or a table in memory, read with any of the `ReadOptions`."""
    for option in options:
        require_choice("option", option, READ_OPTIONS)
    options = {name: value for name, value in options.items() if value is not None}
    style = PLAIN
    if options:
        marks = options.get("missing", style.missing)
        marks = [marks] if isinstance(marks, str | int) else marks
        style = style._replace(
            decimal=options.get("decimal", "."),
            thousands=options.get("thousands", ""),
            dates=options.get("dates", ""),
            missing=frozenset(["", *map(str, marks)]),
        )
    if not isinstance(data, str | os.PathLike):
        from .memory import memory_source

        if for_files := [name for name in ("sep", "encoding", "skip") if name in options]:
            raise PyregError(f"{listing(for_files)}: only for a file, not for data in memory.")
        return memory_source(data, style)
    from .csv_file import CsvSource

    path = os.fspath(data)
    if path.startswith("example:"):
        name = path.removeprefix("example:")
        require_choice("example", name, EXAMPLES)
        path = os.path.join(os.path.dirname(__file__), "examples", f"{name}.csv")
    return CsvSource(
        path,
        style,
        options.get("sep"),
        options.get("encoding", "utf-8-sig"),
        options.get("skip", 0),
        options.get("decimal"),
    )
