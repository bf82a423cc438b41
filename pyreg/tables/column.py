"""A column as the user gave it, able to say where each of its cells came from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from ..errors import quote, shorten

MISSING_MARKS = frozenset(
    [
        *("", ".", "..", "...", ":", "NA", "N/A", "n/a", "n.a.", "N.A.", "#N/A", "#NA", "<NA>"),
        *("NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", "\\N"),
    ]
)

Parsed = TypeVar("Parsed")


class Style(NamedTuple):
    """How a column is read. It is settled once, so that every part of the column is read alike."""

    # How its text is written:
    decimal: str = "."
    thousands: str = ""  # empty until the data or an option show which mark is which
    missing: frozenset[str] = MISSING_MARKS
    dates: str = ""  # a choice of the option dates=, such as "dmy"
    guesses_na: bool = True  # no option says whether NA is a label, so the other labels decide
    is_logical: bool = False  # it holds only TRUE and FALSE, which count as 1 and 0
    # What its type says:
    cell_type: type | None = None  # the type of every cell, where that is known
    is_single: bool = False  # floats that were held in single precision
    is_category: bool = False  # declared categorical, even if its values are numbers
    levels: tuple[str, ...] = ()  # the labels in their declared order, if they have one
    # Where it came from:
    file: str = ""
    passed_over: str = ""  # a sentence on the file's lines that are no observations


PLAIN = Style()


class RawColumn(NamedTuple):
    """`places` has each cell's line in its file or, without a file, its row counting from 1."""

    name: str
    cells: Sequence[Any]
    places: Sequence[int]
    style: Style = PLAIN
    readings: dict[object, Any] | None = None  # see `for_many_fits`

    @staticmethod
    def of(name: str, cells: Sequence[Any], style: Style = PLAIN) -> RawColumn:
        return RawColumn(name, cells, range(1, len(cells) + 1), style)

    def part(self, rows: slice) -> RawColumn:
        return self._replace(cells=self.cells[rows], places=self.places[rows], readings=None)

    def for_many_fits(self) -> RawColumn:
        """The same column, which keeps whatever is read from it."""
        return self if self.readings else self._replace(readings={})

    def read(self, reader: Callable[..., Parsed], *options: object) -> Parsed:
        """What the reader makes of the cells. It may be shared, and must not be changed."""
        readings = {} if self.readings is None else self.readings
        key = reader.__name__, options, self.name, self.style
        if key not in readings:
            readings[key] = reader(self, *options)
        return cast(Parsed, readings[key])

    def place(self, row: int) -> str:
        if self.style.file:
            return f"line {self.places[row]} of {shorten(self.style.file)}"
        return f"row {self.places[row]}"

    def cite(self, row: int) -> str:
        """The start of a message about one cell."""
        return f"Column {quote(self.name)} has {quote(self.cells[row])} in {self.place(row)}"
