"""A fit by least squares: the numbers it holds, and what can be asked of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import PyregError
from ..exact import rounded
from ..formula.constants import lag_length
from ..inference import aic, bic
from . import summary
from .regression_fit import RegressionFit, described

if TYPE_CHECKING:
    from .anova import Anova
    from .effects import Effects
    from .exact_fit import ExactFit


class LinearFit(RegressionFit):
    """What `pyreg.ols` returns. With absorbed effects, R² and the sums of squares are "within"."""

    function = "ols"
    scalars = (
        *("n", "df_residual", "sigma", "r2", "adj_r2", "f", "f_p"),
        *("log_likelihood", "aic", "bic", "total_ss", "explained_ss", "residual_ss"),
    )

    @property
    def estimator(self) -> str:
        design = self.design
        if design.absorb:
            return "Fixed effects"
        if design.formula.response.op == "diff" and design.entity:
            is_first = lag_length(design.formula.response) == 1
            return "First differences" if is_first else "Long differences"
        name = "WLS" if design.weights else "OLS"
        return f"Pooled {name}" if design.entity else name

    @property
    def total_ss(self) -> float:
        return rounded(self.regression.variation.total_ss)

    @property
    def explained_ss(self) -> float:
        return rounded(self.regression.variation.explained_ss)

    @property
    def residual_ss(self) -> float:
        return rounded(self.regression.variation.residual_ss)

    @property
    def log_likelihood(self) -> float:
        return self.regression.log_likelihood

    @property
    def aic(self) -> float:
        return aic(self.log_likelihood, self._parameters)

    @property
    def bic(self) -> float:
        return bic(self.log_likelihood, self._parameters, self.n)

    @property
    def _parameters(self) -> int:
        """σ² counts as one, as in R."""
        return self.n - self.df_residual + 1

    @cached_property
    def exact(self) -> ExactFit:
        from .exact_fit import ExactFit

        return ExactFit(self.model, self.regression.in_fractions())

    @cached_property
    def effects(self) -> Effects:
        """Of a fit with `absorb=`: the R² with the effects included, and their F test."""
        from .effects import Effects

        return Effects(self.regression, self.inference)

    def anova(self) -> Anova:
        from .anova import Anova

        return Anova(self.design, self.regression, self.inference)

    def statistics(self) -> Iterator[list[str]]:
        yield from summary.goodness_of_fit(self.regression, self.overall_test)
        if self.design.absorb:
            yield from self.effects.statistics()
        yield from summary.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        if self.design.absorb:
            return {self.r2_name: self.r2}
        return {self.r2_name: self.r2, "Adjusted R²": self.adj_r2}

    def to_dict(self) -> dict[str, Any]:
        numbers = super().to_dict()
        if self.design.absorb:
            numbers["effects"] = {"count": self.effects.count, "r2": self.effects.r2}
        return numbers


def require_linear(fit: object) -> LinearFit:
    if not isinstance(fit, LinearFit):
        raise PyregError(f"This needs a fit made by pyreg.ols, not {described(fit)}.")
    return fit
