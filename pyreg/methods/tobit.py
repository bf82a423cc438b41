"""What if y piles up at a limit, as hours of work do at zero?

Least squares would flatten the slope, whether it kept those rows or dropped them. Tobin supposed
that a latent y* = x'β + u follows the line, with a normal u whose standard deviation is σ. We see
y* itself between the limits. Beyond one we see only the limit, and the row is called censored.

Take Olsen's parameters γ = β/σ and τ = 1/σ, and give each row the index η = x'γ − τy. With φ and Φ
for the normal's density and area, a row's log-probability is

    log Φ(−η) at the left limit,   log Φ(η) at the right,   log φ(η) + log τ between them.

But for log τ, that is an index model with −y as one more regressor. And the terms log τ are those
of one more row, whose index is τ alone and which counts once for each uncensored row. Every part
is concave, so Newton's method climbs to the only peak just as it did for a probit.

A coefficient is an effect on y*. That on the mean of y is smaller: it is β times the chance that
the row is not censored.

Theory: proofs/test_tobit.py.

Two of these six rows are at the limit. Least squares finds a slope of 0.96, and Tobit more.

>>> from pyreg.methods.likelihood import maximum_likelihood
>>> line = Regression([[1, 1, 1, 1, 1, 1], [0, 1, 2, 3, 4, 5]], [0, 0, 2, 1, 4, 4.5])
>>> top = maximum_likelihood(*olsen_rows(line, Censored(left=0)))
>>> estimates, _ = in_own_units(top.b)
>>> [round(float(value), 3) for value in estimates]  # the intercept, the slope and σ
[-1.722, 1.281, 0.829]
"""

from __future__ import annotations

from fractions import Fraction
from math import inf, log

from ..distributions import normal_density
from ..exact import square_root
from ..matrix import Matrix, Vector
from ..numeric.column import Column, column_of
from ..numeric.laws.far_tails import (
    LOG_ROOT_TWO_PI,
    density_over_area,
    log_normal_area,
    normal_area as area,
)
from .families import Floats, Law
from .likelihood import Point
from .marginal_effects import Curve
from .regression import Regression
from .weights import weighted_mean, weighted_total

ROW_OF_TAU = 1e308  # in place of a y, this marks the added row


class Censored(Law):
    """The three kinds of row, and the added one."""

    name = "Tobit"
    safe_step = 1e-6  # since even a short step might take τ below zero

    def __init__(self, left: float = -inf, right: float = inf) -> None:
        self.left, self.right = left, right
        self.values = f"within the limits left={left:.15g} and right={right:.15g}"

    def accepts(self, y: float) -> bool:
        return self.left <= y <= self.right

    def best_direction(self, y: float) -> int:
        """−1 at the left limit, +1 at the right, and 0 between them."""
        return (y == self.right) - (y == self.left)

    def log_probability(self, y: float, index: float) -> float:
        if y == ROW_OF_TAU:
            return log(index) if index > 0 else -inf
        side = self.best_direction(y)
        return log_normal_area(side * index) if side else -index * index / 2 - LOG_ROOT_TWO_PI

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, curvatures = [], []
        for value, eta in zip(y, index):
            if value == ROW_OF_TAU:
                r, w = 1 / eta, 1 / eta**2
            elif side := self.best_direction(value):  # as in a probit
                r = side * density_over_area(side * eta)
                w = r * (r + eta)
            else:
                r, w = -eta, 1.0
            scores.append(r)
            curvatures.append(w)
        return scores, curvatures


def olsen_rows(line: Regression, law: Censored) -> tuple[Law, list[Column], Floats, Floats, Point]:
    """The index model's law, X, y and weights, and a start from least squares on the same data.

    With s for that line's σ, the added row's index is sτ. That frees it of the units of y, and
    changes L only by a constant.
    """
    s = float(square_root(weighted_mean(line.residuals * line.residuals, line.weights)))
    y = line.y.floats()
    weights = [1.0] * len(y) if line.weights is None else line.weights.floats()
    uncensored = weighted_total([not law.best_direction(value) for value in y], weights)
    X = [*(x.with_row(0) for x in line.X), column_of([*-line.y, Fraction(s)])]
    theta = [*(float(slope) / s for slope in line.b), 1 / s]
    start = Point(theta, [*(-e / s for e in line.residuals.floats()), 1.0])
    return law, X, [*y, ROW_OF_TAU], [*weights, uncensored], start


def in_own_units(theta: Vector) -> tuple[Vector, Matrix]:
    """β = γ/τ and σ = 1/τ, with J for their derivatives by γ and τ.

    If V is the inverse of the curvature at the top, their variance is JVJ' by the delta method.
    """
    *gamma, tau = theta
    estimates = [*(value / tau for value in gamma), 1 / tau]
    rows = zip(Matrix.identity(len(theta)), estimates)
    return estimates, Matrix(
        [*(one / tau for one in row[:-1]), -value / tau] for row, value in rows
    )


class CensoredMean(Curve):
    """E(y) as a curve of m = x'β. With a and b for the limits' distances from m in units of σ,

        E(y) = left Φ(a) + right Φ(−b) + m (Φ(b) − Φ(a)) + σ (φ(a) − φ(b))

    Its derivative by m is Φ(b) − Φ(a), and that by σ is φ(a) − φ(b).

    >>> round(CensoredMean(Censored(left=0), sigma=1).mean(0), 4)  # φ(0)
    0.3989
    """

    def __init__(self, law: Censored, sigma: float) -> None:
        self.left, self.right, self.sigma = law.left, law.right, sigma

    def mean(self, index: float) -> float:
        a, b = self._distances(index)
        below, above = area(a), area(-b)
        at_limits = (self.left * below if below else 0) + (self.right * above if above else 0)
        chance, _ = self.mean_derivatives(index)
        return at_limits + index * chance + self.sigma * (normal_density(a) - normal_density(b))

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        a, b = self._distances(index)
        chance = area(-a) - area(-b) if a > 0 else area(b) - area(a)  # small tails keep digits
        return chance, (normal_density(a) - normal_density(b)) / self.sigma

    def by_own_parameters(self, index: Floats) -> list[tuple[Floats, Floats]]:
        of_mean, of_slope = [], []
        for a, b in map(self._distances, index):
            of_mean.append(normal_density(a) - normal_density(b))
            of_slope.append((a * normal_density(a) - b * normal_density(b)) / self.sigma)
        return [(of_mean, of_slope)]

    def _distances(self, index: float) -> tuple[float, float]:
        """A hundred σ away, a limit is as good as none."""
        a, b = (self.left - index) / self.sigma, (self.right - index) / self.sigma
        return min(max(a, -100.0), 100.0), min(max(b, -100.0), 100.0)
