"""What does one sample say about the population?

Suppose that in the whole population, y = Xβ + u. The true coefficients β are what we want to know,
and the error u is all else that moves y. Our b only estimates β, and another sample would give
another b. Putting that y into the estimator b = (X'X)⁻¹X'y shows how far off it is:

    b = β + (X'X)⁻¹X'u.

Write E for a mean over all the samples that might have been drawn, and Var(b) for the matrix of
the coefficients' variances and covariances over them. The root of such a variance, as estimated, is
a standard error. Three assumptions each add a result.

    The errors have mean zero whatever X is.     Then E(b) = β, and b is called unbiased.
    They are uncorrelated, with one variance.    Then Var(b) = σ²(X'X)⁻¹.
    They are normal.                             Then (bⱼ − βⱼ) / its standard error is Student's t.

Under the first two, no unbiased estimator that is linear in y varies less: least squares is the
"best linear unbiased estimator". That is the Gauss–Markov theorem. In a large sample the third
result nearly holds without its assumption; only the prediction interval always needs normal errors.

Every test and interval below is that third result, rearranged. A test supposes a "null hypothesis"
about β, and rejects it if a sample like ours would then be too rare: rarer than a chosen level α.

Theory: proofs/test_unbiasedness.py, proofs/test_gauss_markov.py, proofs/test_inference.py.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from .distributions import ChiSquared, Distribution, FisherF, Normal, StudentT
from .elimination import PivotRule, largest_pivot, solve
from .errors import require_alpha, require_choice, require_level
from .exact import Number, logarithm, ratio, rounded, square_root
from .least_squares import Estimate
from .matrix import Matrix, Vector, dot
from .numeric.column import Column, Values, Variables, column_of
from .numeric.kernels import quadratic_forms
from .variation import error_variance

ALTERNATIVES = ("two-sided", "greater", "less")


def coefficient_covariance(fit: Estimate) -> Matrix:
    """V = σ̂²(X'X)⁻¹, the estimate of Var(b).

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

    The alternative is what holds otherwise: that the truth is greater, or less, or on either side.
    The p-value is the chance, under the null, of a statistic at least as far that way.

    >>> outcome = Outcome(1.0, StudentT(1), "two-sided")  # half of this t lies beyond ±1
    >>> round(outcome.p, 12), outcome.rejects(alpha=0.05)
    (0.5, False)
    """

    statistic: float
    distribution: Distribution
    alternative: str = "greater"

    @property
    def p(self) -> float:
        above = self.distribution.sf
        if self.alternative == "two-sided":
            return 2 * above(abs(self.statistic))
        if self.alternative == "less":  # only t and the normal are asked, and they are symmetric
            return above(-self.statistic)
        return above(self.statistic)

    def critical_value(self, alpha: float = 0.05) -> float:
        """Where the rejection region starts. A two-sided test puts α/2 in each tail."""
        require_alpha(alpha)
        size = self.distribution.isf(alpha / 2 if self.alternative == "two-sided" else alpha)
        return -size if self.alternative == "less" else size

    def rejects(self, alpha: float = 0.05) -> bool:
        """Whether the statistic is past the critical value, which is to say p < α."""
        require_alpha(alpha)
        return self.p < alpha


def t_distribution(df: float) -> Distribution:
    """Student's t. Its limit, the normal, serves estimators that are known only in large samples.

    >>> t_distribution(10), t_distribution(math.inf)
    (StudentT(10), Normal())
    """
    return Normal() if df == math.inf else StudentT(df)


def t_test(
    estimate: Number, variance: Number, df: float, null: Number = 0, alternative: str = "two-sided"
) -> Outcome:
    """t = (estimate − null value) / standard error.

    >>> outcome = t_test(estimate=7, variance=4, df=10, null=1)
    >>> outcome.statistic, round(outcome.critical_value(0.05), 3), outcome.rejects(0.05)
    (3.0, 2.228, True)
    """
    require_choice("alternative", alternative, ALTERNATIVES)
    t = (estimate - null) / square_root(variance)
    return Outcome(rounded(t), t_distribution(df), alternative)


def critical_t(df: float, level: float) -> Number:
    """The c for which Student's t lies between −c and c with probability `level`.

    >>> round(float(critical_t(df=1, level=0.5)), 12)
    1.0
    """
    require_level(level)
    return Fraction(t_distribution(df).isf((1 - level) / 2))


def confidence_intervals(
    estimates: Values, variances: Values, c: Number
) -> list[tuple[float, float]]:
    """Each estimate ± c standard errors: just the null values that the t test would not reject.

    >>> [(low, high)] = confidence_intervals([7], [4], critical_t(df=10, level=0.95))
    >>> round(low, 2), round(high, 2)
    (2.54, 11.46)
    """
    centres, margins = column_of(estimates), c * column_of(variances).roots()
    return list(zip((centres - margins).floats(), (centres + margins).floats()))


def covariance_of_combinations(V: Matrix, R: Matrix) -> Matrix:
    """Var(Rb) = RVR', if V is the covariance of b.

    >>> covariance_of_combinations(Matrix([[2, 1], [1, 3]]), R=Matrix([[1, -1]]))  # of b₀ − b₁
    Matrix([[3]])
    """
    return R @ (R @ V).T  # V is symmetric, so (RV)' is VR'


def squared_distance(d: Vector, V: Matrix, choose_pivot: PivotRule = largest_pivot) -> Number:
    """d'V⁻¹d: the squared length of d, counted in standard errors, if V is its covariance.

    >>> print(squared_distance([6, 2], Matrix([[4, 0], [0, 1]])))
    13
    """
    return dot(d, solve(V, d, choose_pivot))


def wald_statistic(
    b: Vector, V: Matrix, R: Matrix, r: Vector, choose_pivot: PivotRule = largest_pivot
) -> Number:
    """F for the q restrictions Rβ = r: how far Rb is from r, measured by its own covariance.

    Each row of R is one restriction: [0, 1, −1] with r = 0 says that β₁ = β₂.
    With d = Rb − r, F = d'(RVR')⁻¹d / q. For one restriction that is t².

    >>> print(wald_statistic([5, 7], Matrix([[9, 0], [0, 4]]), R=Matrix([[0, 1]]), r=[1]))
    9
    """
    d = [estimate - null for estimate, null in zip(R @ b, r)]
    return squared_distance(d, covariance_of_combinations(V, R), choose_pivot) / len(d)


def nested_f_statistic(restricted_ss: Number, residual_ss: Number, q: int, df: Number) -> Number:
    """The same F, from two fits: how much e'e rises per restriction imposed, in units of σ̂².

    >>> print(nested_f_statistic(restricted_ss=16, residual_ss=10, q=2, df=10))
    3
    """
    return ratio(restricted_ss - residual_ss, q) / error_variance(residual_ss, df)


def f_outcome(statistic: Number, q: int, df: float) -> Outcome:
    """Only a large F speaks against the restrictions, so its p-value is the upper tail.

    With infinite degrees of freedom σ² is as good as known, and qF is χ² with q.

    >>> round(f_outcome(3, q=2, df=2).p, 12)  # F(2, 2) has 1/(1 + x) above x
    0.25
    """
    if df == math.inf:
        return Outcome(rounded(q * statistic), ChiSquared(q))
    return Outcome(rounded(statistic), FisherF(q, df))


def mean_variances(V: Matrix, X: Variables) -> Column:
    """For the mean of y at each row x of X. Only b is uncertain, so the variance of x'b is x'Vx.

    >>> print(*mean_variances(Matrix([[5, -3], [-3, 3]]), Matrix([[1, 0], [1, 1], [1, 2]])))
    5 2 5
    """
    return quadratic_forms(X, V)


def prediction_variances(of_the_means: Values, of_the_errors: Values | Number) -> Column:
    """For one new y at each row. It brings an error of its own, which adds σ̂² however large n is.

    >>> print(*prediction_variances([5, 2, 5], 6))
    11 8 11
    """
    return column_of(of_the_means) + of_the_errors


# Which of several models of the same y is best? R² never favours the smaller. AIC and BIC can.


def log_likelihood(n: int, residual_ss: Number) -> float:
    """The log of the sample's density under normal errors, at its highest.

    Each row has the density exp(−e²/(2σ²)) / √(2πσ²), so their logs add up to
    −(n log(2πσ²) + e'e/σ²) / 2. That is highest at the least-squares b, and at σ² = e'e / n.

    >>> round(log_likelihood(n=2, residual_ss=2), 4)  # −(log 2π + 1)
    -2.8379
    """
    return -n / 2 * (math.log(2 * math.pi) + logarithm(ratio(residual_ss, n)) + 1)


def aic(log_likelihood: float, parameters: int) -> float:
    """Akaike's criterion: the lack of fit, plus a charge for each parameter. Lower is better.

    >>> aic(-10.0, parameters=3)
    26.0
    """
    return -2 * log_likelihood + 2 * parameters


def bic(log_likelihood: float, parameters: int, n: int) -> float:
    """Schwarz's criterion. Its charge grows with n, so it prefers smaller models than AIC does.

    >>> round(bic(-10.0, parameters=3, n=100), 2)
    33.82
    """
    return -2 * log_likelihood + math.log(n) * parameters
