"""The picture of a nonlinear fit. With no columns of X to hold fixed, it is made to predict."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..errors import DataError, PyregError, quote, require_level, suggestion
from ..estimators.nls.nonlinear_fit import NonlinearFit
from ..exact import rounded
from ..formula.expression import Node
from ..output.figure import Curve, Figure, Layer, Points
from ..output.numbers import percent
from .fitted_curve import MOST_GROUPS_WITH_BANDS, PARTIAL_RESIDUALS, y_against_fitted
from .held_fixed import is_constant, points_along, weighted_mean
from .plotted_variables import called, chosen_groups, inputs_of, is_dummy


def nonlinear_curve(
    fit: NonlinearFit, name: str | None, by: str | Sequence[str] | bool | None, level: float
) -> Figure:
    require_level(level)
    factors = fit.design.formula.factors
    inputs = {part.typed: part for factor in factors for part in inputs_of(factor)}
    if not inputs or any(part.op != "name" for part in inputs.values()):
        reason = "A nonlinear model has a curve only if it is made of plain columns of numbers."
        return y_against_fitted(fit, reason, is_curve_asked_for=bool(name or by))
    axis = _axis(fit, name, inputs)
    moving = {f.key: f for f in factors if axis.key in {part.key for part in inputs_of(f)}}
    groups = chosen_groups(fit, by, moving)

    others = {part.value: fit.rows.evaluator.values(part) for part in inputs.values()}
    x = others.pop(axis.value).floats()
    means = {
        column: rounded(weighted_mean(fit, values))
        for column, values in others.items()
        if not all(is_constant(values, group.rows) for group in groups)
    }
    y = fit.sample.y.floats()
    bands: list[Layer] = []
    points: list[Layer] = []
    curves: list[Layer] = []
    for group in groups:
        of_group = {column: float(values[group.rows[0]]) for column, values in others.items()}
        section = _Section(fit, axis.value, of_group | means)
        xs, ys = [x[row] for row in group.rows], [y[row] for row in group.rows]
        if means:
            ys = [at + fit.residuals[row] for at, row in zip(section.heights(xs), group.rows)]
        points.append(Points(xs, ys, group=group.colour))
        along = section.points_where_defined(xs)
        curves.append(
            Curve(along, section.heights(along), group.label or "Fit", group=group.colour)
        )
        if fit.is_exact or len(groups) > MOST_GROUPS_WITH_BANDS:
            continue
        low, high = zip(*fit.interval(section.rows(along), "mean", level))
        bands.append(group.band(along, low, high, f"{percent(level)} for the mean"))
    sentences = [PARTIAL_RESIDUALS] if means else []
    if bands:
        sentences.append(f"A band is a large-sample {percent(level)} interval for the mean.")
    y_label = f"{fit.response}, adjusted" if means else fit.response
    title = f"{fit.response} against {axis.typed}"
    return Figure(title, axis.typed, y_label, [*bands, *points, *curves], " ".join(sentences))


def _axis(fit: NonlinearFit, name: str | None, inputs: dict[str, Node]) -> Node:
    if name is None:
        return min(inputs.values(), key=lambda part: is_dummy(fit, part))
    if axis := called(name, inputs):
        return axis
    raise PyregError(f"The model has no variable {quote(name)}. {suggestion(name, inputs)}")


class _Section:
    """The model along one column, with each of the others at a `held` value."""

    def __init__(self, fit: NonlinearFit, column: str, held: dict[str, float]) -> None:
        self._fit, self._column, self._held = fit, column, held

    def rows(self, along: list[float]) -> dict[str, list[float]]:
        held = {column: [value] * len(along) for column, value in self._held.items()}
        return {self._column: along, **held}

    def heights(self, along: list[float]) -> list[float]:
        return self._fit.predict(self.rows(along))

    def points_where_defined(self, observed: list[float]) -> list[float]:
        points, from_data = points_along(observed)
        with suppress(DataError):  # the model can be undefined between the data
            self.heights(points)
            return points
        return from_data
