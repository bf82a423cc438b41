"""The tests of Durbin and Watson and of Breusch and Godfrey, on a fit's working regression.

Neighbours are found as `lag` finds them: inside an entity, by `time`, and never across a gap.
"""

from __future__ import annotations

from ..errors import PyregError, counted, quote
from ..fitting.fit import Fit, described
from ..fitting.on_rows import regress_like
from ..fitting.options import require_whole
from ..fitting.test import Test
from ..fitting.working_regression import examined
from ..formula.sample import Sample
from ..methods import serial_correlation
from ..methods.regression import Regression
from ..methods.weights import equalised
from ..numeric.column import Values, Variables, columns_of
from ..numeric.laws.durbin_watson import ExactLaw
from ..output.numbers import number

MOST_ORDER = 200
_NULL = "the errors are not autocorrelated"


class _Series:
    """A fit's rows as the chapter takes them: multiplied by √w, and with their periods."""

    def __init__(self, fit: Fit, test: str, order: int) -> None:
        subject = examined(fit)
        if not subject.is_least_squares:
            raise PyregError(f"{test} is for least squares, as by ols, not for {described(fit)}.")
        if fit.design.absorb:
            raise PyregError(
                "Durbin-Watson and Breusch-Godfrey do not suit absorbed effects: a group's "
                "residuals sum to zero, so they are negatively correlated by construction. Name "
                "the entity and the time, and use Wooldridge's test."
            )
        if order <= subject.lags_removed:
            raise PyregError(
                f"{fit.estimator} leaves nothing to find at this lag. Use breusch_godfrey with "
                f"order={subject.lags_removed + 1}."
            )
        self.e, self.timeline = subject.residuals, subject.timeline
        if order == 1 and not self.timeline.pairs:
            raise PyregError(
                "No row used has another a period before it, so no residuals can be paired. "
                "A test of autocorrelation needs more periods."
            )
        subject.require_spare_rows(order, test)
        X, weights = [x.as_exact() for x in subject.sample.X.values()], subject.sample.weights
        self.X = [equalised(x, weights) for x in X] if weights else X
        self._estimate = subject.regression.estimate

    def regress(self, X: Variables, y: Values, weights: Values | None = None) -> Regression:
        """The regression on the fit's own columns need not be run again."""
        if len(columns_of(X)) > len(self.X):
            return regress_like(Sample(self.e, {}))(X, y, weights)
        line = Regression(X, y)
        line.estimate, line.residuals = self._estimate, self.e
        return line


def durbin_watson(fit: Fit, alpha: float = 0.05) -> Test:
    """Whether one error carries over to the next: d = Σ(eₜ − eₜ₋₁)² / Σe², about 2(1 − ρ).

    >>> from pyreg import ols
    >>> durbin_watson(ols("y ~ 1", {"y": [0, 0, 2, 2]})).statistic
    1.0
    """
    rows = _Series(fit, "Durbin-Watson", order=1)
    if fit.lagged_response:
        raise PyregError(
            f"Durbin-Watson does not suit a lag of the response, as {quote(fit.lagged_response)} "
            "pulls d towards 2. Breusch-Godfrey allows for that."
        )
    outcome = serial_correlation.durbin_watson(rows.X, rows.e, rows.timeline, rows.regress)
    if isinstance(outcome.distribution, ExactLaw):
        accuracy = "exact for these regressors, given normal errors of equal variance"
    else:
        accuracy = "approximate, from the beta distribution with d's exact mean and variance"
    notes = [
        "A small d points to positive autocorrelation, and a large one to negative. "
        f"The p-value is {accuracy}.",
        *_order_notes(fit),
    ]
    if (pairs := len(rows.timeline.pairs)) < fit.n - 1:
        centre = number(2 * pairs / fit.n, 3)
        notes.append(f"With only {pairs:,} pairs of neighbours, d centres near {centre}.")
    null = _NULL if fit.covariance.is_classical else f"{_NULL}, and have one variance"
    alternative = "each is correlated with the one before"
    return Test("Durbin-Watson test", null, alternative, outcome, alpha, notes=notes)


def breusch_godfrey(fit: Fit, order: int = 1, alpha: float = 0.05) -> Test:
    """Whether the errors are autocorrelated: nR² from e on the regressors and `order` lags of e.

    Lags of y may be among the regressors.
    """
    require_whole("order", order, 1, MOST_ORDER, may_be_none=False)
    rows = _Series(fit, f"Breusch-Godfrey of order {order}", order)
    outcome = serial_correlation.breusch_godfrey(rows.X, rows.e, order, rows.timeline, rows.regress)
    notes, [shown] = _order_notes(fit), outcome.distribution.df
    if shown < order:
        notes.append(f"The rows can show only {int(shown)} of the {order} lags.")
    working = f"nR² = {fit.n} × {number(outcome.statistic / fit.n)}"
    alternative = f"they are, at up to {counted(order, 'lag')}"
    return Test("Breusch-Godfrey test", _NULL, alternative, outcome, alpha, working, notes)


def _order_notes(fit: Fit) -> list[str]:
    note = "The rows were taken as consecutive periods. If they are not, the test means nothing."
    return [] if fit.design.has_order else [note]
