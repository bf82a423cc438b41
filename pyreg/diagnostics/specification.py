"""Tests of which terms a model needs: RESET, the LM test, Chow's, and one of groups' effects."""

from __future__ import annotations

from functools import partial

from ..errors import DataError, PyregError, counted, quote, require_choice, shorten
from ..estimators.ols.ols import require_ols
from ..fitting.chosen_rows import ChosenRows, table_of
from ..fitting.estimates import nested_f
from ..fitting.fit import Fit
from ..fitting.hypotheses import DENIAL, parse_restrictions
from ..fitting.on_rows import regress_sample
from ..fitting.on_sums import TooFewRows
from ..fitting.options import ROW_OPTIONS, Options
from ..fitting.test import Test
from ..fitting.unit_root import require_no_unit_root
from ..fitting.working_regression import examined
from ..formula.coding import Regressor
from ..formula.terms import require_few_terms
from ..formula.variables import parse_variable
from ..methods import specification as chapter
from ..methods.regression import added_terms_test
from .auxiliary import Refit, robust_distance, robust_lm_as_f, robust_note, worked
from .next_steps import options_of

_NO_POWERS = (
    "RESET has nothing to try: the model can already fit any power of its fitted values, as when "
    "it has a mean for each group. Its form cannot be wrong."
)


def reset(fit: Fit, alpha: float = 0.05, form: str = "wald") -> Test:
    """Whether the model misses a curve: Ramsey's F test of ŷ² and ŷ³ as further regressors.

    With robust errors that rejects too often in a small sample, and form="lm" does not.

    >>> from pyreg import ols
    >>> reset(ols("foodexp ~ income", "example:engel")).rejects
    True
    """
    require_choice("form", form, ("wald", "lm"))
    subject = examined(fit, "linearity")
    refit = Refit(subject, "RESET", _NO_POWERS)
    refit.own.fitted = subject.index
    test = partial(robust_lm_as_f, subject) if form == "lm" else added_terms_test
    outcome = chapter.reset(refit.X, refit.y, test, refit)

    notes = ["The model was fitted again with ŷ² and ŷ³ added."]
    if outcome.distribution.df[0] == 1:
        notes[0] += " One of them is a combination of the other terms."
    if fit.design.absorb:
        notes.append("Here ŷ is Xb, without the absorbed effects.")
    if form == "lm":
        notes.append(robust_note(subject))
    elif not fit.covariance.is_classical:
        notes += fit.covariance.notes
        notes.append('In a small sample this rejects too often, and form="lm" is safer.')
    null, alternative = "the form of the model is right", "powers of ŷ help to explain y"
    return Test("RESET test", null, alternative, outcome, alpha, notes=notes)


def lm_test(fit: Fit, terms: str, alpha: float = 0.05) -> Test:
    """Whether some terms can go: nR² from the residuals without them, on all the regressors.

    Both regressions use the fit's own rows. With robust errors, it is the robust LM statistic.

    >>> from pyreg import ols
    >>> lm_test(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 2, 2, 4]}), "x").statistic
    2.0
    """
    subject = examined(require_ols(fit))
    refit, tested = Refit(subject, "The LM test"), _terms_to_leave_out(fit, terms)
    X = [subject.X[x.key] for x in fit.regressors if x not in tested]
    added = [subject.X[x.key] for x in tested]
    if fit.covariance.is_classical:
        outcome, working = worked(chapter.lm_test(X, added, refit.y, refit))
        notes = [
            "The residuals of the model without these terms were regressed on all the regressors."
        ]
        if fit.design.absorb:
            notes.append("Here n is the number of rows less that of the absorbed effects.")
    else:
        distance = partial(robust_distance, subject, subject.df_residual + len(added))
        outcome, working = chapter.robust_lm_test(X, added, refit.y, distance, refit), ""
        notes = [robust_note(subject)]
    title = f"LM test of {counted(len(tested), 'restriction')}"
    null = ", ".join(f"{x.name} = 0" for x in tested)
    return Test(title, null, DENIAL, outcome, alpha, working, notes)


def _terms_to_leave_out(fit: Fit, terms: str) -> list[Regressor]:
    if not isinstance(terms, str):
        raise PyregError(
            'lm_test takes the larger fit and the terms to test: lm_test(fit, "a, b").'
        )
    R, r = parse_restrictions(terms, fit)
    tested = [x for x, factors in zip(fit.regressors, R.T) if any(factors)]
    if any(r) or len(tested) > len(R):
        raise PyregError(
            f'The LM test takes terms to leave out, such as "a, b". For {quote(terms)}, use '
            "the F test."
        )
    if len(tested) == len(fit.regressors):
        raise PyregError("The LM test needs a term to remain in the model. Use the F test.")
    require_no_unit_root(fit, R, r)
    return tested


def chow(fit: Fit, by: str, alpha: float = 0.05) -> Test:
    """Whether one equation serves for every group of `by`, a column or a condition.

    It tests the products of each regressor with the groups' dummies. So if the model already gives
    each group an intercept, only the slopes are tested.

    >>> from pyreg import ols
    >>> chow(ols("infl ~ unemp", "example:macrodata"), "year >= 1984").rejects
    True
    """
    subject, labels = examined(fit, "linearity"), _groups(fit, by)
    subject.require_every_row("A Chow test")
    count, k = len(set(labels)), len(subject.X)
    if count == 1:
        raise DataError(f"{shorten(by)} is the same in all the fit's rows, so it splits nothing.")
    advice = f"{shorten(by)} makes {count:,} groups. Split by a condition, such as x > 0."
    require_few_terms(count * k, advice)
    if count * k >= fit.n:
        raise DataError(f"There are too few rows for an equation in each group. {advice}")
    no_products = f"The model already has an equation for each group of {shorten(by)}."
    refit = Refit(subject, f"A Chow test of {count} groups", no_products)
    outcome = chapter.chow(refit.X, refit.y, labels, refit)

    q, which = outcome.distribution.df[0], "the coefficients"
    notes = [f"Each of {count} groups was given coefficients of its own: {q} more in all."]
    if q < (count - 1) * k:
        which = "the coefficients that the model holds in common"
        notes[0] += " The others already differ by group, or cannot be estimated in each."
    notes += fit.covariance.notes
    if fit.covariance.is_classical and "equal variance" not in fit.not_assumed:
        notes.append("The test takes it that the errors have the same variance in every group.")
    null = f"{which} are the same in each group of {by}"
    return Test("Chow test", null, "at least one differs", outcome, alpha, notes=notes)


def _groups(fit: Fit, by: str) -> list[str]:
    """The label of each of the fit's rows. `by` need not be in the model."""
    table = table_of(fit)
    expression = parse_variable(by, table.names)
    options = Options(**{k: v for k, v in options_of(fit).items() if k in ROW_OPTIONS})
    label_of = dict(zip(*ChosenRows(table, [expression], options).labels(expression)))
    used = fit.rows.evaluator.kept
    if lacking := sum(row not in label_of for row in used):
        raise DataError(
            f"{shorten(by)} is missing in {lacking:,} of the fit's rows. Fit again with "
            f"where={quote(f'not missing({by})')}."
        )
    return [label_of[row] for row in used]


def group_effects(fit: Fit, name: str, alpha: float = 0.05) -> Test:
    """The F test of adding an intercept for each entity or cluster, to a fit that absorbs none.

    Whether rows are independent is mostly a matter of how they were sampled, which the residuals
    cannot show. But where the rows come in known groups, a shared error shifts a whole group up or
    down, and then an intercept for each group fits much better than one for all.
    """
    if fit.lagged_response:
        raise PyregError(
            f"Beside {quote(fit.lagged_response)}, an intercept for each "
            f"{shorten(name)} would seem to help even if the rows shared no error."
        )
    subject = examined(fit)
    with_effects = subject.sample._replace(absorbed={name: fit.rows.groups[name]})
    try:
        larger = regress_sample(with_effects, drop_redundant=True).regression
    except TooFewRows:
        raise PyregError(
            f"There are too few rows to try an intercept for each {shorten(name)}."
        ) from None
    if larger.df_residual >= subject.df_residual:
        raise PyregError(f"The model already has an intercept for each {shorten(name)}.")
    outcome = nested_f(subject.regression, larger)
    null = f"rows with the same {name} share no error"
    return Test(f"Effects of {name}", null, "they do", outcome, alpha)
