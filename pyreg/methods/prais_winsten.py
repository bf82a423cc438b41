"""If errors carry over from one period to the next, can we do better than least squares?

Suppose that uₜ = ρuₜ₋₁ + εₜ, where |ρ| < 1 and the εₜ are uncorrelated, with the variance σ². Take
ρ times each row from the next:

    yₜ − ρyₜ₋₁ = (xₜ − ρxₜ₋₁)'β + εₜ.

The coefficients are the same and the errors are now the εₜ, so least squares on these
"quasi-differences" is the best linear unbiased estimator: generalised least squares (GLS).

The first row has none before it. Cochrane and Orcutt drop it. Prais and Winsten keep it as it is,
with a weight that allows for its larger variance. A row that follows a gap in time lies between
the two cases, so one rule serves for all.

As ρ is unknown, start from least squares, estimate ρ from the residuals y − Xb (see
serial_correlation.py), fit again, and repeat until ρ settles.

Theory: proofs/test_prais_winsten.py.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..exact import Number
from ..numeric.column import Column, Values, column_of


def carried_over(rho: Number, gaps: Sequence[int | None]) -> Column:
    """For each row, the share ρᵍ that is left of the error last seen, g periods before it.

    The first row of a series has no such error, and its gap is None.

    >>> print(*carried_over(0.5, gaps=[None, 1, 3]))
    0 1/2 1/8
    """
    nothing = rho - rho  # a zero of ρ's own type
    return column_of([nothing if gap is None else rho**gap for gap in gaps])


def quasi_differences(x: Values, last_seen: Sequence[int], carried: Values) -> Column:
    """Each value less the share carried over of the one last seen, whose row is given.

    >>> print(*quasi_differences([4, 6, 5], last_seen=[0, 0, 1], carried=[0, "1/2", "1/2"]))
    4 4 2
    """
    x = column_of(x)
    return x - x.take(last_seen) * carried


def quasi_difference_weights(rho: Number, carried: Values) -> Column:
    """σ² over the variance of each transformed error.

    Each u has the variance σ²/(1 − ρ²). Taking away the share c of an earlier one leaves 1 − c² of
    that. So the weight is 1 − ρ² for a first row, and 1 for a row that follows its neighbour.

    >>> print(*quasi_difference_weights(0.5, carried=[0, "1/2", "1/4"]))
    3/4 1 4/5
    """
    c = column_of(carried)
    weights: Column = (1 - rho * rho) / (1 - c * c)
    return weights
