"""What does one sample say about the population?

Another sample would give another b. Putting y = Xβ + u into the estimator shows by how much:

    b = β + (X'X)⁻¹X'u.

If the errors have mean zero whatever X is, b is centred on β. If they are also uncorrelated, with
one variance σ², then Var(b) = σ²(X'X)⁻¹. If they are also normal, an estimate's distance from the
truth, counted in standard errors, follows Student's t. In a large sample it nearly does anyway;
only the prediction interval always needs normal errors. Every test and interval below is that one
fact, rearranged.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from .distributions import Distribution, FisherF, StudentT
from .elimination import PivotRule, largest_pivot, solve
from .errors import require_alpha, require_choice, require_level
from .exact import Number, logarithm, ratio, rounded, square_root
from .least_squares import Estimate
from .matrix import Matrix, Vector, dot, quadratic_form
from .variation import error_variance

ALTERNATIVES = ("two-sided", "greater", "less")


def coefficient_covariance(fit: Estimate) -> Matrix:
    """V = σ̂²(X'X)⁻¹, the estimate of Var(b).

    Theory: proofs/test_variance.py.

    >>> coefficient_covariance(Estimate([1, 2], Matrix([[5, -3], [-3, 3]]), 8, df_residual=4))
    Matrix([[10, -6], [-6, 6]])
    """
    V: Matrix = error_variance(fit.residual_ss, fit.df_residual) * fit.XtX_inverse
    return V


def standard_error(variance: Number) -> float:
    """The root of an estimate's variance. Those of the coefficients lie on V's diagonal.

    >>> standard_error(9)
    3.0
    """
    return rounded(square_root(variance))


class Outcome(NamedTuple):
    """A statistic, set against the distribution that it has if the null hypothesis is true.

    >>> outcome = Outcome(1.0, StudentT(1), "two-sided")  # half of this t lies beyond ±1
    >>> round(outcome.p, 12), outcome.rejects(alpha=0.05)
    (0.5, False)
    """

    statistic: float
    distribution: Distribution
    alternative: str = "greater"

    @property
    def p(self) -> float:
        """The chance, under the null, of a statistic at least as far towards the alternative."""
        above = self.distribution.sf
        if self.alternative == "two-sided":
            return 2 * above(abs(self.statistic))
        return above(self.statistic if self.alternative == "greater" else -self.statistic)

    def critical_value(self, alpha: float = 0.05) -> float:
        """Where the rejection region starts. A two-sided test puts α/2 in each tail."""
        require_alpha(alpha)
        size = self.distribution.isf(alpha / 2 if self.alternative == "two-sided" else alpha)
        return -size if self.alternative == "less" else size

    def rejects(self, alpha: float = 0.05) -> bool:
        """Whether the statistic is past the critical value, which is to say p < α."""
        require_alpha(alpha)
        return self.p < alpha


def t_test(
    estimate: Number, variance: Number, df: float, null: Number = 0, alternative: str = "two-sided"
) -> Outcome:
    """t = (estimate − null value) / standard error.

    Theory: proofs/test_inference.py.

    >>> outcome = t_test(estimate=7, variance=4, df=10, null=1)
    >>> outcome.statistic, round(outcome.critical_value(0.05), 3), outcome.rejects(0.05)
    (3.0, 2.228, True)
    """
    require_choice("alternative", alternative, ALTERNATIVES)
    return Outcome(rounded((estimate - null) / square_root(variance)), StudentT(df), alternative)


def critical_t(df: float, level: float) -> Number:
    """The c for which Student's t lies between −c and c with probability `level`.

    >>> round(float(critical_t(df=1, level=0.5)), 12)
    1.0
    """
    require_level(level)
    return Fraction(StudentT(df).isf((1 - level) / 2))


def confidence_interval(estimate: Number, variance: Number, c: Number) -> tuple[float, float]:
    """estimate ± c standard errors: just the null values that the t test would not reject.

    Theory: proofs/test_inference.py.

    >>> [round(end, 2) for end in confidence_interval(7, 4, critical_t(df=10, level=0.95))]
    [2.54, 11.46]
    """
    margin = c * square_root(variance)
    return rounded(estimate - margin), rounded(estimate + margin)


def squared_distance(d: Vector, V: Matrix, choose_pivot: PivotRule = largest_pivot) -> Number:
    """d'V⁻¹d: the squared length of d, counted in standard errors, if V is its covariance.

    >>> print(squared_distance([6, 2], Matrix([[4, 0], [0, 1]])))
    13
    """
    return dot(d, solve(V, d, choose_pivot))


def wald_statistic(b: Vector, V: Matrix, R: Matrix, r: Vector) -> Number:
    """F for the q restrictions Rβ = r: how far Rb is from r, measured by its own covariance.

    With d = Rb − r, F = d'(RVR')⁻¹d / q. For one restriction that is t².

    Theory: proofs/test_inference.py.

    >>> print(wald_statistic([5, 7], Matrix([[9, 0], [0, 4]]), R=Matrix([[0, 1]]), r=[1]))
    9
    """
    d = [estimate - null for estimate, null in zip(R @ b, r)]
    return squared_distance(d, R @ V @ R.T) / len(d)


def nested_f_statistic(restricted_ss: Number, residual_ss: Number, q: int, df: Number) -> Number:
    """The same F, from two fits: how much e'e rises per restriction imposed, in units of σ̂².

    Theory: proofs/test_inference.py.

    >>> print(nested_f_statistic(restricted_ss=16, residual_ss=10, q=2, df=10))
    3
    """
    return ratio(restricted_ss - residual_ss, q) / error_variance(residual_ss, df)


def f_outcome(statistic: Number, q: int, df: float) -> Outcome:
    """Only a large F speaks against the restrictions, so its p-value is the upper tail.

    >>> round(f_outcome(3, q=2, df=2).p, 12)
    0.25
    """
    return Outcome(rounded(statistic), FisherF(q, df))


def mean_interval(fit: Estimate, x: Vector, level: float = 0.95) -> tuple[float, float]:
    """For the mean of y at the point x. Only b is uncertain, so the variance is x'Vx.

    Theory: proofs/test_inference.py.

    >>> fit = Estimate(b=[10], XtX_inverse=Matrix([[ratio(1, 3)]]), residual_ss=6, df_residual=2)
    >>> [round(end, 1) for end in mean_interval(fit, [1])]
    [5.7, 14.3]
    """
    variance = quadratic_form(coefficient_covariance(fit), x)
    return confidence_interval(dot(x, fit.b), variance, critical_t(fit.df_residual, level))


def prediction_interval(fit: Estimate, x: Vector, level: float = 0.95) -> tuple[float, float]:
    """For one new y at x. It brings an error of its own, which adds σ̂² however large n is.

    Theory: proofs/test_inference.py.

    >>> fit = Estimate(b=[10], XtX_inverse=Matrix([[ratio(1, 3)]]), residual_ss=6, df_residual=2)
    >>> [round(end, 1) for end in prediction_interval(fit, [1])]
    [1.4, 18.6]
    """
    own_error = error_variance(fit.residual_ss, fit.df_residual)
    variance = quadratic_form(coefficient_covariance(fit), x) + own_error
    return confidence_interval(dot(x, fit.b), variance, critical_t(fit.df_residual, level))


def log_likelihood(n: int, residual_ss: Number) -> float:
    """The log of the sample's density under normal errors, at its highest: b and σ² = e'e / n.

    AIC and BIC choose among models by this number, less a charge for each parameter.

    >>> round(log_likelihood(2, 2), 4)
    -2.8379
    """
    return -n / 2 * (math.log(2 * math.pi) + logarithm(ratio(residual_ss, n)) + 1)
