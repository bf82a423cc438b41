"""Ramsey's RESET, of whether the mean of y is linear in the fit's terms."""

from __future__ import annotations

from ..errors import PyregError, require_choice
from ..fitting.fit import Fit
from ..fitting.hypotheses import require_residuals
from ..fitting.test import Test
from ..methods.specification import reset_regressors
from .auxiliary import added_keys, robust_lm_as_f, robust_note, wald_of_added, with_added
from .examined import Examined, examined


def reset(fit: Fit, alpha: float = 0.05, form: str = "wald") -> Test:
    """The F test of ŷ² and ŷ³ as further regressors, with the fit's own covariance.

    With robust errors that rejects too often in a small sample, and form="lm" does not.

    >>> from pyreg import ols
    >>> reset(ols("y ~ x", {"x": [-2, -1, 0, 1, 2], "y": [4, 0, 0, 2, 4]})).df
    (2, 1)
    """
    require_choice("form", form, ("wald", "lm"))
    return reset_of(examined(fit), alpha, form)


def reset_of(subject: Examined, alpha: float, form: str) -> Test:
    require_residuals(subject.fit.inference)
    powers = dict(zip(("ŷ²", "ŷ³"), map(subject.as_regressor, reset_regressors(subject.index))))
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
    if subject.design.absorb:
        notes.append("Here ŷ is Xb, without the absorbed effects.")
    if form == "lm" and not larger.regression.is_exact:
        outcome = robust_lm_as_f(subject, larger)
        notes.append(robust_note(subject.covariance))
    else:
        outcome = wald_of_added(subject, larger)
        if not subject.covariance.is_classical:
            notes.append(
                f"Covariance: {subject.covariance.description}. In a small sample this rejects "
                'too often, and form="lm" is safer.'
            )
    null, alternative = "the form of the model is right", "powers of ŷ help to explain y"
    return Test("RESET test", null, alternative, outcome, alpha, notes=notes)
