"""Is the mean of y really linear in these terms?

If it is, no other function of the regressors can help to explain y. Ramsey's RESET tries the
square and the cube of the fitted values. They stand in for the squares and products of all the
regressors, and cost only two degrees of freedom. A rejection says that the curve is wrong. It does
not say which curve is right, nor that a variable is missing.
"""

from __future__ import annotations

from contextlib import suppress

from ..errors import PyregError
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..inference import Outcome
from ..matrix import Matrix
from ..models.linear_fit import LinearFit, require_linear
from ..regression.fitted import FittedSample
from ..regression.inference import nested_f
from ..regression.robust import inference_on
from .auxiliary import fitted_index, with_added


def reset(fit: LinearFit, alpha: float = 0.05) -> Test:
    """The F test of ŷ² and ŷ³ as further regressors, with the fit's own kind of covariance.

    >>> from pyreg import ols
    >>> reset(ols("y ~ x", {"x": [-2, -1, 0, 1, 2], "y": [4, 0, 0, 2, 4]})).df
    (2, 1)
    """
    require_residuals(require_linear(fit).inference)
    index = fitted_index(fit)
    powers = {"ŷ²": index**2, "ŷ³": index**3}
    larger = with_added(fit, powers, "RESET")
    kept = larger.regression.keys[len(fit.coef) :]
    if not kept:
        raise PyregError(
            "RESET has nothing to try: the model can already fit any power of its fitted values, "
            "as when it has a mean for each group. Its form cannot be wrong."
        )
    q = len(kept)
    notes = [f"The model was fitted again with {' and '.join(map(str, kept))} added."]
    if q < len(powers):
        notes[0] += " The other power is a combination of the terms already there."
    if fit.design.absorb:
        notes[0] += " Here ŷ is Xb, without the absorbed effects."
    if fit.covariance.is_classical or larger.regression.is_exact:
        outcome = nested_f(fit.regression, larger.regression)
    else:
        outcome = _robust_f(fit, larger, q)
        notes.append(f"Standard errors: {fit.covariance.description}.")
    null, alternative = "the form of the model is right", "powers of ŷ help to explain y"
    return Test("RESET test", null, alternative, outcome, alpha, notes=notes)


def _robust_f(fit: LinearFit, larger: FittedSample, q: int) -> Outcome:
    R, outcome = Matrix(Matrix.identity(len(larger.regression.keys)).rows[-q:]), None
    with suppress(PyregError):  # its message would name columns that are not the user's
        outcome = inference_on(larger, fit.covariance).wald_test(R)
    if outcome is None:
        raise PyregError(
            f"With powers of ŷ added, the {fit.covariance.name} covariance is undefined or "
            "singular: too few rows or clusters bear on them. For RESET, fit again with another."
        )
    return outcome
