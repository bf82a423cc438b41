"""What the fits of y = Xβ + u share, whichever way they estimate β."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

from ..distributions import FisherF
from ..errors import PyregError, counted, listing, quote
from ..fitting import printout
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit, described
from ..fitting.on_sums import RegressionOnSums
from ..formula.coding import INTERCEPT
from ..formula.expression import Node
from ..formula.sample import Sample
from ..inference import Outcome, f_outcome, standard_error
from ..numeric.column import Column
from ..numeric.tolerances import ZERO_SHARE
from ..output.document import Block, Lines
from ..output.numbers import fixed, linear_sum

_WIDTH = 80
_LONGEST_BITS = 10_000  # Python refuses to write out an integer of more than 4,300 digits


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
        return standard_error(self.error_variance)

    @property
    def r2(self) -> float:
        return self.regression.r2

    @property
    def adj_r2(self) -> float:
        """With absorbed effects it charges for them too, as R's plm does."""
        if not self.regression.response_varies:
            return math.nan
        df_model = self.n - self.is_centred - self.df_residual
        adjusted = self.regression.variation._replace(df_model=df_model).adj_r2
        return float(adjusted) if abs(adjusted) > ZERO_SHARE else 0.0

    @cached_property
    def is_centred(self) -> bool:
        return self.regression.is_centred

    @property
    def r2_name(self) -> str:
        if self.design.absorb:
            return "Within R²"
        return "R²" if self.is_centred else "Uncentred R²"

    @cached_property
    def overall_test(self) -> Outcome:
        """That no regressor matters: nan where undefined, and infinite for an exact fit."""
        regression, q, df = self.regression, self.regression.variation.df_model, self.inference.df
        undefined = Outcome(math.nan, FisherF(q or 1, df))
        if not q or not regression.response_varies:
            return undefined
        if self.is_exact:
            return undefined._replace(statistic=math.inf)
        if self.covariance.is_classical and regression.minimises_squares:
            return f_outcome(regression.variation.f, q, df)
        return self.inference.slopes_test(regression.constant) or undefined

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

    def goodness_of_fit(self) -> Iterator[list[str]]:
        """The first lines below the table. A fit from reported numbers may lack some."""
        yield ["Observations", f"{self.n:,}"]
        if "r2" in self.scalars:
            yield [self.r2_name, f"{fixed(self.r2, 4)} (adjusted {fixed(self.adj_r2, 4)})"]
        if "sigma" in self.scalars:
            yield ["Residual std. error", printout.with_freedom(self.sigma, self.df_residual)]
        if "f" in self.scalars:
            yield from printout.overall_f_line(self.overall_test)
        if self.design.absorb:
            effects = counted(self.regression.effect_count, "effect")
            yield ["Absorbed", f"{listing(self.design.absorb)} ({effects})"]

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.is_exact:
            yield (
                f"This is an exact fit: the model gives {quote(self.response)} in every row, to "
                "the precision of the input. With no residuals, standard errors and tests mean "
                "nothing."
            )
        elif self.regression.variation.df_model and math.isnan(self.f):
            yield "There is no overall F test: this covariance cannot judge so many terms together."
        if not self.is_centred:
            yield (
                "The model has no constant, so R² is uncentred: a share of Σy², "
                "not comparable with the R² of a model that has one."
            )
        yield from printout.near_collinearity(self.model, self.regression)

    def blocks(self, level: float = 0.95) -> list[Block]:
        """With the fitted equation, unless it is too long for a line or would lack the effects."""
        blocks = super().blocks(level)
        terms = ((b, "" if name == INTERCEPT else name) for name, b in self.coef.items())
        equation = f"Fitted {self.response} = {linear_sum(terms, 3)}"
        if len(equation) <= _WIDTH and not self.design.absorb:
            blocks.insert(1, Lines([equation]))
        return blocks


def _column(regression: RegressionOnSums, name: str, sample: Sample) -> Column:
    from ..fitting.on_rows import RegressionOnRows

    column: Column = getattr(RegressionOnRows(regression, sample), name)
    return column


def _floats(regression: RegressionOnSums, name: str, sample: Sample) -> list[float]:
    return _column(regression, name, sample).floats()


def require_linear(fit: object) -> LinearFit:
    """For what needs no more than an equation that is linear in its coefficients."""
    if not isinstance(fit, LinearFit):
        raise PyregError(f"This needs the fit of a linear model, not {described(fit)}.")
    return fit


class ExactCoefficients(ByTerm[Fraction]):
    """A coefficient that is too long to write out is shown by its size."""

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {_shown(b, repr)}" for name, b in self.items()) + "}"


class ExactFit:
    """The exact answer for the design matrix, with no allowance for rounding in the input."""

    def __init__(self, fit: LinearFit) -> None:
        regression = fit.regression.in_fractions()
        self._model, self._regression = fit.model, regression
        self.coef = ExactCoefficients(fit.coef, map(Fraction, regression.b))
        self.total_ss = Fraction(regression.variation.total_ss)
        self.explained_ss = Fraction(regression.variation.explained_ss)
        self.residual_ss = Fraction(regression.variation.residual_ss)

    @property
    def r2(self) -> Fraction:
        if not self.total_ss:
            raise PyregError("The response does not vary, so R² is undefined.")
        return Fraction(self._regression.variation.r2)

    @cached_property
    def fitted(self) -> tuple[Fraction, ...]:
        return tuple(_column(self._regression, "fitted", self._model.sample))

    @cached_property
    def residuals(self) -> tuple[Fraction, ...]:
        return tuple(_column(self._regression, "residuals", self._model.sample))

    def __repr__(self) -> str:
        return f"ExactFit({', '.join(f'{x}: {_shown(b, str)}' for x, b in self.coef.items())})"


def _shown(value: Fraction, as_text: Callable[[Fraction], str]) -> str:
    bits = max(value.numerator.bit_length(), value.denominator.bit_length())
    if bits <= _LONGEST_BITS:
        return as_text(value)
    return f"<a Fraction of about {bits * 3 // 10:,} digits, near {float(value)!r}>"
