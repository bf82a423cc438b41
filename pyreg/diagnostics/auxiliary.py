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
from ..formula.design import RESPONSE
from ..formula.functions import function_of
from ..hypotheses.linear import require_residuals
from ..models.fit import Fit, require_fit
from ..numeric.column import Column, binary_exponent, combination
from ..numeric.products import ONE, Key
from ..numeric.solver import Regression, independent, regress
from ..numeric.tolerances import DOUBLE, Rounding

SHORT_GROUP = 20
Shared = TypeVar("Shared")


def once_per_fit(compute: Callable[[Fit], Shared]) -> Callable[[Fit], Shared]:
    """For what several checks and plots share. The result lasts as long as the fit."""

    @wraps(compute)
    def remembered(fit: Fit) -> Shared:
        kept, name = vars(require_fit(fit).sample), compute.__name__
        if name not in kept:
            kept[name] = compute(fit)
        return cast(Shared, kept[name])

    return remembered


@once_per_fit
def scaled_residuals(fit: Fit) -> Column:
    """√w e in units of its root mean square, so that the units of y no longer matter."""
    solution, sample = fit.solution, fit.sample
    require_residuals(fit.covariance)
    length = square_root(solution.regression.residual_ss)
    e = sample.residuals.as_exact() * (square_root(fit.n) / length)
    if sample.weights:
        e *= root_weights(sample.weights)
    return _shortened(e, 60, input_noise(fit, of_y=1) / length + Fraction(DOUBLE))


def root_weights(weights: Column) -> Column:
    """√w, to a float's precision."""
    return function_of("sqrt", weights, "√w").as_exact()


def fitted_index(fit: Fit) -> Column:
    """Xb, in units and (given a constant) from an origin that suit its powers.

    Absorbed effects are left out: each holds its group's mean error, and would find itself.
    """
    solution = fit.solution
    index = combination(list(fit.sample.X.values()), solution.b)
    if solution.is_centred:
        index -= Column.constant(index[0], fit.n)
    unit = Fraction(2) ** binary_exponent(index.largest() or Fraction(1))
    noise = input_noise(fit, of_y=0) / square_root(solution.products.raw[ONE, ONE]) / unit
    return _shortened(index * (1 / unit), 96, noise)


def with_added(fit: Fit, added: Mapping[Any, Column]) -> tuple[Regression, list[Key]]:
    """The fit with more regressors, and those of them that do not repeat earlier ones.

    Its `explained_ss` is the fall in the residual sum of squares: just what a regression of the
    residuals on the same columns would explain.
    """
    solution, products = fit.solution, fit.sample.products_with(added)
    kept = independent(products, [*solution.regression.keys, *added])
    larger = regress(products, kept, RESPONSE, solution.regression.residual_ss)
    return larger, [key for key in kept if key in added]


def has_short_groups(fit: Fit) -> bool:
    """Whether absorbed effects distort the residuals: in a group of T they correlate −1/(T − 1)."""
    return fit.solution.absorbed * SHORT_GROUP > fit.n


def require_spare_rows(fit: Fit, added: int, test: str) -> None:
    if fit.df_residual <= added:
        raise PyregError(
            f"{test} needs more than {added} residual degrees of freedom, and the fit has "
            f"{fit.df_residual}. Add rows or drop terms."
        )


def input_noise(fit: Fit, of_y: int) -> Fraction:
    """The length that the input's own rounding could give to Xb, or to Xb − y."""
    regression = fit.solution.regression
    parts = dict(zip(regression.keys, regression.b)) | {RESPONSE: Fraction(-of_y)}
    return fit.solution.products.noise(parts)


def _shortened(column: Column, bits: int, noise: Fraction) -> Column:
    """With so many binary places, and marked so that the solver finds no pattern in its noise."""
    short = column.to_nearest(-bits)
    return Column(short.numerators, short.denominator, Rounding({}, noise + Fraction(1, 2**bits)))
