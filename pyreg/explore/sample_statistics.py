"""Sample statistics of columns as users have them, and `correlations` for every pair of them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any, TypeAlias, TypeVar

from .. import descriptive
from ..descriptive import Correlation
from ..errors import (
    DataError,
    PyregError,
    listing,
    quote,
    require_same_index,
    require_same_length,
    suggestion,
)
from ..exact import rounded, square_root
from ..fitting.chosen_rows import ChosenRows, open_table, variables_named
from ..fitting.estimates import ByTerm, UnknownTerm
from ..formula.design import variable
from ..formula.expression import Node
from ..numeric.column import Column
from ..numeric.products import ONE, Products
from ..output.document import Block, Paragraph, Printable, Table
from ..output.numbers import fixed
from ..tables.memory import as_column
from ..tables.numbers import require_numbers


def mean(x: Iterable[Any]) -> float:
    """The mean of a column, with missing values left out."""
    [values] = _complete_rows(x)
    return rounded(values.mean())


def variance(x: Iterable[Any]) -> float:
    """The sample variance, with n − 1 as its divisor."""
    [values] = _complete_rows(x)
    return rounded(covariance_of(values, values))


def stdev(x: Iterable[Any]) -> float:
    """The sample standard deviation."""
    [values] = _complete_rows(x)
    return stdev_of(values)


def covariance(x: Iterable[Any], y: Iterable[Any]) -> float:
    """The sample covariance, over the rows that have both values."""
    return rounded(covariance_of(*_complete_rows(x, y)))


def correlation(x: Iterable[Any], y: Iterable[Any]) -> float:
    """Pearson's r, over the rows that have both values."""
    return descriptive.correlation(*(values.numerators for values in _complete_rows(x, y))).r


# The chapter's formula runs on the integer numerators, and the denominator is put back after.
def covariance_of(x: Column, y: Column) -> Fraction:
    of_numerators = descriptive.covariance(x.numerators, y.numerators)
    return Fraction(of_numerators, x.denominator * y.denominator)


def stdev_of(x: Column) -> float:
    return rounded(square_root(covariance_of(x, x)))


def name_of(values: Any, default: str) -> str:
    """That of a pandas or polars series, or of a column that `read_csv` gave."""
    return str(getattr(getattr(values, "column", values), "name", None) or default)


def _complete_rows(*variables: Iterable[Any]) -> list[Column]:
    """The variables as exact numbers, without the rows in which any is missing."""
    columns = [as_column(name_of(values, name), values) for values, name in zip(variables, "xy")]
    require_same_length("The two variables", *(column.cells for column in columns))
    require_same_index(*variables)
    readings = list(map(require_numbers, columns))
    gaps = {row for numbers in readings for row in numbers.missing}
    if not gaps:
        return [numbers.values for numbers in readings]
    kept = [row for row in range(len(columns[0].cells)) if row not in gaps]
    return [numbers.values.take(kept) for numbers in readings]


MOST_COLUMNS = 200
Value = TypeVar("Value")
Present: TypeAlias = tuple[Sequence[int], Column]  # the rows that have a value, and those values


class ByColumn(Printable, ByTerm[Value]):
    """A name may have any of its spellings: log( wage ) finds log(wage)."""

    def __getitem__(self, name: str) -> Value:
        try:
            return super().__getitem__(name)
        except UnknownTerm:
            advice = suggestion(name, list(self))
            raise UnknownTerm(f"There is no column {quote(name)} here. {advice}") from None


class Correlations(ByColumn[dict[str, float]]):
    """`r[a][b]` is the correlation of a and b over the `r.n[a][b]` rows that have both."""

    def __init__(self, columns: Mapping[str, Present], notes: list[str]) -> None:
        super().__init__(columns, (dict.fromkeys(columns, math.nan) for _ in columns))
        self.n = {name: dict.fromkeys(columns, 0) for name in columns}
        self._notes = notes
        for a, b, n, found in _each_pair(columns):
            self.n[a][b] = self.n[b][a] = n
            if found.Sxx and found.Syy:
                self[a][b] = self[b][a] = found.r

    def to_dict(self) -> dict[str, Any]:
        return {name: dict(row) for name, row in self.items()}

    def blocks(self) -> list[Block]:
        rows = [[name, *(fixed(r, 4) for r in row.values())] for name, row in self.items()]
        sizes = {n for row in self.n.values() for n in row.values()}
        size = f"n = {min(sizes):,}."
        if len(sizes) > 1:
            size = f"Each r uses the rows that have both values: {min(sizes):,} to {max(sizes):,}."
        notes = [size, *self._notes]
        if any(math.isnan(r) for row in self.values() for r in row.values()):
            notes.append("r is undefined where a variable does not vary.")
        return [Table(["", *self], rows), *(Paragraph(note) for note in notes if note)]


def correlations(data: Any, columns: Sequence[str] | None = None, **options: Any) -> Correlations:
    """The correlation of each pair of these columns or expressions; by default, of all numbers.

    The options are those of `describe`, less by=.

    >>> correlations({"x": [1, 2, 3], "y": [3, 1, 2]})["x"]["y"]
    -0.5
    """
    source, row_options = open_table(data, options)
    chosen = variables_named(columns, source.names)
    expressions = chosen or [variable(name) for name in dict.fromkeys(source.names.named())]
    if len(expressions) > MOST_COLUMNS:
        raise DataError(
            f"A table of correlations may have at most {MOST_COLUMNS} columns. Name those you want."
        )
    rows = ChosenRows(source, expressions, row_options)
    numeric = chosen or [column for column in expressions if _holds_numbers(rows, column)]
    if len(numeric) < 2:
        raise DataError("A correlation needs two columns of numbers. Name two or more.")
    values = {expression.typed: rows.numbers(expression) for expression in numeric}
    notes = [rows.note()]
    if others := [expression.typed for expression in expressions if expression.typed not in values]:
        notes.append(f"Left out, as not all numbers: {listing(others)}.")
    return Correlations(values, notes)


def _holds_numbers(rows: ChosenRows, column: Node) -> bool:
    try:
        return not rows.is_category(column)
    except PyregError:  # asked for by name, the column gives the reason
        return False


def _each_pair(columns: Mapping[str, Present]) -> Iterator[tuple[str, str, int, Correlation]]:
    """Each pair that shares rows, and how many. Columns with the same gaps are summed together."""
    groups: dict[tuple[int, ...], dict[str, Column]] = {}
    for name, (rows, values) in columns.items():
        groups.setdefault(tuple(rows), {})[name] = values
    for (rows_a, A), (rows_b, B) in combinations_with_replacement(groups.items(), 2):
        shared = set(rows_a).intersection(rows_b)
        if not shared:
            continue
        ones = Column.constant(1, len(shared))
        X = {ONE: ones}
        for own_rows, group in {rows_a: A, rows_b: B}.items():
            places = [place for place, row in enumerate(own_rows) if row in shared]
            # A bare name could be the key that the sums keep for a response.
            X |= {("column", name): values.take(places) for name, values in group.items()}
        S = Products.of(ones, X).centred
        for a, b in combinations_with_replacement(A, 2) if A is B else product(A, B):
            x, y = ("column", a), ("column", b)
            yield a, b, len(shared), Correlation(S(x, x), S(x, y), S(y, y))
