"""The exact answer to a problem, and how far from it honest work in floats may land.

Working in floats is like solving exactly with an X'X that is wrong by a few roundings of its
largest entries. The solution magnifies that by the condition number of X'X, which is at most
trace(X'X) × trace((X'X)⁻¹). Call the magnified relative error ε. Then, with |y| = √(y'y),

    bⱼ                is wrong by at most   ε |y| √(X'X)⁻¹ⱼⱼ,
    a fitted value                          ε |y|,
    a sum of squares                        ε y'y,

and the other tolerances follow from these. They suit the normal equations and one-pass formulas
such as e'e = y'y − b'X'y, which are the least accurate of the honest methods.
"""

from __future__ import annotations

import math
import sys

from ..descriptive import centred_products
from ..elimination import determinant
from ..errors import CollinearityError
from ..exact import exact
from ..inference import coefficient_covariance, standard_error, t_test
from ..least_squares import least_squares
from ..matrix import Matrix
from ..moments import sums_of_products
from ..variation import Variation
from .problems import Problem

# Every quantity is a list, with one entry if it is a single number.
Quantities = dict[str, list[float]]

# A sum of n terms is rounded n times. This many more roundings are allowed for the solution.
_ROUNDINGS_IN_SOLVING = 30
# A tail area comes from a series or a quadrature that is cut short, so it is not held to ε.
_ERROR_OF_A_TAIL_AREA = 1e-6
# If rounding can move e'e by more than this share, honest code may fail outright.
_MOST_ERROR_IN_RESIDUAL_SS = 0.1
# Past this condition number, some libraries take X for rank-deficient and drop a direction.
_MOST_CONDITION = 1e12


class Truth:
    """The chapters' answer to a problem, as `values` and their `tolerances`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.n, self.k = len(problem.y), len(problem.xs)
        X, y = Matrix(map(exact, problem.X)), exact(problem.y)
        self.sums = sums_of_products(X, y)
        self.estimate = least_squares(self.sums)
        b, df = self.estimate.b, self.estimate.df_residual
        if not self.estimate.residual_ss:
            raise CollinearityError("The response is a combination of the regressors.")

        total_ss = centred_products(self.n, sum(y), sum(y), self.sums.yty)
        self.variation = Variation(total_ss, self.estimate.residual_ss, self.k, df)
        variances = coefficient_covariance(self.estimate).diagonal
        tests = [t_test(estimate, variance, df) for estimate, variance in zip(b, variances)]
        fitted = X @ b
        self.values: Quantities = {
            "coef": [float(value) for value in b],
            "fitted": [float(value) for value in fitted],
            "residuals": [float(actual - value) for actual, value in zip(y, fitted)],
            "sigma": [standard_error(self.variation.error_variance)],
            "se": [standard_error(variance) for variance in variances],
            "t": [test.statistic for test in tests],
            "p": [test.p for test in tests],
            "r2": [float(self.variation.r2)],
            "adj_r2": [float(self.variation.adj_r2)],
            "f": [float(self.variation.f)],
        }
        inverse = self.estimate.XtX_inverse
        self.condition = float(sum(self.sums.XtX.diagonal) * sum(inverse.diagonal))
        epsilon = self._magnified_rounding()
        self.error_in_a_sum_of_squares = epsilon * float(self.sums.yty)
        self.relative_error = self.error_in_a_sum_of_squares / float(self.estimate.residual_ss)
        self.tolerances = self._tolerances(epsilon * math.sqrt(self.sums.yty))

    def _magnified_rounding(self) -> float:
        """ε. An inverse by cofactors loses as many digits as cancel in the determinant."""
        cancellation = math.prod(self.sums.XtX.diagonal) / determinant(self.sums.XtX)
        rounding = (self.n + _ROUNDINGS_IN_SOLVING) * sys.float_info.epsilon
        return rounding * (self.condition + float(cancellation))

    def _tolerances(self, in_a_row: float) -> Quantities:
        df = self.estimate.df_residual
        [sigma], [f] = self.values["sigma"], self.values["f"]
        in_a_ratio = 2 * self.relative_error  # of two numbers, each as uncertain as e'e
        in_t = [in_a_row / sigma + in_a_ratio * abs(t) for t in self.values["t"]]
        return {
            "coef": [in_a_row * math.sqrt(entry) for entry in self.estimate.XtX_inverse.diagonal],
            "fitted": [in_a_row] * self.n,
            "residuals": [in_a_row] * self.n,
            "sigma": [self.relative_error * sigma],
            "se": [in_a_ratio * se for se in self.values["se"]],
            "t": in_t,
            "p": [error + _ERROR_OF_A_TAIL_AREA for error in in_t],  # p moves more slowly than t
            "r2": [in_a_ratio],
            "adj_r2": [in_a_ratio * (self.n - 1) / df],
            "f": [in_a_ratio * (f + df / self.k)],
        }


def truth_if_fair(problem: Problem) -> Truth | None:
    """The answer, unless the problem has none or floats cannot be expected to find it."""
    if len(problem.y) <= len(problem.xs) + 1:
        return None
    try:
        truth = Truth(problem)
    except CollinearityError:
        return None
    if truth.condition > _MOST_CONDITION or truth.relative_error > _MOST_ERROR_IN_RESIDUAL_SS:
        return None
    return truth
