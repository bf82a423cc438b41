"""`pyreg.describe`: the first look at a table, as a whole or group by group."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, overload

from .. import descriptive
from ..errors import DataError, PyregError, counted, listing, shorten
from ..exact import rounded
from ..fitting.chosen_rows import ChosenRows, Levels, open_table, variables_named
from ..formula.design import variable
from ..formula.expression import CONDITIONS, Node
from ..numeric.column import Column
from ..tables.cells import RawColumn
from ..tables.disguised_numbers import is_date
from ..tables.memory import is_one_column
from ..tables.numbers import scan
from ..tables.reading import is_file
from .description import Description, Descriptions, Summary
from .sample_statistics import name_of, stdev_of

Variables: TypeAlias = str | Sequence[str]
Groups: TypeAlias = Mapping[Levels, Sequence[int]]


@overload
def describe(
    data: Any, columns: Variables | None = None, *, by: None = None, **options: Any
) -> Description: ...
@overload
def describe(
    data: Any, columns: Variables | None = None, *, by: Variables, **options: Any
) -> Descriptions: ...
def describe(
    data: Any,
    columns: Variables | None = None,
    *,
    by: Variables | None = None,
    **options: Any,
) -> Description | Descriptions:
    """The count, mean, spread and range of each column, and the counts of each category.

    `data` is a table or one column. `columns` and `by` may be expressions, as in a formula. With
    `by`, the result maps each level to a description. It takes where=, entity=,
    time=, consecutive=, labels= and the options for reading as `ols` does.

    >>> data = {"wage": [1, 3, 8, 10], "female": [1, 1, 0, 0]}
    >>> describe(data, "2 * wage", by="female")[1]["2 * wage"].mean
    4.0
    """
    if isinstance(data, Iterator) and not hasattr(data, "description") and not is_file(data):
        data = list(data)  # it can be read only once, and the next line must look at its start
    if is_one_column(data):
        data, columns = {name_of(data, "x"): data}, None
    source, row_options = open_table(data, options)
    groupings = variables_named(by, source.names)
    chosen = variables_named(columns, source.names)
    every_other = (variable(name) for name in dict.fromkeys(source.names.named()))
    expressions = (
        chosen or [column for column in every_other if column not in groupings] or groupings
    )
    rows = ChosenRows(source, [*expressions, *groupings], row_options)
    groups, names = rows.groups(groupings), [grouping.typed for grouping in groupings]
    if not groups:
        raise DataError(f"No row has a value of {listing(names)} to be grouped by.")
    descriptions = {group: Description(prints_every_level=bool(chosen)) for group in groups}
    for expression in expressions:
        try:
            _add(expression, rows, groups, descriptions)
        except PyregError as problem:
            if expression.op != "name":
                raise
            for description in descriptions.values():  # one bad column need not hide the rest
                description.others[expression.typed] = str(problem)
    if not groupings:
        descriptions[()].notes.append(rows.note())
        return descriptions[()]
    notes = [rows.note()]
    if ungrouped := len(rows.kept) - sum(map(len, groups.values())):
        lacking = " or ".join(map(shorten, names))
        notes.append(f"{counted(ungrouped, 'row')} left out, where {lacking} is missing.")
    return Descriptions(names, descriptions, notes)


def _split(groups: Groups, rows: Sequence[int], values: list[Any]) -> dict[Levels, list[Any]]:
    """The values of these rows, group by group. Without by=, they are all in the group ()."""
    if () in groups:
        return {(): values}
    value_of = dict(zip(rows, values))
    return {
        group: [value_of[row] for row in members if row in value_of]
        for group, members in groups.items()
    }


def _add(
    expression: Node, rows: ChosenRows, groups: Groups, descriptions: Mapping[Levels, Description]
) -> None:
    """Describe one expression in each group."""
    name = expression.typed
    is_date = expression.op == "name" and _holds_dates(rows.column(name))
    if is_date or rows.is_category(expression):
        for group, labels in _split(groups, *rows.labels(expression)).items():
            missing = len(groups[group]) - len(labels)
            counts = Counter(labels)
            ordered = {label: counts[label] for label in rows.in_order(expression, counts)}
            descriptions[group].add_category(name, ordered, missing, is_date)
        return
    present, values = rows.numbers(expression)
    by_group = _split(groups, present, values.numerators)
    summaries = {
        group: _summary(Column(numerators, values.denominator), len(groups[group]))
        for group, numerators in by_group.items()
    }
    for group, summary in summaries.items():
        descriptions[group].summaries[name] = summary
        if expression.bare().op in CONDITIONS:
            descriptions[group].true_in[name] = sum(by_group[group])


def _summary(x: Column, rows: int) -> Summary:
    n, missing = len(x), rows - len(x)
    if n == 0:
        return Summary(0, missing, math.nan, math.nan, math.nan, math.nan, math.nan)
    ordered = sorted(x.numerators)
    middle = descriptive.quantile(ordered, Fraction(1, 2))
    low, median, high = (
        rounded(Fraction(value, x.denominator)) for value in (ordered[0], middle, ordered[-1])
    )
    stdev = stdev_of(x) if n > 1 else math.nan
    return Summary(n, missing, rounded(x.mean()), stdev, low, median, high)


def _holds_dates(column: RawColumn) -> bool:
    numbers = scan(column)
    words = {str(column.cells[row]).strip() for row in numbers.words}
    return numbers.count == 0 and bool(words) and all(map(is_date, words))
