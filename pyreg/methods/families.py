"""What if y is a yes or no, or a count?

A straight line would predict probabilities above 1 and counts below 0. So keep the line, call it
the index η = x'β, and let the mean of y be a curve μ(η) that stays within bounds.

A family is such a curve, with a law that says how probable a row's y is, given its index. Call the
logarithm of that probability ℓ(η). Its derivative ℓ′ is the row's score, and −ℓ″ its curvature. The
curvature's mean over the values that y might take is the row's information, which is also the
variance of its score. The next chapter needs no more, so a family of your own will run there too.

Exponentials are irrational, so these formulas run on floats. Each is arranged to keep its digits
in the tails: 1 − p is never found by subtraction, nor log p from a p that has underflowed.
In them `log1p(x)` is log(1 + x).

Theory: proofs/test_likelihood.py.

At an index of 0, a logit gives even odds. If y is then 1, it had the probability ½. Its score of ½
says that a higher index would have made it more probable.

>>> logit = Logit()
>>> logit.mean(0), round(exp(logit.log_probability(y=1, index=0)), 12)
(0.5, 0.5)
>>> logit.scores_and_curvatures(y=[1, 0], index=[0, 0])
([0.5, -0.5], [0.25, 0.25])
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import exp, log, log1p
from typing import TypeAlias

from ..distributions import Normal, normal_density
from ..numeric.laws.far_tails import (
    LARGE_COUNT,
    density_over_area,
    log_normal_area,
    log_probability_of_large_count,
    normal_area,
)
from ..numeric.tolerances import SAFE_STEP
from .marginal_effects import Curve
from .weights import weighted_total

Floats: TypeAlias = Sequence[float]  # one for each row
_LARGEST_EXPONENT = 709.0  # past which exp overflows


class Law(ABC):
    """How probable a row's y is, given its index. The search for the maximum needs no more."""

    name: str
    formulas: Sequence[str] = ()  # its μ, the sum L of its ℓ, its score r and curvature w
    values = "a number"  # which y it accepts
    safe_step = SAFE_STEP  # in an index, over which a parabola is sure to be a good guide

    def accepts(self, y: float) -> bool:
        return True

    @abstractmethod
    def log_probability(self, y: float, index: float) -> float:
        """ℓ(η)."""

    @abstractmethod
    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        """ℓ′(η) and −ℓ″(η) in each row."""

    def scores_and_information(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        """ℓ′(η) and the expected −ℓ″(η): just the same, unless the curvature depends on y."""
        return self.scores_and_curvatures(y, index)

    def best_direction(self, y: float) -> int:
        """+1 or −1 if ℓ rises for ever as η goes up or down, and 0 if it has a peak."""
        return 0


class Family(Law, Curve):
    """A law with its curve: all that a fit needs to know of a model, in words and in formulas."""

    unit = "amount"  # of its mean: or "probability", or "count"
    exp_of_index = ""  # "odds" or "mean", if exp(η) is that, so that exp(β) multiplies it

    @abstractmethod
    def mean(self, index: float) -> float:
        """μ(η)."""

    @abstractmethod
    def mean_derivatives(self, index: float) -> tuple[float, float]:
        """μ′(η) and μ″(η)."""

    @abstractmethod
    def index_for(self, mean: float) -> float:
        """The η at which μ(η) is this mean. It is called the link function."""

    def residual(self, y: float, index: float) -> float:
        return y - self.mean(index)


class Binary(Family):
    """y is 1 with the probability μ(η), which rises from 0 to 1. Otherwise y is 0.

    If y is the share of ones in a group, then ℓ = y log μ + (1 − y) log(1 − μ) is the mean of its
    members' ℓ. With the group's size for a weight, the one row counts for them all.
    """

    values, unit = "0 or 1", "probability"
    takes_shares = False  # unless its formulas are written for them

    def accepts(self, y: float) -> bool:
        return 0 <= y <= 1 if self.takes_shares else y in (0, 1)

    def scores_and_information(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        """The score is μ′/μ or else −μ′/(1 − μ). Its variance is minus the product of the two."""
        if_one, _ = self.scores_and_curvatures([1] * len(y), index)
        if_zero, _ = self.scores_and_curvatures([0] * len(y), index)
        scores = [share * one + (1 - share) * zero for share, one, zero in zip(y, if_one, if_zero)]
        return scores, [-one * zero for one, zero in zip(if_one, if_zero)]

    def residual(self, y: float, index: float) -> float:
        return exp(self.log_probability(0, index)) if y == 1 else y - self.mean(index)

    def best_direction(self, y: float) -> int:
        return (y == 1) - (y == 0)

    def share_correct(self, y: Floats, index: Floats, weights: Floats | None = None) -> float:
        """Predict 1 where its probability is above ½. How often is that right?

        Judge it against always guessing the commoner outcome, which does well when events are rare.

        >>> Logit().share_correct(y=[1, 1, 0, 0], index=[2, -1, -1, -3])
        0.75
        """
        even = self.index_for(0.5)
        is_right = [share if eta > even else 1 - share for share, eta in zip(y, index)]
        return weighted_total(is_right, weights) / weighted_total([1] * len(y), weights)


class Logit(Binary):
    """The index is the log of the odds that y is 1:

        P(y = 1) = 1/(1 + exp(−η))

    Call that p, and let q = 1 − p. The slope μ′ is pq. So ℓ′ = y − p, and −ℓ″ = pq whatever y is.

    >>> Logit().log_probability(y=0, index=1000)
    -1000.0
    """

    name, exp_of_index, values, takes_shares = "Logit", "odds", "from 0 to 1", True
    formulas = (
        "P(y = 1) = μ = 1 / (1 + exp(−η))",
        "L = Σ [y log μ + (1 − y) log(1 − μ)]",
        "r = y − μ,  w = μ(1 − μ)",
    )

    def mean(self, index: float) -> float:
        return 1 / (1 + exp(-index)) if index > -_LARGEST_EXPONENT else exp(index)

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        p, q = self.mean(index), self.mean(-index)
        return p * q, p * q * (q - p)

    def index_for(self, mean: float) -> float:
        return log(mean) - log1p(-mean)

    def log_probability(self, y: float, index: float) -> float:
        # Both are yη − log(1 + exp(η)). The first cannot overflow when η is far above zero.
        return (y - 1) * index - log1p(exp(-index)) if index > 0 else y * index - log1p(exp(index))

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, curvatures = [], []
        for outcome, eta in zip(y, index):
            odds = exp(eta if eta < _LARGEST_EXPONENT else _LARGEST_EXPONENT)
            q = 1.0 / (1.0 + odds)
            p = odds * q
            scores.append(outcome * q - (1.0 - outcome) * p)
            curvatures.append(p * q)
        return scores, curvatures

    scores_and_information = scores_and_curvatures


class Probit(Binary):
    """y is 1 when η plus a standard normal error is above zero. With Φ for the normal area below,

        P(y = 1) = Φ(η)

    So ℓ = log Φ(t), where t is η if y is 1, and −η if y is 0. Its derivative by t is λ = φ(t)/Φ(t),
    with φ for the normal density. As φ′ = −tφ, its curvature is λ(λ + t), which depends on y.

    >>> round(Probit().mean(1.96), 3)
    0.975
    >>> round(Probit().log_probability(y=0, index=100))  # about −η²/2
    -5006
    """

    name, values, takes_shares = "Probit", "from 0 to 1", True
    formulas = (
        "P(y = 1) = μ = Φ(η)",
        "L = Σ [y log μ + (1 − y) log(1 − μ)]",
        "r = (y − μ) φ(η) / (μ(1 − μ)),  w = −∂r/∂η",
        "The expected w is φ(η)² / (μ(1 − μ)).",
    )

    def mean(self, index: float) -> float:
        return normal_area(index)

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        return normal_density(index), -index * normal_density(index)

    def index_for(self, mean: float) -> float:
        return Normal().ppf(mean)

    def log_probability(self, y: float, index: float) -> float:
        return sum(part * log_normal_area(t) for part, t in [(y, index), (1 - y, -index)] if part)

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, curvatures = [], []
        for outcome, eta in zip(y, index):
            up = density_over_area(eta) if outcome > 0 else 0.0
            down = density_over_area(-eta) if outcome < 1 else 0.0
            scores.append(outcome * up - (1 - outcome) * down)
            curvatures.append(outcome * up * (up + eta) + (1 - outcome) * down * (down - eta))
        return scores, curvatures


class Poisson(Family):
    """The mean of a count is exp(η), so that a coefficient is a proportional change. Its law is

        P(y) = μʸ exp(−μ)/y!

    So ℓ′ = y − μ, and −ℓ″ = μ whatever y is.

    >>> Poisson().scores_and_curvatures(y=[0, 3], index=[0, 0])
    ([-1.0, 2.0], [1.0, 1.0])
    >>> round(exp(Poisson().log_probability(y=2, index=0)), 4)  # 1/(2e)
    0.1839
    """

    name, values, unit, exp_of_index = "Poisson", "0 or more", "count", "mean"
    formulas = ("E(y) = μ = exp(η)", "L = Σ [y η − μ − log y!]", "r = y − μ,  w = μ")

    def accepts(self, y: float) -> bool:
        """Fractions pass: the estimates need only the mean to be right, whatever y is."""
        return y >= 0

    def mean(self, index: float) -> float:
        return exp(index) if index < _LARGEST_EXPONENT else math.inf

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        return self.mean(index), self.mean(index)

    def index_for(self, mean: float) -> float:
        return log(mean)

    def log_probability(self, y: float, index: float) -> float:
        """yη − μ − log y!. For a large y those terms nearly cancel, and another form is needed."""
        if y >= LARGE_COUNT and index < _LARGEST_EXPONENT:
            return log_probability_of_large_count(y, index)
        return y * index - self.mean(index) - math.lgamma(y + 1)

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        means = list(map(self.mean, index))
        return [count - mean for count, mean in zip(y, means)], means

    def best_direction(self, y: float) -> int:
        return 0 if y else -1

    def dispersion(self, y: Floats, means: Floats, df: int, weights: Floats | None = None) -> float:
        """Σ(y − μ)²/μ over its degrees of freedom. By this law Var(y) = μ, which gives about 1.

        Most real counts vary more. Then b still closes in on β as n grows, but the classical
        standard errors are too small, by about the root of this factor.

        >>> Poisson().dispersion(y=[0, 4], means=[2, 2], df=1)
        4.0
        """
        # Dividing first keeps the square of a huge count from overflowing.
        squares = [(count - mu) / mu * (count - mu) if mu else 0 for count, mu in zip(y, means)]
        return weighted_total(squares, weights) / df
