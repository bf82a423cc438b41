"""The curves that MacKinnon fitted to his simulations of Dickey and Fuller's τ.

Those for its areas are of 1994 (Journal of Business and Economic Statistics 12), and those for its
critical values of 2010 (Queen's Economics Department Working Paper 1227). mackinnon.csv has all.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

MOST_SERIES = 6


class Curves(NamedTuple):
    """Each polynomial is given by its coefficients, from the constant up."""

    lowest: float  # the range of τ in which the two curves hold,
    joint: float  # and the point where one takes over from the other
    highest: float
    left: Sequence[float]  # polynomials in τ, whose value is the normal score of the area below τ
    right: Sequence[float]
    critical: Mapping[float, Sequence[float]]  # for each level, a polynomial in 1/n


@cache
def curves_for(case: str, series: int) -> Curves:
    """With no constant, he gives critical values for one series only."""
    from pkgutil import get_data

    table = (get_data(__name__, "mackinnon.csv") or b"").decode()
    [row] = (row for row in table.splitlines() if row.startswith(f"{case},{series},"))
    ends, left, right, *critical = (list(map(float, cell.split())) for cell in row.split(",")[2:])
    by_level = {level: curve for level, curve in zip((0.01, 0.05, 0.10), critical) if curve}
    return Curves(ends[0], ends[1], ends[2], left, right, by_level)
