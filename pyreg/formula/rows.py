"""From a design and a block of a table's rows to a Sample.

A category gets a dummy for every level that the block holds. Which level is the base is settled
only when all rows have been seen, so the blocks can come in any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DataError, shorten
from ..numeric.column import Column
from ..numeric.products import ONE, Key
from ..regression.sample import Sample, Stamp
from ..tables.column import RawColumn
from ..tables.source import Frame
from .design import Design, column_key, require_few_levels, variable
from .evaluation import Evaluator
from .terms import MOST_TERMS, Term, factors_of, require_few_terms

if TYPE_CHECKING:
    from .timeline import Calendar


class Rows(NamedTuple):
    """The rows of a block that a design can use: their Sample, and how it came from the table."""

    design: Design
    sample: Sample
    evaluator: Evaluator  # knows which rows were kept, and gives any expression's values in them
    groups: dict[str, list[str]]  # the labels of the cluster, absorbed and entity columns
    categories: dict[str, list[str]]  # the labels of each categorical factor, by its key
    calendar: Calendar | None

    def stamps(self) -> list[Stamp]:
        """Each row's entity and period. Without `time`, the rows used count as consecutive."""
        from .timeline import stamps_in_row_order

        if self.design.time:
            stamps = [self.evaluator.stamps[row] for row in self.evaluator.kept]
        elif self.design.entity:
            stamps = stamps_in_row_order(self.groups[self.design.entity])
        else:
            return [("", period) for period in range(self.sample.n)]
        return [stamp for stamp in stamps if stamp]


def usable_rows(design: Design, frame: Frame, with_response: bool = True) -> Rows:
    """New rows have no response. Their y is then a column of zeros."""
    for name in design.na_is_label & frame.keys():
        frame[name] = frame[name]._replace(style=frame[name].style.with_na_as_label())
    rows, formula = Evaluator(frame, merge_labels=design.labels == "merge"), design.formula
    factors = factors_of(formula.terms + formula.instruments)
    calendar = _put_in_order(design, rows) if design.uses_order else None
    for condition in design.where.parts:
        rows.keep_where(condition)
    categorical = design.categorical
    if categorical is None:
        categorical = frozenset(factor.key for factor in factors if rows.is_category(factor))
    if with_response:
        rows.need(formula.response)
    for factor in factors:
        rows.need(factor, as_labels=factor.key in categorical)
    for name in design.groupings:
        rows.need(variable(name), as_labels=True)
    weights = _weights(design.weights, rows) if design.weights else None

    n = len(rows.kept)
    y = rows.values(formula.response) if with_response else Column.constant(0, n)
    categories = {f.key: rows.labels(f) for f in factors if f.key in categorical}
    groups = {name: rows.labels(variable(name)) for name in design.groupings}
    for name in design.absorb[1:]:
        require_few_levels(name, len(set(groups[name])), is_effect=True)
    sample = Sample(
        y,
        X={ONE: Column.constant(1, n), **_columns(formula.terms, rows, categories)},
        weights=weights,
        instruments=_columns(formula.instruments, rows, categories),
        absorbed={name: groups[name] for name in design.absorb},
        clusters=groups[design.cluster] if design.cluster else (),
        place=partial(_place, rows.first_column, rows.kept),
    )
    return Rows(design, sample, rows, groups, categories, calendar)


def _place(column: RawColumn, kept: Sequence[int], row: int) -> str:
    return column.place(kept[row])


def _columns(
    terms: Sequence[Term], rows: Evaluator, categories: dict[str, list[str]]
) -> dict[Key, Column]:
    """A term's numeric factors are multiplied. Its categories split that into a column per cell."""
    columns: dict[Key, Column] = {}
    for term in terms:
        numeric = [factor for factor in term.factors if factor.key not in categories]
        numeric_keys = [factor.key for factor in numeric]
        by = [factor.key for factor in term.factors if factor.key in categories]
        if numeric:
            product = reduce(mul, map(rows.values, numeric))
        else:
            product = Column.constant(1, len(rows.kept))
        if not by:
            columns[column_key(numeric_keys)] = product
            continue
        from ..numeric.groups import split_by_label

        cells = list(zip(*(categories[key] for key in by)))
        count = len(set(cells))
        # Of an interaction's cells, the terms before it may make up to half redundant.
        require_few_levels(term.name, count if len(by) == 1 else count // 2)
        if len(columns) + count > 4 * MOST_TERMS:
            require_few_terms(len(columns) + count)
        for cell, column in split_by_label(product, cells).items():
            columns[column_key(numeric_keys, zip(by, cell))] = column
    return columns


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
