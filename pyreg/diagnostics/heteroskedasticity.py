"""Do the errors have the same variance in every row?

The variance of an error is the mean of its square. If that is the same everywhere, nothing can
predict the squared residuals, and n times the R² of an attempt is about χ². Breusch and Pagan try
the regressors; White adds their squares and products. Taking nR² is Koenker's "studentized" form,
which does not need normal errors.

For a weighted fit the squares are we², so the question is whether the weights have done their job.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

from ..distributions import ChiSquared
from ..errors import PyregError, counted, require_choice
from ..hypotheses.test import Test
from ..inference import Outcome
from ..models.linear_fit import LinearFit, require_linear
from ..numeric.column import Column
from ..numeric.groups import Groups
from ..numeric.products import ONE, Key
from ..output.numbers import number
from ..regression.fitted import regress
from ..regression.linear import TooFewRows
from ..regression.sample import Sample
from .auxiliary import fitted_index, has_short_groups, scaled_residuals

MOST_WHITE_TERMS = 100


class _TooManyTerms(PyregError):
    """An auxiliary regression that the rows cannot support."""


def breusch_pagan(fit: LinearFit, alpha: float = 0.05) -> Test:
    """nR² from the squared residuals on a constant and the regressors.

    >>> from pyreg import ols
    >>> breusch_pagan(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [-1, 1, -3, 3]})).statistic
    4.0
    """
    columns = list(require_linear(fit).sample.X.values())
    return _variance_test(fit, "Breusch-Pagan test", columns, "the regressors", alpha)


def white(fit: LinearFit, form: str | None = None, alpha: float = 0.05) -> Test:
    """The same on the regressors, their squares and their products; for form="fitted", on ŷ and ŷ².

    Without `form`, the test is the "full" one unless that has too many terms.
    """
    require_linear(fit)
    reason = ""
    if form is not None:
        require_choice("form", form, ("full", "fitted"))
    if form != "fitted":
        try:
            tried = "the regressors, their squares and their products"
            return _variance_test(fit, "White test", _second_order_terms(fit), tried, alpha)
        except _TooManyTerms as problem:
            if form:
                raise PyregError(f'{problem} Use form="fitted".') from None
            reason = f"{problem} So the fitted values stand in for the regressors."
    index = fitted_index(fit)
    return _variance_test(fit, "White test on ŷ", [index, index**2], "ŷ and ŷ²", alpha, reason)


def _second_order_terms(fit: LinearFit) -> list[Column]:
    """Less the plain repeats: a dummy's square, and the product of two that exclude each other."""
    xs = [x for x in fit.sample.X.values() if len(set(x.numerators)) > 1]
    terms = list(xs)
    for a, b in combinations_with_replacement(xs, 2):
        product = a * b
        if any(product.numerators) and all(product.numerators != t.numerators for t in terms):
            terms.append(product)
        if len(terms) > MOST_WHITE_TERMS:
            raise _TooManyTerms(f"The full test would have more than {MOST_WHITE_TERMS} terms.")
    return terms


def _variance_test(
    fit: LinearFit,
    title: str,
    columns: Sequence[Column],
    tried: str,
    alpha: float,
    reason: str = "",
) -> Test:
    squares, n = scaled_residuals(fit) ** 2, fit.n
    xs: dict[Key, Column] = {ONE: Column.constant(1, n), **dict(enumerate(columns))}
    try:
        regression = regress(Sample(squares, xs), drop_redundant=True).regression
    except TooFewRows:
        raise _TooManyTerms(f"There are too few rows, {n}, for a test on {tried}.") from None
    q = len(regression.keys) - 1
    if not q:
        raise PyregError("The model has nothing that varies for the variance to depend on.")
    if not regression.response_varies:
        raise PyregError("The residuals all have one size, so their squares have nothing to show.")
    notes = [reason] if reason else []
    notes.append(f"The squared residuals were regressed on {tried}: {counted(q, 'term')}.")
    if has_short_groups(fit):
        kept = [xs[key] for key in regression.keys[1:]]
        statistic, working = _grouped_statistic(fit, squares, kept), ""
        notes.append("The statistic allows for the correlation of residuals in an absorbed group.")
    else:
        r2 = regression.variation.r2
        statistic, working = n * r2, f"nR² = {n} × {number(float(r2))}"
        if fit.covariance.name in ("cluster", "HAC"):
            notes.append("The test takes the errors as independent, or else rejects too often.")
    weighted = "weighted " if fit.sample.weights else ""
    hypotheses = f"the {weighted}errors have equal variance", "the variance depends on X"
    outcome = Outcome(float(statistic), ChiSquared(q))
    return Test(title, *hypotheses, outcome, alpha, working, notes)


def _grouped_statistic(fit: LinearFit, squares: Column, columns: Sequence[Column]) -> Fraction:
    """The score test when short groups are absorbed, and nR² would reject too often.

    A group's effect takes the share h of a row's variance, so under H0 the squares are a multiple
    of 1 − h. What they have beyond that, times what a column has, averages zero. The groups'
    totals s of that product are independent, and 1's(s's)⁻¹s'1 is about χ².
    """
    labels = fit.rows.groups[fit.design.absorb[0]]
    weights = fit.sample.weights or Column.constant(1, fit.n)
    groups = Groups(labels)
    count = len(groups)
    if count <= 3 * len(columns):
        raise _TooManyTerms(f"There are too few groups, {count}, for {len(columns)} terms.")
    h = weights / groups.by_row(groups.totals(weights))
    shares = (Column.constant(1, fit.n) - h).to_nearest(-60)
    excess = (squares - shares * (squares.total() / shares.total())).to_nearest(-60)
    centred = (x - Column.constant((x * shares).total() / shares.total(), fit.n) for x in columns)
    scores = {j: groups.totals(x * excess) for j, x in enumerate(centred)}
    ones = regress(Sample(Column.constant(1, count), scores), drop_redundant=True)
    return count - ones.regression.residual_ss
