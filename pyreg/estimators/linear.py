"""What the fits of y = Xβ + u share, whichever way they estimate β."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..errors import PyregError
from ..fitting import printout
from ..fitting.estimates import overall_f
from ..fitting.fit import Fit, described
from ..fitting.on_sums import RegressionOnSums
from ..formula.expression import Node
from ..formula.sample import Sample
from ..inference import Outcome, standard_error
from ..output.document import Block

if TYPE_CHECKING:
    pass


class LinearFit(Fit):
    """Its `regression` is in one stage or two, and on the rows themselves or on transformed ones.

    Fitted values are Xb and residuals y − Xb, both in the units of the data. What holds only for
    least squares on the rows themselves belongs to `OlsFit`.
    """

    scalars: Sequence[str] = ("n", "df_residual", "sigma", "r2", "adj_r2", "f", "f_p")

    def linear_terms(self) -> list[tuple[str, Fraction, Node]]:
        numeric = [x for x in self.regressors if len(x.term.factors) == 1 and not x.levels]
        return [(x.name, Fraction(1), x.term.factors[0]) for x in numeric]

    @property
    def is_exact(self) -> bool:
        """Whether the model gives y in every row, to the precision of the input."""
        return self.regression.is_exact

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
        return printout.r2_name(self.regression)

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

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        return self._in_every_row("fitted")

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        return self._in_every_row("residuals")

    def _in_every_row(self, column: str) -> tuple[float, ...]:
        blocks = self.model.passes.each_block(partial(_floats, self.regression, column))
        return tuple(value for block in blocks for value in block)

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        yield from printout.cautions(self.model, self.regression, self.overall_test)

    def blocks(self, level: float = 0.95) -> list[Block]:
        heading, *rest = super().blocks(level)
        return [heading, *printout.fitted_equation(self.design, self.coef), *rest]


def _floats(regression: RegressionOnSums, column: str, sample: Sample) -> list[float]:
    from ..fitting.on_rows import RegressionOnRows

    values: list[float] = getattr(RegressionOnRows(regression, sample), column).floats()
    return values


def require_linear(fit: object) -> LinearFit:
    """For what needs no more than an equation that is linear in its coefficients."""
    if not isinstance(fit, LinearFit):
        raise PyregError(f"This needs the fit of a linear model, not {described(fit)}.")
    return fit
