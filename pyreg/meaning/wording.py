"""Changes in a variable, put into words that suit its unit."""

from __future__ import annotations

from ..formula.expression import Node
from ..models.linear_fit import LinearFit
from ..output.numbers import number
from .variables import Unit, observed, unit_of


def measured(fit: LinearFit, part: Node) -> Unit:
    """The unit of an expression, with what the data add: that it is a category, or only 0 or 1."""
    unit = unit_of(part)
    if part.key in fit.levels:
        return unit._replace(kind="category")
    values = observed(fit, part) if unit.kind == "level" and part.bare().op != "diff" else None
    is_dummy = values and set(values.numerators) == {0, values.denominator}
    return unit._replace(kind="dummy") if is_dummy else unit


def subject(unit: Unit) -> str:
    """What a fit predicts, when this is the unit of its response."""
    if unit.kind in ("dummy", "condition"):
        return f"probability of {unit.name}{' = 1' * (unit.kind == 'dummy')}"
    return unit.name


def the(unit: Unit) -> str:
    return "the " * unit.name.startswith(("change in ", "growth rate of ")) + unit.name


def amount(unit: Unit, change: float, of_percents: bool = False) -> str:
    """A change in the response. Differences of percentages are in percentage points."""
    if unit.kind == "level":
        return number(change, 4)
    points = number(unit.percents(change)[0], 3)
    return points + ("%" if unit.kind == "log" and not of_percents else " percentage points")


def difference(unit: Unit, change: float, exact_change: float | None = None) -> str:
    """Such as "a predicted wage that is about 8.27% higher (exactly 8.63%)"."""
    if not change:
        return f"no change in the predicted {subject(unit)}"
    about = "about " * (unit.kind in ("log", "growth") or exact_change is not None)
    way = "higher" if change > 0 else "lower"
    size = f"{about}{amount(unit, abs(change))} {way}"
    if unit.kind == "log":
        shortcut, exact = map(abs, unit.percents(exact_change or change))
        if shortcut < 100:
            size += f" (exactly {number(exact, 3)}%)"
        else:
            size = f"{number(exact, 3)}% {way}" if exact < 1e9 else f"vastly {way}"
            size += " (at this size, the usual shortcut to a percentage fails)"
    return f"a predicted {subject(unit)} that is {size}"
