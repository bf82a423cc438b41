"""From a design and a block of a table's rows to a Sample.

A category gets a dummy for every level that the block holds. Which level is the base is settled
only when all rows have been seen, so the blocks can come in any order.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial, reduce
from operator import mul
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..errors import DataError, FormulaError, shorten
from ..numeric.column import Column
from ..numeric.groups import Stamp, split_by_label
from ..numeric.products import ONE, Key
from ..tables.source import Frame
from .coding import Coding
from .design import Design, column_key, require_few_levels, variable
from .evaluation import Evaluator
from .expression import NEED_ORDER, Node
from .sample import Sample, place_among
from .terms import MOST_TERMS, Term, factors_of

if TYPE_CHECKING:
    from .timeline import Calendar

Entry = TypeVar("Entry")
MOST_CELLS = 4 * MOST_TERMS  # each is summed, though coding then finds many redundant


class Rows(NamedTuple):
    """The rows of a block that a design can use: their Sample, and how it came from the table."""

    design: Design
    sample: Sample
    evaluator: Evaluator  # knows which rows were kept, and gives any expression's values in them
    groups: dict[str, list[str]]  # the labels of the cluster, absorbed and entity columns
    categories: dict[str, list[str]]  # the labels of each categorical factor, by its key
    calendar: Calendar | None
    notes: Sequence[str] = ()  # on where the lags came from

    def among_all(self, values: Iterable[Entry], gap: Entry) -> list[Entry]:
        """A value for each row kept, set among gaps for the rows left out."""
        found = dict(zip(self.evaluator.kept, values))
        return [found.get(row, gap) for row in range(self.evaluator.count)]

    def places_in_time(self) -> list[Stamp]:
        """Each row's entity and period. A row that lacks a value leaves a gap."""
        return [stamp for row in self.evaluator.kept if (stamp := self.evaluator.stamps[row])]

    def stamps(self) -> list[Stamp]:
        """The same for pairing residuals. With no calendar the gaps are closed up, as in R."""
        from .timeline import without_gaps

        if not self.design.uses_order:
            return [("", period) for period in range(self.sample.n)]
        stamps = self.places_in_time()
        return stamps if self.calendar else list(filter(None, without_gaps(stamps)))


def usable_rows(design: Design, frame: Frame, with_response: bool = True) -> Rows:
    """New rows have no response. Their y is then a column of zeros."""
    rows, formula = Evaluator(frame, merge_labels=design.labels == "merge"), design.formula
    factors = factors_of(formula.terms + formula.instruments)
    # Lags and trends run through the rows that where= leaves out. Without them, it deletes rows.
    place_in_time = partial(
        put_in_order, rows, design.entity, design.time, design.consecutive, design.calendar
    )
    reaches_back = design.uses_any(NEED_ORDER)
    calendar = place_in_time() if reaches_back else None
    for condition in design.where.parts:
        rows.keep_where(condition)
    excluded = set(rows.reasons)
    if design.uses_order and not reaches_back:
        calendar = place_in_time()
    categorical = design.categorical
    if categorical is None:
        categorical = frozenset(factor.key for factor in factors if rows.is_category(factor))
    if with_response:
        rows.need(formula.response)
    for factor in factors:
        rows.need(factor, as_labels=factor.key in categorical)
    for name in design.groupings:
        rows.need(variable(name), as_labels=True)
    if design.exposure:
        rows.need(design.exposure)
    weights = _weights(design.weighting, rows) if design.weighting else None

    n = len(rows.kept)
    y = rows.values(formula.response) if with_response else Column.constant(0, n)
    categories = {f.key: rows.labels(f) for f in factors if f.key in categorical}
    if categories:
        levels = {key: set(labels) for key, labels in categories.items()}
        Coding(design, levels).require_few_columns()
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
        place=partial(place_among, rows.first_column.place, rows.kept),
        exposure=_exposure(design.exposure, rows) if design.exposure else None,
    )
    notes: list[str] = []
    if design.has_lags:
        from .order import notes_on_lags

        notes += notes_on_lags(design._replace(calendar=calendar), rows, excluded)
    return Rows(design, sample, rows, groups, categories, calendar, notes)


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
        cells = list(zip(*(categories[key] for key in by)))
        if len(columns) + len(set(cells)) > MOST_CELLS:
            raise FormulaError(
                f"The terms have more than {MOST_CELLS:,} combinations of levels in all. "
                "Leave out some of the interactions."
            )
        for cell, column in split_by_label(product, cells).items():
            columns[column_key(numeric_keys, zip(by, cell))] = column
    return columns


def _weights(weighting: Node, rows: Evaluator) -> Column:
    """A row of weight zero is left out, so that it does not count towards n either."""
    rows.need(weighting)
    weights = rows.values(weighting).numerators
    if min(weights, default=0) < 0:
        position = next(i for i, weight in enumerate(weights) if weight < 0)
        raise DataError(
            f"A weight cannot be negative, but {shorten(weighting.typed)} is in "
            f"{rows.place(weighting, position)}. Correct it, or leave the row out with where=."
        )
    rows.leave_out([row for row, w in zip(rows.kept, weights) if w == 0], "the weight is zero")
    return rows.values(weighting)


def _exposure(exposure: Node, rows: Evaluator) -> Column:
    values = rows.values(exposure)
    for position, value in enumerate(values.numerators):
        if value <= 0:
            raise DataError(
                f"An exposure must be above 0, but {shorten(exposure.typed)} is not in "
                f"{rows.place(exposure, position)}. Correct it, or leave the row out."
            )
    return values


def put_in_order(
    rows: Evaluator,
    entity: str | None,
    time: str | None,
    consecutive: bool,
    calendar: Calendar | None = None,
) -> Calendar | None:
    """Give each row still kept its entity and period, and leave out those with none."""
    from .timeline import stamps_by_time, stamps_in_row_order, stamps_in_time_order

    units: Sequence[str | None] = [""] * rows.count
    if entity:
        rows.need(variable(entity), as_labels=True)
        units = rows.column_labels(entity)
    entities = [None if row in rows.reasons else unit for row, unit in enumerate(units)]
    if not time:
        rows.stamps = stamps_in_row_order(entities)
        return None
    if consecutive:
        rows.stamps = stamps_in_time_order(entities, rows.frame[time])
    else:
        rows.stamps, calendar = stamps_by_time(entities, rows.frame[time], calendar)
    unplaced = (row for row, stamp in enumerate(rows.stamps) if stamp is None)
    rows.leave_out(unplaced, f"{shorten(time)} is missing")
    return calendar
