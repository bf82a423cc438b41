"""A fitted linear model: the numbers it holds, and where to turn for what can be asked of it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import PyregError
from ..exact import rounded
from ..inference import Outcome, log_likelihood, standard_error
from ..output.document import Block, Printable
from ..tables.source import Source
from .coefficients import Coefficients
from .covariance import Covariance
from .solution import Solution

if TYPE_CHECKING:
    from ..hypotheses.test import Test
    from .anova import Anova
    from .effects import Effects
    from .exact_fit import ExactFit
    from .sample import Sample


class Fit(Printable):
    """What `pyreg.ols` returns. With absorbed effects, R² and the sums of squares are "within"."""

    def __init__(self, solution: Solution, covariance: Covariance, source: Source | None) -> None:
        self.solution, self.covariance, self.source = solution, covariance, source
        self.design = solution.design
        variances = list(map(Fraction, covariance.matrix.diagonal))
        self.coefficients = Coefficients(solution.names, solution.b, variances, covariance.df)

    @property
    def formula(self) -> str:
        return self.solution.design.formula.text

    @property
    def response(self) -> str:
        return self.solution.design.formula.response.typed

    @property
    def coef(self) -> Mapping[str, float]:
        return self.coefficients.coef

    @property
    def se(self) -> Mapping[str, float]:
        return self.coefficients.se

    @property
    def t(self) -> Mapping[str, float]:
        return self.coefficients.t_and_p[0]

    @property
    def p(self) -> Mapping[str, float]:
        return self.coefficients.t_and_p[1]

    @property
    def n(self) -> int:
        return self.solution.n

    @property
    def df_residual(self) -> int:
        return int(self.solution.variation.df_residual)

    @property
    def total_ss(self) -> float:
        return rounded(self.solution.variation.total_ss)

    @property
    def explained_ss(self) -> float:
        return rounded(self.solution.variation.explained_ss)

    @property
    def residual_ss(self) -> float:
        return rounded(self.solution.variation.residual_ss)

    @property
    def sigma(self) -> float:
        return standard_error(self.solution.variation.error_variance)

    @property
    def r2(self) -> float:
        return float(self.solution.variation.r2) if self.solution.response_varies else math.nan

    @property
    def adj_r2(self) -> float:
        """With absorbed effects it charges for them too, as R's plm does."""
        if not self.solution.response_varies:
            return math.nan
        variation = self.solution.variation
        df_model = self.n - self.solution.is_centred - self.df_residual
        adjusted = float(variation._replace(df_model=df_model).adj_r2)
        return adjusted if abs(adjusted) > 1e-30 else 0.0  # past the solver's digits

    @property
    def f(self) -> float:
        """The statistic for "no regressor matters", from the fit's own covariance."""
        return self._overall.statistic

    @property
    def f_p(self) -> float:
        return self._overall.p

    @cached_property
    def _overall(self) -> Outcome:
        from .joint import overall_f

        return overall_f(self.solution, self.covariance)

    @property
    def log_likelihood(self) -> float:
        if self.solution.is_exact:
            return math.inf
        of_weights = float(self.solution.tally.log_weights) / 2
        return log_likelihood(self.n, self.solution.variation.residual_ss) + of_weights

    @property
    def aic(self) -> float:
        """σ² counts as a parameter here and in `bic`, as in R."""
        return -2 * self.log_likelihood + 2 * (self.n - self.df_residual + 1)

    @property
    def bic(self) -> float:
        return -2 * self.log_likelihood + math.log(self.n) * (self.n - self.df_residual + 1)

    @cached_property
    def dropped(self) -> tuple[int, ...]:
        """The positions of the rows left out, counting from 0."""
        return tuple(self.solution.tally.dropped)

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        return self._per_row("fitted")

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        return self._per_row("residuals")

    def _per_row(self, column: str) -> tuple[float, ...]:
        from .sample import samples

        parts = samples(self.solution, self.source)
        return tuple(value for part in parts for value in getattr(part, column).floats())

    @cached_property
    def sample(self) -> Sample:
        """All the rows used, as exact columns: what diagnostics and lessons work from."""
        from .sample import samples

        [sample] = samples(self.solution, self.source, whole=True)
        return sample

    @cached_property
    def exact(self) -> ExactFit:
        from .exact_fit import ExactFit

        return ExactFit(self.solution, self.source)

    @cached_property
    def effects(self) -> Effects:
        """Of a fit with `absorb=`: the R² with the effects included, and their F test."""
        from .effects import Effects

        return Effects(self.solution, self.covariance)

    def conf_int(self, level: float = 0.95) -> Mapping[str, tuple[float, float]]:
        return self.coefficients.conf_int(level)

    def test(self, hypothesis: str, alternative: str = "two-sided", alpha: float = 0.05) -> Test:
        """A t test of one linear restriction ("educ = 0.1"), or an F test of several."""
        from ..hypotheses.linear import hypothesis_test

        terms = {x.name: x.term.name if x.levels else "" for x in self.solution.regressors}
        return hypothesis_test(
            terms, self.solution.b, self.covariance, hypothesis, alternative, alpha
        )

    def anova(self) -> Anova:
        from .anova import Anova

        return Anova(self.solution, self.covariance)

    def predict(self, new: Any) -> list[float]:
        """The fitted value for each row of new data; nan where an input is missing."""
        from .prediction import Prediction

        return Prediction(self.solution, self.covariance, new).values()

    def interval(
        self, new: Any, kind: str = "mean", level: float = 0.95
    ) -> list[tuple[float, float]]:
        """For the mean of y at each new row or, with kind="prediction", for one new y there."""
        from .prediction import Prediction

        return Prediction(self.solution, self.covariance, new).intervals(kind, level)

    def to_dict(self) -> dict[str, Any]:
        from .summary import fit_numbers

        return fit_numbers(self)

    def blocks(self, level: float = 0.95) -> list[Block]:
        from .summary import summary

        return summary(self, level)


def require_fit(fit: Fit) -> Fit:
    if not isinstance(fit, Fit):
        raise PyregError(f"This needs a fit made by pyreg.ols, not a {type(fit).__name__}.")
    return fit
