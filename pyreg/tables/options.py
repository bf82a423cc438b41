"""The options for reading data, and the checks of their values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import PyregError, quote, require_choice
from .cells import MISSING_MARKS

MOST_LINES_PASSED = 1_000_000
MOST_ROWS_OF_UNITS = 20


class ReadOptions(NamedTuple):
    """What the user has said about the data. Whatever is None is found from the data themselves."""

    sheet: str | None = None
    sep: str | None = None
    encoding: str | None = None
    skip: int | None = None
    units: int | None = None
    footer: int | None = None
    totals: str | None = None
    ragged: str | None = None
    quotes: str | None = None
    names: Sequence[str] | None = None
    decimal: str | None = None
    thousands: str | None = None
    dates: str | None = None
    missing: frozenset[str] | None = None
    not_missing: frozenset[str] | None = None

    def missing_marks(self, usual: frozenset[str] = MISSING_MARKS) -> frozenset[str]:
        if self.missing is not None and self.missing <= {""}:  # missing="" means empty cells alone
            return frozenset([""])
        return usual.union(self.missing or ()).difference(self.not_missing or ()) | {""}

    def given(self) -> list[str]:
        return [name for name, value in zip(self._fields, self) if value is not None]


NO_OPTIONS = ReadOptions()
READ_OPTIONS = ReadOptions._fields
OPTIONS_FOR_CELLS = ("decimal", "thousands", "dates", "missing", "not_missing")
CHOICES = {
    "decimal": (".", ","),
    "thousands": (",", ".", " ", "'", "’", "_"),
    "totals": ("drop", "keep"),
    "ragged": ("pad", "drop"),
    "quotes": ("literal", "trust"),
    "dates": ("dmy", "mdy", "ymd", "ym", "yq"),
}
OTHER_MARK = {".": ",", ",": "."}
_NAMED_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def checked_options(given: Mapping[str, Any]) -> ReadOptions:
    for name in given:
        require_choice("option", name, READ_OPTIONS)
    options = ReadOptions(
        **{name: _checked(name, value) for name, value in given.items() if value is not None}
    )
    if options.decimal and options.decimal == options.thousands:
        raise PyregError(f"decimal= and thousands= cannot both be {quote(options.decimal)}.")
    if options.thousands in OTHER_MARK:
        return options._replace(decimal=OTHER_MARK[options.thousands])
    return options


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
    elif option == "sheet":
        if isinstance(value, str | int):
            return str(value)
        wanted = "the name of a sheet"
    elif option == "encoding":
        try:
            "".encode(value)
            return value
        except (LookupError, TypeError, ValueError):
            wanted = 'the name of a text encoding, such as "cp1252" or "utf-16"'
    elif option in ("missing", "not_missing"):
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        return frozenset(str(mark).strip() for mark in ([value] if is_one else value))
    elif option == "names":
        names = value.split(",") if isinstance(value, str) else value
        if isinstance(names, list | tuple) and names and all(isinstance(n, str) for n in names):
            return tuple(names)
        wanted = "a list of column names"
    else:
        most = MOST_ROWS_OF_UNITS if option == "units" else MOST_LINES_PASSED
        if hasattr(value, "__index__") and not isinstance(value, bool) and 0 <= value <= most:
            return int(value)
        wanted = f"a number of lines from 0 to {most:,}"
    raise PyregError(f"{option}= must be {wanted}, not {quote(value)}.")
