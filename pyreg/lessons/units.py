"""The variables behind a model's terms: their units, and the words for a change in each."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..errors import counted, joined, shorten
from ..exact import Number, ratio, rounded
from ..fitting.fit import Fit
from ..fitting.ready_made import LOGS
from ..formula.constants import lag_length
from ..formula.expression import CONDITIONS, DATE_PARTS, LAGS, LOGIC, NEED_ORDER, Node
from ..methods.marginal_effects import percent_change
from ..numeric.column import Column
from ..output.numbers import number

INPUTS = ("name", *NEED_ORDER, *DATE_PARTS)
DISCRETE = ("dummy", "condition", "category")
_VAST_PERCENT = 1e9
_LARGEST_EXPONENT = 700  # a little further, exp overflows


class Unit(NamedTuple):
    """What one unit of an expression is, and the words for what it measures.

    The `kind` is "level", "log", "growth", "trend", "dummy", "condition" or "category". Where a
    curve bends x'b into the mean, x'b is a "log", the log of the "odds", or just an "index".
    """

    kind: str
    name: str
    natural_logs: float = 1.0  # in one unit, if it is a logarithm or a change in one
    index_name: str = ""  # what x'b is called, where a curve bends it

    @property
    def is_log(self) -> bool:
        """Whether a difference in it is a ratio of what it measures."""
        return self.kind in ("log", "odds")

    @property
    def is_binary(self) -> bool:
        return self.kind in ("dummy", "condition")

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


def unit_of_index(fit: Fit) -> Unit:
    """The unit of x'b, in a fit whose curve bends that into the mean."""
    name = fit.response
    if fit.level_of_one is not None:
        name += f" = {shorten(fit.level_of_one)}"
    elif fit.unit == "probability" and unit_of(fit.design.formula.response).kind != "condition":
        name += " = 1" if fit.sample.y.is_dummy() else ""
    if fit.exp_of_index == "mean":
        return Unit("log", name, index_name="log of the mean")
    if fit.exp_of_index == "odds":
        return Unit("odds", name, index_name="log-odds")
    return Unit("index", name, index_name=f"{fit.estimator.lower()} index")


# What an expression is made from.


def inputs(part: Node, given: Container[str] = ()) -> Iterator[Node]:
    """What an expression is computed from. A lag, difference or trend is an input of its own.

    So is any part whose key is `given`.
    """
    if part.op in INPUTS or part.key in given:
        yield part
    else:
        for arg in part.args:
            yield from inputs(arg, given)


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


# Words.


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


def shown(value: str | Number) -> str:
    """A level or an amount."""
    return shorten(value) if isinstance(value, str) else number(rounded(value))


def subject(unit: Unit) -> str:
    """What a fit predicts, when this is the unit of x'b."""
    wordings = {
        "dummy": f"probability of {unit.name} = 1",
        "condition": f"probability of {unit.name}",
        "odds": f"odds of {unit.name}",
        "index": f"{unit.index_name} of {unit.name}",
    }
    return wordings.get(unit.kind, unit.name)


def named(unit: Unit) -> str:
    """A variable's name, with the article that it needs in a sentence."""
    if unit.name.startswith(("change in ", "growth rate of ")):
        return f"the {unit.name}"
    return unit.name


def amount(unit: Unit, change: float) -> str:
    """A change in x'b. For a logarithm it is a percentage, by the usual shortcut."""
    if unit.kind in ("level", "index"):
        return number(change, 4)
    if unit.is_log:
        return percentage(unit.percent(change))
    return f"{number(unit.percent(change), 3)} percentage points"


def percentage(percent: float) -> str:
    return f"{number(percent, 3)}%"


def in_short(unit: Unit, change: float, exact_change: float) -> str:
    """Such as "0.54 higher" or, exactly, "8.63% higher".

    The two changes differ when a logged regressor rises by 1%. The shortcut takes that for a rise
    of 0.01 in its log, and the exact rise is log 1.01.
    """
    if not change:
        return "the same"
    way = "higher" if change > 0 else "lower"
    if not unit.is_log:
        about = "about " if unit.kind == "growth" or exact_change != change else ""
        return f"{about}{amount(unit, abs(change))} {way}"
    exact = abs(unit.exact_percent(exact_change))
    return f"{percentage(exact)} {way}" if exact < _VAST_PERCENT else f"vastly {way}"


def difference(unit: Unit, change: float, exact_change: float) -> str:
    """Such as "a predicted wage that is about 8.27% higher (exactly 8.63%)"."""
    if not change:
        return f"no change in the predicted {subject(unit)}"
    size = in_short(unit, change, exact_change)
    shortcut, (exact, _, way) = amount(unit, abs(change)), size.partition(" ")
    if unit.kind == "odds":
        size += f" (an odds ratio of {number(unit.antilog(exact_change), 4)})"
    # The shortcut adds nothing if it prints the same, and means nothing from 100% on.
    elif unit.kind == "log" and shortcut != exact and abs(unit.percent(change)) < 100:
        size = f"about {shortcut} {way} (exactly {exact})"
    return prediction_that_is(unit, size)


def prediction_that_is(unit: Unit, size: str) -> str:
    if unit.kind == "odds":
        return f"predicted {subject(unit)} that are {size}"
    return f"a predicted {subject(unit)} that is {size}"


def sentence(conditions: Sequence[str], statement: str) -> str:
    """The statement, led by the conditions under which it holds."""
    if conditions:
        return f"Where {joined(conditions)}, {statement}."
    if statement.startswith(("a rise ", "the ", "each ")):
        return f"{statement[0].upper()}{statement[1:]}."
    return f"Having {statement}."  # it opens with a variable's name, whose case must not change
