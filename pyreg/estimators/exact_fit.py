"""`fit.exact`: the same estimator, run on Fractions."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from ..errors import PyregError
from ..fitting.estimates import ByTerm
from ..fitting.model import Model
from ..fitting.on_rows import RegressionOnRows
from ..fitting.on_sums import RegressionOnSums

_LONGEST_BITS = 10_000  # Python refuses to write out an integer of more than 4,300 digits


class ExactCoefficients(ByTerm[Fraction]):
    """A coefficient that is too long to write out is shown by its size."""

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {_shown(b, repr)}" for name, b in self.items()) + "}"


class ExactFit:
    """The exact answer for the design matrix, with no allowance for rounding in the input."""

    def __init__(self, model: Model, regression: RegressionOnSums) -> None:
        self._model, self._regression = model, regression
        self.coef = ExactCoefficients(model.names, map(Fraction, regression.b))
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
        return tuple(self._per_row.fitted)

    @cached_property
    def residuals(self) -> tuple[Fraction, ...]:
        return tuple(self._per_row.residuals)

    @cached_property
    def _per_row(self) -> RegressionOnRows:
        return RegressionOnRows(self._regression, self._model.sample)

    def __repr__(self) -> str:
        return f"ExactFit({', '.join(f'{x}: {_shown(b, str)}' for x, b in self.coef.items())})"


def _shown(value: Fraction, as_text: Callable[[Fraction], str]) -> str:
    bits = max(value.numerator.bit_length(), value.denominator.bit_length())
    if bits <= _LONGEST_BITS:
        return as_text(value)
    return f"<a Fraction of about {bits * 3 // 10:,} digits, near {float(value)!r}>"
