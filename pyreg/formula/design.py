"""From a formula and a run of rows to the columns of the design matrix.

A category gets a dummy for every level that the run holds. Which level is the base is settled
only when all rows have been seen, so the runs can come in any order.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DataError, shorten
from ..numeric.column import Column
from ..numeric.products import ONE, Key
from ..tables.source import Frame
from .evaluation import Evaluator
from .expression import NEED_ORDER, Node, node
from .terms import EVERY_ROW, MOST_TERMS, Conditions, Formula, require_few_terms

if TYPE_CHECKING:
    from .timeline import Calendar

RESPONSE: Key = "response"
EFFECT = "effect of "  # marks the dummies of absorbed factors


class Design(NamedTuple):
    """A formula, and the columns that play another part than response or regressor."""

    formula: Formula
    weights: str | None = None
    cluster: str | None = None
    absorb: tuple[str, ...] = ()  # the first is absorbed by group sums, the others by dummies
    entity: str | None = None
    time: str | None = None
    labels: str | None = None  # "merge" or "distinct": what to make of "North" and "north"
    where: Conditions = EVERY_ROW
    na_is_label: frozenset[str] = frozenset()  # columns of codes, in which NA is one of them
    # What a fit has learnt from its data, and new data must keep to:
    calendar: Calendar | None = None
    categorical: frozenset[str] | None = None  # the keys of the factors that are categories

    def nodes(self) -> list[Node]:
        conditions = (part for condition in self.where.parts for part in condition.walk())
        return [*self.formula.nodes(), *conditions]

    @property
    def groupings(self) -> list[str]:
        return [name for name in (self.cluster, *self.absorb, self.entity) if name]

    @property
    def columns(self) -> list[str]:
        """Every column of the data that is used."""
        names = [*columns_in(self.nodes()), self.weights, *self.groupings, self.time]
        return [name for name in dict.fromkeys(names) if name is not None]

    @property
    def uses_order(self) -> bool:
        """Whether a row's values depend on other rows, so that all must be read at once."""
        ordered = any(part.op in NEED_ORDER for part in self.nodes())
        return ordered or bool(self.time or self.entity)


class Batch(NamedTuple):
    """The rows kept from one run: all but `rows` have one entry for each."""

    rows: Evaluator
    columns: dict[Key, Column]  # ONE, RESPONSE, and the regressors under their `column_key`
    weights: Column | None
    groups: dict[str, list[str]]  # the labels of the cluster, absorbed and entity columns
    categories: dict[str, list[str]]  # the labels of each categorical factor, by its key
    calendar: Calendar | None

    def column(self, key: Key) -> Column:
        """A dummy for a level that this run lacks is all zeros."""
        return self.columns.get(key) or Column.constant(0, len(self.rows.kept))


def columns_in(parts: Iterable[Node]) -> list[str]:
    return [part.value for part in parts if part.op == "name"]


def column_key(numbers: Iterable[str], levels: Iterable[tuple[str, str]] = ()) -> Key:
    """Names the product of some numeric factors and the dummies of some (factor, level) pairs."""
    return tuple(sorted(numbers)), tuple(sorted(levels))


def variable(name: str) -> Node:
    return node("name", name, value=name)


def build_batch(design: Design, frame: Frame, with_response: bool = True) -> Batch:
    for name in design.na_is_label & frame.keys():
        frame[name] = frame[name]._replace(style=frame[name].style.with_na_as_label())
    rows = Evaluator(frame, merge_labels=design.labels == "merge")
    formula, factors = design.formula, design.formula.factors
    calendar = _put_in_order(design, rows) if design.uses_order else None
    for condition in design.where.parts:
        rows.keep_where(condition)
    known = design.categorical
    is_category = {f.key: rows.is_category(f) if known is None else f.key in known for f in factors}
    if with_response:
        rows.need(formula.response)
    for factor in factors:
        rows.need(factor, as_labels=is_category[factor.key])
    for name in design.groupings:
        rows.need(variable(name), as_labels=True)
    weights = _weights(design.weights, rows) if design.weights else None

    columns = {ONE: Column.constant(1, len(rows.kept))}
    if with_response:
        columns[RESPONSE] = rows.values(formula.response)
    categories = {f.key: rows.labels(f) for f in factors if is_category[f.key]}
    for term in formula.terms:
        numeric = [factor for factor in term.factors if not is_category[factor.key]]
        values = [rows.values(factor) for factor in numeric] or [columns[ONE]]
        by = {f.key: categories[f.key] for f in term.factors if is_category[f.key]}
        _split(columns, term.name, [f.key for f in numeric], reduce(mul, values), by)
    groups = {name: rows.labels(variable(name)) for name in design.groupings}
    for name in design.absorb[1:]:
        _split(columns, name, [], columns[ONE], {EFFECT + name: groups[name]})
    return Batch(rows, columns, weights, groups, categories, calendar)


def require_few_levels(name: str, count: int, is_effect: bool = False) -> None:
    advice = f"{shorten(name)} has at least {count:,} levels. "
    if is_effect:
        advice += "Only the largest absorbed factor is free of this limit."
    else:
        advice += "If it identifies people, firms or the like, pass it as absorb= instead."
    require_few_terms(count - 1, advice)


def _split(
    columns: dict[Key, Column],
    name: str,
    numeric: list[str],
    values: Column,
    by: dict[str, list[str]],
) -> None:
    """Add a term's columns: one for each combination of levels, and zero in the other rows."""
    if not by:
        columns[column_key(numeric)] = values
        return
    cells = list(zip(*by.values()))
    levels = dict.fromkeys(cells)
    is_effect = next(iter(by)).startswith(EFFECT)
    require_few_levels(name, len(levels) // (1 if len(by) == 1 else 2), is_effect)
    if len(columns) + len(levels) > 4 * MOST_TERMS:
        require_few_terms(len(columns) + len(levels))
    dummies = {cell: [0] * len(cells) for cell in levels}
    for row, (cell, value) in enumerate(zip(cells, values.numerators)):
        dummies[cell][row] = value
    for cell, dummy in dummies.items():
        key = column_key(numeric, zip(by, cell))
        columns[key] = Column(dummy, values.denominator, values.rounding)


def _weights(name: str, rows: Evaluator) -> Column:
    rows.need(variable(name))
    weights = rows.numbers(name).values.numerators
    if min(weights, default=0) < 0 and (negative := [i for i in rows.kept if weights[i] < 0]):
        row = negative[0]
        raise DataError(
            f"{rows.frame[name].cite(row)}, but a weight cannot be negative. Correct it."
        )
    rows.leave_out((row for row, weight in enumerate(weights) if not weight), "the weight is zero")
    return rows.values(variable(name))


def _put_in_order(design: Design, rows: Evaluator) -> Calendar | None:
    from .timeline import stamps_by_time, stamps_in_row_order

    entities: Sequence[Any] = [""] * rows.count
    if design.entity:
        rows.need(variable(design.entity), as_labels=True)
        entities = rows.column_labels(design.entity)
    if not design.time:
        rows.stamps = stamps_in_row_order(entities)
        return None
    rows.stamps, calendar = stamps_by_time(entities, rows.frame[design.time], design.calendar)
    unplaced = (row for row, stamp in enumerate(rows.stamps) if stamp is None)
    rows.leave_out(unplaced, f"{shorten(design.time)} is missing")
    return calendar
