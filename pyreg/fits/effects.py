"""What the absorbed effects add to a fit."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..errors import PyregError, counted, listing
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..numeric.products import ONE
from ..output.numbers import fixed
from ..regression.inference import Inference, nested_f
from ..regression.linear import Regression
from ..regression.sums import SampleSums
from .summary import in_brief


class Effects:
    """`count` parameters were absorbed; `r2` is that of the regression with a dummy for each."""

    def __init__(self, regression: Regression, inference: Inference) -> None:
        if not regression.absorbed:
            raise PyregError("This fit has no absorbed effects. Name a factor with absorb=.")
        self._regression, self._inference = regression, inference
        self._factors = listing(regression.absorbed.factors)
        self.count = regression.effect_count
        raw, y = regression.products.raw, regression.response
        total_ss = raw.centred(y, y)
        variation = regression.variation._replace(total_ss=total_ss)
        self.r2 = float(variation.r2) if total_ss else math.nan

    def __repr__(self) -> str:
        return f"Effects(count={self.count}, r2={self.r2})"

    def test(self, alpha: float = 0.05) -> Test:
        """The F test of this fit against pooled OLS, which has one intercept for all."""
        regression = self._regression
        require_residuals(self._inference)
        if obstacle := self._obstacle_to_test():
            raise PyregError(obstacle)
        without_effects = SampleSums(regression.products.raw)
        pooled = Regression(without_effects, [ONE, *regression.keys], regression.response)
        null = f"the effects of {self._factors} are all equal"
        outcome = nested_f(pooled, regression)
        return Test("F test of the fixed effects", null, "they differ", outcome, alpha)

    def statistics(self) -> Iterator[list[str]]:
        """The lines that the effects add to the printout."""
        yield ["Absorbed", f"{self._factors} ({counted(self.count, 'effect')})"]
        yield ["R² with effects", fixed(self.r2, 4)]
        if not (self._regression.is_exact or self._obstacle_to_test()):
            yield ["F test of effects", in_brief(self.test().outcome)]

    def _obstacle_to_test(self) -> str:
        if not self._regression.minimises_squares:
            return "The F test of the effects compares sums of squares, so it needs least squares."
        if not self._inference.covariance.is_classical:
            return (
                "The F test of the effects assumes independent errors of equal variance. "
                "Fit again without cov= or cluster= to get it."
            )
        if self.count < 2:
            return "The absorbed factor has a single level, so there is nothing to test."
        return ""
