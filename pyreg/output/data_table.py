"""A table of data as a result, so that it can be printed and saved like any other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from ..errors import require_same_length
from .document import Block, Printable, Table
from .numbers import number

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
