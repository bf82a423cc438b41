"""Changes in a variable, put into words that suit its unit."""

from __future__ import annotations

from collections.abc import Sequence

from ..output.numbers import number
from .units import Unit

_VAST_PERCENT = 1e9


def joined(phrases: Sequence[str]) -> str:
    """As "a, b and c". No phrase is cut short or left out, since each may be a condition."""
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def subject(unit: Unit) -> str:
    """What a fit predicts, when this is the unit of x'b."""
    wordings = {
        "dummy": f"probability of {unit.name} = 1",
        "condition": f"probability of {unit.name}",
        "odds": f"odds of {unit.name}",
        "index": f"probit index of {unit.name}",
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


def in_full(unit: Unit, change: float, exact_change: float) -> str:
    """With the odds ratio or the usual shortcut: "about 8.27% higher (exactly 8.63%)"."""
    words = in_short(unit, change, exact_change)
    if unit.kind == "odds":
        return f"{words} (an odds ratio of {number(unit.antilog(exact_change), 4)})"
    shortcut, (exact, _, way) = amount(unit, abs(change)), words.partition(" ")
    # The shortcut adds nothing if it prints the same, and means nothing from 100% on.
    if unit.kind != "log" or shortcut == exact or abs(unit.percent(change)) >= 100:
        return words
    return f"about {shortcut} {way} (exactly {exact})"


def difference(unit: Unit, change: float, exact_change: float) -> str:
    """Such as "a predicted wage that is 0.54 higher"."""
    if not change:
        return f"no change in the predicted {subject(unit)}"
    size = in_full(unit, change, exact_change)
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
