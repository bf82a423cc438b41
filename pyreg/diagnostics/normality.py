"""Jarque and Bera's test of normal errors, and Shapiro and Wilk's."""

from __future__ import annotations

from ..distributions import ChiSquared
from ..errors import PyregError
from ..fitting.fit import Fit
from ..fitting.test import Test
from ..inference import Outcome
from ..methods.normality import jarque_bera_statistic, shape, shapiro_wilk_statistic
from ..numeric.column import Column
from ..numeric.laws.lopsided import Lopsided
from ..numeric.laws.shapiro_wilk import ShapiroWilkLaw
from ..numeric.tolerances import TESTED_BITS
from ..output.numbers import number
from .examined import Examined, examined

MOST_SHAPIRO_ROWS = 5000


def jarque_bera(fit: Fit, alpha: float = 0.05) -> Test:
    """n(S²/6 + (K − 3)²/24), for the residuals' skewness S and kurtosis K.

    >>> from pyreg import ols
    >>> jarque_bera(ols("y ~ 1", {"y": [0, 0, 0, 2, 2, 2]})).statistic  # S = 0 and K = 1
    1.0
    """
    return jarque_bera_of(examined(fit), alpha)


def jarque_bera_of(subject: Examined, alpha: float) -> Test:
    found = shape(_deviations(subject))
    skewness, kurtosis = (number(float(value)) for value in found)
    notes = [f"The residuals have skewness S = {skewness} and kurtosis K = {kurtosis}."]
    if subject.n < 100:
        notes.append("With so few rows the χ² is a rough guide. Shapiro-Wilk is the better test.")
    outcome = Outcome(float(jarque_bera_statistic(subject.n, found)), ChiSquared(2))
    working = "n(S²/6 + (K - 3)²/24)"
    return Test("Jarque-Bera test", _null(subject), "they are not", outcome, alpha, working, notes)


def shapiro_wilk(fit: Fit, alpha: float = 0.05) -> Test:
    """W, which measures how straight the Q-Q plot of the residuals is.

    >>> from pyreg import ols
    >>> round(shapiro_wilk(ols("y ~ 1", {"y": [1, 2, 4]})).statistic * 28, 9)
    27.0
    """
    return shapiro_wilk_of(examined(fit), alpha)


def shapiro_wilk_of(subject: Examined, alpha: float) -> Test:
    if subject.n > MOST_SHAPIRO_ROWS:
        raise PyregError(
            f"Shapiro-Wilk's p-value is known for at most {MOST_SHAPIRO_ROWS:,} rows, and the fit "
            f"has {subject.n:,}. Jarque-Bera suits so many."
        )
    w = shapiro_wilk_statistic(_deviations(subject).floats())
    notes = ["W is 1 when the Q-Q plot is straight. The p-value is Royston's approximation."]
    outcome = Lopsided(w, ShapiroWilkLaw(subject.n), "less")
    return Test("Shapiro-Wilk test", _null(subject), "they are not", outcome, alpha, notes=notes)


def _null(subject: Examined) -> str:
    """Robust errors suggest that the rest of what these tests assume is in doubt, so it is said."""
    if subject.covariance.is_classical:
        return "the errors are normal"
    return "the errors are independent, normal and of one variance"


def _deviations(subject: Examined) -> Column:
    """The residuals about their mean, which without a constant or with weights is not zero."""
    e, n = subject.residuals, subject.n
    if n < 3:
        raise PyregError(f"A test of normality needs at least 3 rows, and the fit has {n}.")
    deviations: Column = (e - e.mean()).to_nearest(-TESTED_BITS)
    if deviations.largest() <= 2 * e.largest_error():
        raise PyregError("The residuals are all equal, so they have no shape. Add an intercept.")
    return deviations.as_exact()
