"""A fit's mean along one variable, with its bands, among the points.

Each column of X is a product of factors. Some move with the chosen variable, some are settled by
the group that is being drawn, and the product of the others is held at its mean. That makes up a
row for each point of the axis, and the fit is asked for its mean and its intervals in those rows.

A point is the curve at its own x, plus its row's residual. Those are the data themselves if
nothing is held fixed, and otherwise the partial residuals.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add, mul, truediv
from typing import TypeAlias

from ..errors import DataError, PyregError, require_level
from ..fitting.fit import Fit
from ..formula.coding import Regressor
from ..formula.evaluation import Evaluator
from ..formula.expression import Node
from ..formula.sample import Sample
from ..inference import prediction_variances
from ..methods.weights import weighted_mean
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..output.figure import Band, Curve, Figure, Layer, Points
from ..output.numbers import percent
from ..tables.cells import RawColumn
from .drawing import Group, side_by_side
from .plotted_variables import By, axes, chosen_axis, chosen_groups, moving_factors

MOST_GROUPS_WITH_BANDS = 4

# For each factor's key: its numbers, or its labels if it is a category.
Factors: TypeAlias = dict[str, Column | list[str]]


def fitted_curve(fit: Fit, x: str | None = None, by: By = None, level: float = 0.95) -> Figure:
    require_level(level)
    reason = "" if axes(fit) else "This model has no variable that can move while the rest is held."
    if fit.design.absorb and fit.unit != "level":
        reason = "Each absorbed effect has a curve of its own, and none of them is the average."
    if reason:
        if x or by:
            raise PyregError(f"{reason} Leave out x= and by=.")
        return _against_fitted_values(fit, reason)
    axis = chosen_axis(fit, x)
    moving = moving_factors(fit.design.formula.factors, axis) or {}
    groups = chosen_groups(fit, by, moving)
    held = _HeldFixed(fit, axis, moving, groups)
    mean = _AtAverageEffect(fit) if fit.design.absorb else fit

    # A probability or a count is no sum of a mean and an error that could be moved about.
    is_adjusted = fit.unit == "level" and (held.holds_something or bool(fit.design.absorb))
    y = fit.sample.y.floats()
    if is_adjusted:
        y = list(map(add, mean.means_at(held.at_each_row()), fit.residuals))
    if fit.sample.exposure:  # the curve's own rows have none, and so it is that of the rate
        y = list(map(truediv, y, fit.sample.exposure.floats()))

    subjects = _subjects_of_bands(fit, len(groups))
    bands: list[Layer] = []
    points: list[Layer] = []
    curves: list[Layer] = []
    for place, group in enumerate(groups):
        shift, half_width = side_by_side(place, len(groups)) if held.levels else (0.0, 0.0)
        xs = [held.x[row] + shift for row in group.rows]
        points.append(Points(xs, [y[row] for row in group.rows], group=group.colour))
        along, rows = held.along(group)
        heights = mean.means_at(rows)
        intervals = {what: mean.intervals_at(rows, level, what == _NEW_Y) for what in subjects}
        for xs, picks in _stretches(along, shift, half_width):
            label = group.label or "Fit"
            curves.append(Curve(xs, [heights[i] for i in picks], label, group=group.colour))
            bands += [
                _band(xs, [ends[i] for i in picks], group, level, subject)
                for subject, ends in intervals.items()
            ]

    y_label = f"{fit.response}, adjusted" if is_adjusted else fit.response
    if fit.level_of_one is not None:
        y_label = f"{fit.response} = {fit.level_of_one}"
    if fit.design.exposure:
        y_label += f" per unit of {fit.design.exposure.typed}"
    caption = _about_bands(fit, subjects, level)
    if is_adjusted:
        caption = (
            "The rest of the model is held at its average, and each point is the fitted value "
            f"there plus its row's residual. {caption}"
        )
    elif held.holds_something:
        caption = f"The curve holds the other terms at their means; the points do not. {caption}"
    title, layers = f"{fit.response} against {axis.typed}", [*bands, *points, *curves]
    return Figure(title, axis.typed, y_label, layers, caption.strip(), held.levels)


def _against_fitted_values(fit: Fit, caption: str) -> Figure:
    y, name = fit.sample.y.floats(), fit.response
    ends = [min(y), max(y)]
    layers: list[Layer] = [Points(list(fit.fitted), y), Curve(ends, ends, "A perfect fit", "guide")]
    return Figure(f"{name} against its fitted values", f"Fitted {name}", name, layers, caption)


def _stretches(
    along: list[float], shift: float, half_width: float
) -> list[tuple[list[float], list[int]]]:
    """Where to draw, and which of the curve's values go there.

    A number has one curve. Each level of a category has a short, level line of its own.
    """
    if not half_width:
        return [(along, list(range(len(along))))]
    return [([x + shift - half_width, x + shift + half_width], [i, i]) for i, x in enumerate(along)]


# The bands.

_NEW_Y = "a new observation"


def _subjects_of_bands(fit: Fit, group_count: int) -> list[str]:
    """What each band is an interval for, the widest first."""
    if fit.inference.is_exact or group_count > MOST_GROUPS_WITH_BANDS:
        return []
    if not fit.covariance.is_classical:
        # Absorbed effects have no robust variance, so then the line's level has none either.
        return ["the change from the average" if fit.design.absorb else "the mean"]
    if group_count > 1 or fit.design.weights or fit.obstacle_to_forecast:
        return ["the mean"]
    return [_NEW_Y, "the mean"]


def _band(
    x: list[float], ends: list[tuple[float, float]], group: Group, level: float, subject: str
) -> Band:
    """Among several groups it is faint, and only the group's curve is in the legend."""
    low, high = map(list, zip(*ends))
    if group.colour is not None:
        return Band(x, low, high, style="faint", group=group.colour)
    style = "faint" if subject == _NEW_Y else "main"
    return Band(x, low, high, f"{percent(level)} for {subject}", style)


def _about_bands(fit: Fit, subjects: list[str], level: float) -> str:
    if not subjects:
        return "The fit is exact, so there are no bands." if fit.inference.is_exact else ""
    interval = f"a {percent(level)} confidence interval for {subjects[-1]} at each point."
    if _NEW_Y not in subjects:
        return f"A band is {interval}"
    return f"The blue band is {interval} The grey one is a prediction interval, for {_NEW_Y}."


# The rows in which the fit is asked for its mean.


class _HeldFixed:
    """`x` has each row's place on the axis. For a category, `levels` names the places."""

    def __init__(self, fit: Fit, axis: Node, moving: Mapping[str, Node], groups: list[Group]):
        self._fit, self._axis, self._moving = fit, axis, moving
        rows = fit.rows
        self._observed: Factors = {
            factor.key: rows.categories.get(factor.key) or rows.evaluator.values(factor)
            for factor in fit.design.formula.factors
        }
        self.levels = fit.levels_in_order(axis, fit.levels.get(axis.key, ()))
        if self.levels:
            place_of = {level: float(place) for place, level in enumerate(self.levels)}
            self.x = [place_of[label] for label in rows.categories[axis.key]]
        else:
            self.x = rows.evaluator.values(axis).floats()
        # A group settles not only its own dummy, but any factor that is constant within groups.
        self._settled = [
            key
            for key, values in self._observed.items()
            if key not in moving and all(_is_constant(values, group.rows) for group in groups)
        ]
        held = self._observed.keys() - {*moving, *self._settled}
        self.holds_something = bool(held)
        self._means_of_held = {
            x.key: weighted_mean(_product(x, held, self._observed, fit.n), fit.sample.weights)
            for x in fit.model.regressors
            if x.term.key & held
        }

    def at_each_row(self) -> Sample:
        """For each row of the data, one with its x and its group."""
        shown = {key: self._observed[key] for key in (*self._moving, *self._settled)}
        return self._rows(shown, self._fit.n)

    def along(self, group: Group) -> tuple[list[float], Sample]:
        """Points of the axis within the group's own range, and a row for each."""
        seen = sorted({self.x[row] for row in group.rows})
        if self.levels:
            labels = [self.levels[int(place)] for place in seen]
            return seen, self._rows_of(group, {self._axis.key: labels}, len(seen))
        # Even steps alone would cut the corner of a bend where the data crowd, as near log(0).
        from_data = sorted({*seen[:: len(seen) // 20 + 1], seen[-1]})
        low, high = Fraction(seen[0]), Fraction(seen[-1])
        places = sorted({*from_data, *(float(low + (high - low) * i / 80) for i in range(80))})
        with suppress(DataError):  # a model with 1/x, say, can be undefined between the data
            rows = self._rows_at(group, places)
            self._fit.gradient_at(rows)
            return places, rows
        return from_data, self._rows_at(group, from_data)

    def _rows_at(self, group: Group, places: list[float]) -> Sample:
        evaluator = Evaluator({"x": RawColumn.of("x", places)})
        moving: Factors = {key: evaluator.values(factor) for key, factor in self._moving.items()}
        return self._rows_of(group, moving, len(places))

    def _rows_of(self, group: Group, moving: Factors, n: int) -> Sample:
        shown, row = dict(moving), group.rows[0]
        for key in self._settled:
            values = self._observed[key]
            shown[key] = values.take([row] * n) if isinstance(values, Column) else [values[row]] * n
        return self._rows(shown, n)

    def _rows(self, shown: Factors, n: int) -> Sample:
        X = {
            x.key: _product(x, shown, shown, n) * self._means_of_held.get(x.key, 1)
            for x in self._fit.model.regressors
        }
        return Sample(Column.constant(0, n), X)


def _product(regressor: Regressor, keys: Collection[str], factors: Factors, n: int) -> Column:
    """The part of a column of X that comes from the factors with these keys."""
    parts = []
    for key in regressor.term.key.intersection(keys):
        values = factors[key]
        if isinstance(values, Column):
            parts.append(values.as_exact())
        else:
            parts.append(Column([int(label == regressor.levels[key]) for label in values]))
    return reduce(mul, parts) if parts else Column.constant(1, n)


def _is_constant(values: Column | list[str], rows: Sequence[int]) -> bool:
    entries = values.numerators if isinstance(values, Column) else values
    first = entries[rows[0]]
    return all(entries[row] == first for row in rows)


class _AtAverageEffect:
    """With absorbed effects, the line drawn passes through the means, and b only turns it there."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._weights = fit, fit.sample.weights
        self._mean_of_y = weighted_mean(fit.sample.y, self._weights)
        self._centre = [weighted_mean(x, self._weights) for x in fit.gradient_at(fit.sample)]

    def means_at(self, rows: Sample) -> list[float]:
        return self._line(rows).floats()

    def intervals_at(
        self, rows: Sample, level: float, is_for_new_y: bool
    ) -> list[tuple[float, float]]:
        fit, weights = self._fit, self._weights
        variances = fit.inference.variances(self._from_centre(rows))
        if fit.covariance.is_classical:  # so that the variance of the mean of y is known
            variances += fit.error_variance / (fit.n if weights is None else weights.total())
        if is_for_new_y:
            variances = prediction_variances(variances, fit.error_variance)
        return fit.inference.intervals(self._line(rows), variances, level)

    def _from_centre(self, rows: Sample) -> list[Column]:
        return [x - centre for x, centre in zip(self._fit.gradient_at(rows), self._centre)]

    def _line(self, rows: Sample) -> Column:
        turn = combination(self._from_centre(rows), self._fit.inference.b)
        return turn + Fraction(self._mean_of_y)
