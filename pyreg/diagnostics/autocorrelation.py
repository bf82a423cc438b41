"""The tests of Durbin and Watson, of Breusch and Godfrey, and of Wooldridge.

Neighbours are found as `lag` finds them: inside an entity, by `time`, and never across a gap.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..errors import PyregError, counted, listing, quote
from ..exact import exact
from ..fitting.fit import Fit
from ..fitting.options import require_whole
from ..fitting.test import Lopsided, Test
from ..formula.timeline import earlier_rows
from ..guard_digits import working_digits
from ..matrix import Matrix
from ..methods.serial_correlation import (
    changes,
    durbin_watson_statistic,
    induced_correlation,
    lagged_residuals,
)
from ..methods.weights import equalised
from ..numeric.column import Column, column_of
from ..numeric.kernels import cross_products
from ..numeric.laws.bounded import Bounded
from ..numeric.laws.durbin_watson import BetaLaw, ExactLaw, null_eigenvalues, null_moments, times_A
from ..numeric.solver import decimals
from ..numeric.tolerances import ZERO_VARIANCE_OF_D
from ..output.numbers import fixed, number
from .auxiliary import added_keys, lm_by_r2, r2_of_added, require_spare_rows, with_added
from .examined import Examined, examined

MOST_EXACT_ROWS = 100
MOST_ORDER = 200
# In standard errors, how far the fit itself may move the residuals' correlation from zero before a
# test at 5% rejects 9% of true models.
_SLIGHT_BIAS = 0.6
_NULL = "the errors are not autocorrelated"


def durbin_watson(fit: Fit, alpha: float = 0.05) -> Test:
    """d = Σ(eₜ − eₜ₋₁)² / Σe², which is about 2(1 − ρ). The p-value is two-sided.

    >>> from pyreg import ols
    >>> durbin_watson(ols("y ~ 1", {"y": [0, 0, 2, 2]})).statistic
    1.0
    """
    return durbin_watson_of(examined(fit), alpha)


def durbin_watson_of(subject: Examined, alpha: float) -> Test:
    _require_free_residuals(subject)
    e, pairs, n = subject.residuals, subject.require_pairs(), subject.n
    if subject.fit.lagged_response:
        raise PyregError(
            "Durbin-Watson does not suit a lag of the response, here "
            f"{quote(subject.fit.lagged_response)}, which pulls d towards 2. Breusch-Godfrey "
            "allows for that."
        )
    require_spare_rows(subject, 1, "Durbin-Watson")
    if n <= MOST_EXACT_ROWS:
        accuracy = "exact for these regressors, given normal errors of equal variance"
    else:
        accuracy = "approximate, from the beta distribution with d's exact mean and variance"
    notes = [
        "A small d points to positive autocorrelation, and a large one to negative. "
        f"The p-value is {accuracy}.",
        *_order_notes(subject.fit),
    ]
    if len(pairs) < n - 1:
        centre = number(2 * len(pairs) / n, 3)
        notes.append(f"With only {len(pairs):,} pairs of neighbours, d centres near {centre}.")
    null = _NULL if subject.covariance.is_classical else f"{_NULL}, and have one variance"
    outcome = Lopsided(float(durbin_watson_statistic(e, pairs)), _law_of_d(subject), "two-sided")
    alternative = "each is correlated with the one before"
    return Test("Durbin-Watson test", null, alternative, outcome, alpha, notes=notes)


def _law_of_d(subject: Examined) -> Bounded:
    X, pairs, df = _equalised_regressors(subject), subject.pairs, subject.df_residual
    inverse = subject.regression.estimate.XtX_inverse
    DX, AX = [changes(x, pairs) for x in X], [times_A(x, pairs) for x in X]
    with working_digits(2 * subject.regression.digits):
        XtAX, XtAAX = decimals(cross_products(DX)), decimals(cross_products(AX))
        mean, variance = map(float, null_moments(XtAX, XtAAX, inverse, pairs, df))
        if variance < ZERO_VARIANCE_OF_D:
            raise PyregError("These regressors give d the same value whatever the errors are.")
        if subject.n > MOST_EXACT_ROWS:
            return BetaLaw(mean, variance, subject.longest_series)
        return ExactLaw(null_eigenvalues(decimals(Matrix.from_columns(DX)), inverse, pairs, df))


def breusch_godfrey(fit: Fit, order: int = 1, alpha: float = 0.05) -> Test:
    """nR² from the residuals on the regressors and on `order` lags of themselves.

    Lags of y may be among the regressors.
    """
    require_whole("order", order, 1, MOST_ORDER, may_be_none=False)
    return breusch_godfrey_of(examined(fit), alpha, order)


def breusch_godfrey_of(subject: Examined, alpha: float, order: int) -> Test:
    _require_free_residuals(subject)
    require_spare_rows(subject, order, f"Breusch-Godfrey of order {order}")
    larger = with_added(subject, _lags_of_residuals(subject, order), "Breusch-Godfrey")
    kept = added_keys(subject, larger)
    if not kept:
        subject.require_pairs()
        raise PyregError("The lagged residuals repeat the regressors, so there is nothing to test.")
    notes = [*_bias_notes(subject), *_order_notes(subject.fit)]
    if len(kept) < order:
        notes.append(f"The rows can show only lags {listing(kept)}.")
    outcome, working = lm_by_r2(subject.n, r2_of_added(subject, larger), len(kept))
    alternative = f"they are, at up to {counted(order, 'lag')}"
    return Test("Breusch-Godfrey test", _NULL, alternative, outcome, alpha, working, notes)


def _lags_of_residuals(subject: Examined, order: int) -> dict[int, Column]:
    sample = subject.sample
    lags = {
        lag: lagged_residuals(subject.residuals, earlier_rows(sample.stamps, lag))
        for lag in range(1, order + 1)
    }
    if not sample.weights:
        return lags
    # These are lags of √w e already, and the regression will multiply each row by its own √w.
    one_over_root = column_of([1 / root for root in sample.weights.roots().floats()])
    return {lag: column * one_over_root for lag, column in lags.items()}


def _bias_notes(subject: Examined) -> list[str]:
    """nR² takes residuals for errors, and so can mistake the fit's mark for autocorrelation."""
    pairs, regression = subject.pairs, subject.regression
    if not pairs or len(regression.keys) <= _SLIGHT_BIAS * math.sqrt(len(pairs)):
        return []  # no regressor can add more than 1 to the sum of the covariances
    inverse = Matrix(map(exact, regression.estimate.XtX_inverse))
    correlation = float(induced_correlation(_equalised_regressors(subject), inverse, pairs))
    bias = abs(correlation) * subject.df_residual / math.sqrt(len(pairs))
    caution = (
        f"These regressors would give neighbouring residuals a correlation of "
        f"{fixed(correlation)} even if the errors had none, so Breusch-Godfrey rejects too often."
    )
    if not subject.fit.lagged_response:
        caution += " Durbin-Watson allows for that."
    return [caution] if bias > _SLIGHT_BIAS else []


def _require_free_residuals(subject: Examined) -> None:
    if subject.design.absorb:
        raise PyregError(
            "Durbin-Watson and Breusch-Godfrey do not suit absorbed effects: a group's residuals "
            "sum to zero, so they are negatively correlated by construction. Name the entity and "
            "the time, and use Wooldridge's test."
        )


def _equalised_regressors(subject: Examined) -> Sequence[Column]:
    X, weights = [x.as_exact() for x in subject.sample.X.values()], subject.sample.weights
    return [equalised(x, weights) for x in X] if weights else X


def _order_notes(fit: Fit) -> list[str]:
    if fit.design.order_is_stated:
        return []
    return ["The rows were taken as consecutive periods. If they are not, the test means nothing."]
