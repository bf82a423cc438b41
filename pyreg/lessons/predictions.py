"""`pyreg.predictions`: what does the fit expect of new rows, and how sure is it?

A fit of log y predicts the mean of log y, and exp of that falls short of the mean of y by the
factor E(exp u). Duan's smearing estimates that factor by the mean of exp(e).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from ..errors import PyregError, counted, joined, listing, require_level, shorten
from ..fitting.fit import Fit, require_fit
from ..formula.design import variable
from ..formula.rows import Rows
from ..methods.marginal_effects import smearing_factor
from ..numeric.tolerances import MOST_ROUNDING
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .points import Equation, label_inputs
from .units import Span, Unit, inputs

MOST_INPUTS_SHOWN = 3  # beside the predictions; more get a table of their own
Intervals: TypeAlias = list[tuple[float, float]]
Columns: TypeAlias = dict[str, list[float] | Intervals | None]  # by heading


def predictions(fit: Fit, new: Any, level: float = 0.95) -> Predictions:
    """A table of predictions with both intervals. `new` is a table, or one row as a mapping."""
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
        self.notes = list(probability_notes(fit, outcome, predicted))
        self.outside: list[list[str]] = [[] for _ in predicted]
        self.mean_interval = self._intervals(fit, opened, "mean", "the mean")
        self.prediction_interval = None
        if not fit.obstacle_to_forecast:
            self.prediction_interval = self._intervals(fit, opened, "prediction", "one new row")
        elif not equation.is_curved:  # nobody expects an interval for one new 0, 1 or count
            self.notes.append(
                f"The interval for one new row is left out. {fit.obstacle_to_forecast}"
            )
        self.notes += [*self._extrapolations(fit, rows), *_contradictions(equation, rows)]
        self.smearing: float | None = None
        self.in_levels: list[float] | None = None
        self.interval_in_levels: Intervals | None = None

        self._blocks = [Heading(f"Predictions from {fit.formula}")]
        self._columns: Columns = {}
        self._given = self._labels = {
            name: ["" if cell is None else str(cell) for cell in column.cells]
            for name, column in rows.evaluator.frame.items()
        }
        if len(self._given) > MOST_INPUTS_SHOWN or not fit.design.formula.terms:
            self._labels = {"Row": [str(row + 1) for row in range(len(predicted))]}
            self._blocks.append(
                self._table({name: list(map(shorten, x)) for name, x in self._given.items()})
            )
        heading, mean = f"Predicted {fit.response}", "the mean"
        if fit.unit == "probability":
            heading, mean = f"Probability of {outcome.name}", "the probability"
        self._add_table(
            {
                heading: predicted,
                f"{percent(level)} for {mean}": self.mean_interval,
                f"{percent(level)} for one new row": self.prediction_interval,
            }
        )
        if outcome.kind == "log" and not equation.is_curved:
            self._add_levels(fit, outcome)
        if reasons := sorted(set(rows.evaluator.reasons.values())):
            self.notes.append(f"A row has no prediction where {listing(reasons)}.")
        self.notes += fit.premises()
        self._blocks += map(Paragraph, self.notes)

    def _intervals(self, fit: Fit, new: Any, kind: str, what: str) -> Intervals | None:
        try:
            return fit.interval(new, kind, self.level)
        except PyregError as reason:
            self.notes.append(f"The interval for {what} is left out. {reason}")
            return None

    def _extrapolations(self, fit: Fit, rows: Rows) -> Iterator[str]:
        """A note for each input that leaves the range of the data. This fills `outside` too."""
        if not fit.has_rows:
            yield "An Accumulator keeps no rows, so the range of the data is not checked."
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
        if obstacle := _obstacle_to_smearing(fit):
            explanation = f"The mean of {unit.name} is left out: Duan's smearing needs {obstacle}."
        else:
            factor = self.smearing = smearing_factor(list(map(unit.antilog, fit.residuals)))
            self.in_levels = [factor * unit.antilog(value) for value in self.predicted]
            explanation = (
                f"Undoing the log falls short of the mean of {unit.name}. Duan's smearing "
                f"multiplies it by the mean antilog of the residuals, {number(factor)}, "
                "which assumes that the errors are independent of the regressors."
            )
        if ends := self.prediction_interval:
            self.interval_in_levels = [(unit.antilog(a), unit.antilog(b)) for a, b in ends]
        self._blocks += [Heading(f"In levels of {unit.name}", 2), Paragraph(explanation)]
        self._add_table(
            {
                "Antilog": list(map(unit.antilog, self.predicted)),
                f"Mean {unit.name}": self.in_levels,
                f"{percent(self.level)} for one new {unit.name}": self.interval_in_levels,
            }
        )

    def _add_table(self, columns: Columns) -> None:
        self._columns |= columns
        cells = {name: list(map(_cell, x)) for name, x in columns.items() if x is not None}
        if any(self.outside):
            cells[""] = ["*" if names else "" for names in self.outside]
        self._blocks.append(self._table(cells))

    def _table(self, cells: dict[str, list[str]]) -> Table:
        header = [*self._labels, *cells]
        columns = [*(map(shorten, x) for x in self._labels.values()), *cells.values()]
        return Table(header, list(zip(*columns)), "r" * len(header))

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


def probability_notes(fit: Fit, outcome: Unit, predicted: Sequence[float] = ()) -> Iterator[str]:
    """Where a linear probability model leaves 0 to 1: in these new rows, and in its own."""
    if outcome.kind not in ("dummy", "condition"):
        return
    fitted = fit.fitted if fit.has_rows else ()
    found = [
        f"{strays} among {which}"
        for values, which in ((predicted, "these predictions"), (fitted, "the fit's own rows"))
        if (strays := _strays(values))
    ]
    if found:
        yield (
            "This is a linear probability model, and it gives values that no probability has: "
            f"{'; and '.join(found)}. A logit or probit stays between 0 and 1."
        )


def _strays(values: Sequence[float]) -> str:
    counts = {"below 0": sum(x < 0 for x in values), "above 1": sum(x > 1 for x in values)}
    return joined(f"{counted(count, 'value')} {side}" for side, count in counts.items() if count)


def _obstacle_to_smearing(fit: Fit) -> str:
    if not fit.has_rows:
        return "the residuals"
    if fit.design.weights:
        return "errors of equal variance"
    if fit.design.formula.endogenous:
        return "errors that are independent of the regressors"
    return ""


def _contradictions(equation: Equation, rows: Rows) -> Iterator[str]:
    """New rows in which a ready-made column is not what it always was, such as a square."""
    new = rows.evaluator
    for name, recipe in equation.ready_made.recipes.items():
        is_given = all(x.op == "name" and x.value in new.read_as_numbers for x in inputs(recipe))
        if recipe.op in ("log", "log10") or not is_given or name not in new.read_as_numbers:
            continue
        pairs = zip(new.values(variable(name)).floats(), new.values(recipe).floats())
        margin = MOST_ROUNDING**2 * float(equation.fit.rows.evaluator.values(recipe).largest())
        for row, (given, expected) in enumerate(pairs):
            if not math.isclose(given, expected, rel_tol=MOST_ROUNDING, abs_tol=margin):
                yield (
                    f"In the data, {name} is {recipe.typed}. But in {rows.sample.place(row)} of "
                    f"the new rows it is {number(given)}, not {number(expected)}, so that "
                    "prediction is of no possible row."
                )
                break


def _cell(value: float | tuple[float, float]) -> str:
    if isinstance(value, tuple):
        return "" if math.isnan(value[0]) else str(Span(*value))
    return "" if math.isnan(value) else number(value)
