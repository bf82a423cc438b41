"""The variables behind a model's terms: their units, and the values that the data give them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import counted
from ..exact import ratio, rounded
from ..formula.constants import lag_length
from ..formula.expression import CONDITIONS, DATE_PARTS, LAGS, LOGIC, NEED_ORDER, Node
from ..methods.marginal_effects import percent_change
from ..numeric.column import Column
from ..output.numbers import number

INPUTS = ("name", *NEED_ORDER, *DATE_PARTS)
DISCRETE = ("dummy", "condition", "category")
LOGS = {"log": 1.0, "log10": math.log(10)}  # the natural logarithms in one unit of each
_LARGEST_EXPONENT = 700  # a little further, exp overflows


class Unit(NamedTuple):
    """What one unit of an expression is, and the words for what it measures.

    The `kind` is "level", "log", "growth", "trend", "dummy", "condition" or "category". What a
    logit predicts is of the kind "odds", and what a probit predicts is an "index".
    """

    kind: str
    name: str
    natural_logs: float = 1.0  # in one unit, if it is a logarithm or a change in one

    @property
    def is_log(self) -> bool:
        """Whether a difference in it is a ratio of what it measures."""
        return self.kind in ("log", "odds")

    @property
    def is_binary(self) -> bool:
        """Whether a curve turns it into a probability."""
        return self.kind in ("odds", "index")

    @property
    def mean_is(self) -> str:
        return "probability" if self.is_binary else "mean"

    def percent(self, change: float) -> float:
        """A change as a percentage. For a logarithm this is the usual shortcut."""
        return 100 * change * self.natural_logs

    def exact_percent(self, change: float) -> float:
        """The percentage by which a variable moves when its logarithm changes by so much."""
        exponent = change * self.natural_logs
        return percent_change(exponent) if exponent < _LARGEST_EXPONENT else math.inf

    def antilog(self, value: float) -> float:
        exponent = value * self.natural_logs
        return math.inf if exponent > _LARGEST_EXPONENT else math.exp(exponent)

    def unlogged(self, value: float) -> float:
        """The value of the variable that `name` speaks of, given that of the expression."""
        return self.antilog(value) if self.kind == "log" else value


def unit_of(part: Node) -> Unit:
    """As far as the formula shows it. The data may add that it is a category, or only 0 or 1."""
    part = part.bare()
    if part.op == "lag":
        inner, periods = unit_of(part.args[0]), lag_length(part)
        when = f"{counted(abs(periods), 'period')} {'later' if periods < 0 else 'earlier'}"
        return inner._replace(name=f"{inner.name} {when}")
    if part.op == "diff" or part.op in LOGS:
        inner = unit_of(part.args[0])
        periods = lag_length(part) if part.op == "diff" else 1
        over = "" if periods == 1 else f" over {periods} periods"
        if part.op == "diff" and inner.kind == "log":
            return Unit("growth", f"growth rate of {inner.name}{over}", inner.natural_logs)
        name = inner.name if inner.kind == "level" else part.args[0].typed
        if part.op == "diff":
            return Unit("level", f"change in {name}{over}")
        return Unit("log", name, LOGS[part.op])
    if part.op == "C":
        return Unit("category", part.args[0].typed)
    if part.op == "trend":
        return Unit("trend", "the trend")
    if part.op in LOGIC:  # bracketed, since a sentence joins its own conditions with "and"
        return Unit("condition", f"({part.typed})")
    return Unit("condition" if part.op in CONDITIONS else "level", part.typed)


def inputs(part: Node) -> Iterator[Node]:
    """What an expression is computed from. A lag, difference or trend is an input of its own."""
    if part.op in INPUTS:
        yield part
    else:
        for arg in part.args:
            yield from inputs(arg)


def sources(part: Node) -> set[str]:
    """The columns behind an expression, in whatever period. A trend comes from "time"."""
    return {inner.value or "time" for inner in part.walk() if inner.op in ("name", "trend")}


def lag_and_form(part: Node) -> tuple[int, str]:
    """How many periods back an expression is read, and a text that all its lags have in common.

    So log(x), lag(log(x)) and log(lag(x, 2)) have one form, and the lags 0, 1 and 2.
    """
    part = part.bare()
    if part.op == "lag":
        lag, form = lag_and_form(part.args[0])
        return lag + lag_length(part), form
    if len(part.args) == 1:
        lag, form = lag_and_form(part.args[0])
        return lag, f"{part.op}({form})"
    return 0, part.key


def in_the_present(part: Node) -> Node:
    """An expression without the lags that `lag_and_form` counts."""
    part = part.bare()
    if part.op == "lag":
        return in_the_present(part.args[0])
    return part._replace(args=(in_the_present(part.args[0]),)) if len(part.args) == 1 else part


def move_together(first: Node, second: Node) -> bool:
    """Whether two inputs are functions of one column in one period, as lag(x) and lag(x^2) are."""
    if first.key == second.key or first.op != second.op or first.op not in LAGS:
        return False
    same_period = len({(lag_and_form(x)[0], lag_length(x)) for x in (first, second)}) == 1
    insides = [part for one in (first, second) for part in inputs(one.args[0])]
    return same_period and len({part.key for part in insides}) == 1


class Span(NamedTuple):
    low: float
    high: float

    @staticmethod
    def of(values: Column) -> Span:
        low, high = min(values.numerators), max(values.numerators)
        return Span(*(rounded(ratio(end, values.denominator)) for end in (low, high)))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{number(self.low)} to {number(self.high)}"
