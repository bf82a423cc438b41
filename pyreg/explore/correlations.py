"""`pyreg.correlations`: Pearson's r for every pair of columns."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any

from .. import descriptive
from ..errors import DataError, PyregError, listing
from ..formula.design import variable
from ..formula.expression import Node
from ..output.document import Block, Paragraph, Printable, Table
from ..output.numbers import fixed
from .description import column_named
from .rows import ChosenRows, RowOptions, open_table, variables_named

MOST_COLUMNS = 200


class Correlations(Printable, Mapping[str, Mapping[str, float]]):
    """`r[a][b]` is the correlation of a and b over the `r.n[a][b]` rows that have both."""

    def __init__(self, columns: Mapping[str, dict[int, int]], notes: list[str]) -> None:
        """Each column maps the rows in which it has a value to that value, in any unit."""
        self._r: dict[str, dict[str, float]] = {name: {} for name in columns}
        self.n: dict[str, dict[str, int]] = {name: {} for name in columns}
        self._notes = notes
        for a, b in combinations_with_replacement(columns, 2):
            x, y = _in_shared_rows(columns[a], columns[b])
            self.n[a][b] = self.n[b][a] = len(x)
            is_defined = _varies(x) and _varies(y)
            self._r[a][b] = self._r[b][a] = (
                descriptive.correlation(x, y).r if is_defined else math.nan
            )

    def __getitem__(self, name: str) -> Mapping[str, float]:
        return dict(self._r[column_named(name, self._r)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._r)

    def __len__(self) -> int:
        return len(self._r)

    def to_dict(self) -> dict[str, Any]:
        return {name: dict(row) for name, row in self._r.items()}

    def blocks(self) -> list[Block]:
        rows = [[name, *(fixed(r, 4) for r in row.values())] for name, row in self._r.items()]
        sizes = {n for row in self.n.values() for n in row.values()}
        size = f"n = {min(sizes):,}."
        if len(sizes) > 1:
            size = f"Each r uses the rows that have both values: {min(sizes):,} to {max(sizes):,}."
        notes = [size, *self._notes]
        if any(math.isnan(r) for row in self._r.values() for r in row.values()):
            notes.append("r is undefined where a variable does not vary.")
        return [Table(["", *self._r], rows), *(Paragraph(note) for note in notes if note)]


def correlations(
    data: Any,
    columns: Sequence[str] | None = None,
    *,
    where: str | None = None,
    entity: str | None = None,
    time: str | None = None,
    labels: str | None = None,
    **reading: Any,
) -> Correlations:
    """The correlation of each pair of these columns or expressions; by default, of all numbers.

    >>> correlations({"x": [1, 2, 3], "y": [3, 1, 2]})["x"]["y"]
    -0.5
    """
    source = open_table(data, reading)
    chosen = variables_named(columns, source.names)
    expressions = chosen or [variable(name) for name in dict.fromkeys(source.names.named())]
    if len(expressions) > MOST_COLUMNS:
        raise DataError(
            f"A table of correlations may have at most {MOST_COLUMNS} columns. Name those you want."
        )
    rows = ChosenRows(source, expressions, RowOptions(where, entity, time, labels))
    numeric = chosen or [column for column in expressions if _holds_numbers(rows, column)]
    if len(numeric) < 2:
        raise DataError("A correlation needs two columns of numbers. Name two or more.")
    values = {}
    for expression in numeric:
        present, column = rows.numbers(expression)
        values[expression.typed] = dict(zip(present, column.numerators))  # r is free of units
    notes = [rows.note()]
    if others := [expression.typed for expression in expressions if expression.typed not in values]:
        notes.append(f"Left out, as not all numbers: {listing(others)}.")
    return Correlations(values, notes)


def _holds_numbers(rows: ChosenRows, column: Node) -> bool:
    try:
        return not rows.is_category(column)
    except PyregError:  # asked for by name, the column gives the reason
        return False


def _in_shared_rows(x: dict[int, int], y: dict[int, int]) -> tuple[list[int], list[int]]:
    if x.keys() == y.keys():
        return list(x.values()), list(y.values())
    shared = x.keys() & y.keys()
    return [x[row] for row in shared], [y[row] for row in shared]


def _varies(x: list[int]) -> bool:
    return any(value != x[0] for value in x)
