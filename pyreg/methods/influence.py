"""Does the fit hang on a few rows?

The fitted values are ŷ = X(X'X)⁻¹X'y, so each is a weighted sum of all the y. The weight that a
row's own y has in it is the row's leverage,

    h = x'(X'X)⁻¹x.

It is high where the regressors are unusual. Of an error's variance σ², the share h goes into the
fitted value, and the residual has the rest.

A row of high leverage can move the line. It does move it when its residual is large as well. No
refit is needed to see how far. Say that a fit made without the row misses it by m. Lower that
row's y by m, and it lies on that fit and no longer pulls at it. But lowering y by m lowers ŷ by hm,
and so the residual by (1 − h)m, which must be all of e. Hence

    m = e/(1 − h),

and the row adds em = e²/(1 − h) to the residual sum of squares. With weights, e stands for √w e.

Theory: proofs/test_influence.py.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..exact import ratio, square_root
from ..numeric.column import Values, Variables
from .regression import Regress, regress


class Measures(NamedTuple):
    """Each has a number for each row, or nan where the data do not define it."""

    leverage: tuple[float, ...]
    standardized: tuple[float, ...]
    studentized: tuple[float, ...]
    cooks_distance: tuple[float, ...]


def over_roots(values: list[float], variances: list[float]) -> tuple[float, ...]:
    """Each value over its standard error, if it has one."""
    pairs = zip(values, variances)
    return tuple(x / math.sqrt(variance) if variance > 0 else math.nan for x, variance in pairs)


def influence(X: Variables, y: Values, regress: Regress = regress) -> Measures:
    """What one fit can tell of all the fits that leave a row out.

    A residual over its standard error, σ̂√(1 − h), is called standardized. But an outlier swells σ̂
    and so hides itself. The studentized residual takes σ̂² from the other rows, which give

        (df σ̂² − e²/(1 − h)) / (df − 1).

    Under normal errors it follows Student's t, since top and bottom are then independent.

    Cook's distance is how far all the fitted values move, Σ(change in ŷ)², over (k + 1)σ̂². That sum
    is hm². So the distance is the squared standardized residual times h/(1 − h), over k + 1: large
    only if the row is both ill fitted and unusual.

    Here the last row lies far out in x, and pulls the line so near that its residual is the
    smallest of all. Cook's distance finds it out.

    >>> X, y = [[1, 1, 1, 1, 1], [0, 1, 2, 3, 10]], [0, 2, 1, 4, 3]
    >>> [round(e, 1) for e in regress(X, y).residuals.floats()]
    [-1.3, 0.5, -0.7, 2.0, -0.5]
    >>> measures = influence(X, y)
    >>> [round(h, 2) for h in measures.leverage]
    [0.36, 0.28, 0.22, 0.2, 0.94]
    >>> [round(distance, 1) for distance in measures.cooks_distance]
    [0.3, 0.0, 0.0, 0.3, 13.4]
    """
    model = regress(X, y)
    h, df = model.leverages, model.df_residual
    parameters = len(h) - df

    # From here on σ̂ is the unit. The variances stay exact, as for an outlier nearly all cancels.
    sigma2 = ratio(model.residual_ss, df)
    e = (model.residuals / square_root(sigma2)).floats()
    one_less_h = 1 - h
    from_other_rows = one_less_h * df - model.residuals**2 / sigma2
    variances = one_less_h.floats()

    standardized = over_roots(e, variances)
    studentized = over_roots(e, (from_other_rows / (df - 1) if df > 1 else 0 * h).floats())
    leverage = tuple(h.floats())
    rows = zip(standardized, leverage, variances)
    cooks = tuple(r * r * h / (v * parameters) if v > 0 else math.nan for r, h, v in rows)
    return Measures(leverage, standardized, studentized, cooks)
