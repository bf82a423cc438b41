"""What if y is a yes or no, or a count?

A straight line would predict probabilities above 1 and counts below 0. So keep the line, call it
the index η = x'β, and let the mean of y be a curve μ(η) that stays within bounds:

    logit      P(y = 1) = 1/(1 + exp(−η)), so that η is the log of the odds;
    probit     P(y = 1) = Φ(η), the normal area below η;
    Poisson    E(y) = exp(η), so that a coefficient is a proportional change.

Each of these families also says how probable a row's y is, given its index. Call the logarithm of
that probability ℓ(η). Its derivative ℓ′ is the row's score, and −ℓ″ its curvature. The curvature's
mean over the values that y might take is the row's information, which is also the variance of its
score. The next chapter needs no more.

Exponentials are irrational, so these formulas run on floats. Each is arranged to keep its digits
in the tails: 1 − p is never found by subtraction, nor log p from a p that has underflowed.
In them `log1p(x)` is log(1 + x).

Theory: proofs/test_likelihood.py.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import exp, log, log1p
from typing import TypeAlias

from ..distributions import Normal
from ..numeric.laws.large_counts import LARGE_COUNT, log_probability_of_large_count
from ..numeric.laws.normal_tails import (
    density_over_area,
    log_normal_area,
    normal_area,
    normal_density,
)

Floats: TypeAlias = Sequence[float]  # one for each row
_LARGEST_EXPONENT = 709.0  # past which exp overflows


class Family(ABC):
    """What each of the three must say."""

    name: str
    unit = "level"
    exp_of_index = ""

    @abstractmethod
    def mean(self, index: float) -> float:
        """μ(η)."""

    @abstractmethod
    def mean_derivatives(self, index: float) -> tuple[float, float]:
        """μ′(η) and μ″(η)."""

    @abstractmethod
    def index_for(self, mean: float) -> float:
        """The η at which μ(η) is this mean. It is called the link function."""

    @abstractmethod
    def log_probability(self, y: float, index: float) -> float:
        """ℓ(η)."""

    @abstractmethod
    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        """ℓ′(η) and −ℓ″(η) in each row."""

    def scores_and_information(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        """ℓ′(η) and the expected −ℓ″(η): just the same, unless the curvature depends on y."""
        return self.scores_and_curvatures(y, index)

    @abstractmethod
    def best_direction(self, y: float) -> int:
        """+1 or −1 if ℓ rises for ever as η goes up or down, and 0 if it has a peak."""


class Binary(Family):
    """y is 0 or 1. The curve is symmetric, so P(y = 0) = 1 − μ(η) = μ(−η).

    One formula therefore serves both: ℓ = log μ(t), where t is η if y is 1, and −η if y is 0.
    """

    unit = "probability"

    def best_direction(self, y: float) -> int:
        return 1 if y else -1


class Logit(Binary):
    """With p = μ(η) and q = 1 − p, the slope μ′ is pq. So ℓ′ = y − p, and −ℓ″ = pq whatever y is.

    >>> Logit().scores_and_curvatures(y=[1, 0], index=[0, 0])
    ([0.5, -0.5], [0.25, 0.25])
    >>> Logit().log_probability(y=0, index=1000)
    -1000.0
    """

    name, exp_of_index = "Logit", "odds"

    def mean(self, index: float) -> float:
        return 1 / (1 + exp(-index)) if index > -_LARGEST_EXPONENT else exp(index)

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        p, q = self.mean(index), self.mean(-index)
        return p * q, p * q * (q - p)

    def index_for(self, mean: float) -> float:
        return log(mean) - log1p(-mean)

    def log_probability(self, y: float, index: float) -> float:
        t = index if y else -index
        # Both are −log(1 + exp(−t)). The second cannot overflow when t is far below zero.
        return -log1p(exp(-t)) if t > 0 else t - log1p(exp(t))

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, curvatures = [], []
        for outcome, eta in zip(y, index):
            odds = exp(eta if eta < _LARGEST_EXPONENT else _LARGEST_EXPONENT)
            q = 1.0 / (1.0 + odds)
            p = odds * q
            scores.append(q if outcome else -p)
            curvatures.append(p * q)
        return scores, curvatures


class Probit(Binary):
    """y is 1 when η plus a standard normal error is above zero.

    So ℓ = log Φ(t). Its derivative by t is λ(t) = φ(t)/Φ(t), where φ is the normal density. As
    φ′ = −tφ, its curvature is λ(λ + t). That depends on y. On average it is λ(η)λ(−η).

    >>> round(Probit().mean(1.96), 3)
    0.975
    >>> round(Probit().log_probability(y=0, index=100))  # about −η²/2
    -5006
    """

    name = "Probit"

    def mean(self, index: float) -> float:
        return normal_area(index)

    def mean_derivatives(self, index: float) -> tuple[float, float]:
        return normal_density(index), -index * normal_density(index)

    def index_for(self, mean: float) -> float:
        return Normal().ppf(mean)

    def log_probability(self, y: float, index: float) -> float:
        return log_normal_area(index if y else -index)

    def scores_and_curvatures(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, curvatures = [], []
        for outcome, eta in zip(y, index):
            t = eta if outcome else -eta
            slope = density_over_area(t)
            scores.append(slope if outcome else -slope)
            curvatures.append(slope * (slope + t))
        return scores, curvatures

    def scores_and_information(self, y: Floats, index: Floats) -> tuple[Floats, Floats]:
        scores, information = [], []
        for outcome, eta in zip(y, index):
            if_one, if_zero = density_over_area(eta), density_over_area(-eta)
            scores.append(if_one if outcome else -if_zero)
            information.append(if_one * if_zero)
        return scores, information


class Poisson(Family):
    """A count y has the probability μʸ exp(−μ)/y!. So ℓ′ = y − μ, and −ℓ″ = μ whatever y is.

    >>> Poisson().scores_and_curvatures(y=[0, 3], index=[0, 0])
    ([-1.0, 2.0], [1.0, 1.0])
    >>> round(exp(Poisson().log_probability(y=2, index=0)), 4)  # 1/(2e)
    0.1839
    """

    name, unit, exp_of_index = "Poisson", "count", "mean"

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
