"""The caution for a linear probability model, whose predictions can leave 0 to 1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..errors import counted
from ..fits.fit import Fit
from .variables import Unit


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
