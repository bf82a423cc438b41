"""`pyreg.predictions`: what does the fit expect of new rows, and how sure is it?

A fit of log y predicts the mean of log y, and exp of that falls short of the mean of y by the
factor E(exp u). Duan's smearing estimates that factor by the mean of exp(e).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from ..errors import PyregError, listing, require_level, shorten
from ..fitting.fit import Fit, require_fit
from ..formula.rows import Rows
from ..methods.marginal_effects import smearing_factor
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .points import Equation, label_inputs
from .units import Span, Unit, inputs

Intervals: TypeAlias = list[tuple[float, float]]


def predictions(fit: Fit, new: Any, level: float = 0.95) -> Predictions:
    """A table of predictions for new rows, with intervals for the mean and for one new y."""
    require_fit(fit, "predictions")
    require_level(level)
    return Predictions(fit, new, level)


class Predictions(Lesson):
    """Each list has an entry for every new row. What the fit cannot give is None; see `notes`."""

    def __init__(self, fit: Fit, new: Any, level: float) -> None:
        opened = fit.new_rows(new)  # only once, since the data may be a stream
        rows, predicted = opened.read(), fit.predict(opened)
        equation = Equation(fit, fit.ready_made)
        outcome = equation.outcome
        self.response, self.level, self.predicted = fit.response, level, predicted
        self.notes = list(probability_notes(predicted, "these rows")) if outcome.is_binary else []
        self.outside: list[list[str]] = [[] for _ in predicted]
        self.mean_interval = self._intervals(fit, opened, "mean", "the mean")
        self.prediction_interval = None
        if not fit.obstacle_to_forecast:
            self.prediction_interval = self._intervals(fit, opened, "prediction", "one new row")
        elif not equation.is_curved:  # nobody expects an interval for one new 0, 1 or count
            self.notes.append(
                f"The interval for one new row is left out. {fit.obstacle_to_forecast}"
            )
        self.notes += self._extrapolations(fit, rows)
        self.smearing: float | None = None
        self.in_levels: list[float] | None = None
        self.interval_in_levels: Intervals | None = None

        heading, mean = f"Predicted {fit.response}", "the mean"
        if fit.unit == "probability":
            heading, mean = f"Probability of {outcome.name}", "the probability"
        self._given = {
            name: ["" if cell is None else str(cell) for cell in column.cells]
            for name, column in rows.evaluator.frame.items()
        }
        self._columns: dict[str, list[float] | Intervals | None] = {
            heading: predicted,
            f"{percent(level)} for {mean}": self.mean_interval,
            f"{percent(level)} for one new row": self.prediction_interval,
        }
        if outcome.kind == "log" and not equation.is_curved:
            self._add_levels(fit, outcome)
        if reasons := sorted(set(rows.evaluator.reasons.values())):
            self.notes.append(f"A row has no prediction where {listing(reasons)}.")
        self.notes += fit.premises()
        title = Heading(f"Predictions from {fit.formula}")
        self._blocks = [title, self._table(), *map(Paragraph, self.notes)]

    def _intervals(self, fit: Fit, new: Any, kind: str, what: str) -> Intervals | None:
        try:
            return fit.interval(new, kind, self.level)
        except PyregError as reason:
            self.notes.append(f"The interval for {what} is left out. {reason}")
            return None

    def _extrapolations(self, fit: Fit, rows: Rows) -> Iterator[str]:
        """A note for each input that leaves the range of the data. This fills `outside` too."""
        if not fit.has_rows:
            yield "This fit has no rows, so the range of the data is not checked."
            return
        factors = fit.design.formula.factors
        labels = label_inputs(factors, fit.levels)
        amounts = {x.key: x for factor in factors for x in inputs(factor) if x.key not in labels}
        for part in amounts.values():
            span = Span.of(fit.rows.evaluator.values(part))
            new = rows.evaluator.values(part).floats()
            beyond = rows.among_all((not span.holds(value) for value in new), False)
            for names, is_beyond in zip(self.outside, beyond):
                if is_beyond:
                    names.append(part.typed)
            if any(beyond):
                yield (
                    f"* {part.typed} is outside the range of the data ({span}). The intervals "
                    "take it on trust that the model still holds there."
                )

    def _add_levels(self, fit: Fit, unit: Unit) -> None:
        """For a logged response: the predictions in its own units."""
        name, antilogs = unit.name, list(map(unit.antilog, self.predicted))
        needs = {
            "the residuals": not fit.has_rows,
            "errors of equal variance": fit.design.weights,
            "errors that are independent of the regressors": fit.design.formula.endogenous,
        }
        if unmet := [need for need, is_lacking in needs.items() if is_lacking]:
            self.notes.append(f"The mean of {name} is left out: Duan's smearing needs {unmet[0]}.")
        else:
            self.smearing = smearing_factor(list(map(unit.antilog, fit.residuals)))
            self.in_levels = [self.smearing * antilog for antilog in antilogs]
            self.notes.append(
                f"Undoing the log falls short of the mean of {name}. Duan's smearing multiplies "
                f"it by the mean antilog of the residuals, {number(self.smearing)}, which assumes "
                "that the errors are independent of the regressors."
            )
        if ends := self.prediction_interval:
            self.interval_in_levels = [(unit.antilog(a), unit.antilog(b)) for a, b in ends]
        self._columns |= {
            "Antilog": antilogs,
            f"Mean {name}": self.in_levels,
            f"{percent(self.level)} for one new {name}": self.interval_in_levels,
        }

    def _table(self) -> Table:
        """A table too wide for the page is split, and each part repeats the rows' numbers."""
        labels = [f"{'* ' if names else ''}{row}" for row, names in enumerate(self.outside, 1)]
        columns = [
            ["Row", *labels],
            *([name, *map(shorten, cells)] for name, cells in self._given.items()),
            *([heading, *map(_cell, x)] for heading, x in self._columns.items() if x),
        ]
        header, *rows = zip(*columns)
        return Table(header, rows, "r" * len(header))

    def _csv_rows(self) -> Iterable[Sequence[object]]:
        """One table, in which each end of an interval has a column of its own."""
        columns: list[list[Any]] = [[name, *cells] for name, cells in self._given.items()]
        for heading, values in self._columns.items():
            if values and isinstance(values[0], tuple):
                lows, highs = zip(*values)
                columns += [[f"{heading}, low", *lows], [f"{heading}, high", *highs]]
            elif values:
                columns.append([heading, *values])
        return zip(*columns)


def probability_notes(predicted: Sequence[float], which: str) -> Iterator[str]:
    """Where a linear probability model leaves 0 to 1."""
    below, above = sum(x < 0 for x in predicted), sum(x > 1 for x in predicted)
    if below or above:
        yield (
            f"This is a linear probability model, and of {which} it puts {below:,} below 0 and "
            f"{above:,} above 1. A logit or probit stays between 0 and 1."
        )


def _cell(value: float | tuple[float, float]) -> str:
    if isinstance(value, tuple):
        return "" if math.isnan(value[0]) else str(Span(*value))
    return "" if math.isnan(value) else number(value)
