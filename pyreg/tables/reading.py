"""Open whatever the user passes as data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict, cast

from ..errors import PyregError, listing, quote, require_choice
from .column import PLAIN, Style
from .source import Source

MOST_LINES_PASSED = 1_000_000


class ReadOptions(TypedDict, total=False):
    sep: str | None
    decimal: str | None
    thousands: str | None
    encoding: str | None
    skip: int | None
    names: str | Sequence[str] | None
    units: int | None
    footer: int | None
    totals: str | None
    ragged: str | None
    quotes: str | None
    dates: str | None
    missing: str | Iterable[str] | None


READ_OPTIONS = tuple(ReadOptions.__annotations__)
CHOICES = {
    "decimal": (".", ","),
    "thousands": (",", ".", " ", "'", "’", "_"),
    "totals": ("drop", "keep"),
    "ragged": ("pad", "drop"),
    "quotes": ("literal", "trust"),
    "dates": ("dmy", "mdy"),
}
_NAMED_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def open_data(data: Any, **options: Any) -> Source:
    """A path, "example:NAME", "-", an open file or a table in memory, with any `ReadOptions`."""
    for option in options:
        require_choice("option", option, READ_OPTIONS)
    options = {name: _checked(name, value) for name, value in options.items() if value is not None}
    if is_file(data):
        from .csv_file import CsvSource

        return CsvSource(data, _style(options), cast(ReadOptions, options))
    from .memory import memory_source

    if for_files := [f"{name}=" for name in options if name not in Style._fields]:
        raise PyregError(f"{listing(for_files)}: only for a file, not for data in memory.")
    return memory_source(data, _style(options) if options else PLAIN)


def is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) or hasattr(type(data), "readline")


def _style(options: dict[str, Any]) -> Style:
    style = Style(**{name: value for name, value in options.items() if name in Style._fields})
    if style.thousands == "." and "decimal" not in options:
        return style._replace(decimal=",")
    if style.thousands == style.decimal:
        raise PyregError(f"decimal= and thousands= cannot both be {quote(style.decimal)}.")
    return style


def _checked(option: str, value: Any) -> Any:
    """The value in the one form that the reader uses."""
    if option in ("sep", "decimal", "thousands") and isinstance(value, str):
        value = _NAMED_MARKS.get(value, value)
    if option in CHOICES:
        if isinstance(value, str) and value in CHOICES[option]:
            return value
        wanted = " or ".join(map(quote, CHOICES[option]))
    elif option == "sep":
        if isinstance(value, str) and len(value) == 1 and value not in '"\r\n\0':
            return value
        wanted = 'one character, or "tab"'
    elif option == "encoding":
        try:
            "".encode(value)
            return value
        except (LookupError, TypeError, ValueError):
            wanted = 'the name of a text encoding, such as "cp1252" or "utf-16"'
    elif option == "missing":
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        return frozenset(["", *(str(mark).strip() for mark in ([value] if is_one else value))])
    elif option == "names":
        names = value.split(",") if isinstance(value, str) else value
        if isinstance(names, list | tuple) and names and all(isinstance(n, str) for n in names):
            return names
        wanted = "a list of column names"
    else:
        most = 20 if option == "units" else MOST_LINES_PASSED
        if hasattr(value, "__index__") and not isinstance(value, bool) and 0 <= value <= most:
            return int(value)
        wanted = f"a number of lines from 0 to {most:,}"
    raise PyregError(f"{option}= must be {wanted}, not {quote(value)}.")
