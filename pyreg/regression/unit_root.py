"""The one hypothesis about a fit's coefficients that Student's t and F must never judge."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..distributions import Distribution
from ..elimination import rank
from ..matrix import Matrix, Vector, dot
from ..numeric.tolerances import SAME_DATA


class UnitRoot(NamedTuple):
    """a'β = root, with the `law` of its t statistic, or else the `obstacle` to there being one."""

    a: Sequence[int]
    root: int
    law: Distribution | None
    obstacle: str = ""

    def follows_from(self, R: Matrix, r: Sequence[Fraction] | None = None) -> bool:
        """Whether Rβ = r implies it, alone or among other things. By default r is zero."""
        nulls = [0] * len(R) if r is None else r
        restrictions = [[*row, null] for row, null in zip(R, nulls)]
        return rank(Matrix([*restrictions, [*self.a, self.root]])) == rank(Matrix(restrictions))

    def sign_in(self, value: Fraction, gradient: Vector, b: Vector) -> int:
        """That of c, if a function of b with this value and gradient is c(a'b − root); else 0."""
        c = gradient[self.a.index(1)]
        is_parallel = all(slope == c * entry for slope, entry in zip(gradient, self.a))
        gap = value - c * (dot(self.a, b) - self.root)
        if not c or not is_parallel or abs(gap) > SAME_DATA * (abs(value) + abs(c)):
            return 0
        return 1 if c > 0 else -1

    @property
    def coefficient(self) -> int | None:
        """The place of the coefficient whose test against zero is this one, if there is such."""
        return self.a.index(1) if self.root == 0 and sum(self.a) == 1 else None

    def p(self, tau: float) -> float:
        """Against the usual alternative, that the series is stationary."""
        return self.law.cdf(tau) if self.law else math.nan
