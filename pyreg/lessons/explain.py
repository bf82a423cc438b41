"""`pyreg.explain`: the solution, as a student would hand it in."""

from __future__ import annotations

from ..fitting.fit import Fit, require_fit
from ..output.lesson import Lesson


def explain(fit: Fit) -> Lesson:
    """Every step from the data to the tests: formula, numbers substituted, result."""
    return require_fit(fit, "explain").steps()
