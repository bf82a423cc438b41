"""The picture of a fit: y against one variable, with the fitted curve of each group and its bands.

A point is the curve at its own x, plus its row's residual. Those are the data themselves if
nothing is held fixed, and otherwise the partial residuals.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import sub
from typing import NamedTuple

from ..errors import PyregError, require_level
from ..estimators.likelihood.likelihood_fit import LikelihoodFit
from ..estimators.likelihood.response import level_of_one
from ..estimators.ols.ols import OlsFit
from ..fitting.fit import Fit
from ..inference import prediction_variances
from ..matrix import dot
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..output.figure import Band, Curve, Figure, Layer, Points
from ..output.numbers import percent
from .held_fixed import HeldFixed, weighted_mean
from .plotted_variables import Group, axes, chosen_axis, chosen_groups, moving_factors, side_by_side

MOST_GROUPS_WITH_BANDS = 4
PARTIAL_RESIDUALS = (
    "The rest of the model is held at its average, and each point is the fitted value there plus "
    "its row's residual."
)


class _Intervals(NamedTuple):
    label: str
    style: str
    ends: list[tuple[float, float]]


def fitted_curve(
    fit: Fit, name: str | None, by: str | Sequence[str] | bool | None, level: float
) -> Figure:
    require_level(level)
    if fit.design.absorb and isinstance(fit, LikelihoodFit):
        reason = "Each absorbed effect has a curve of its own, and none of them is the average."
        return y_against_fitted(fit, reason, is_curve_asked_for=bool(name or by))
    if not axes(fit):
        reason = "This model has no variable that can move while the rest is held fixed."
        return y_against_fitted(fit, reason, is_curve_asked_for=bool(name or by))
    axis = chosen_axis(fit, name)
    moving = moving_factors(fit.design.formula.factors, axis) or {}
    groups = chosen_groups(fit, by, moving)
    held, line = HeldFixed(fit, axis, moving, groups), _Line(fit, level)

    is_adjusted = not line.is_bent and (not held.holds_nothing or bool(fit.design.absorb))
    y = _partial_residuals(fit, held, line) if is_adjusted else fit.sample.y.floats()
    bands: list[Layer] = []
    points: list[Layer] = []
    curves: list[Layer] = []
    for place, group in enumerate(groups):
        shift, half_width = side_by_side(place, len(groups)) if held.levels else (0.0, 0.0)
        xs = [held.x[row] + shift for row in group.rows]
        points.append(Points(xs, [y[row] for row in group.rows], group=group.colour))
        along, X = held.rows_along(group)
        heights, intervals = line.heights(X), line.intervals(X, len(groups))
        for x, picks in _stretches(along, shift, half_width):
            label = group.label or "Fit"
            curves.append(Curve(x, [heights[i] for i in picks], label, group=group.colour))
            bands += [_band(x, picks, interval, group) for interval in intervals]

    y_label = f"{fit.response}, adjusted" if is_adjusted else fit.response
    if line.is_bent and (level_counted := level_of_one(fit.design)):
        y_label = f"{fit.response} = {level_counted}"
    sentences = []
    if is_adjusted:
        sentences.append(PARTIAL_RESIDUALS)
    elif not held.holds_nothing:
        sentences.append("The curve holds the other variables at their means; the points do not.")
    sentences.append(line.about_bands(len(groups)))
    return Figure(
        title=f"{fit.response} against {axis.typed}",
        x_label=axis.typed,
        y_label=y_label,
        layers=[*bands, *points, *curves],
        caption=" ".join(filter(None, sentences)),
        x_names=held.levels,
    )


def y_against_fitted(fit: Fit, reason: str, is_curve_asked_for: bool) -> Figure:
    """What is left to draw of a fit that, for this reason, has no curve in one variable."""
    if is_curve_asked_for:
        raise PyregError(f"{reason} Leave out x= and by=.")
    y, name = fit.sample.y.floats(), fit.response
    ends = [min(y), max(y)]
    layers: list[Layer] = [Points(list(fit.fitted), y), Curve(ends, ends, "A perfect fit", "guide")]
    return Figure(f"{name} against its fitted values", f"Fitted {name}", name, layers, reason)


def _stretches(
    along: list[float], shift: float, half_width: float
) -> list[tuple[list[float], list[int]]]:
    """Where to draw, and which of the curve's values go there.

    A number has one curve. Each level of a category has a short, level line of its own.
    """
    if not half_width:
        return [(along, list(range(len(along))))]
    return [([x + shift - half_width, x + shift + half_width], [i, i]) for i, x in enumerate(along)]


def _band(x: list[float], picks: list[int], intervals: _Intervals, group: Group) -> Band:
    low, high = ([intervals.ends[i][side] for i in picks] for side in (0, 1))
    return group.band(x, low, high, intervals.label, intervals.style)


def _partial_residuals(fit: Fit, held: HeldFixed, line: _Line) -> list[float]:
    on_line = held.line_in_each_row()
    if fit.design.absorb:
        heights = (on_line + line.mean_effect).floats()
        return [height + e for height, e in zip(heights, fit.residuals)]
    X = [fit.sample.column(regressor.key) for regressor in fit.regressors]
    return (on_line + fit.sample.y - combination(X, fit.inference.b)).floats()


class _Line:
    """The height of the curve at the rows a of any X, and the fit's intervals around it."""

    def __init__(self, fit: Fit, level: float) -> None:
        self._fit, self._level = fit, level
        # A logit, a probit and a Poisson model bend a'b into a probability or a mean.
        self.is_bent = isinstance(fit, LikelihoodFit)
        self._bend: Callable[[float], float] = (
            fit.curve.mean if isinstance(fit, LikelihoodFit) else float
        )
        self.mean_effect, self._centre = Fraction(0), list[Fraction]()
        if fit.design.absorb:
            sample = fit.sample
            self._centre = [weighted_mean(fit, sample.column(x.key)) for x in fit.regressors]
            self.mean_effect = weighted_mean(fit, sample.y) - dot(self._centre, fit.inference.b)
        # σ̂², where one error variance is assumed for every row of unit weight
        self._error_variance: Fraction | None = None
        if isinstance(fit, OlsFit) and fit.covariance.is_classical:
            self._error_variance = fit.regression.variation.error_variance

    def heights(self, X: list[Column]) -> list[float]:
        return list(map(self._bend, self._unbent(X).floats()))

    def _unbent(self, X: list[Column]) -> Column:
        return combination(X, self._fit.inference.b) + self.mean_effect

    def intervals(self, X: list[Column], group_count: int) -> list[_Intervals]:
        inference = self._fit.inference
        if inference.is_exact or group_count > MOST_GROUPS_WITH_BANDS:
            return []
        heights, variances = self._unbent(X), self._variances(X)

        def ends(variances: Column) -> list[tuple[float, float]]:
            unbent = inference.intervals(heights, variances, self._level)
            return [(self._bend(low), self._bend(high)) for low, high in unbent]

        share = percent(self._level)
        for_mean = _Intervals(f"{share} for {self._subject}", "main", ends(variances))
        if group_count > 1 or self._error_variance is None or self._fit.design.weights:
            return [for_mean]
        wider = ends(prediction_variances(variances, self._error_variance))
        return [_Intervals(f"{share} for a new observation", "faint", wider), for_mean]

    def _variances(self, X: list[Column]) -> Column:
        fit = self._fit
        if not fit.design.absorb:
            return fit.inference.variances(X)
        # With absorbed effects the line passes through the means, and b only turns it about them.
        of_mean = Fraction(0)
        if self._error_variance is not None:
            weights = fit.sample.weights
            of_mean = self._error_variance / (fit.n if weights is None else weights.total())
        return fit.inference.variances(list(map(sub, X, self._centre))) + of_mean

    @property
    def _subject(self) -> str:
        """Absorbed effects have no robust variance, so then the line's level has none either."""
        has_no_level = self._fit.design.absorb and self._error_variance is None
        return "the change from the average" if has_no_level else "the mean"

    def about_bands(self, group_count: int) -> str:
        fit = self._fit
        if fit.inference.is_exact:
            return "The fit is exact, so there are no bands."
        if group_count > MOST_GROUPS_WITH_BANDS:
            return ""
        interval = f"confidence interval for {self._subject} at each point."
        if group_count > 1:
            return f"Each band is a {percent(self._level)} {interval}"
        if not isinstance(fit, OlsFit):
            return f"The band is a {interval}"
        if fit.design.weights or self._error_variance is None:
            reason = "weights" if fit.design.weights else "robust standard errors"
            return (
                f"The blue band is a {interval} "
                f"With {reason}, there is no one band for a new observation."
            )
        return (
            f"The blue band is a {interval} "
            "The grey one is a prediction interval, for one new observation."
        )
