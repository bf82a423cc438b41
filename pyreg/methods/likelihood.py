"""Which coefficients make the sample most probable?

Independent rows multiply their probabilities, so the log-likelihood is the sum L(b) = Σℓ(x'b).
With r for the rows' scores, and their curvatures w on the diagonal of W, its first and second
derivatives by b are X'r and −X'WX.

In every family the curvatures are positive, so L bends down and can have only one peak. There
X'r = 0. For logit and Poisson r = y − μ, so these are the normal equations again: what the fit
leaves over is orthogonal to every regressor. But μ is not linear in b, and no formula solves them.

Newton's method climbs to the top of the parabola that has L's derivatives at the present b. With
e = r/w for each row's "working residual", that top is at

    b + (X'WX)⁻¹X'r = b + (X'WX)⁻¹X'We

So the step is weighted least squares of e on X, and its fitted values are what it adds to η. The
new η gives new e and w, and so on: iteratively reweighted least squares.

There may be no peak. If some combination of the regressors is never below zero where y = 1, and
never above zero where y = 0, then more of it always raises L. The data are said to be separated.

A count may be taken over a time or a population t that differs from row to row: its exposure. Then
its mean is t exp(x'b), and η = x'b + log t. Such a part with no coefficient is called an offset.
It need only be in the indices at the start, since every step adds to them.

Theory: proofs/test_likelihood.py.

Take six rows. The odds of y = 1 are 1 to 1 where x is 0, and 3 to 1 where x is 1. So the slope of
a logit should come to log 3 = 1.0986, and it does in three steps. Its variance is known to be the
sum of one over each of the four counts, 1 + 1 + 1 + ⅓.

>>> from pyreg.methods.families import Logit
>>> X, y = [[1, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1]], [0, 1, 0, 1, 1, 1]
>>> top = maximum_likelihood(Logit(), X, y)
>>> [round(point.b[1], 4) for point in top.path]
[0.0, 1.0, 1.0963, 1.0986, 1.0986, 1.0986]
>>> V = regression_at_top(Logit(), X, y, top.indices).estimate.XtX_inverse
>>> round(float(V[1, 1]), 4)
3.3333
"""

from __future__ import annotations

import math
from functools import partial
from operator import add, mul, truediv
from typing import NamedTuple

from ..distributions import ChiSquared
from ..errors import ConvergenceError
from ..exact import Number
from ..inference import Outcome
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.rough import has_fallen, largest_move, plus_times, without_tiny_weights
from ..numeric.tolerances import SETTLED_STEP
from .families import Family, Floats, Law
from .regression import Regress, Regression
from .weights import weighted_mean, weighted_total


class Point(NamedTuple):
    """Coefficients, the index that they give each row, and the share of a step that led there."""

    b: Floats
    indices: Floats
    share: float = 1.0


class Maximum(NamedTuple):
    b: Floats
    indices: Floats
    path: list[Point]  # from the start to the top


def log_likelihood(family: Law, y: Floats, index: Floats, weights: Floats | None = None) -> float:
    """L = Σℓ(η).

    >>> from pyreg.methods.families import Logit
    >>> round(math.exp(log_likelihood(Logit(), y=[1, 0, 1], index=[0, 0, 0])), 12)  # three tosses
    0.125
    """
    try:
        return weighted_total(list(map(family.log_probability, y, index)), weights)
    except OverflowError:  # the sum is below the range of floats
        return -math.inf


def working_rows(r: Floats, w: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """e = r/w is how far Newton's method would move a row's index, if that row stood alone.

    Its weight is w, times any weight that the row has of its own.

    >>> working_rows(r=[0.5, -0.5], w=[0.25, 0.25], weights=[1, 4])
    ([2.0, -2.0], [0.25, 1.0])
    """
    w = without_tiny_weights(r, w)
    return list(map(truediv, r, w)), w if weights is None else list(map(mul, w, weights))


def maximum_likelihood(
    family: Law,
    X: Variables,
    y: Floats,
    weights: Floats | None = None,
    start: Point | None = None,
    most_steps: int = 100,
    regress: Regress = Regression,
) -> Maximum:
    """Newton's steps, from b = 0 or any other start, until one moves no row's index.

    Far from the top the parabola is a poor guide, and its step may overshoot. So a long step is
    halved for as long as it would lower L.
    """
    L = partial(log_likelihood, family, y, weights=weights)
    path = [start or Point(b=[0.0] * len(columns_of(X)), indices=[0.0] * len(y))]
    for _ in range(most_steps):
        b, index, _ = path[-1]
        e, w = working_rows(*family.scores_and_curvatures(y, index), weights)
        newton = regress(X, e, w)
        move, share = newton.fitted.floats(), 1.0
        length, safe = largest_move(move, index), family.safe_step
        if length > safe:
            height = L(index)
            while share * length > safe and has_fallen(height, L(plus_times(index, share, move))):
                share /= 2
        b, index = plus_times(b, share, newton.b), plus_times(index, share, move)
        path.append(Point(b, index, share))
        if length < SETTLED_STEP:
            return Maximum(b, index, path)
    raise ConvergenceError(f"L still rises after {most_steps} steps. The data may be separated.")


def regression_at_top(
    family: Law,
    X: Variables,
    y: Floats,
    index: Floats,
    weights: Floats | None = None,
    offset: Values | Number = 0,
    regress: Regress = Regression,
) -> Regression:
    """At the top the step is zero, so a regression of η + e, less any offset, on X returns b.

    In a large sample that b is nearly normal. With the information for W, its variance is

        Var(b) = (X'WX)⁻¹

    If the family may be wrong about the variance of y, or the rows are correlated, then that
    matrix is the bread of a sandwich whose scores are xr = xwe, just as in weighted least squares.
    """
    e, w = working_rows(*family.scores_and_information(y, index), weights)
    return regress(X, Column.from_floats(list(map(add, index, e))) - offset, w)


def null_index(
    family: Family, y: Values, weights: Values | None = None, exposure: Values | None = None
) -> list[float]:
    """The best fit with an intercept alone. Its one equation is Σ(y − μ) = 0, so μ = ȳ.

    With an exposure t, all the rows share one rate instead, and μ = t Σy/Σt.

    >>> from pyreg.methods.families import Poisson
    >>> null_index(Poisson(), y=[0, 2])
    [0.0, 0.0]
    """
    if exposure is None:
        return [family.index_for(float(weighted_mean(y, weights)))] * len(y)
    rate: float = weighted_mean(y, weights) / weighted_mean(exposure, weights)
    return (column_of(exposure) * rate).logs()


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


def overdispersion_statistic(y: Floats, means: Floats, h: Floats) -> float:
    """Dean and Lawless's z, which is large if counts vary more than Poisson's law allows.

    By that law (y − μ)² and y both have the mean μ, and their difference has the variance 2μ². The
    fit takes the share h, the leverage, out of each squared residual, so hμ is put back.

    >>> overdispersion_statistic(y=[0, 4], means=[2, 2], h=[0.5, 0.5])  # (5 + 1) / √16
    1.5
    """
    excess = sum((count - mu) ** 2 + share * mu - count for count, mu, share in zip(y, means, h))
    return excess / math.sqrt(2 * sum(mu * mu for mu in means))
