"""Which hypothesis about a nonlinear model's parameters gives its series a unit root."""

from __future__ import annotations

from typing import Any

from ..models.model import Model
from ..numeric.arrays import Array
from ..numeric.tolerances import WHOLE_SLOPE
from ..regression.unit_root import UnitRoot
from .point import Point


def unit_root_in(point: Point, model: Model) -> UnitRoot | None:
    """Raise all the lags of the series by one. There is a unit root if that raises it by one too.

    The rise in f is then a function of the parameters. It is followed where it is a whole number
    plus or minus their sum, as in m + r*(lag(y) − m) or in (1 − k)*lag(y) + k*x.
    """
    found: Any = model.census.autoregression
    lags = [factor for (factor,), _ in found.levels]  # see design.column_key
    step = model.sample.X[found.levels[0]].largest()  # a step of 1 could be lost in rounding
    names = list(point.b)
    f, J = point.curve.value_and_slopes(point.b, names)
    raised_f, raised_J = point.curve.with_raised(lags, step).value_and_slopes(point.b, names)
    a = [_whole((raised_J[j] - J[j]) / float(step)) for j in names]
    sign = 1 if 1 in a else -1
    if sign not in a or not set(a) <= {0, sign}:
        return None
    total = sum(float(point.b[j]) for j, factor in zip(names, a) if factor)
    rest = _whole((raised_f - f) / float(step) - sign * total)
    if rest is None:
        return None
    return UnitRoot(
        [1 if factor else 0 for factor in a], sign * (found.root - rest), None, "is by nls"
    )


def _whole(values: Array) -> int | None:
    """The whole number that stands in every row, if one does."""
    nearest = round(values.rows[0], 0)
    return int(nearest) if all(abs(v - nearest) < WHOLE_SLOPE for v in values.rows) else None
