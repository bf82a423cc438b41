"""What does a fit predict: a level, a log, a probability or a count?

The lessons on coefficients ask here what kind a fit is, and then go by its curve and its unit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..errors import PyregError, counted, shorten
from ..estimators.linear import LinearFit
from ..fitting.fit import Fit, described
from .units import Unit, unit_of

if TYPE_CHECKING:
    from ..methods.families import Family


def require_coefficients(fit: object, function: str) -> Fit:
    """Refuse all but a fit in which each coefficient multiplies a column of its own."""
    if isinstance(fit, LinearFit) or (isinstance(fit, Fit) and fit.regressors):
        return fit
    if hasattr(fit, "inference"):
        raise PyregError(
            f"{function} reads coefficients that each multiply a variable, and the parameters of a "
            "nonlinear fit do not. Use predictions for the curve, or estimate for any function of "
            "its parameters."
        )
    raise PyregError(
        f"{function} takes a linear, logit, probit or Poisson fit first, not {described(fit)}."
    )


def family_of(fit: Fit) -> Family | None:
    """What bends x'b into the mean of y, in a logit, probit or Poisson fit."""
    return getattr(fit, "family", None)


def unit_of_index(fit: Fit, family: Family) -> Unit:
    """The unit of x'b, in a fit that bends it."""
    from ..estimators.likelihood.response import level_of_one

    name = fit.response
    if family.name == "Poisson":
        return Unit("log", name)
    if (level := level_of_one(fit.design)) is not None:
        name += f" = {shorten(level)}"
    elif unit_of(fit.design.formula.response).kind != "condition":
        name += " = 1"
    return Unit("odds" if family.name == "Logit" else "index", name)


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
    below = sum(value < 0 for value in values)
    above = sum(value > 1 for value in values)
    if below and above:
        return f"{counted(below, 'value')} below 0 and {above:,} above 1"
    if below:
        return f"{counted(below, 'value')} below 0"
    return f"{counted(above, 'value')} above 1" if above else ""
