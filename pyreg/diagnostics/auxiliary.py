"""How can an assumption about the errors be tested, when no one sees the errors?

The residuals stand in for them. If the assumption holds, the residuals have no pattern, so a
second, auxiliary regression that looks for one will explain next to nothing. Most tests in the
following chapters differ only in what they let that regression try.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any, TypeVar, cast

from ..errors import PyregError
from ..exact import square_root
from ..hypotheses.linear import require_residuals
from ..least_squares import fitted_values
from ..methods.weights import equalised
from ..models.linear_fit import LinearFit, require_linear
from ..numeric.column import Column, binary_exponent
from ..numeric.products import RESPONSE
from ..numeric.tolerances import DOUBLE, Rounding
from ..regression.fitted import FittedSample, regress
from ..regression.linear import TooFewRows

SHORT_GROUP = 20
Shared = TypeVar("Shared")


def once_per_fit(compute: Callable[[LinearFit], Shared]) -> Callable[[LinearFit], Shared]:
    """For what several checks and plots share. The result lasts as long as the fit."""

    @wraps(compute)
    def remembered(fit: LinearFit) -> Shared:
        kept, name = vars(require_linear(fit).per_row), compute.__name__
        if name not in kept:
            kept[name] = compute(fit)
        return cast(Shared, kept[name])

    return remembered


@once_per_fit
def scaled_residuals(fit: LinearFit) -> Column:
    """√w e in units of its root mean square, so that the units of y no longer matter."""
    sample = fit.sample
    require_residuals(fit.inference)
    length = square_root(fit.regression.residual_ss)
    e = fit.per_row.residuals.as_exact() * (square_root(fit.n) / length)
    if sample.weights:
        e = equalised(e, sample.weights)
    return _shortened(e, 60, input_rounding(fit, of_y=1) / length + Fraction(DOUBLE))


def fitted_index(fit: LinearFit) -> Column:
    """Xb, in units and (given a constant) from an origin that suit its powers.

    Absorbed effects are left out: each holds its group's mean error, and would find itself.
    """
    index = fitted_values(list(fit.sample.X.values()), fit.inference.b)
    if fit.regression.is_centred:
        index -= Column.constant(index[0], fit.n)
    unit = Fraction(2) ** binary_exponent(index.largest() or Fraction(1))
    noise = input_rounding(fit, of_y=0) / square_root(fit.regression.products.total_weight) / unit
    return _shortened(index * (1 / unit), 96, noise)


def with_added(fit: LinearFit, added: Mapping[Any, Column], test: str) -> FittedSample:
    """The fit with more regressors, less those of them that repeat earlier ones."""
    try:
        return regress(fit.sample.with_regressors(added), drop_redundant=True)
    except TooFewRows:
        raise _too_few_rows(fit, len(added), test) from None


def has_short_groups(fit: LinearFit) -> bool:
    """Whether absorbed effects distort the residuals: in a group of T they correlate −1/(T − 1)."""
    return fit.regression.effect_count * SHORT_GROUP > fit.n


def require_spare_rows(fit: LinearFit, added: int, test: str) -> None:
    if fit.df_residual <= added:
        raise _too_few_rows(fit, added, test)


def _too_few_rows(fit: LinearFit, added: int, test: str) -> PyregError:
    return PyregError(
        f"{test} needs more than {added} residual degrees of freedom, and the fit has "
        f"{fit.df_residual}. Add rows or drop terms."
    )


def input_rounding(fit: LinearFit, of_y: int) -> Fraction:
    """The length that the input's own rounding could give to Xb, or to Xb − y."""
    parts = fit.regression.fitted_combination | {RESPONSE: Fraction(-of_y)}
    return fit.regression.products.input_rounding(parts)


def _shortened(column: Column, bits: int, noise: Fraction) -> Column:
    """With so many binary places, and marked so that the solver finds no pattern in its noise."""
    short = column.to_nearest(-bits)
    return Column(short.numerators, short.denominator, Rounding({}, noise + Fraction(1, 2**bits)))
