"""A table with all its rows and columns, to which computed columns can be added."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from ..errors import DataError, quote
from ..numeric.column import Column
from ..output.data_table import DataTable
from ..tables.cells import PLAIN, RawColumn, Style
from ..tables.numbers import ComputedCells
from ..tables.read_csv import Spelled, Values
from ..tables.source import Source, each_column
from ..tables.spelling import lines_passed_over


class WholeTable(DataTable):
    """A dict of columns that every function takes as data, and that `save` writes to a file.

    Each column remembers how it was read, so reading options need not be given again.
    """

    @staticmethod
    def of(source: Source) -> WholeTable:
        table = WholeTable()
        for name, column in each_column(source, source.names.names).items():
            if isinstance(column, RawColumn):
                table[name] = Values(column)
            elif name:  # only nameless columns, which no formula can use, may be passed over
                raise column
        if not table:
            raise DataError("The data have no columns.")
        return table

    def require_new(self, name: object, remedy: str) -> None:
        if not isinstance(name, str) or not name.strip():
            raise DataError(f"A new column needs a name in text, not {quote(name)}.")
        if name.strip() in self:
            raise DataError(f"The data already have a column {quote(name)}. {remedy}")

    def add_numbers(self, name: str, rows: Sequence[int], values: Column) -> None:
        """A column with these values in these rows, and missing in the others."""
        count = len(self._first.cells)
        numerators = _among_gaps(rows, values.numerators, count, gap=0)
        missing = sorted(set(range(count)).difference(rows))
        column = Column(numerators, values.denominator, values.rounding)
        self._add(name, ComputedCells(column, missing), PLAIN)

    def add_labels(
        self, name: str, rows: Sequence[int], labels: Sequence[str], levels: Sequence[str]
    ) -> None:
        """The same for a category, whose `levels` have this order."""
        cells = _among_gaps(rows, labels, len(self._first.cells), gap="")
        style = Style(missing=frozenset([""]), is_category=True, levels=tuple(levels))
        self._add(name, cells, style._replace(cell_type=str, guesses_na=False))

    def _add(self, name: str, cells: Sequence[Any], style: Style) -> None:
        """Messages and row() number its rows as they do those of the other columns."""
        first = self._first
        style = style._replace(file=first.style.file, passed_over=first.style.passed_over)
        self[name] = Values(RawColumn(name, cells, first.places, style))

    @property
    def _first(self) -> RawColumn:
        return next(values.column for values in self.values() if isinstance(values, Values))

    def _first_rows(self) -> tuple[DataTable, str]:
        top, more = super()._first_rows()
        columns = {name: v.column for name, v in self.items() if isinstance(v, Values)}
        return top, "\n".join([more, *lines_passed_over(columns)])

    def _csv_rows(self) -> Iterable[Sequence[object]]:
        return chain([list(self)], (list(_as_written(row)) for row in self._rows()))


def _among_gaps(rows: Sequence[int], values: Sequence[Any], count: int, gap: Any) -> list[Any]:
    cells = [gap] * count
    for row, value in zip(rows, values):
        cells[row] = value
    return cells


def _as_written(row: Sequence[object]) -> Iterator[object]:
    """A decimal from a file keeps all its digits, even those that a float would lose."""
    return (Decimal(value.text) if isinstance(value, Spelled) else value for value in row)
