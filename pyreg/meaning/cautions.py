"""What a reader must know before acting on a fit's numbers, which depends on the kind of fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..errors import counted, listing
from ..fits.fit import Fit
from ..fits.linear_fit import LinearFit
from ..fits.regression_fit import RegressionFit
from ..output.numbers import number
from .variables import Unit


def estimator_notes(fit: Fit) -> Iterator[str]:
    """What the estimates rest on, where that is more than least squares or a likelihood asks."""
    if isinstance(fit, LinearFit) or not isinstance(fit, RegressionFit):
        return
    # These are imported late, so that reading a fit by least squares does not load them.
    from ..estimators.prais_winsten import PraisWinstenFit
    from ..estimators.random_effects import RandomEffectsFit
    from ..estimators.two_stage_fit import TwoStageFit

    if isinstance(fit, TwoStageFit):
        endogenous = listing(x.name for x in fit.endogenous)
        instruments = listing(z.name for z in fit.instruments)
        yield (
            f"Two stages estimate the effect of changing {endogenous}, from only the variation "
            f"that goes with {instruments}. That rests on two things. Each instrument must be "
            f"unrelated to the error, and so bear on {fit.response} only through the regressors, "
            f"which the data cannot prove. And the instruments must move {endogenous}, which the "
            "first stage tests. If the effect differs between rows, this is the effect for those "
            "that the instruments move."
        )
        if fit.weaknesses:
            yield (
                f"The instruments are weak: {'; '.join(fit.weaknesses)}. These numbers may be far "
                "from the truth."
            )
    elif isinstance(fit, RandomEffectsFit):
        yield (
            f"Random effects blend comparisons within each {fit.design.entity} with comparisons "
            f"between them. That rests on the effect of each {fit.design.entity} being unrelated "
            "to the regressors, which pyreg.hausman tests. A prediction is for one whose own "
            "effect is zero."
        )
    elif isinstance(fit, PraisWinstenFit):
        yield (
            f"Prais-Winsten allows for errors that carry over from period to period (ρ = "
            f"{number(fit.rho, 3)}), but its coefficients are in the data's own units. They rest "
            "on each error being unrelated to the regressors of the periods before and after too. "
            "A prediction leaves out what the last error carries over."
        )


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
