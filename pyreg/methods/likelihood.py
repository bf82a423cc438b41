"""Which coefficients make the sample most probable?

Independent rows multiply their probabilities, so the log-likelihood is the sum L(b) = Σℓ(x'b).
With r for the rows' scores, and their curvatures on the diagonal of W, its derivatives by b are

    X'r    and    −X'WX.

In every family the curvatures are positive, so L bends down and can have only one peak. There
X'r = 0. For logit and Poisson r = y − μ, so these are the normal equations again: what the fit
leaves over is orthogonal to every regressor. But μ is not linear in b, and no formula solves them.

Newton's method climbs to the top of the parabola that has L's derivatives at the present b:

    b + (X'WX)⁻¹X'r = b + (X'WX)⁻¹X'We,    where e = r/w is the "working residual".

So the step is weighted least squares of e on X, and its fitted values are what it adds to η. The
new η gives new e and w, and so on: iteratively reweighted least squares. At the top the step is
zero, and a regression of η + e on X returns b itself.

In a large sample that b is nearly normal, with Var(b) = (X'WX)⁻¹ for W the information. If the
family may be wrong about the variance of y, or the rows are correlated, then that matrix is the
bread of a sandwich whose scores are xr.

There may be no peak. If some combination of the regressors is never below zero where y = 1, and
never above zero where y = 0, then more of it always raises L. The data are said to be separated.

Theory: proofs/test_likelihood.py.
"""

from __future__ import annotations

import math
from operator import truediv

from ..distributions import ChiSquared
from ..exact import Number
from ..inference import Outcome
from .families import Family, Floats
from .weights import weighted_mean, weighted_total


def log_likelihood(
    family: Family, y: Floats, index: Floats, weights: Floats | None = None
) -> float:
    """L = Σℓ(η).

    >>> from pyreg.methods.families import Logit
    >>> round(math.exp(log_likelihood(Logit(), y=[1, 0, 1], index=[0, 0, 0])), 12)  # three tosses
    0.125
    """
    return weighted_total(list(map(family.log_probability, y, index)), weights)


def working_residuals(scores: Floats, curvatures: Floats) -> list[float]:
    """e = r/w: how far Newton's method would move each row's index, if that row stood alone.

    >>> working_residuals(scores=[0.5, -0.5], curvatures=[0.25, 0.25])
    [2.0, -2.0]
    """
    return list(map(truediv, scores, curvatures))


def null_index(family: Family, y: Floats, weights: Floats | None = None) -> list[float]:
    """The best fit with an intercept alone. Its one equation is Σ(y − μ) = 0, so μ = ȳ.

    >>> from pyreg.methods.families import Poisson
    >>> null_index(Poisson(), y=[0, 2])
    [0.0, 0.0]
    """
    return [family.index_for(weighted_mean(y, weights))] * len(y)


def pseudo_r2(log_likelihood: float, of_null: float) -> float:
    """McFadden's measure: how far L has come from the null model's value towards 0, a sure fit.

    >>> pseudo_r2(-75.0, of_null=-100.0)
    0.25
    """
    return 1 - log_likelihood / of_null


def likelihood_ratio_test(restricted: float, unrestricted: float, q: int) -> Outcome:
    """If q restrictions are true, twice the log-likelihood that they cost is χ² with q.

    It does the work of the F test, with −2L in place of the residual sum of squares.

    >>> outcome = likelihood_ratio_test(-13.0, -10.0, q=2)
    >>> outcome.statistic, round(outcome.p, 4)  # this χ² has exp(−x/2) above x
    (6.0, 0.0498)
    """
    return Outcome(max(0.0, 2 * (unrestricted - restricted)), ChiSquared(q))


def score_statistic(restricted_ss: Number, residual_ss: Number) -> Number:
    """The LM test of further regressors: add them to the last regression, and see e'We fall.

    The nR² of specification.py is such a fall over an estimate of σ². Here no estimate is needed.
    A score's variance is its information w, so √w e = r/√w has the variance 1.

    >>> score_statistic(restricted_ss=50, residual_ss=45)
    5
    """
    return restricted_ss - residual_ss


def share_correct(y: Floats, index: Floats, weights: Floats | None = None) -> float:
    """Predict 1 where its probability is above ½, which is where η > 0. How often is that right?

    Judge it against always guessing the commoner outcome, which does well when events are rare.

    >>> share_correct(y=[1, 1, 0, 0], index=[2, -1, -1, -3])
    0.75
    """
    return weighted_mean([outcome == (value > 0) for outcome, value in zip(y, index)], weights)


def dispersion(y: Floats, means: Floats, df_residual: int, weights: Floats | None = None) -> float:
    """Σ(y − μ)²/μ over its degrees of freedom. A Poisson count has the variance μ, which gives 1.

    Most real counts vary more. Then b still closes in on β as n grows, for its equations use only
    the mean. But the classical standard errors are too small, by about the root of this factor.

    >>> dispersion(y=[0, 4], means=[2, 2], df_residual=1)
    4.0
    """
    # Dividing first keeps the square of a huge count from overflowing.
    squares = [(count - mu) / mu * (count - mu) if mu else 0 for count, mu in zip(y, means)]
    return weighted_total(squares, weights) / df_residual


def overdispersion_statistic(y: Floats, means: Floats, h: Floats) -> float:
    """Dean and Lawless's z, which is large if counts vary more than Poisson's law allows.

    By that law (y − μ)² and y both have the mean μ, and their difference has the variance 2μ². The
    fit takes the share h, the leverage, out of each squared residual, so hμ is put back.

    >>> overdispersion_statistic(y=[0, 4], means=[2, 2], h=[0.5, 0.5])  # (5 + 1) / √16
    1.5
    """
    excess = sum((count - mu) ** 2 + share * mu - count for count, mu, share in zip(y, means, h))
    return excess / math.sqrt(2 * sum(mu * mu for mu in means))


def first_guess(family: Family, share: float, r2: float) -> tuple[float, float]:
    """A place to start for a 0/1 response: the a and c that make a + cŷ an index.

    ŷ and R² are those of least squares, and `share` is ȳ. If the regressors are normal, with the
    same covariances among the ones as among the zeros, then Bayes's rule gives just a logit, and
    this line estimates it: Fisher's discriminant. Otherwise it is usually still near the top.
    It only saves a step or two, and no result depends on it.

    >>> from pyreg.methods.families import Logit
    >>> first_guess(Logit(), share=0.5, r2=0.2)  # c = 1 / (¼ × 0.8), and a = −c/2
    (-2.5, 5.0)
    """
    null = family.index_for(share)
    slope, _ = family.mean_derivatives(null)
    stretch = 1 / (slope * (1 - r2))
    midpoint = share + r2 * (1 / 2 - share)  # between the means of ŷ among the ones and the zeros
    return null - stretch * midpoint, stretch
