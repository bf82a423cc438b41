"""Two tests that a course works by a second regression: the LM test of some terms, and Chow's."""

from __future__ import annotations

from ..distributions import ChiSquared
from ..errors import DataError, PyregError, counted, quote, shorten
from ..estimators.ols.ols import require_ols
from ..exact import rounded
from ..explore.chosen_rows import ChosenRows, RowOptions
from ..explore.new_columns import table_of
from ..fitting.fit import Fit
from ..fitting.hypotheses import DENIAL, parse_restrictions, require_residuals
from ..fitting.on_rows import regress_sample
from ..fitting.test import Test
from ..fitting.unit_root import require_no_unit_root
from ..formula.terms import require_few_terms
from ..formula.variables import parse_variable
from ..inference import Outcome
from ..numeric.groups import split_by_label
from .auxiliary import (
    added_keys,
    lm_by_r2,
    r2_of_added,
    robust_lm,
    robust_note,
    wald_of_added,
    with_added,
)
from .examined import Examined, examined


def lm_test(fit: Fit, terms: str, alpha: float = 0.05) -> Test:
    """Whether some terms can go: nR² from the residuals without them, on all the regressors.

    Both regressions use the fit's own rows. With robust errors, it is the robust LM statistic.

    >>> from pyreg import ols
    >>> lm_test(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 2, 2, 4]}), "x").statistic
    2.0
    """
    fit = require_ols(fit)
    if not isinstance(terms, str):
        raise PyregError(
            'lm_test takes the larger fit and the terms to test: lm_test(fit, "a, b").'
        )
    require_residuals(fit.inference)
    R, r = parse_restrictions(
        terms, {x.name: x.term.name if x.levels else "" for x in fit.regressors}
    )
    tested = [x for x, factors in zip(fit.regressors, R.T) if any(factors)]
    if any(r) or len(tested) > len(R):
        raise PyregError(
            f'The LM test takes terms to leave out, such as "a, b". For {quote(terms)}, use '
            "the F test."
        )
    if len(tested) == len(fit.regressors):
        raise PyregError("The LM test needs a term to remain in the model. Use the F test.")
    require_no_unit_root(fit, R, r)
    sample, q = fit.sample, len(tested)
    left_out = {x.key: sample.X[x.key] for x in tested}
    others = {key: x for key, x in sample.X.items() if key not in left_out}
    smaller = Examined(fit)
    smaller.rows = regress_sample(sample._replace(X=others))
    smaller.sample, smaller.regression = smaller.rows.sample, smaller.rows.regression
    larger = with_added(smaller, left_out, "The LM test")
    notes = ["The residuals of the model without these terms were regressed on all the regressors."]
    if fit.covariance.is_classical:
        n = fit.n - smaller.regression.effect_count  # each absorbed effect uses up a row
        outcome, working = lm_by_r2(n, r2_of_added(smaller, larger), q)
        if fit.design.absorb:
            notes.append("Here n is the number of rows less that of the absorbed effects.")
    else:
        statistic, _ = robust_lm(smaller, larger)
        outcome, working = Outcome(rounded(statistic), ChiSquared(q)), ""
        notes = [robust_note(fit.covariance)]
    null = ", ".join(f"{x.name} = 0" for x in tested)
    return Test(
        f"LM test of {counted(q, 'restriction')}", null, DENIAL, outcome, alpha, working, notes
    )


def chow(fit: Fit, by: str, alpha: float = 0.05) -> Test:
    """Whether one equation serves for every group of `by`, a column or a condition.

    It tests the products of each regressor with the groups' dummies. So if the model already gives
    each group an intercept, only the slopes are tested.

    >>> from pyreg import ols
    >>> chow(ols("infl ~ unemp", "example:macrodata"), "year >= 1984").df
    (2, 199)
    """
    subject, labels = examined(fit), _groups(fit, by)
    require_residuals(fit.inference)
    groups, X = sorted(set(labels)), subject.sample.X
    if len(groups) == 1:
        raise DataError(f"{shorten(by)} is the same in all the fit's rows, so it splits nothing.")
    advice = f"{shorten(by)} makes {len(groups):,} groups. Split by a condition, such as x > 0."
    require_few_terms(len(groups) * len(X), advice)
    if len(groups) * len(X) >= fit.n:
        raise DataError(f"There are too few rows for an equation in each group. {advice}")
    products = {
        (key, group): product
        for key, x in X.items()
        for group, product in split_by_label(x, labels).items()
        if group != groups[0]
    }
    larger = with_added(subject, products, f"A Chow test of {len(groups)} groups")
    q = len(added_keys(subject, larger))
    if not q:
        raise PyregError(f"The model already has an equation for each group of {shorten(by)}.")
    notes = [f"Each of {len(groups)} groups was given coefficients of its own: {q} more in all."]
    which = "the coefficients"
    if q < len(products):
        which = "the coefficients that the model holds in common"
        notes[0] += " The others already differ by group, or cannot be estimated in each."
    if fit.covariance.is_classical or larger.regression.is_exact:
        notes.append("The test takes it that the errors have the same variance in every group.")
    else:
        notes.append(f"Covariance: {fit.covariance.description}.")
    null = f"{which} are the same in each group of {by}"
    outcome = wald_of_added(subject, larger)
    return Test("Chow test", null, "at least one differs", outcome, alpha, notes=notes)


def _groups(fit: Fit, by: str) -> list[str]:
    """The label of each of the fit's rows. `by` need not be in the model."""
    table, design = table_of(fit, "chow"), fit.design
    expression = parse_variable(by, table.names)
    options = RowOptions(
        design.where.text or None, design.entity, design.time, design.labels, design.consecutive
    )
    label_of = dict(zip(*ChosenRows(table, [expression], options).labels(expression)))
    used = fit.rows.evaluator.kept
    if lacking := sum(row not in label_of for row in used):
        raise DataError(
            f"{shorten(by)} is missing in {lacking:,} of the fit's rows. Fit again with "
            f"where={quote(f'not missing({by})')}."
        )
    return [label_of[row] for row in used]
