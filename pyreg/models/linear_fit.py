"""A fit of a linear model: the numbers it holds, and what can be asked of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import PyregError
from ..exact import rounded
from ..inference import Outcome, aic, bic, standard_error
from ..output.document import Block
from ..regression.inference import Inference, overall_f
from ..regression.linear import Regression
from ..regression.sample import Sample
from . import summary
from .fit import Fit
from .model import Model

if TYPE_CHECKING:
    from ..regression.fitted import FittedSample
    from .anova import Anova
    from .effects import Effects
    from .exact_fit import ExactFit
    from .prediction import Prediction


class LinearFit(Fit):
    """What `pyreg.ols` returns. With absorbed effects, R² and the sums of squares are "within"."""

    scalars = (
        *("n", "df_residual", "sigma", "r2", "adj_r2", "f", "f_p"),
        *("log_likelihood", "aic", "bic", "total_ss", "explained_ss", "residual_ss"),
    )

    def __init__(self, model: Model, regression: Regression, inference: Inference) -> None:
        super().__init__(model, inference)
        self.regression = regression

    @property
    def estimator(self) -> str:
        design = self.design
        if design.absorb:
            return "Fixed effects"
        if design.formula.response.op == "diff" and design.entity:
            return "First differences"
        name = "WLS" if design.weights else "OLS"
        return f"Pooled {name}" if design.entity else name

    @property
    def is_exact(self) -> bool:
        """Whether the model gives y in every row, to the precision of the input."""
        return self.regression.is_exact

    @property
    def df_residual(self) -> int:
        return self.regression.df_residual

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
    def sigma(self) -> float:
        return standard_error(self.regression.variation.error_variance)

    @property
    def r2(self) -> float:
        return self.regression.r2

    @property
    def adj_r2(self) -> float:
        return self.regression.adj_r2

    @property
    def r2_name(self) -> str:
        return summary.r2_name(self.regression)

    @cached_property
    def overall_test(self) -> Outcome:
        """That no regressor matters, by the fit's own covariance."""
        return overall_f(self.regression, self.inference)

    @property
    def f(self) -> float:
        return self.overall_test.statistic

    @property
    def f_p(self) -> float:
        return self.overall_test.p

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
    def fitted(self) -> tuple[float, ...]:
        return self._in_every_row("fitted")

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        return self._in_every_row("residuals")

    def _in_every_row(self, column: str) -> tuple[float, ...]:
        blocks = self.model.passes.each_block(partial(_floats, self.regression, column))
        return tuple(value for block in blocks for value in block)

    @cached_property
    def per_row(self) -> FittedSample:
        """Fitted values, residuals, leverage and scores of all the rows, as exact columns."""
        from ..regression.fitted import FittedSample

        return FittedSample(self.regression, self.sample)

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

    def predict(self, new: Any) -> list[float]:
        """The fitted value for each row of new data; nan where an input is missing."""
        return self.prediction(new).values()

    def interval(
        self, new: Any, kind: str = "mean", level: float = 0.95
    ) -> list[tuple[float, float]]:
        """For the mean of y at each new row or, with kind="prediction", for one new y there."""
        return self.prediction(new).intervals(kind, level)

    def prediction(self, new: Any) -> Prediction:
        """The new rows, read once for both their values and their intervals."""
        from .prediction import Prediction

        return Prediction(self.model, self.regression, self.inference, new)

    def statistics(self) -> Iterator[list[str]]:
        yield from summary.goodness_of_fit(self.regression, self.overall_test)
        if self.design.absorb:
            yield from self.effects.statistics()
        yield from summary.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        if self.design.absorb:
            return {self.r2_name: self.r2}
        return {self.r2_name: self.r2, "Adjusted R²": self.adj_r2}

    def notes(self) -> Iterator[str]:
        yield from self.model.notes()
        yield from summary.cautions(self.model, self.regression, self.overall_test)

    def blocks(self, level: float = 0.95) -> list[Block]:
        heading, *rest = super().blocks(level)
        return [heading, *summary.fitted_equation(self.design, self.coef), *rest]

    def to_dict(self) -> dict[str, Any]:
        numbers = super().to_dict()
        if self.design.absorb:
            numbers["effects"] = {"count": self.effects.count, "r2": self.effects.r2}
        return numbers


def _floats(regression: Regression, column: str, sample: Sample) -> list[float]:
    from ..regression.fitted import FittedSample

    values: list[float] = getattr(FittedSample(regression, sample), column).floats()
    return values


def require_linear(fit: object) -> LinearFit:
    if not isinstance(fit, LinearFit):
        raise PyregError(f"This needs a fit made by pyreg.ols, not a {type(fit).__name__}.")
    return fit
