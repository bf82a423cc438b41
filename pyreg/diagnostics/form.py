"""Ramsey's RESET, of whether the mean of y is linear in the fit's terms."""

from __future__ import annotations

from ..errors import PyregError
from ..fits.fit import Fit
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..methods.specification import reset_regressors
from ..numeric.column import Column
from .auxiliary import added_keys, outcome_of_added, robust_note, with_added
from .examined import Examined, examined


def reset(fit: Fit, alpha: float = 0.05) -> Test:
    """The F test of ŷ² and ŷ³ as further regressors; with robust errors, the robust LM test.

    >>> from pyreg import ols
    >>> reset(ols("y ~ x", {"x": [-2, -1, 0, 1, 2], "y": [4, 0, 0, 2, 4]})).df
    (2, 1)
    """
    subject = examined(fit)
    require_residuals(fit.inference)
    # The F test is exact with any function of ŷ, since normal residuals are independent of it.
    dummies = () if fit.covariance.is_classical else subject.effect_dummies
    test = try_powers(subject, subject.index(without=dummies), alpha)
    if dummies or fit.design.absorb:
        test.notes = [*test.notes, "Here ŷ is Xb, without the groups' effects."]
    return test


def try_powers(subject: Examined, index: Column, alpha: float) -> Test:
    powers = dict(zip(("ŷ²", "ŷ³"), map(subject.as_regressor, reset_regressors(index))))
    larger = with_added(subject, powers, "RESET")
    kept = added_keys(subject, larger)
    if not kept:
        raise PyregError(
            "RESET has nothing to try: the model can already fit any power of its fitted values, "
            "as when it has a mean for each group. Its form cannot be wrong."
        )
    notes = [f"The model was fitted again with {' and '.join(kept)} added."]
    if len(kept) < len(powers):
        notes[0] += " The other power is a combination of the terms already there."
    outcome = outcome_of_added(subject, larger)
    if not (subject.covariance.is_classical or larger.regression.is_exact):
        notes.append(robust_note(subject.covariance))
    null, alternative = "the form of the model is right", "powers of ŷ help to explain y"
    return Test("RESET test", null, alternative, outcome, alpha, notes=notes)
