"""What will a series do next, and how far off may we be?

Say that y depends on its own past, and let cₜ stand for all else in the equation: the intercept, a
trend, and regressors whose future we are given.

    yₜ = cₜ + φ₁yₜ₋₁ + … + φₚyₜ₋ₚ + uₜ.

The sample ends in period T. A later error cannot be foreseen, so its forecast is its mean, zero.
That gives ŷ for T + 1. The period after needs a y that has not been seen, and as the equation is
linear, its forecast can stand in for it. So each forecast is fed back as a lag for the next.

Take these equations from the true ones. The forecasts' errors follow the same rule, with u in place
of c, and start from zero. So one error u moves y by some ψⱼu after j periods, where ψ₀ = 1, and a
forecast h steps ahead misses by the echoes of h errors. If they are uncorrelated, its variance is

    σ²(ψ₀² + ψ₁² + … + ψₕ₋₁²).

With one lag, ψⱼ = φʲ. If |φ| < 1, the variance rises to that of y itself. In a random walk it is
hσ², and has no limit. This counts future errors only, and takes the estimates for the truth.

A fairer measure of a model is how it would have done. A backtest forecasts each period from a fit
of the rows before it. That needs no fresh fit, since a new row x only adds xx' to X'X and xy to
X'y. Write A for (X'X)⁻¹ and e for the row's forecast error. Multiplying out shows that

    A becomes A − gx'A and b becomes b + ge,    where g = Ax / (1 + x'Ax).

Theory: proofs/test_forecasting.py.

Fit one lag to five values, forecast three periods, and find the variance of each forecast.

>>> from pyreg.methods.regression import regress
>>> y = [0, 2, 0, 2, 6]
>>> line = regress([[1, 1, 1, 1], y[:-1]], y[1:])
>>> (c, phi), sigma2 = line.b, line.residual_ss / line.df_residual
>>> print(c, phi, sigma2, "|", *forecasts(y, [phi], [c, c, c]))
2 1/2 9 | 5 9/2 17/4
>>> print(*forecast_variances(impulse_responses([phi], steps=3), sigma2))
9 45/4 189/16
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, repeat

from ..exact import Number, ratio
from ..inference import aic, bic, log_likelihood
from ..least_squares import Estimate, least_squares
from ..matrix import Vector, dot
from ..moments import Sums


def forecasts(past: Vector, slopes: Vector, other_terms: Vector) -> list[Number]:
    """ŷ in each period that has a c in `other_terms`. Before its `past`, y counts as zero."""
    y = list(past)
    for c in other_terms:
        y.append(c + sum(slope * earlier for slope, earlier in zip(slopes, reversed(y))))
    return y[len(past) :]


def impulse_responses(slopes: Vector, steps: int) -> list[Number]:
    """ψ₀, ψ₁, …: the path of a series that is at rest until it has one error of 1."""
    return forecasts([], slopes, [1] + [0] * (steps - 1))


def forecast_variances(responses: Vector, error_variance: Number) -> list[Number]:
    """Those of the forecasts 1, 2, … steps ahead."""
    return list(accumulate(error_variance * psi * psi for psi in responses))


def backtest(
    earlier: Sums, rows: Iterable[Vector], y: Vector, weights: Vector | None = None
) -> Iterator[Number]:
    """Forecast each row's y, and then add the row to the fit. A weight w puts 1/w for the 1 in g.

    Here there is only an intercept. After the values 1 and 3, each forecast is the mean so far.

    >>> from pyreg.moments import sums_of_products
    >>> print(*backtest(sums_of_products([[1, 1]], [1, 3]), rows=[[1], [1], [1]], y=[5, 7, 0]))
    2 3 4
    """
    start = least_squares(earlier)
    b, A = start.b, list(start.XtX_inverse)
    for x, actual, w in zip(rows, y, weights or repeat(1)):
        predicted = dot(x, b)
        yield predicted
        Ax = [dot(row, x) for row in A]
        share = ratio(w, 1 + w * dot(x, Ax))
        g, e = [share * entry for entry in Ax], actual - predicted
        b = [b_i + g_i * e for b_i, g_i in zip(b, g)]
        A = [[a - g_i * entry for a, entry in zip(row, Ax)] for row, g_i in zip(A, g)]


def criteria_by_lags(
    fits: Sequence[Estimate], n: int, likelihood_of_weights: float = 0.0
) -> tuple[dict[int, float], dict[int, float]]:
    """How many lags should there be? AIC and BIC of the fits with p = 0, 1, … of them.

    One more lag always fits better, so each criterion charges for it, and the least wins. But each
    also adds a term for every row. So all the fits must be of the n rows that the longest can use.

    Here a lag cuts the residual sum of squares by 3%, which is enough for AIC but not for BIC.

    >>> fits = [Estimate([], [], 100, df_residual=99), Estimate([], [], 97, df_residual=98)]
    >>> [{p: round(value) for p, value in found.items()} for found in criteria_by_lags(fits, 100)]
    [{0: 288, 1: 287}, {0: 293, 1: 295}]
    """
    aics, bics = {}, {}
    for p, fit in enumerate(fits):
        likelihood = log_likelihood(n, fit.residual_ss) + likelihood_of_weights
        parameters = n - int(fit.df_residual) + 1  # σ² is one
        aics[p], bics[p] = aic(likelihood, parameters), bic(likelihood, parameters, n)
    return aics, bics
