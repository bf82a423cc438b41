"""The rows that where= keeps of a table, and the values of expressions in them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ..errors import DataError, counted, quote, shorten
from ..formula.design import columns_in, variable
from ..formula.evaluation import Evaluator
from ..formula.expression import NEED_ORDER, Node
from ..formula.order import require_plain_order
from ..formula.rows import put_in_order
from ..formula.terms import EVERY_ROW, parse_conditions
from ..formula.variables import declared_style, parse_variable, require_known_labels
from ..numeric.column import Column
from ..tables.cells import RawColumn
from ..tables.labels import in_order
from ..tables.memory import MemorySource
from ..tables.reading import open_data
from ..tables.source import Names, Source, each_column
from ..tables.spelling import lines_passed_over
from .fit import Fit
from .options import ROW_OPTIONS, Options, options_and_reading, require_known

Levels: TypeAlias = tuple[str, ...]  # one level of each variable that splits the rows


def open_table(data: Any, keywords: Mapping[str, Any]) -> tuple[Source, Options]:
    """Whatever keywords are left after a function's own must choose rows, or say how to read."""
    require_known(keywords, ROW_OPTIONS)
    options, reading = options_and_reading("", keywords)
    return open_data(data, **reading), options


def table_of(fit: Fit) -> Source:
    """The fit's data with all their columns. A fit that has none is refused."""
    source = fit.model.passes.source
    if isinstance(source, MemorySource) and source.has_changed():  # a file checks itself
        raise DataError("The data have changed since the fit, so its rows are lost. Fit it again.")
    return source


def variables_named(wanted: str | Iterable[str] | None, names: Names) -> list[Node]:
    """One name or expression, or several, without repeats. None gives an empty list."""
    if wanted is None:
        return []
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        wanted = [wanted]
    found = [parse_variable(text, names) for text in wanted]
    return list({expression.typed: expression for expression in found}.values())


def require_order_of(source: Source, expressions: Iterable[Node], where: Iterable[Node]) -> None:
    """For when no option states the order of the rows, which a lag or a trend would need."""
    parts = [part for expression in expressions for part in expression.walk()]
    for part in (*parts, *(part for condition in where for part in condition.walk())):
        if part.op in NEED_ORDER:
            require_plain_order(source, parts, shorten(part.typed))
            return


def grouped(
    rows: Sequence[int], labels: Sequence[Sequence[str]], orders: Iterable[Sequence[str]]
) -> dict[Levels, Sequence[int]]:
    """The rows, split by some variables. Each has a label in every row, and an order of levels.

    >>> grouped([0, 1, 2], labels=[["high", "low", "high"]], orders=[["low", "high"]])
    {('low',): [1], ('high',): [0, 2]}
    """
    if not labels:
        return {(): rows}
    members: dict[Levels, list[int]] = {}
    for row, levels in zip(rows, zip(*labels)):
        members.setdefault(levels, []).append(row)
    places = [{level: place for place, level in enumerate(order)} for order in orders]
    ordered = sorted(members, key=lambda levels: [p[level] for p, level in zip(places, levels)])
    return {levels: members[levels] for levels in ordered}


class ChosenRows:
    """The columns of a table, and which of its rows are used.

    A fit leaves out a row that lacks any value. Here each expression has its own rows.
    """

    def __init__(self, source: Source, expressions: Iterable[Node], options: Options) -> None:
        expressions = list(expressions)
        names, self._options = source.names, options
        self.where = EVERY_ROW if options.where is None else parse_conditions(options.where, names)
        entity, time = (name and names.resolve(name) for name in (options.entity, options.time))
        parts = [part for whole in (*expressions, *self.where.parts) for part in whole.walk()]
        panel = [name for name in (entity, time) if name]
        # An expression such as trend() uses no column, but must know how many rows there are.
        self._columns = each_column(source, [*columns_in(parts), *panel] or names.named()[:1])
        frame = {
            name: column.for_many_fits()
            for name, column in self._columns.items()
            if not isinstance(column, DataError)
        }
        self._all = Evaluator(frame, merge_labels=options.labels == "merge")
        self.needs_order = any(part.op in NEED_ORDER for part in parts)
        if self.needs_order:
            if not (time or options.consecutive):
                require_order_of(source.select(list(frame)), expressions, self.where.parts)
            for name in panel:
                self._require_sound(variable(name))
            put_in_order(self._all, entity, time, options.consecutive)
        passing = self._all.among(range(self._all.count))
        for condition in self.where.parts:
            self._require_sound(condition)
            passing.keep_where(condition)
        self.kept = passing.kept
        if self.where.parts and not self.kept:
            raise DataError(f"No row passes {quote(self.where.text)}. Loosen the condition.")

    def column(self, name: str) -> RawColumn:
        self._require_sound(variable(name))
        return self._all.frame[name]

    @property
    def count(self) -> int:
        return self._all.count

    def is_category(self, expression: Node) -> bool:
        self._require_sound(expression)
        return self._all.is_category(expression)

    def numbers(self, expression: Node) -> tuple[Sequence[int], Column]:
        """The rows kept in which an expression has a value, and those values."""
        rows = self.having([expression])
        return rows.kept, rows.values(expression)

    def labels(self, expression: Node) -> tuple[Sequence[int], list[str]]:
        """The same, for an expression that is read as a category."""
        rows = self.having([expression], as_labels=True)
        return rows.kept, rows.labels(expression)

    def groups(self, by: Sequence[Node]) -> dict[Levels, Sequence[int]]:
        """The rows kept, by their level of each expression. One that lacks any is in no group."""
        rows = self.having(by, as_labels=True)
        labels = list(map(rows.labels, by))
        return grouped(rows.kept, labels, map(self.in_order, by, map(set, labels)))

    def in_order(self, expression: Node, labels: Collection[str]) -> list[str]:
        """The labels of a category, in any order that the data declare."""
        styles = {name: column.style for name, column in self._all.frame.items()}
        return in_order(labels, declared_style(expression, styles).levels)

    def note(self) -> str:
        """Sentences on the lines of a file that were passed over and on where=, or nothing."""
        sentences = lines_passed_over(self._all.frame)
        if self.where.parts:
            rows = counted(self.count, "row")
            sentences.append(f"{len(self.kept):,} of {rows}, where {self.where.text}.")
        return " ".join(sentences)

    def having(self, expressions: Sequence[Node], as_labels: bool = False) -> Evaluator:
        """The rows kept in which all these have values."""
        rows = self._all.only(self.kept)
        for expression in expressions:
            self._require_sound(expression)
            rows.need(expression, as_labels)
        return rows

    def _require_sound(self, expression: Node) -> None:
        """Checked for each expression in turn, so that one bad column need not hide the rest."""
        parts = list(expression.walk())
        for name in columns_in(parts):
            if isinstance(problem := self._columns[name], DataError):
                raise problem
        require_known_labels(parts, self._labels_of, self._options.labels)

    def _labels_of(self, name: str) -> list[str]:
        return [label for label in dict.fromkeys(self._all.column_labels(name)) if label]
