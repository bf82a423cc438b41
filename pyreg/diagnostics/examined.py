"""A fit as its tests see it: the residuals of its last regression, and their periods."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..errors import PyregError
from ..estimators.ols.ols import require_ols
from ..exact import square_root
from ..fitting.fit import Fit
from ..fitting.hypotheses import require_residuals
from ..fitting.on_rows import RegressionOnRows
from ..formula.timeline import Stamp, earlier_rows
from ..least_squares import fitted_values
from ..methods.serial_correlation import Pairs
from ..methods.weights import equalised
from ..numeric.column import Column, binary_exponent
from ..numeric.products import RESPONSE, Key
from ..numeric.tolerances import DOUBLE, RESIDUAL_BITS, TESTED_BITS, Rounding


def examined(fit: Fit) -> Examined:
    """That of a least-squares fit. Its tests and plots share it for as long as the fit lasts."""
    linear = require_ols(fit)
    if linear.examined is None:
        linear.examined = Examined(linear, linear.per_row)
    kept: Examined = linear.examined
    return kept


def working_regression(fit: Any) -> Examined:
    """The last least squares that any estimator ran."""
    if fit.function == "ols":
        return examined(fit)
    subject = Examined(fit, *fit.working_regression)
    if fit.function == "nls":
        curve = Column.from_floats(fit.fitted)
        subject.index = subject.fitted = in_handy_units(curve, (curve * DOUBLE).largest())
    return subject


class Examined:
    """`rows` is the regression whose residuals are tested.

    For least squares that is the fit itself. Another estimator gives the regression of its last
    step, in which the errors should behave as those of least squares do. If that step transformed
    the fit's columns, `transform` does the same to one more.
    """

    def __init__(
        self,
        fit: Fit,
        rows: RegressionOnRows,
        transform: Callable[[Column], Column] | None = None,
        has_unit_variance: bool = False,
    ) -> None:
        self.transform, self.has_unit_variance = transform, has_unit_variance
        self.fit, self.design, self.covariance = fit, fit.design, fit.covariance
        self.rows, self.sample, self.regression = rows, rows.sample, rows.regression
        self.n, self.df_residual = rows.sample.n, rows.regression.df_residual
        self.influence: Any = None  # kept for influence.py, as several plots and checks ask for it

    @property
    def X(self) -> Mapping[Key, Column]:
        """The regressors before any transform."""
        return self.fit.sample.X if self.transform else self.sample.X

    def as_regressor(self, x: Column) -> Column:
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
        regression = self.regression
        index = fitted_values([self.X[key] for key in regression.keys], regression.b)
        if regression.is_centred:
            index -= index[0]
        return in_handy_units(index, self._rounding_of_fit)

    @cached_property
    def fitted(self) -> Column:
        """√w ŷ, which goes with `residuals`, in units and from an origin that suit its square."""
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

    # Periods.

    @cached_property
    def pairs(self) -> Pairs:
        return neighbours(self.sample.stamps)

    @property
    def longest_series(self) -> int:
        return max(Counter(entity for entity, _ in self.sample.stamps).values())

    def require_pairs(self) -> Pairs:
        if not self.pairs:
            raise PyregError(
                "No row used has another a period before it, so no residuals can be paired. "
                "A test of autocorrelation needs more periods."
            )
        return self.pairs


def neighbours(stamps: Sequence[Stamp]) -> Pairs:
    """Each row that has one a period before it, with that one."""
    earlier = enumerate(earlier_rows(stamps, 1))
    return [(row, before) for row, before in earlier if before is not None]


def in_handy_units(x: Column, rounding: Fraction) -> Column:
    """Scaled to about 1 and shortened, so that its powers are quick. Each row has this rounding."""
    unit = Fraction(2) ** binary_exponent(x.largest() or Fraction(1))
    return _shortened(x * (1 / unit), RESIDUAL_BITS, rounding / unit)


def _shortened(column: Column, bits: int, rounding: Fraction) -> Column:
    """With so many binary places, and marked so that the solver sees no pattern in the last."""
    short = column.to_nearest(-bits)
    bound = Rounding({}, rounding + Fraction(1, 2**bits))
    return Column(short.numerators, short.denominator, bound)
