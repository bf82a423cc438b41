"""The outcome of a test whose statistic is d, W or τ."""

from __future__ import annotations

from ...errors import require_alpha
from ...inference import Outcome


class Lopsided(Outcome):
    """An outcome in which small values can reject, under a distribution that is not symmetric."""

    @property
    def p(self) -> float:
        law = self.distribution
        if self.alternative == "two-sided":
            return min(1.0, 2 * min(law.cdf(self.statistic), law.sf(self.statistic)))
        return law.cdf(self.statistic) if self.alternative == "less" else law.sf(self.statistic)

    @property
    def is_in_lower_tail(self) -> bool:
        """Of the two tails that a two-sided test has, that in the statistic's half counts."""
        if self.alternative == "two-sided":
            return self.distribution.cdf(self.statistic) < 0.5
        return self.alternative == "less"

    def critical_value(self, alpha: float = 0.05) -> float:
        require_alpha(alpha)
        law, tail = self.distribution, alpha / 2 if self.alternative == "two-sided" else alpha
        return law.ppf(tail) if self.is_in_lower_tail else law.isf(tail)
