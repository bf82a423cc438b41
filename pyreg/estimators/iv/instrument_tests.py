"""Are the instruments strong, were they needed, and do they agree with one another?"""

from __future__ import annotations

from ...errors import PyregError, listing
from ...fitting.estimates import find_term
from ...fitting.fit import described
from ...fitting.test import Test
from ...inference import Outcome
from ...methods.instruments import WEAK_BELOW
from .iv import TwoStageFit


def first_stage_f(fit: TwoStageFit, term: str | None = None, alpha: float = 0.05) -> Test:
    """Whether the instruments are strong: do they move the endogenous regressor `term`?"""
    tests = _require_two_stages(fit).first_stage_tests
    if term is None and len(tests) > 1:
        raise PyregError(f"Name the endogenous regressor to test: one of {listing(tests)}.")
    name = next(iter(tests)) if term is None else find_term(term, fit.coef)
    if name not in tests:
        raise PyregError(f"Only an endogenous regressor has a first stage: {listing(tests)}.")
    null = f"in the first stage of {name}, the coefficients of the instruments are zero"
    note = (
        f"The instruments are {listing(z.name for z in fit.instruments)}. To reject is not enough: "
        f"by the rule of thumb they are weak unless F is above {WEAK_BELOW}."
    )
    return _test(fit, tests[name], alpha, "First-stage F test", null, "at least one is not", note)


def wu_hausman(fit: TwoStageFit, alpha: float = 0.05) -> Test:
    """Whether least squares would be biased: the F test of the first stages' residuals."""
    names = listing(x.name for x in _require_two_stages(fit).endogenous)
    null = f"the error is uncorrelated with {names}, so least squares will do"
    denial = "it is correlated, so instruments are needed"
    note = "The test takes it for granted that the instruments are valid."
    return _test(fit, fit.endogeneity_test, alpha, "Wu-Hausman test", null, denial, note)


def sargan(fit: TwoStageFit, alpha: float = 0.05) -> Test:
    """Whether the instruments are valid, by whether they agree. With robust errors, Hansen's J."""
    outcome = _require_two_stages(fit).overidentification_test
    null = "every instrument is uncorrelated with the error"
    title, denial = fit.overidentification_title, "at least one is correlated with it"
    note = "The test cannot find out instruments that are all wrong in the same way."
    return _test(fit, outcome, alpha, title, null, denial, note, fit.sargan_advice)


def _test(fit: TwoStageFit, outcome: Outcome | str, alpha: float, *texts: str) -> Test:
    title, null, denial, *notes = filter(None, texts)
    if isinstance(outcome, str):
        raise PyregError(outcome)
    return Test(title, null, denial, outcome, alpha, notes=notes + fit.covariance.notes)


def _require_two_stages(fit: object) -> TwoStageFit:
    if not isinstance(fit, TwoStageFit):
        raise PyregError(f"This needs a fit made by pyreg.iv, not {described(fit)}.")
    return fit
