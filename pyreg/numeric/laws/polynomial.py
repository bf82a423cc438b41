"""The form in which the distributions that have no formula are published."""

from __future__ import annotations

from collections.abc import Sequence


def polynomial(coefficients: Sequence[float], x: float) -> float:
    """The coefficients run from the constant up.

    >>> polynomial([1, 0, 2], x=3)
    19
    """
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
