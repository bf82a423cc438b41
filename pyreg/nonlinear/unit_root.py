"""Which hypothesis about a nonlinear model's parameters gives its series a unit root."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

from ..models.model import Model
from ..numeric.arrays import Array
from ..numeric.tolerances import WHOLE_SLOPE
from ..regression.unit_root import UnitRoot
from .point import Point


def unit_root_in(point: Point, model: Model) -> UnitRoot | None:
    """The series has a unit root if raising all its lags by one raises f by one too.

    That rise in f is a function of the parameters: r in m + r*(lag(y) − m), and 1 − k in
    (1 − k)*lag(y) + k*x. Only a rise that is a whole number plus or minus a sum of parameters
    makes the unit root a linear restriction. Any other gives None.
    """
    found = model.census.autoregression
    assert found
    lags = _factors_of(found.levels)
    step = model.sample.X[found.levels[0]].largest()  # a step of 1 could be lost in rounding
    names = list(point.b)
    f, J = point.curve.value_and_slopes(point.b, names)
    raised_f, raised_J = point.curve.with_raised(lags, step).value_and_slopes(point.b, names)
    slopes_of_rise = [_whole((raised_J[j] - J[j]) / float(step)) for j in names]
    if set(slopes_of_rise) - {0} not in ({1}, {-1}):
        return None
    sign = 1 if 1 in slopes_of_rise else -1
    in_the_sum = [1 if slope else 0 for slope in slopes_of_rise]
    total = sum(float(point.b[j]) for j in compress(names, in_the_sum))
    whole_part = _whole((raised_f - f) / float(step) - sign * total)
    if whole_part is None:
        return None
    return UnitRoot(in_the_sum, sign * (found.root - whole_part), None, "is by nls")


def _factors_of(columns: Sequence[Any]) -> list[str]:
    """A column's key holds its numeric factors and its levels. Each of these has one factor."""
    return [factor for (factor,), _ in columns]


def _whole(values: Array) -> int | None:
    """The whole number that stands in every row, if one does."""
    nearest = round(values.rows[0], 0)
    return int(nearest) if all(abs(v - nearest) < WHOLE_SLOPE for v in values.rows) else None
