"""`pyreg.derive` and `pyreg.augment`: a table with new columns, from formulas or from a fit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from ..errors import DataError, FormulaError, PyregError, quote, require_same_index, shorten
from ..fitting.chosen_rows import ChosenRows, open_table, require_order_of, table_of
from ..fitting.fit import Fit, require_fit
from ..fitting.options import ROW_OPTIONS, Options
from ..formula.design import variable
from ..formula.expression import Node
from ..formula.terms import parse_conditions
from ..formula.variables import RESIDUALS, parse_variable
from ..numeric.column import Column
from ..numeric.tolerances import DOUBLE, Rounding
from ..output.csv import DataTable
from ..tables.cells import PLAIN, RawColumn, Style
from ..tables.memory import as_column
from ..tables.numbers import ComputedCells
from ..tables.options import READ_OPTIONS
from ..tables.read_csv import Spelled, Values
from ..tables.reading import open_data
from ..tables.source import Source, each_column
from ..tables.spelling import lines_passed_over


def derive(data: Any, variables: Mapping[str, Any] | None = None, /, **keywords: Any) -> WholeTable:
    """The table with a new column for each keyword. A later one may use those before it.

    Each is an expression, or a list with a value for every row, such as `fit.predict(data)`.
    A name that cannot be a keyword, or that is an option's, goes in the mapping `variables`. Rows
    that fail `where` stay in the table, with the new columns missing. For options, see `describe`.

    >>> derive({"a": [1, 3, None], "b": [2, 4, 5]}, ratio="a / b", double="2 * ratio")["double"]
    [1.0, 1.5, None]
    """
    given = {k: keywords.pop(k) for k in (*ROW_OPTIONS, *READ_OPTIONS) if k in keywords}
    if variables is not None and not isinstance(variables, Mapping):
        raise PyregError('Give each new column as a keyword: derive(data, ratio="a / b").')
    definitions = [*(variables or {}).items(), *keywords.items()]
    if not definitions:
        raise PyregError(
            'There is nothing to derive. Write derive(data, ratio="a / b"); or, for a name that '
            'is also an option, derive(data, {"time": "year - 1990"}).'
        )
    source, options = open_table(data, given)
    table, parts = WholeTable.of(source), []
    # Whether the table leaves its order in doubt is judged at the end, by all the new columns.
    in_any_order = options._replace(consecutive=options.consecutive or not options.time)
    for name, definition in definitions:
        table.require_new(name, "Give the new one another name.")
        if isinstance(definition, str):
            parts.append(parse_variable(definition, open_data(table).names))
            _add(table, name, parts[-1], in_any_order)
        elif isinstance(definition, Iterable):
            require_same_index(data, definition)
            table.add_values(name, definition)
            _add(table, name, variable(name), in_any_order)  # which blanks what fails `where`
        else:
            raise FormulaError(
                f'{shorten(name)} needs an expression in text, such as "a / b", or a list of '
                f"values, not {quote(definition)}."
            )
    if not (options.time or options.consecutive):
        where = options.where
        conditions = parse_conditions(where, open_data(table).names).parts if where else ()
        require_order_of(source, parts, conditions)
    return table


def _add(table: WholeTable, name: str, expression: Node, options: Options) -> None:
    rows = ChosenRows(open_data(table), [expression], options)
    if expression.op == "name" and options.where is None:  # a copy, whatever it holds
        table[name] = Values(rows.column(expression.value)._replace(name=name))
    elif rows.is_category(expression):
        present, labels = rows.labels(expression)
        table.add_labels(name, present, labels, rows.in_order(expression, set(labels)))
    else:
        table.add_numbers(name, *rows.numbers(expression))


def augment(fit: Fit, *, fitted: str = "fitted", residual: str = "residual") -> WholeTable:
    """The fit's whole table, with its fitted values and residuals as two more columns.

    They are missing in the rows that the fit left out. The keywords give them other names.

    >>> from pyreg import ols
    >>> augment(ols("y ~ x", {"x": [0, 1, None, 2], "y": [1, 5, 9, 3]}))["residual"]
    [-1, 2, None, -1]
    """
    require_fit(fit, "augment")
    table = WholeTable.of(table_of(fit))
    left_out = set(fit.dropped)
    rows = [row for row in range(fit.n + len(left_out)) if row not in left_out]
    results = ("fitted", fitted, fit.fitted), ("residual", residual, fit.residuals)
    for option, name, values in results:
        table.require_new(name, f'Name the new one otherwise, as in {option}="{option}2".')
        source = f"{RESIDUALS} {name}" if option == "residual" else name
        table.add_numbers(name, rows, Column.from_floats(values, Rounding.of(source, DOUBLE)))
    return table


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

    def add_values(self, name: str, values: Iterable[Any]) -> None:
        column, first = as_column(name, values), self._first
        if len(column.cells) != len(first.cells):
            raise DataError(
                f"{shorten(name)} has {len(column.cells):,} values for {len(first.cells):,} rows. "
                "Give one for each row, with None where it is missing, as fit.predict(data) does."
            )
        self[name] = Values(column._replace(places=first.places))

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
        """A decimal from a file keeps all its digits, even those that a float would lose."""
        yield list(self)
        for row in self._rows():
            yield [Decimal(value.text) if isinstance(value, Spelled) else value for value in row]


def _among_gaps(rows: Sequence[int], values: Sequence[Any], count: int, gap: Any) -> list[Any]:
    cells = [gap] * count
    for row, value in zip(rows, values):
        cells[row] = value
    return cells
