"""Breusch and Pagan's test of equal variances, and White's.

For a weighted fit the squares are we², so the question is whether the weights have done their job.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import islice

from ..errors import PyregError, counted, require_choice
from ..fitting.fit import Fit
from ..fitting.on_rows import regress_like
from ..fitting.on_sums import TooFewRows
from ..fitting.printout import in_brief
from ..fitting.test import Test
from ..fitting.working_regression import WorkingRegression, examined, is_flat
from ..formula.sample import Sample
from ..inference import f_outcome, nested_f_statistic
from ..methods import specification as chapter
from ..methods.regression import Regress, Regression
from ..numeric.column import Column, Values, Variables, column_of
from .auxiliary import worked

MOST_WHITE_TERMS = 100
_FEWER = 'White\'s test with form="fitted" has just two terms.'


def breusch_pagan(fit: Fit, alpha: float = 0.05) -> Test:
    """Whether the errors' variance moves with the regressors (or instruments): nR² of e² on them.

    >>> from pyreg import ols
    >>> breusch_pagan(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [-1, 1, -3, 3]})).statistic
    4.0
    """
    subject = examined(fit, "equal variance")
    return _test(subject, "Breusch-Pagan test", chapter.breusch_pagan, _exogenous(fit), alpha)


def white(fit: Fit, form: str = "full", alpha: float = 0.05) -> Test:
    """Whether the errors' variance moves with the regressors, their squares and their products."""
    require_choice("form", form, ("full", "fitted"))
    subject = examined(fit, "equal variance")
    if form == "fitted":
        if fit.design.formula.instruments:
            raise PyregError("With an endogenous regressor, ŷ holds the error. Use Breusch-Pagan.")
        tried = "√w ŷ and its square" if subject.sample.weights else "ŷ and ŷ²"
        return _test(subject, "White test on ŷ", chapter.white_on_fitted, tried, alpha)
    _require_few_terms(subject.exogenous)
    tried = f"{_exogenous(fit)}, their squares and their products"
    return _test(subject, "White test", chapter.white, tried, alpha)


def _require_few_terms(X: Sequence[Column]) -> None:
    """Products of dummies are mostly zero, so if there might be too many they are counted."""
    if len(X) * (len(X) + 3) // 2 > MOST_WHITE_TERMS:
        terms = list(islice(chapter.white_regressors(X), MOST_WHITE_TERMS + 1))
        if len(terms) > MOST_WHITE_TERMS:
            raise PyregError(f"The full test would have over {MOST_WHITE_TERMS} terms. {_FEWER}")


def _exogenous(fit: Fit) -> str:
    return "the instruments" if fit.design.formula.instruments else "the regressors"


def _test(
    subject: WorkingRegression,
    title: str,
    method: Callable[[Variables, Values, Regress], chapter.LMTest],
    tried: str,
    alpha: float,
) -> Test:
    """`tried` names what the method regresses the squared residuals on."""
    own = copy(subject.rows)
    own.residuals = subject.residuals
    if method is chapter.white_on_fitted:
        own.fitted = subject.fitted
    found = method(subject.exogenous, own.y, partial(_regress, own, tried))
    n, r2, q = found
    notes = [f"The squared residuals were regressed on {tried}: {counted(q, 'term')}."]
    if r2 < 1:
        as_f = f_outcome(nested_f_statistic(1, 1 - r2, q, n - q - 1), q, n - q - 1)
        notes.append(f"That regression's F test is the other usual form: {in_brief(as_f)}.")
    if subject.covariance.allows_correlation:
        notes.append("The test takes the errors to be independent. If not, it rejects too often.")
    errors = "weighted errors" if subject.design.weights else "errors"
    null, alternative = f"the {errors} have equal variance", "the variance depends on X"
    outcome, working = worked(found)
    return Test(title, null, alternative, outcome, alpha, working, notes)


def _regress(
    own: Regression, tried: str, X: Variables, y: Values, weights: Values | None = None
) -> Regression:
    """That of y is the fit's own. That of the squares has neither weights nor effects."""
    if y is own.y:
        return own
    squares = column_of(y)
    try:
        rows = regress_like(Sample(squares, {}))(X, squares)
    except TooFewRows:
        raise PyregError(
            f"There are too few rows, {len(y)}, for a test on {tried}. {_FEWER}"
        ) from None
    if len(rows.b) == 1:
        raise PyregError(
            "Beyond its intercepts, the model has nothing that varies for the variance to "
            "depend on."
        )
    if is_flat(squares):
        raise PyregError("The residuals all have one size, so their squares have nothing to show.")
    return rows
