"""Are the errors normal?

Least squares does not need them to be. Exact t and F tests do, and so do prediction intervals.
Jarque and Bera compare the residuals' skewness and kurtosis with the normal's 0 and 3, which takes
a large sample. Shapiro and Wilk measure how straight the Q-Q plot is, which suits a small one too.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..distributions import ChiSquared, Normal
from ..errors import PyregError
from ..hypotheses.test import Lopsided, Test
from ..inference import Outcome
from ..matrix import dot
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from ..output.numbers import number
from .auxiliary import SHORT_GROUP, has_short_groups, scaled_residuals
from .bounded import Bounded

MOST_SHAPIRO_ROWS = 5000
_HYPOTHESES = "the errors are normal", "they are not"
# Royston's fitted polynomials (algorithm AS R94), lowest power first.
_END_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
_MEAN_AND_LOG_SD_TO_11 = (
    (0.544, -0.39978, 0.025054, -6.714e-4),
    (1.3822, -0.77857, 0.062767, -0.0020322),
)
_MEAN_AND_LOG_SD = (-1.5861, -0.31082, -0.083751, 0.0038915), (-0.4803, -0.082676, 0.0030302)


def jarque_bera(fit: LinearFit, alpha: float = 0.05) -> Test:
    """n(S²/6 + (K − 3)²/24), for skewness S and kurtosis K. Under H0 each part is a squared z.

    >>> from pyreg import ols
    >>> jarque_bera(ols("y ~ 1", {"y": [0, 0, 0, 2, 2, 2]})).statistic  # S = 0 and K = 1
    1.0
    """
    e = _deviations(fit)
    m2, m3, m4 = ((e**power).total() / fit.n for power in (2, 3, 4))
    skewness, kurtosis = float(m3) / float(m2) ** 1.5, float(m4 / m2**2)
    statistic = fit.n * (skewness**2 / 6 + (kurtosis - 3) ** 2 / 24)
    notes = [
        f"The residuals have skewness S = {number(skewness)} and kurtosis K = {number(kurtosis)}."
    ]
    if fit.n < 100:
        notes.append("With so few rows the χ² is a rough guide. Shapiro-Wilk is the better test.")
    outcome, working = Outcome(statistic, ChiSquared(2)), "n(S²/6 + (K - 3)²/24)"
    return Test("Jarque-Bera test", *_HYPOTHESES, outcome, alpha, working, notes)


def shapiro_wilk(fit: LinearFit, alpha: float = 0.05) -> Test:
    """W, the squared correlation of the sorted residuals with weights that normal ones follow.

    >>> from pyreg import ols
    >>> round(shapiro_wilk(ols("y ~ 1", {"y": [1, 2, 4]})).statistic * 28, 9)
    27.0
    """
    e = sorted(_deviations(fit).floats())
    if fit.n > MOST_SHAPIRO_ROWS:
        raise PyregError(
            f"Shapiro-Wilk's p-value is known for at most {MOST_SHAPIRO_ROWS:,} rows, and the fit "
            f"has {fit.n:,}. Jarque-Bera suits so many."
        )
    ranges = [high - low for high, low in zip(reversed(e), e)]
    a = _shapiro_weights(fit.n)
    w = min(1.0, dot(a, ranges[: len(a)]) ** 2 / dot(e, e))
    notes = ["W is 1 when the Q-Q plot is straight. The p-value is Royston's approximation."]
    outcome = Lopsided(w, _Royston(fit.n), "less")
    return Test("Shapiro-Wilk test", *_HYPOTHESES, outcome, alpha, notes=notes)


def _deviations(fit: LinearFit) -> Column:
    """The residuals about their mean, which without a constant or with weights is not zero."""
    e = scaled_residuals(fit)
    if fit.n < 3:
        raise PyregError(f"A test of normality needs at least 3 rows, and the fit has {fit.n}.")
    if has_short_groups(fit):
        raise PyregError(
            f"With fewer than {SHORT_GROUP} rows to each absorbed effect, every residual is a "
            "blend of its group's errors, and a test of normality would mislead."
        )
    deviations = (e - Column.constant(e.total() / fit.n, fit.n)).to_nearest(-60)
    if deviations.largest() <= 2 * e.largest_error():
        raise PyregError("The residuals are all equal, so they have no shape. Add an intercept.")
    return deviations.as_exact()


def normal_scores(n: int, a: float) -> list[float]:
    """The normal quantiles at the shares (i − a)/(n + 1 − 2a), for i from 1 to n, to 11 places.

    They lie close together, so each follows by Taylor's series from a point z whose share is known.
    When that point is too far off, it moves up.
    """
    lower, normal = [], Normal()
    z, share, density = 0.0, 0.5, normal.pdf(0)
    for i in range(n // 2, 0, -1):
        while True:
            u = ((i - a) / (n + 1 - 2 * a) - share) / density
            last = (7 * z + 6 * z**3) / 24 + u * (7 + 46 * z**2 + 24 * z**4) / 120
            score = z + u * (1 + u * (z / 2 + u * ((1 + 2 * z**2) / 6 + u * last)))
            if abs(u) * (1 - z) < 0.015:
                break
            z, share, density = score, normal.cdf(score), normal.pdf(score)
        lower.append(score)
    return [*reversed(lower), *[0.0] * (n % 2), *(-z for z in lower)]


def _shapiro_weights(n: int) -> list[float]:
    """Those of the upper half, greatest first: normal quantiles, corrected at the very end."""
    if n == 3:
        return [math.sqrt(0.5)]
    m = [-z for z in normal_scores(n, 3 / 8)[: n // 2]]
    length = math.sqrt(2 * dot(m, m))
    corrections = _END_WEIGHTS[: 1 if n <= 5 else 2]
    ends = [value / length + _polynomial(c, n**-0.5) for value, c in zip(m, corrections)]
    rest = m[len(ends) :]
    scale = math.sqrt((0.5 - dot(ends, ends)) / dot(rest, rest))
    return ends + [value * scale for value in rest]


class _Royston(Bounded):
    """The distribution of W: exact for three values, and otherwise normal after a log or two."""

    symbol = "W"

    def __init__(self, n: int) -> None:
        super().__init__({3: 0.75, 4: 0.6}.get(n, 0.0), 1.0)  # W cannot be less
        self.n = n

    def tails(self, x: float) -> tuple[float, float]:
        n = self.n
        if n == 3:
            above = 6 / math.pi * math.acos(math.sqrt(x))
            return 1 - above, above
        y, size = math.log1p(-x), math.log(n)
        if n <= 11:
            y, size = -math.log(0.459 * n - 2.273 - y), n
        polynomials = _MEAN_AND_LOG_SD_TO_11 if n <= 11 else _MEAN_AND_LOG_SD
        mean, log_sd = (_polynomial(c, size) for c in polynomials)
        z = (y - mean) / math.exp(log_sd)
        return Normal().sf(z), Normal().cdf(z)


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    return sum(c * x**power for power, c in enumerate(coefficients))
