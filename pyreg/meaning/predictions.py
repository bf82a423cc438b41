"""`pyreg.predictions`: what does the fit expect of new rows, and how sure is it?

A fit of log y predicts the mean of log y, and exp of that falls short of the mean of y by the
factor E(exp u). Duan's smearing estimates that factor by the mean of exp(e).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..errors import PyregError, listing, require_level, shorten
from ..models.linear_fit import LinearFit, require_linear
from ..models.new_rows import in_their_rows
from ..models.prediction import Prediction
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .variables import Span, Unit, inputs, label_inputs, observed, unit_of

MOST_INPUTS_SHOWN = 3
Intervals = list[tuple[float, float]]


def predictions(fit: LinearFit, new: Any, level: float = 0.95) -> Predictions:
    """A table of predictions with both intervals. `new` is a table, or one row as a mapping."""
    require_linear(fit)
    require_level(level)
    return Predictions(fit, fit.prediction(new), level)


class Predictions(Lesson):
    """Each list has an entry for every new row. What the fit cannot give is None; see `notes`."""

    def __init__(self, fit: LinearFit, prediction: Prediction, level: float) -> None:
        self.response, self.level, self.predicted = fit.response, level, prediction.values()
        self.notes: list[str] = []
        self.outside: list[list[str]] = [[] for _ in self.predicted]
        self.mean_interval = self._intervals(prediction, "mean", "the mean")
        self.prediction_interval = self._intervals(prediction, "prediction", "one new row")
        self.notes += self._extrapolations(fit, prediction)
        self.smearing: float | None = None
        self.in_levels: list[float] | None = None
        self.interval_in_levels: Intervals | None = None
        rows = prediction.rows.evaluator
        given = {
            name: ["" if cell is None else shorten(cell) for cell in column.cells]
            for name, column in rows.frame.items()
        }
        self._blocks = [Heading(f"Predictions from {fit.formula}")]
        if len(given) > MOST_INPUTS_SHOWN or not fit.design.formula.terms:
            self._labels = {"Row": [str(row + 1) for row in range(rows.count)]}
            self._blocks.append(self._table(given))
        else:
            self._labels = given
        self._add_table(
            {
                f"Predicted {fit.response}": self.predicted,
                f"{percent(level)} for the mean": self.mean_interval,
                f"{percent(level)} for one new row": self.prediction_interval,
            }
        )
        unit = unit_of(fit.design.formula.response)
        if unit.kind == "log":
            self._in_levels(fit, unit)
        if rows.reasons:
            self.notes.append(
                f"A row has no prediction where {listing(sorted(set(rows.reasons.values())))}."
            )
        self._blocks += map(Paragraph, self.notes)

    def _intervals(self, prediction: Prediction, kind: str, what: str) -> Intervals | None:
        try:
            return prediction.intervals(kind, self.level)
        except PyregError as reason:
            self.notes.append(f"The interval for {what} is left out. {reason}")
            return None

    def _extrapolations(self, fit: LinearFit, prediction: Prediction) -> Iterator[str]:
        if not fit.has_rows:
            yield "An Accumulator keeps no rows, so the range of the data is not checked."
        rows, labels = prediction.rows, label_inputs(fit)
        factors = fit.design.formula.factors
        for key, part in {part.key: part for f in factors for part in inputs(f)}.items():
            if key in labels or not (values := observed(fit, part)):
                continue
            span, new = Span.of(values), rows.evaluator.values(part).floats()
            beyond = in_their_rows(rows, (not span.holds(value) for value in new), False)
            for names, is_beyond in zip(self.outside, beyond):
                names += [part.typed] * is_beyond
            if any(beyond):
                yield (
                    f"* {part.typed} is outside the range of the data ({span}). The intervals "
                    "take it on trust that the model still holds there."
                )

    def _in_levels(self, fit: LinearFit, unit: Unit) -> None:
        if fit.design.weights or not fit.has_rows:
            why = "errors of equal variance" if fit.has_rows else "the residuals"
            says = f"The mean of {unit.name} is left out: Duan's smearing needs {why}."
        else:
            factor = self.smearing = math.fsum(unit.antilog(e) / fit.n for e in fit.residuals)
            self.in_levels = [factor * unit.antilog(value) for value in self.predicted]
            says = (
                f"Undoing the log falls short of the mean of {unit.name}. Duan's smearing "
                f"multiplies it by the mean antilog of the residuals, {number(factor)}, "
                "which assumes that the errors are independent of the regressors."
            )
        if ends := self.prediction_interval:
            self.interval_in_levels = [(unit.antilog(a), unit.antilog(b)) for a, b in ends]
        self._blocks += [Heading(f"In levels of {unit.name}", 2), Paragraph(says)]
        self._add_table(
            {
                "Antilog": list(map(unit.antilog, self.predicted)),
                f"Mean {unit.name}": self.in_levels,
                f"{percent(self.level)} for one new row": self.interval_in_levels,
            }
        )

    def _add_table(self, columns: dict[str, Any]) -> None:
        cells = {
            name: list(map(_cell, values)) for name, values in columns.items() if values is not None
        }
        if any(self.outside):
            cells[""] = ["*" * bool(names) for names in self.outside]
        self._blocks.append(self._table(cells))

    def _table(self, cells: dict[str, list[str]]) -> Table:
        header, columns = [*self._labels, *cells], [*self._labels.values(), *cells.values()]
        return Table(header, list(zip(*columns)), "r" * len(header))


def _cell(value: float | tuple[float, float]) -> str:
    ends = value if isinstance(value, tuple) else (value,)
    return "" if math.isnan(ends[0]) else " to ".join(map(number, ends))
