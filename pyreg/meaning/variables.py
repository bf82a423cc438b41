"""The variables behind a model's terms: their units, and the values that the data give them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..errors import counted
from ..formula.constants import lag_length
from ..formula.expression import COMPARISONS, CONDITIONS, DATE_PARTS, NEED_ORDER, Node
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from ..output.numbers import number

_NATURAL_LOGS = {"log": 1.0, "log10": math.log(10)}


class Unit(NamedTuple):
    """What one unit of an expression is, and the words for what it measures."""

    kind: str  # "level", "log", "growth", "trend", "dummy", "condition" or "category"
    name: str
    logs: float = 1.0  # natural logarithms to the unit

    def percents(self, change: float) -> tuple[float, float]:
        """A change in a logarithm as a percentage: by the usual shortcut, and exactly."""
        logs = change * self.logs
        return 100 * logs, 100 * math.expm1(logs) if logs < 700 else math.inf

    def antilog(self, value: float) -> float:
        return math.inf if value * self.logs > 709 else math.exp(value * self.logs)


def unit_of(part: Node) -> Unit:
    part = part.bare()
    if part.op in ("lag", "diff", *_NATURAL_LOGS):
        inner = unit_of(part.args[0])
        if part.op == "lag":
            k = lag_length(part)
            when = f"{counted(abs(k), 'period')} {'later' if k < 0 else 'earlier'}"
            return inner._replace(name=f"{inner.name} {when}")
        if part.op == "diff" and inner.kind == "log":
            return Unit("growth", f"growth rate of {inner.name}", inner.logs)
        name = inner.name if inner.kind == "level" else part.args[0].typed
        if part.op == "diff":
            return Unit("level", f"change in {name}")
        return Unit("log", name, _NATURAL_LOGS[part.op])
    if part.op == "C":
        return Unit("category", part.args[0].typed)
    if part.op == "trend":
        return Unit("trend", "the trend")
    return Unit("condition" if part.op in CONDITIONS else "level", part.typed)


def inputs(part: Node) -> Iterator[Node]:
    """What an expression is computed from. A lag, difference or trend is an input of its own."""
    if part.op in ("name", *NEED_ORDER, *DATE_PARTS):
        yield part
    else:
        for arg in part.args:
            yield from inputs(arg)


def label_inputs(fit: LinearFit) -> dict[str, Node]:
    """By key, the inputs that are levels and not amounts, each with the factor that it is in."""
    found = {}
    for factor in fit.design.formula.factors:
        if factor.key in fit.levels:
            found[(factor.args[0] if factor.op == "C" else factor).key] = factor
        for part in factor.walk():
            if part.op in COMPARISONS and any(arg.op == "text" for arg in part.args):
                found.update({inner.key: factor for inner in inputs(part)})
    return found


def observed(fit: LinearFit, part: Node) -> Column | None:
    """An expression's values in the rows used. An Accumulator has kept none."""
    return fit.rows.evaluator.values(part) if fit.has_rows else None


class Span(NamedTuple):
    low: float
    high: float

    @staticmethod
    def of(values: Column) -> Span:
        ends = (Fraction(end(values.numerators), values.denominator) for end in (min, max))
        return Span(*map(float, ends))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{number(self.low)} to {number(self.high)}"
