"""Breusch and Pagan's test of equal variances, White's, and one for counts.

For a weighted fit the squares are we², so the question is whether the weights have done their job.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import PyregError, counted, require_choice
from ..fitting.fit import Fit, require_fit
from ..fitting.on_rows import regress_sample
from ..fitting.on_sums import TooFewRows
from ..fitting.printout import in_brief
from ..fitting.test import Test
from ..formula.sample import Sample
from ..inference import f_outcome
from ..methods.specification import squared_residuals, white_regressors
from ..numeric.column import Column
from ..numeric.products import ONE, Key
from .auxiliary import lm_by_r2
from .examined import Examined, examined

MOST_WHITE_TERMS = 100
_FEWER = 'White\'s test with form="fitted" has just two terms.'


def breusch_pagan(fit: Fit, alpha: float = 0.05) -> Test:
    """nR² from the squared residuals on a constant and the regressors.

    >>> from pyreg import ols
    >>> breusch_pagan(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [-1, 1, -3, 3]})).statistic
    4.0
    """
    return breusch_pagan_of(examined(fit), alpha)


def breusch_pagan_of(subject: Examined, alpha: float) -> Test:
    return variance_test(subject, "Breusch-Pagan test", slopes(subject), "the regressors", alpha)


def white(fit: Fit, form: str = "full", alpha: float = 0.05) -> Test:
    """The same with the regressors' squares and products too; or for form="fitted", on ŷ and ŷ²."""
    require_choice("form", form, ("full", "fitted"))
    return white_of(examined(fit), alpha, form)


def white_of(subject: Examined, alpha: float, form: str) -> Test:
    if form == "fitted":
        terms = list(white_regressors([subject.fitted]))
        tried = "√w ŷ and its square" if subject.sample.weights else "ŷ and ŷ²"
        return variance_test(subject, "White test on ŷ", terms, tried, alpha)
    tried = "the regressors, their squares and their products"
    return variance_test(subject, "White test", _white_terms(subject), tried, alpha)


def slopes(subject: Examined) -> list[Column]:
    return [x for key, x in subject.X.items() if key != ONE]


def _white_terms(subject: Examined) -> list[Column]:
    """Less the plain repeats: a dummy's square, and the product of two that exclude each other."""
    terms: list[Column] = []
    for term in white_regressors(slopes(subject)):
        if any(term.numerators) and all(term.numerators != other.numerators for other in terms):
            terms.append(term)
        if len(terms) > MOST_WHITE_TERMS:
            raise PyregError(f"The full test would have over {MOST_WHITE_TERMS} terms. {_FEWER}")
    return terms


def variance_test(
    subject: Examined, title: str, columns: Sequence[Column], tried: str, alpha: float
) -> Test:
    """Whether the columns, which `tried` names, help to predict the squared residuals."""
    squares, n = squared_residuals(subject.residuals), subject.n
    X: dict[Key, Column] = {ONE: Column.constant(1, n), **dict(enumerate(columns))}
    try:
        regression = regress_sample(Sample(squares, X), drop_redundant=True).regression
    except TooFewRows:
        raise PyregError(f"There are too few rows, {n}, for a test on {tried}. {_FEWER}") from None
    kept = [X[key] for key in regression.keys[1:]]
    if not kept:
        raise PyregError(
            "Beyond its intercepts, the model has nothing that varies for the variance to "
            "depend on."
        )
    if not regression.response_varies:
        raise PyregError("The residuals all have one size, so their squares have nothing to show.")
    notes = [f"The squared residuals were regressed on {tried}: {counted(len(kept), 'term')}."]
    outcome, working = lm_by_r2(n, regression.variation.r2, len(kept))
    if not regression.is_exact:
        as_f = f_outcome(regression.variation.f, len(kept), regression.df_residual)
        notes.append(f"That regression's F test is the other usual form: {in_brief(as_f)}.")
    if subject.covariance.allows_correlation:
        notes.append("The test takes the errors to be independent. If not, it rejects too often.")
    errors = "weighted errors" if subject.design.weights else "errors"
    null, alternative = f"the {errors} have equal variance", "the variance depends on X"
    return Test(title, null, alternative, outcome, alpha, working, notes)


def overdispersion(fit: Fit, alpha: float = 0.05) -> Test:
    """Dean and Lawless's test of whether counts vary more than Poisson's law allows."""
    outcome = require_fit(fit, "overdispersion").overdispersion()
    null, alternative = "each count's variance is its mean", "it is larger"
    return Test("Overdispersion test", null, alternative, outcome, alpha)
