"""Breusch and Pagan's test of equal variances, and White's.

For a weighted fit the squares are we², so the question is whether the weights have done their job.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import PyregError, counted, require_choice
from ..fits.fit import Fit
from ..fits.summary import in_brief
from ..hypotheses.test import Test
from ..inference import Outcome, f_outcome
from ..methods.panels import about_mean, excess_squares, leverages_of_groups
from ..methods.specification import squared_residuals, white_regressors
from ..numeric.column import Column
from ..numeric.groups import Groups
from ..numeric.products import ONE, Key
from ..numeric.tolerances import TESTED_BITS
from ..regression.fitted import regress
from ..regression.inference import Covariance
from ..regression.linear import TooFewRows
from ..regression.sample import Sample
from .auxiliary import TooManyTerms, lm_by_r2, robust_lm, robust_note
from .examined import Examined, examined

MOST_WHITE_TERMS = 100


def breusch_pagan(fit: Fit, alpha: float = 0.05) -> Test:
    """nR² from the squared residuals on a constant and the regressors.

    >>> from pyreg import ols
    >>> breusch_pagan(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [-1, 1, -3, 3]})).statistic
    4.0
    """
    subject = examined(fit)
    return variance_test(subject, "Breusch-Pagan test", slopes(subject), "the regressors", alpha)


def white(fit: Fit, form: str | None = None, alpha: float = 0.05) -> Test:
    """The same on the regressors, their squares and their products; for form="fitted", on ŷ and ŷ².

    Without `form`, the test is the "full" one unless that has too many terms.
    """
    subject, reasons = examined(fit), []
    if form is not None:
        require_choice("form", form, ("full", "fitted"))
    if form != "fitted":
        try:
            tried = "the regressors, their squares and their products"
            return variance_test(subject, "White test", _white_terms(subject), tried, alpha)
        except TooManyTerms as problem:
            if form:
                raise PyregError(f'{problem} Use form="fitted".') from None
            reasons.append(f"{problem} So the fitted values stand in for the regressors.")
    test = white_on_fitted(subject, subject.index(without=subject.effect_dummies), alpha)
    test.notes = [*reasons, *test.notes]
    return test


def white_on_fitted(subject: Examined, fitted: Column, alpha: float) -> Test:
    terms = list(white_regressors([fitted]))
    return variance_test(subject, "White test on ŷ", terms, "ŷ and ŷ²", alpha)


def slopes(subject: Examined) -> list[Column]:
    """The regressors, less the intercept and the dummies that stand for effects."""
    left_out = {ONE, *subject.effect_dummies}
    return [x for key, x in subject.X.items() if key not in left_out]


def _white_terms(subject: Examined) -> list[Column]:
    """Less the plain repeats: a dummy's square, and the product of two that exclude each other."""
    terms: list[Column] = []
    for term in white_regressors(slopes(subject)):
        if any(term.numerators) and all(term.numerators != other.numerators for other in terms):
            terms.append(term)
        if len(terms) > MOST_WHITE_TERMS:
            raise TooManyTerms(f"The full test would have more than {MOST_WHITE_TERMS} terms.")
    return terms


def variance_test(
    subject: Examined, title: str, columns: Sequence[Column], tried: str, alpha: float
) -> Test:
    """Whether the columns, which `tried` names, help to predict the squared residuals."""
    squares, n = squared_residuals(subject.residuals), subject.n
    X: dict[Key, Column] = {ONE: Column.constant(1, n), **dict(enumerate(columns))}
    try:
        regression = regress(Sample(squares, X), drop_redundant=True).regression
    except TooFewRows:
        raise TooManyTerms(f"There are too few rows, {n}, for a test on {tried}.") from None
    kept = [X[key] for key in regression.keys[1:]]
    if not kept:
        raise PyregError(
            "Beyond its intercepts, the model has nothing that varies for the variance to "
            "depend on."
        )
    if not regression.response_varies:
        raise PyregError("The residuals all have one size, so their squares have nothing to show.")
    notes = [f"The squared residuals were regressed on {tried}: {counted(len(kept), 'term')}."]
    if subject.has_short_groups or subject.covariance.name in ("cluster", "HAC"):
        outcome, covariance = _for_dependent_residuals(subject, squares, kept)
        working = ""
        notes.append(robust_note(covariance))
    else:
        outcome, working = lm_by_r2(n, regression.variation.r2, len(kept))
        if not regression.is_exact:
            as_f = f_outcome(regression.variation.f, len(kept), regression.df_residual)
            notes.append(f"That regression's F test is the other usual form: {in_brief(as_f)}.")
    errors = "weighted errors" if subject.design.weights else "errors"
    null, alternative = f"the {errors} have equal variance", "the variance depends on X"
    return Test(title, null, alternative, outcome, alpha, working, notes)


def _for_dependent_residuals(
    subject: Examined, squares: Column, columns: Sequence[Column]
) -> tuple[Outcome, Covariance]:
    """Where residuals are correlated, so are their squares, and nR² would reject too often."""
    sample, covariance, effects = subject.sample, subject.covariance, subject.effects
    shares = Column.constant(1, subject.n)
    if effects and subject.has_short_groups:
        groups, weights = Groups(effects.labels), sample.weights or shares
        h = leverages_of_groups(groups.by_row(1 / groups.totals(weights)), weights)
        shares = (1 - h).to_nearest(-TESTED_BITS)
        if covariance.name != "cluster":
            covariance = Covariance("cluster", cluster=effects.name)
            sample = sample._replace(clusters=effects.labels)
    excess = excess_squares(squares, shares).to_nearest(-TESTED_BITS)
    centred = [about_mean(x, shares) for x in columns]
    return robust_lm(centred, excess, covariance, sample).as_f(), covariance
