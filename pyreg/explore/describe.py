"""`pyreg.describe`: the first look at a table, as a whole or group by group."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, overload

from .. import descriptive
from ..errors import DataError, PyregError, counted, listing, quote, shorten, suggestion
from ..exact import rounded
from ..fitting.chosen_rows import ChosenRows, Levels, open_table, variables_named
from ..fitting.estimates import UnknownTerm
from ..formula.design import variable
from ..formula.expression import CONDITIONS, Node
from ..numeric.column import Column
from ..output.document import Block, Paragraph, Printable, Table
from ..output.numbers import fixed, number, whole_number
from ..tables.cells import RawColumn
from ..tables.disguised_numbers import is_date
from ..tables.labels import label_of
from ..tables.memory import is_one_column
from ..tables.numbers import scan
from ..tables.reading import is_file
from .sample_statistics import ByColumn, name_of, stdev_of

MOST_LEVELS_PRINTED = 12  # of a category that was not asked for by name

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
    data: Any, columns: Variables | None = None, *, by: Variables | None = None, **options: Any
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
    expressions = chosen or [x for x in every_other if x not in groupings] or groupings
    rows = ChosenRows(source, [*expressions, *groupings], row_options)
    groups, names = rows.groups(groupings), [grouping.typed for grouping in groupings]
    if not groups:
        raise DataError(f"No row has a value of {listing(names)} to be grouped by.")
    descriptions = {group: Description(len(groups[group]), bool(chosen)) for group in groups}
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
    has_dates = expression.op == "name" and _holds_dates(rows.column(name))
    if has_dates or rows.is_category(expression):
        for group, labels in _split(groups, *rows.labels(expression)).items():
            counts = Counter(labels)
            levels = rows.in_order(expression, counts)
            descriptions[group].counts[name] = {level: counts[level] for level in levels}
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


# The results.


class Summary(NamedTuple):
    """One column of numbers. What its values do not define is nan."""

    n: int
    missing: int
    mean: float
    stdev: float
    min: float
    median: float
    max: float


class Description(ByColumn[Summary]):
    """A `Summary` of each numeric column.

    `counts` has the rows at each level of each category, and `true_in` those that meet each
    condition. `others` says why each remaining column cannot be read.
    """

    def __init__(self, rows: int, prints_every_level: bool) -> None:
        super().__init__((), ())
        self.summaries = self._values
        self.counts: dict[str, dict[str, int]] = {}
        self.true_in: dict[str, int] = {}
        self.others: dict[str, str] = {}
        self.notes: list[str] = []
        self._rows, self._prints_every_level = rows, prints_every_level

    def missing(self, category: str) -> int:
        return self._rows - sum(self.counts[category].values())

    def __getitem__(self, name: str) -> Summary:
        if name in self.counts:
            raise UnknownTerm(f"{shorten(name)} is a category. See .counts[{quote(name)}].")
        if name in self.others:
            raise UnknownTerm(self.others[name])
        return super().__getitem__(name)

    def to_dict(self) -> dict[str, Any]:
        numbers = {name: summary._asdict() for name, summary in self.summaries.items()}
        for name, count in self.true_in.items():
            numbers[name]["true_in"] = count
        categories = {
            name: {"n": sum(counts.values()), "missing": self.missing(name), "counts": counts}
            for name, counts in self.counts.items()
        }
        return {**numbers, **self.others, **categories}

    def blocks(self) -> list[Block]:
        return _blocks([], {(): self}, self.notes)


class Descriptions(Printable, Mapping[Any, Description]):
    """A `Description` for each level of `by`, or for each tuple of levels if it names several.

    Levels are text, but a number finds its level too: [1] is ["1"].
    """

    def __init__(self, by: list[str], groups: dict[Levels, Description], notes: list[str]) -> None:
        self.by, self._groups, self._notes = by, groups, notes

    def __getitem__(self, level: Any) -> Description:
        levels = level if isinstance(level, tuple) else (level,)
        # True finds the level "True" of a column of bools, and the level "1" of a condition.
        as_numbers = [int(one) if isinstance(one, bool) else one for one in levels]
        for spelling in (levels, as_numbers):
            group = tuple(label_of(str(one)) or str(one) for one in spelling)
            if group in self._groups:
                return self._groups[group]
        known = [", ".join(group) for group in self._groups]
        raise UnknownTerm(f"There is no group {quote(level)}. {suggestion(level, known)}")

    def __iter__(self) -> Iterator[Any]:
        return (group if len(self.by) > 1 else group[0] for group in self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def to_dict(self) -> dict[str, Any]:
        """Nested, with one layer of levels for each variable in `by`."""
        nested: dict[str, Any] = {}
        for group, description in self._groups.items():
            layer = nested
            for level in group:
                layer = layer.setdefault(level, {})
            layer.update(description.to_dict())
        return nested

    def blocks(self) -> list[Block]:
        return _blocks(self.by, self._groups, self._notes)


# Their printout.


def _blocks(
    by: Sequence[str], groups: Mapping[Levels, Description], notes: Sequence[str]
) -> list[Block]:
    """A table of summaries, a table of counts and a sentence on each remaining column."""
    first = next(iter(groups.values()))
    tabulated, sentences = [], list(first.others.values())
    for name in first.counts:
        levels = {level for description in groups.values() for level in description.counts[name]}
        if first._prints_every_level or len(levels) <= MOST_LEVELS_PRINTED:
            tabulated.append(name)
        else:
            missing = sum(description.missing(name) for description in groups.values())
            sentences.append(
                f"{shorten(name)} holds {len(levels):,} distinct values, with {missing:,} missing."
            )
    summaries = [
        [name, *group, *_summary_cells(description, name)]
        for name in first.summaries
        for group, description in groups.items()
    ]
    counts = [
        [name, *group, *cells]
        for name in tabulated
        for group, description in groups.items()
        for cells in _count_cells(description.counts[name], description.missing(name))
    ]
    blocks: list[Block] = []
    labels = "l" * (1 + len(by))
    if summaries:
        header = ["", *by, "n", "Missing", "Mean", "Std. dev.", "Min", "Median", "Max"]
        if first.true_in:
            header.append("True in")
        blocks.append(Table(header, summaries, labels))
    if counts:
        blocks.append(Table(["", *by, "Level", "n", "Percent"], counts, labels + "l"))
    return blocks + [Paragraph(text) for text in (*sentences, *notes) if text]


def _summary_cells(description: Description, name: str) -> list[str]:
    summary, true_in = description.summaries[name], description.true_in
    statistics = summary.mean, summary.stdev, summary.min, summary.median, summary.max
    cells = [whole_number(summary.n), whole_number(summary.missing), *map(number, statistics)]
    if true_in:
        cells.append(whole_number(true_in[name]) if name in true_in else "")
    return cells


def _count_cells(counts: Mapping[str, int], missing: int) -> Iterator[list[str]]:
    """Percentages are of the rows that have a level."""
    total = sum(counts.values())
    for level, count in counts.items():
        yield [level, whole_number(count), fixed(100 * count / total, 1)]
    if missing:
        yield ["(missing)", whole_number(missing), ""]
