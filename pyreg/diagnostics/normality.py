"""Jarque and Bera's test of normal errors, and Shapiro and Wilk's."""

from __future__ import annotations

from ..errors import PyregError
from ..fitting.fit import Fit
from ..fitting.test import Test
from ..fitting.working_regression import examined, is_flat
from ..methods import normality as chapter
from ..numeric.column import Column
from ..output.numbers import number

MOST_SHAPIRO_ROWS = 5000


def jarque_bera(fit: Fit, alpha: float = 0.05) -> Test:
    """Whether the errors are normal, by the residuals' skewness and kurtosis.

    >>> from pyreg import ols
    >>> jarque_bera(ols("y ~ 1", {"y": [0, 0, 0, 2, 2, 2]})).statistic  # S = 0 and K = 1
    1.0
    """
    skewness, kurtosis, outcome = chapter.jarque_bera(_residuals(fit))
    shape = f"skewness S = {number(float(skewness))} and kurtosis K = {number(float(kurtosis))}"
    notes = [f"The residuals have {shape}."]
    if fit.n < 100:
        notes.append("With so few rows the χ² is a rough guide. Shapiro-Wilk is the better test.")
    working = "n(S²/6 + (K - 3)²/24)"
    return Test("Jarque-Bera test", _null(fit), "they are not", outcome, alpha, working, notes)


def shapiro_wilk(fit: Fit, alpha: float = 0.05) -> Test:
    """Whether the errors are normal, by how straight the Q-Q plot of the residuals is.

    >>> from pyreg import ols
    >>> round(shapiro_wilk(ols("y ~ 1", {"y": [1, 2, 4]})).statistic * 28, 9)
    27.0
    """
    e = _residuals(fit)
    if len(e) > MOST_SHAPIRO_ROWS:
        raise PyregError(
            f"Shapiro-Wilk's p-value is known for at most {MOST_SHAPIRO_ROWS:,} rows, and the fit "
            f"has {len(e):,}. Jarque-Bera suits so many."
        )
    outcome = chapter.shapiro_wilk(e)
    notes = ["W is 1 when the Q-Q plot is straight. The p-value is Royston's approximation."]
    return Test("Shapiro-Wilk test", _null(fit), "they are not", outcome, alpha, notes=notes)


def _null(fit: Fit) -> str:
    """Robust errors suggest that the rest of what these tests assume is in doubt, so it is said."""
    if fit.covariance.is_classical:
        return "the errors are normal"
    return "the errors are independent, normal and of one variance"


def _residuals(fit: Fit) -> Column:
    e = examined(fit, "normality").residuals
    if len(e) < 3:
        raise PyregError(f"A test of normality needs at least 3 rows, and the fit has {len(e)}.")
    if is_flat(e):
        raise PyregError("The residuals are all equal, so they have no shape. Add an intercept.")
    return e.as_exact()
