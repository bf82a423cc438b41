"""The one series behind a fit: its periods, their dates, and the rows that would come next."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from ..errors import DataError, PyregError, quote
from ..explore.drawing import position_of
from ..fitting.chosen_rows import table_of
from ..fitting.fit import Fit
from ..fitting.model import require_order
from ..fitting.new_rows import new_frame, require_known_levels
from ..formula.constants import lag_length
from ..formula.design import columns_in
from ..formula.expression import LAGS, Node
from ..formula.rows import Rows, usable_rows
from ..formula.terms import EVERY_ROW
from ..formula.timeline import Calendar, stamps_by_time
from ..tables.cells import RawColumn, Style, plain
from ..tables.dates import read_dates
from ..tables.labels import read_labels
from ..tables.numbers import require_numbers
from ..tables.reading import open_new_rows
from ..tables.source import whole_frame

_AS_READ = Style(missing=frozenset())  # for cells in which no text marks a missing value


class Series:
    """`row_at` has the table's row for each period, and `periods` those that the fit used."""

    def __init__(self, fit: Fit, function: str) -> None:
        self.fit, self.table, self.rows = fit, table_of(fit), fit.rows.evaluator
        design = fit.design
        if not design.has_order:
            design = require_order(design, self.table, function)
        stamps = self.rows.stamps or [("", row) for row in range(self.rows.count)]
        units, self.periods = zip(*filter(None, map(stamps.__getitem__, self.rows.kept)))
        if len(set(units)) > 1:
            raise PyregError(f"{function} takes one series, not a panel. Choose one with where=.")
        self.last: int = max(self.periods)
        self.row_at = {at[1]: row for row, at in enumerate(stamps) if at and at[0] == units[0]}
        later = self.rows.among([row for period, row in self.row_at.items() if period > self.last])
        for condition in design.where.parts:  # rows that were held back must stay unseen
            later.keep_where(condition)
        held = later.reasons
        self.row_at = {t: r for t, r in self.row_at.items() if t <= self.last or r not in held}
        self.time, self.calendar = design.time or design.shown_by or "", design.calendar
        if self.time and not self.calendar:  # the dates can run on only if their steps are equal
            self._dates = whole_frame(self.table.select([self.time]))[self.time]
            with suppress(DataError):
                dated, calendar = stamps_by_time([at and at[0] for at in stamps], self._dates)
                self.calendar = calendar if dated == stamps else None

    def date(self, period: int) -> datetime:
        with suppress(ValueError, OverflowError):
            days = position_of(period, self.calendar) - 1
            return datetime.min + timedelta(seconds=round(86_400 * days))
        raise PyregError("The dates would pass the year 9999. Ask for fewer steps.")

    def label(self, period: int) -> str:
        """Its date, as 2009Q4 or 2009-10, or else its number."""
        if self.time and not self.calendar and period in self.row_at:
            return str(plain(self._dates.cells[self.row_at[period]]))
        if not (self.calendar and self.calendar.unit):
            return f"{position_of(period, self.calendar):.15g}"
        date, step = self.date(period), self.calendar.step
        if self.calendar.unit != "month":
            return str(date).removesuffix(" 00:00:00")
        if step % 3:
            return f"{date:%Y-%m}"
        return f"{date.year}Q{(date.month + 2) // 3}" if step % 12 else str(date.year)

    def future_rows(self, ahead: range, new: Any) -> Rows:
        """The model's rows in these periods, with the response's columns at their last values."""
        design, formula = self.fit.design, self.fit.design.formula
        wanted = reads(formula.response, *formula.factors) | {(name, 0) for name in design.absorb}
        own, names = columns_in(formula.response.walk()), sorted({name for name, _ in wanted})
        given = {} if new is None else self._given([n for n in names if n not in own], new)
        periods = sorted({t - lag for _, lag in wanted for t in ahead})
        frame = {"`period`": RawColumn("period", periods, [t - self.last for t in periods])}
        for name in names:
            known = self._known(name, [self.last, *periods]) | given.get(name, {})
            needed = {t - lag for other, lag in wanted if other == name for t in ahead}
            if name in own:
                known |= {t: known[self.last] for t in needed if t > self.last}
            if lacking := sorted(needed - set(known)):
                remedy = "Give its future in new=" if lacking[0] > self.last else "Fill it in"
                where = f"in period {self.label(lacking[0])}"
                raise DataError(f"The forecast needs {quote(name)} {where}. {remedy}.")
            cells = [known[t] if t in needed else None for t in periods]
            frame[name] = frame["`period`"]._replace(name=name, cells=cells, style=_AS_READ)
        design = design._replace(where=EVERY_ROW, cluster=None, entity=None, consecutive=False)
        design = design._replace(time="`period`", calendar=Calendar("", Fraction(0), Fraction(1)))
        rows = usable_rows(design, frame)
        require_known_levels(self.fit.model, rows)
        return rows

    def _known(self, name: str, periods: list[int]) -> dict[int, Any]:
        """What the table and the calendar hold of a column, by period."""
        column, calendar = self.rows.frame[name], self.calendar if name == self.time else None
        row_at = {t: self.row_at[t] for t in periods if t in self.row_at}
        if calendar and not calendar.unit:
            return {t: calendar.origin + t * calendar.step for t in periods}
        if calendar and name not in self.rows.read_as_numbers:
            dates = read_dates(column)
            return {t: dates[row_at[t]] if t in row_at else self.date(t) for t in periods}
        return self._read(column, row_at)

    def _given(self, names: list[str], new: Any) -> dict[str, dict[int, Any]]:
        """New rows are placed by their dates, if they have any, and otherwise follow the sample."""
        source, styles = open_new_rows(new), self.fit.model.census.spelling.styles
        found = {n: source.names.resolve(n) for n in (*names, self.time) if n in source.names}
        if not found:
            raise DataError("new= has no column that the forecast needs. Check its names.")
        frame = new_frame(source, found.values(), styles)
        count = len(next(iter(frame.values())).cells)
        row_at = {self.last + 1 + row: row for row in range(count)}
        if self.calendar and self.time in found:
            stamps, _ = stamps_by_time([""] * count, frame[found.pop(self.time)], self.calendar)
            row_at = {at[1]: row for row, at in enumerate(stamps) if at and at[1] > self.last}
        return {n: self._read(frame[own]._replace(name=n), row_at) for n, own in found.items()}

    def _read(self, column: RawColumn, row_at: dict[int, int]) -> dict[int, Any]:
        """Numbers or labels, as the fit took them, and free of any one file's way to write them."""
        as_fitted = self.rows.read_as_numbers.get(column.name)
        if as_fitted is None or as_fitted.words:
            labels = read_labels(column)
            return {t: labels[row] for t, row in row_at.items() if labels[row] is not None}
        values, missing, _ = require_numbers(column)
        return {t: values[row] for t, row in row_at.items() if row not in missing}


def reads(*parts: Node) -> set[tuple[str, int]]:
    """Each column that these expressions read, and how many periods back."""
    found = {(part.value, 0) for part in parts if part.op == "name"}
    for part in parts:
        inner = reads(*part.args)
        if part.op in LAGS:
            found |= {(name, lag + lag_length(part)) for name, lag in inner}
        if part.op != "lag":
            found |= inner
    return found
