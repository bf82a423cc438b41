"""`pyreg.derive`: new columns from the formula language."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import FormulaError, PyregError, quote, shorten
from ..formula.expression import Node
from ..formula.terms import parse_conditions
from ..formula.variables import parse_variable
from ..tables.options import READ_OPTIONS
from ..tables.read_csv import Values
from ..tables.reading import open_data
from .chosen_rows import ChosenRows, RowOptions, require_order_of
from .whole_table import WholeTable


def derive(
    data: Any,
    variables: Mapping[str, str] | None = None,
    /,
    *,
    where: str | None = None,
    entity: str | None = None,
    time: str | None = None,
    consecutive: bool = False,
    labels: str | None = None,
    **keywords: Any,
) -> WholeTable:
    """The table with a new column for each keyword. A later one may use those before it.

    A name that cannot be a keyword, or that is an option's, goes in the mapping `variables`. Rows
    that fail `where` stay in the table, with the new columns missing. The options are as in `ols`.

    >>> derive({"a": [1, 3, None], "b": [2, 4, 5]}, ratio="a / b", double="2 * ratio")["double"]
    [1.0, 1.5, None]
    """
    reading = {name: keywords.pop(name) for name in READ_OPTIONS if name in keywords}
    if variables is not None and not isinstance(variables, Mapping):
        raise PyregError('Give each new column as a keyword: derive(data, ratio="a / b").')
    definitions = [*(variables or {}).items(), *keywords.items()]
    if not definitions:
        raise PyregError(
            'There is nothing to derive. Write derive(data, ratio="a / b"); or, for a name that '
            'is also an option, derive(data, {"time": "year - 1990"}).'
        )
    source = open_data(data, **reading)
    table, parts = WholeTable.of(source), []
    # Whether the table leaves its order in doubt is judged at the end, by all the new columns.
    options = RowOptions(where, entity, time, labels, consecutive or not time)
    for name, text in definitions:
        table.require_new(name, "Give the new one another name.")
        if not isinstance(text, str):
            raise FormulaError(
                f'{shorten(name)} needs an expression in text, such as "a / b", not {quote(text)}.'
            )
        parts.append(_add(table, name, text, options))
    if not (time or consecutive):
        conditions = parse_conditions(where, open_data(table).names).parts if where else ()
        require_order_of(source, parts, conditions)
    return table


def _add(table: WholeTable, name: str, text: str, options: RowOptions) -> Node:
    """Add one column, and give the expression that it was made from."""
    source = open_data(table)
    expression = parse_variable(text, source.names)
    rows = ChosenRows(source, [expression], options)
    if expression.op == "name" and options.where is None:  # a copy, whatever it holds
        table[name] = Values(rows.column(expression.value)._replace(name=name))
    elif rows.is_category(expression):
        present, labels = rows.labels(expression)
        table.add_labels(name, present, labels, rows.in_order(expression, set(labels)))
    else:
        table.add_numbers(name, *rows.numbers(expression))
    return expression
