"""Poisson's log-probability yη − exp(η) − log y! where y is so large that its terms cancel."""

from __future__ import annotations

from math import expm1, log

from .normal_tails import LOG_ROOT_TWO_PI

LARGE_COUNT = 100


def log_probability_of_large_count(y: float, index: float) -> float:
    """Stirling's series for log y! lets the large parts cancel on paper, and not in floats.

    >>> round(log_probability_of_large_count(100, log(100)), 2)  # about −log √(200π)
    -3.22
    """
    miss = index - log(y)
    at_peak = -LOG_ROOT_TWO_PI - log(y) / 2 - 1 / (12 * y) + y**-3 / 360
    return at_peak - y * (expm1(miss) - miss)
