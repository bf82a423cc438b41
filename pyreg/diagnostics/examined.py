"""A fit as its tests see it: the residuals, and the groups and periods that they fall in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import PyregError
from ..exact import square_root
from ..fits.fit import Fit
from ..fits.linear_fit import require_linear
from ..formula.design import columns_in
from ..formula.timeline import earlier_rows
from ..hypotheses.linear import require_residuals
from ..least_squares import fitted_values
from ..methods.serial_correlation import Pairs
from ..methods.weights import equalised
from ..numeric.column import Column, binary_exponent
from ..numeric.groups import Labels
from ..numeric.products import RESPONSE, Key
from ..numeric.tolerances import DOUBLE, RESIDUAL_BITS, TESTED_BITS, Rounding
from ..regression.fitted import FittedSample

SHORT_GROUP = 20  # rows to an effect, below which the effects distort the residuals
_FEW_LEVELS = 4  # that a category can have and distort nothing, however short its groups
_MANY_LEVELS = 30  # above which small distortions add up, however long the groups


class GroupIntercepts(NamedTuple):
    """An intercept for each group of a column, whether absorbed or given by dummies."""

    name: str
    labels: Labels
    dummies: Sequence[Key]  # none if they are absorbed
    rows_to_each: float


def examined(fit: Fit) -> Examined:
    """That of a least-squares fit. Its tests and plots share it for as long as the fit lasts."""
    linear = require_linear(fit)
    if linear.examined is None:
        linear.examined = Examined(linear, linear.per_row)
    kept: Examined = linear.examined
    return kept


class Examined:
    """`rows` is the regression whose residuals are tested.

    For least squares that is the fit itself. Another estimator gives the regression of its last
    step, in which the errors should behave as those of least squares do. If that step transformed
    the fit's columns, `transform` does the same to one more.
    """

    def __init__(
        self,
        fit: Fit,
        rows: FittedSample,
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
        return carried_through(self.transform, x) if self.transform else x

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

    def index(self, without: Sequence[Key] = ()) -> Column:
        """Xb, in units and (given a constant) from an origin that suit its powers.

        Absorbed effects are left out, as are the columns named: the effect of a short group holds
        that group's mean error, so a test would find the error in it.
        """
        regression, products = self.regression, self.regression.products
        b = [0 if key in without else b for key, b in zip(regression.keys, regression.b)]
        index = fitted_values([self.X[key] for key in regression.keys], b)
        if regression.is_centred:
            index -= index[0]
        rounding = products.input_rounding(regression.fitted_combination)
        return in_handy_units(index, rounding / square_root(products.total_weight))

    # Groups.

    @cached_property
    def _intercepts(self) -> list[GroupIntercepts]:
        """Each column that has an intercept for each of its groups, the most groups first."""
        found = []
        if self.design.absorb:
            rows_to_each = self.n / self.regression.effect_count
            for name, labels in self.sample.absorbed.items():
                found.append(GroupIntercepts(name, labels, (), rows_to_each))
        for term in self.design.formula.terms:
            names = columns_in(term.factors[0].walk())
            if len(term.factors) == len(names) == 1 and term.factors[0].key in self.fit.levels:
                labels = self.fit.rows.categories[term.factors[0].key]
                dummies = [x.key for x in self.fit.regressors if x.term == term]
                found.append(GroupIntercepts(names[0], labels, dummies, self.n / len(set(labels))))
        return sorted(found, key=lambda effects: effects.rows_to_each)

    @cached_property
    def effects(self) -> GroupIntercepts | None:
        """Those that are absorbed, or dummies that are so many as to need the same care."""
        for effects in self._intercepts:
            levels, is_short = len(set(effects.labels)), effects.rows_to_each < SHORT_GROUP
            if not effects.dummies or levels > (_FEW_LEVELS if is_short else _MANY_LEVELS):
                return effects
        return None

    @property
    def has_short_groups(self) -> bool:
        """In a group of T rows that has its own intercept, residuals correlate −1/(T − 1)."""
        return self.effects is not None and self.effects.rows_to_each < SHORT_GROUP

    @property
    def effect_dummies(self) -> Sequence[Key]:
        return self.effects.dummies if self.effects else ()

    @cached_property
    def unit_effects(self) -> GroupIntercepts | None:
        """The intercepts of a panel's units, as against those of seasons, periods or regimes."""
        entity = self.design.entity
        for effects in self._intercepts:
            if entity:
                if _are_the_same_groups(effects.labels, [unit for unit, _ in self.sample.stamps]):
                    return effects
            elif not effects.dummies:
                return effects
        return None

    # Periods.

    @cached_property
    def earlier(self) -> list[int | None]:
        """For each row, the one a period before it. Without `time`, rows count as consecutive."""
        return earlier_rows(self.sample.stamps, 1)

    @cached_property
    def pairs(self) -> Pairs:
        return [(row, before) for row, before in enumerate(self.earlier) if before is not None]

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


def in_handy_units(x: Column, rounding: Fraction) -> Column:
    """Scaled to about 1 and shortened, so that its powers are quick. Each row has this rounding."""
    unit = Fraction(2) ** binary_exponent(x.largest() or Fraction(1))
    return _shortened(x * (1 / unit), RESIDUAL_BITS, rounding / unit)


def carried_through(transform: Callable[[Column], Column], x: Column) -> Column:
    """A transform of x by differences or means, with the rounding that x brings to it."""
    changed = transform(x)
    size = max(changed.largest(), x.largest())
    bound = 2 * x.largest_error() * size / (x.largest() or 1) + size / 2**RESIDUAL_BITS
    return Column(changed.numerators, changed.denominator, Rounding({}, bound))


def _shortened(column: Column, bits: int, rounding: Fraction) -> Column:
    """With so many binary places, and marked so that the solver sees no pattern in the last."""
    short = column.to_nearest(-bits)
    bound = Rounding({}, rounding + Fraction(1, 2**bits))
    return Column(short.numerators, short.denominator, bound)


def _are_the_same_groups(labels: Labels, others: Labels) -> bool:
    return len(set(zip(labels, others))) == len(set(labels)) == len(set(others))
