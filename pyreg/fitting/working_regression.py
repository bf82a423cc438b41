"""A fit as its tests see it: the residuals of its last regression."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..errors import PyregError
from ..exact import square_root
from ..least_squares import fitted_values
from ..methods.weights import equalised
from ..numeric.column import Column, binary_exponent
from ..numeric.groups import Timeline
from ..numeric.products import RESPONSE, Key
from ..numeric.tolerances import DOUBLE, RESIDUAL_BITS, TESTED_BITS, Rounding
from .estimates import require_residuals
from .fit import Fit, described, require_fit
from .on_rows import RegressionOnRows


class WorkingRegression:
    """The last least squares that an estimator ran, whose errors should be the textbook's.

    For `ols` that is the fit itself. All the tests and plots of a fit's residuals share one.
    """

    def __init__(
        self,
        fit: Fit,
        rows: RegressionOnRows,
        transform: Callable[[Column], Column] | None = None,
        has_unit_variance: bool = False,
        curve: Column | None = None,
        lags_removed: int = 0,
    ) -> None:
        self.fit, self.design, self.covariance = fit, fit.design, fit.covariance
        self.rows, self.sample, self.regression = rows, rows.sample, rows.regression
        self.n, self.df_residual = self.sample.n, self.regression.df_residual
        self.transform = transform  # what was done to each column, if anything
        self.has_unit_variance = has_unit_variance  # so that σ² is known, and not estimated
        self.curve = curve  # the fitted values, if they are no combination of the columns
        self.lags_removed = lags_removed  # of the errors' autocorrelation, by the transform
        self.influence: Any = None  # kept once found, as several plots and checks ask for it

    @cached_property
    def X(self) -> Mapping[Key, Column]:
        """The regressors before any transform."""
        if not self.transform:
            return self.sample.X
        return dict(zip(self.regression.keys, self.fit.gradient_at(self.fit.sample)))

    @cached_property
    def exogenous(self) -> list[Column]:
        """Those that the error is taken to be unrelated to, with any instruments."""
        endogenous = {x.key for x in self.fit.regressors if x in self.fit.model.endogenous}
        own = [x for key, x in self.X.items() if key not in endogenous]
        return [*own, *self.sample.instruments.values()]

    @property
    def is_least_squares(self) -> bool:
        """Whether the fit minimises a sum of squares, with no law for y and no instruments."""
        return "equal variance" not in self.fit.not_assumed and not self.design.formula.instruments

    def transformed(self, x: Column) -> Column:
        """A further column, as it would enter the regression."""
        if not self.transform:
            return x
        # The result carries the rounding that x brings to it.
        changed = self.transform(x)
        size = max(changed.largest(), x.largest())
        bound = 2 * x.largest_error() * size / (x.largest() or 1) + size / 2**RESIDUAL_BITS
        return Column(changed.numerators, changed.denominator, Rounding({}, bound))

    @cached_property
    def residuals(self) -> Column:
        """√w e in units of its root mean square, so that the units of y no longer matter."""
        require_residuals(self.fit.inference)
        length = square_root(self.regression.residual_ss)
        e = self.rows.residuals.as_exact() * (square_root(self.n) / length)
        if self.sample.weights:
            e = equalised(e, self.sample.weights)
        return _shortened(e, TESTED_BITS, self.residual_rounding / length + Fraction(DOUBLE))

    @cached_property
    def residual_rounding(self) -> Fraction:
        """The length that input rounding alone could give to the residuals."""
        parts = self.regression.fitted_combination | {RESPONSE: Fraction(-1)}
        return self.regression.products.input_rounding(parts)

    @cached_property
    def index(self) -> Column:
        """Xb, in units and (given a constant) from an origin that suit its powers.

        Absorbed effects are left out: the effect of a short group holds that group's mean error,
        so a test would find the error in it.
        """
        if self.curve:
            return in_handy_units(self.curve, (self.curve * DOUBLE).largest())
        regression = self.regression
        index = fitted_values([self.X[key] for key in regression.keys], regression.b)
        if regression.is_centred:
            index -= index[0]
        return in_handy_units(index, self._rounding_of_fit)

    @cached_property
    def fitted(self) -> Column:
        """√w ŷ, which goes with `residuals`, in units and from an origin that suit its square."""
        if self.curve:
            return self.index
        fitted, weights = self.rows.fitted.as_exact(), self.sample.weights
        if weights is None:
            return in_handy_units(fitted - fitted[0], self._rounding_of_fit)
        fitted = equalised(fitted, weights)
        return in_handy_units(fitted - fitted[0], (fitted * DOUBLE).largest())

    @property
    def _rounding_of_fit(self) -> Fraction:
        products = self.regression.products
        rounding = products.input_rounding(self.regression.fitted_combination)
        return rounding / square_root(products.total_weight)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.sample.stamps)

    def require_spare_rows(self, added: int, test: str) -> None:
        if self.df_residual <= added:
            raise PyregError(
                f"{test} needs more than {added} residual degrees of freedom, and the fit has "
                f"{self.df_residual}. Add rows or drop terms."
            )

    def require_every_row(self, what: str) -> None:
        """A Poisson fit leaves a group of zeros out of its working regression."""
        if self.n < self.fit.n:
            raise PyregError(f"{what} is undefined where a group has only zeros. Leave those out.")


def examined(fit: Fit, assumption: str = "") -> WorkingRegression:
    """That of any fit which makes the assumption."""
    require_assumption(fit, assumption)
    return fit.working_regression


def require_assumption(fit: Fit, assumption: str) -> None:
    if assumption in require_fit(fit, "A diagnostic").not_assumed:
        raise PyregError(
            f"No check of {assumption} suits {described(fit)}. pyreg.check makes those that do."
        )


def is_flat(x: Column) -> bool:
    """Whether its values differ by no more than their rounding."""
    return Fraction(max(x.numerators) - min(x.numerators), x.denominator) <= 4 * x.largest_error()


def handy_unit(x: Column) -> Fraction:
    """A power of two near its largest value, by which it is quick to divide."""
    return Fraction(2) ** binary_exponent(x.largest() or Fraction(1))


def in_handy_units(x: Column, rounding: Fraction) -> Column:
    """Scaled to about 1 and shortened, so that its powers are quick. Each row has this rounding."""
    unit = handy_unit(x)
    return _shortened(x * (1 / unit), RESIDUAL_BITS, rounding / unit)


def _shortened(column: Column, bits: int, rounding: Fraction) -> Column:
    """With so many binary places, and marked so that the solver sees no pattern in the last."""
    short = column.to_nearest(-bits)
    bound = Rounding({}, rounding + Fraction(1, 2**bits))
    return Column(short.numerators, short.denominator, bound)
