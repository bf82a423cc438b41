"""What the absorbed effects add to a fit."""

from __future__ import annotations

import math

from ..errors import PyregError, listing
from ..formula.design import RESPONSE
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..inference import f_outcome, nested_f_statistic
from ..numeric.products import ONE
from ..numeric.solver import nested_residual_ss, regress
from ..variation import centred_ss
from .covariance import Covariance
from .solution import Solution


class Effects:
    """`count` parameters were absorbed; `r2` is that of the regression with a dummy for each."""

    def __init__(self, solution: Solution, covariance: Covariance) -> None:
        if not solution.design.absorb:
            raise PyregError("This fit has no absorbed effects. Name a factor with absorb=.")
        self._solution, self._covariance = solution, covariance
        self.count = solution.absorbed
        raw = solution.products.raw
        total_ss = centred_ss(raw[ONE, ONE], raw[ONE, RESPONSE], raw[RESPONSE, RESPONSE])
        variation = solution.variation._replace(total_ss=total_ss)
        self.r2 = float(variation.r2) if total_ss else math.nan

    def __repr__(self) -> str:
        return f"Effects(count={self.count}, r2={self.r2})"

    def test(self, alpha: float = 0.05) -> Test:
        """The F test of this fit against pooled OLS, which has one intercept for all."""
        solution = self._solution
        require_residuals(self._covariance)
        if not self._covariance.is_classical:
            raise PyregError(
                "The F test of the effects assumes independent errors of equal variance. "
                "Fit again without cov= or cluster= to get it."
            )
        if self.count < 2:
            raise PyregError("The absorbed factor has a single level, so there is nothing to test.")
        keys = [ONE, *(column.key for column in solution.regressors)]
        raw, q, df = solution.products.raw, self.count - 1, self._covariance.df
        pooled, full = nested_residual_ss(
            RESPONSE, (raw, regress(raw, keys, RESPONSE)), (solution.products, solution.regression)
        )
        outcome = f_outcome(nested_f_statistic(pooled, full, q, df), q, df)
        null = f"the effects of {listing(solution.design.absorb)} are all equal"
        return Test("F test of the fixed effects", null, "they differ", outcome, alpha)
