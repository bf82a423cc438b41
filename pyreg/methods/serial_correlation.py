"""Does one period's error carry over into the next?

In a time series a shock seldom ends with its period. The simplest model of that is

    uₜ = ρuₜ₋₁ + εₜ,

where the εₜ are uncorrelated. If ρ is not zero, b is still unbiased but its standard errors are
wrong. No one sees the errors, so every test looks at whether residuals that are neighbours in
time are alike.

A pair of neighbours is a row and the row one period before it. The caller lists the pairs, so
that none reaches across a gap in time, or from one unit of a panel into the next.

Theory: proofs/test_serial_correlation.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from ..exact import Number, ratio
from ..numeric.column import Column, Values, column_of

Pairs: TypeAlias = Sequence[tuple[int, int]]  # a row, and the row one period before it


def now_and_before(x: Values, pairs: Pairs) -> tuple[Column, Column]:
    """xₜ and xₜ₋₁, with one entry for each pair.

    >>> now_and_before([5, 7, 4], pairs=[(1, 0), (2, 1)])
    (Column([7, 4]), Column([5, 7]))
    """
    x = column_of(x)
    return x.take([row for row, _ in pairs]), x.take([before for _, before in pairs])


def changes(x: Values, pairs: Pairs) -> Column:
    """xₜ − xₜ₋₁ for each pair.

    >>> print(*changes([5, 7, 4], pairs=[(1, 0), (2, 1)]))
    2 -3
    """
    now, before = now_and_before(x, pairs)
    return now - before


def rho_hat(e: Values, pairs: Pairs) -> Number:
    """ρ̂ = Σeₜeₜ₋₁ / Σeₜ₋₁², the slope of the residual on its own lag, with no intercept.

    >>> print(rho_hat([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    1/2
    """
    now, before = now_and_before(e, pairs)
    return ratio((now * before).total(), (before * before).total())


def durbin_watson_statistic(e: Values, pairs: Pairs) -> Number:
    """d = Σ(eₜ − eₜ₋₁)² / Σe², which is small when the residuals change little.

    Multiplied out, the top is Σeₜ² + Σeₜ₋₁² − 2Σeₜeₜ₋₁. But for the two ends of the series, each
    of the first two sums is Σe², and so d ≈ 2(1 − ρ̂): near 2 if nothing carries over.

    >>> print(durbin_watson_statistic([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    3/5
    """
    return ratio((changes(e, pairs) ** 2).total(), (column_of(e) ** 2).total())
