"""By how much does the mean of y move when one variable does?

In a straight line the coefficient says so. Elsewhere it does not, for two reasons. A variable v
may enter several regressors, as in v + v² or v × d, so that the index η = x'b moves at the rate
s = Σ bⱼ ∂xⱼ/∂v. And the mean μ may be a curve of the index, which by the chain rule makes

    ∂μ/∂v = μ′(η) s.

That differs from row to row, so we report its mean over the rows: the average marginal effect. The
effect at one point is the same calculation on a single row. A variable that is 0 or 1 cannot move a
little. Its effect is the average of μ with the variable set to 1 in every row, less that with it
set to 0.

Either effect is a function of b. So each comes with its gradient, for the delta method. If the
curve has a parameter of its own, as Tobit's has σ, then the derivative by that comes last.

Theory: proofs/test_marginal_effects.py.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from operator import add
from typing import NamedTuple, Protocol

from ..exact import Number, ratio
from ..matrix import Vector
from ..numeric.column import Column, Values, Variables, column_of
from ..numeric.kernels import combination, products_with

# Even in a straight line the coefficient is not the answer if the response is log y, or if y
# depends on its own past.


def percent_change(change_in_log: float) -> float:
    """100(exp(d) − 1): adding d to log y multiplies y by exp(d). For a small d it is nearly 100d.

    >>> round(percent_change(0.01), 3), round(percent_change(math.log(2)), 3)
    (1.005, 100.0)
    """
    return 100 * math.expm1(change_in_log)


def smearing_factor(antilogs: Sequence[float]) -> float:
    """Duan's factor, by which exp(x'b) is multiplied to predict y from a model of log y.

    There y = exp(x'β) exp(u), and though u has the mean 0, exp(u) has a mean above 1. If u is
    independent of x, that is one number for all rows, which the mean of the `antilogs` exp(e)
    estimates.

    >>> smearing_factor([2, 0.5])  # for the residuals ±log 2
    1.25
    """
    return math.fsum(antilog / len(antilogs) for antilog in antilogs)


def long_run_effect(direct: Number, fed_back: Number) -> Number:
    """How far y settles after a lasting rise of one in x, if earlier values of y are regressors.

    `direct` totals the coefficients of x and its lags, and `fed_back` those of y's lags. Once y has
    settled, it and all its lags have risen by one amount d, so d = direct + fed_back × d.

    >>> long_run_effect(direct=2, fed_back=0.5)  # 2 + 1 + ½ + …
    4.0
    """
    return direct / (1 - fed_back)


# Curves, and variables that enter several regressors.


class Curve(Protocol):
    """The mean of y as a function of the index. Every family is one."""

    def mean(self, index: float) -> float: ...
    def mean_derivatives(self, index: float) -> tuple[float, float]: ...
    def by_own_parameters(self, index: Sequence[float]) -> Sequence[tuple[Values, Values]]:
        """For each that it has, the derivatives of μ and of μ′ by it, in every row."""
        return ()


class StraightLine(Curve):
    """That of a linear model."""

    def mean(self, index: float) -> float:
        return index

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        return 1.0, 0.0


class Average(NamedTuple):
    """A mean over the rows, and its derivative by each coefficient."""

    value: Number
    gradient: Vector

    def __sub__(self, other: Average) -> Average:
        gradient = [mine - theirs for mine, theirs in zip(self.gradient, other.gradient)]
        return Average(self.value - other.value, gradient)


def _averages(X: Variables, factor: Column, weights: Values | None) -> list[Number]:
    """For each column, the mean of its product with the factor."""
    count = len(factor) if weights is None else column_of(weights).total()
    return [ratio(total, count) for total in products_with(X, factor, weights)]


def average_prediction(
    curve: Curve,
    X: Variables,
    b: Vector,
    weights: Values | None = None,
    offset: Values | Number = 0,
) -> Average:
    """The mean of μ(η). Its derivative by bⱼ is the mean of μ′(η)xⱼ.

    An `offset` is a part of the index that has no coefficient, such as the log of an exposure.

    >>> value, gradient = average_prediction(StraightLine(), X=[[1, 1], [0, 1]], b=[1, 2])
    >>> print(value, "|", *gradient)
    2 | 1 1/2
    """
    index = (combination(X, b) + offset).floats()
    slopes, _ = zip(*map(curve.mean_derivatives, index))
    own = [of_mean for of_mean, _ in curve.by_own_parameters(index)]
    means, ones = list(map(curve.mean, index)), Column.constant(1, len(index))
    value, *by_own = _averages([means, *own], ones, weights)
    return Average(value, [*_averages(X, column_of(slopes), weights), *by_own])


def average_marginal_effects(
    curve: Curve,
    X: Variables,
    b: Vector,
    rates: Iterable[Variables],
    weights: Values | None = None,
    offset: Values | Number = 0,
) -> list[Average]:
    """For each variable v, the mean of μ′(η)s. Its `rates` are the columns ∂xⱼ/∂v.

    A coefficient moves both factors, so the derivative by bⱼ is the mean of μ″ s xⱼ + μ′ ∂xⱼ/∂v.

    Take a logit whose index is η = −2 + 3v − v², on two rows, with v = 1 and v = 2. In both the
    index is 0, where the curve's slope is ¼. The index moves at the rate s = 3 − 2v, which is 1 in
    the first row and −1 in the second. So the effects are ¼ and −¼, and on average there is none.
    If the first row stands for three people, the average is (3 × ¼ − ¼)/4.

    >>> from pyreg.methods.families import Logit
    >>> X, b = [[1, 1], [1, 2], [1, 4]], [-2, 3, -1]  # the columns 1, v and v²
    >>> dX = [[0, 0], [1, 1], [2, 4]]  # their derivatives 0, 1 and 2v
    >>> [effect] = average_marginal_effects(Logit(), X, b, [dX])
    >>> print(effect.value, "|", *effect.gradient)
    0 | 0 1/4 3/4
    >>> print(average_marginal_effects(Logit(), X, b, [dX], weights=[3, 1])[0].value)
    1/8
    """
    index = (combination(X, b) + offset).floats()
    slopes, bends = map(column_of, zip(*map(curve.mean_derivatives, index)))
    own = [column_of(of_slope) for _, of_slope in curve.by_own_parameters(index)]
    effects = []
    for dX in rates:
        s = combination(dX, b)
        value, *by_own = _averages([slopes, *own], s, weights)
        through_index = _averages(X, bends * s, weights)
        through_rate = _averages(dX, slopes, weights)
        effects.append(Average(value, [*map(add, through_index, through_rate), *by_own]))
    return effects
