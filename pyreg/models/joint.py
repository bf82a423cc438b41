"""The F test that no regressor matters."""

from __future__ import annotations

import math
from fractions import Fraction

from ..distributions import FisherF
from ..elimination import null_space
from ..inference import Outcome, f_outcome
from ..matrix import Matrix
from .covariance import Covariance
from .solution import Solution


def overall_f(solution: Solution, covariance: Covariance) -> Outcome:
    """Its statistic is nan where the data do not define it, and infinite for an exact fit."""
    q = solution.variation.df_model
    undefined = Outcome(math.nan, FisherF(q or 1, covariance.df))
    if not q or not solution.response_varies:
        return undefined
    if solution.is_exact:
        return undefined._replace(statistic=math.inf)
    if covariance.is_classical:
        return f_outcome(solution.variation.f, q, covariance.df)
    # The null says that Xβ is constant: β is a multiple of the c with Xc = 1, or else is zero.
    R = null_space(Matrix([solution.constant])) if solution.constant else Matrix.identity(q)
    statistic = covariance.wald(solution.b, R, [Fraction(0)] * q)
    return undefined if statistic is None else f_outcome(statistic, q, covariance.df)
