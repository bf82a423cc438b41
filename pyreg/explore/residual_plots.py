"""The pictures of a fit's residuals, by which its assumptions are judged.

The first two show y less its fitted value. The others ask whether errors are normal and of one
variance, so they show the residuals of the working regression: for GLS, of the transformed rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ..diagnostics.influence import influence
from ..distributions import Normal
from ..errors import PyregError
from ..fitting.fit import Fit
from ..inference import standard_error
from ..methods.normality import normal_scores
from ..methods.weights import equalised
from ..numeric.groups import Stamp
from ..output.figure import Curve, Figure, Layer, Points, Tags
from .drawing import bin_edges, evenly_spaced, histogram, position_of

_MOST_ROWS_JOINED = 1000  # lines between more would only blacken the plot
_FEWEST_FOR_LOCAL_MEANS = 45


def _against_fitted(fit: Fit) -> Figure:
    fitted, (e, name) = list(fit.fitted), _residuals(fit)
    layers = [Points(fitted, e), _zero_line(fitted), *_local_means(fitted, e)]
    caption = (
        "Look for an even band about zero. A bend suggests another form; a fan, unequal variances."
    )
    if fit.unit != "level":
        caption = "Look for a mean near zero throughout. The spread is meant to vary."
    title = "Residuals against fitted values"
    return Figure(title, f"Fitted {fit.response}", name, layers, caption)


def _in_order(fit: Fit) -> Figure:
    design, stamps = fit.design, fit.sample.stamps
    times, x_label = [row + 1.0 for row in fit.rows.evaluator.kept], "Row"
    if design.time or design.entity:
        times = [position_of(period, design.calendar) for _, period in stamps]
        x_label = str(design.time) if design.calendar else "Period"
    e, name = _residuals(fit)
    layers: list[Layer] = [_zero_line(times)]
    if fit.n <= _MOST_ROWS_JOINED:
        for rows in _consecutive_periods(stamps):
            layers.append(Curve([times[i] for i in rows], [e[i] for i in rows], style="faint"))
    caption = "Long runs on one side of zero suggest autocorrelation"
    caption += "." if design.uses_order else ", if the order of the rows means anything."
    if design.entity and fit.n <= _MOST_ROWS_JOINED:
        caption += f" Each line follows one {design.entity}."
    layers.append(Points(times, e))
    are_dates = bool(design.calendar and design.calendar.unit)
    return Figure("Residuals in order", x_label, name, layers, caption, x_is_date=are_dates)


def _consecutive_periods(stamps: Sequence[Stamp]) -> Iterator[list[int]]:
    """Runs of rows that belong to one entity and have no gap in time."""
    run: list[int] = []
    for row in sorted(range(len(stamps)), key=stamps.__getitem__):
        entity, period = stamps[row]
        if run and stamps[run[-1]] != (entity, period - 1):
            yield run
            run = []
        run.append(row)
    yield run


def _scale_location(fit: Fit) -> Figure:
    fitted = list(fit.fitted)
    standardized, name = _standardized(fit)
    sizes = [math.sqrt(abs(r)) for r in standardized]
    layers = [Points(fitted, sizes), *_local_means(fitted, sizes)]
    caption = "With equal variances, the size of the residuals neither rises nor falls."
    y_label = f"√|{name[0].lower()}{name[1:]}|"
    return Figure("Scale and location", f"Fitted {fit.response}", y_label, layers, caption)


def _histogram(fit: Fit) -> Figure:
    (e, name), sigma = _working_residuals(fit), standard_error(fit.error_variance)
    bars = histogram(e, bin_edges(e), "Residuals")
    centre = math.fsum(value / fit.n for value in e)  # not zero if the model has no intercept
    z, width = evenly_spaced(-4, 4), (bars.edges[1] - bars.edges[0]) / sigma
    expected = [fit.n * width * Normal().pdf(value) for value in z]
    curve = Curve([centre + value * sigma for value in z], expected, "Normal curve", "accent")
    caption = "Normal errors would roughly fill the curve. Look for skew and for stray bars."
    return Figure("Histogram of the residuals", name, "Rows", [bars, curve], caption)


def _quantiles(fit: Fit) -> Figure:
    standardized, name = _standardized(fit)
    r = sorted(filter(math.isfinite, standardized))
    z = normal_scores(len(r), 3 / 8 if len(r) <= 10 else 1 / 2)  # as R's ppoints
    layers: list[Layer] = [Points(z, r), Curve([z[0], z[-1]], [z[0], z[-1]], "If normal", "accent")]
    caption = "Normal errors would lie near the line. Ends that swing away from it are long tails."
    return Figure("Normal Q-Q plot", "Normal quantile", name, layers, caption)


def _leverage(fit: Fit) -> Figure:
    if "influential rows" in fit.not_assumed:
        raise PyregError(f"A fit by {fit.estimator} has no leverages. Choose another kind of plot.")
    measures = influence(fit)
    h, r = measures.leverage, measures.standardized
    rows = measures.most_influential(3)
    places = [measures.place(row, with_file=False) for row in rows]
    layers: list[Layer] = [
        _zero_line([0, *h]),
        *_cooks_contours(h, r, len(h) - fit.working_regression.rows.df_residual),
        Points(h, r),
        Tags([h[i] for i in rows], [r[i] for i in rows], places),
    ]
    caption = "Rows far to the right and far from zero move the fit most. The top few are named."
    if not all(map(math.isfinite, r)):
        caption += " Rows with leverage 1 have no standardized residual, and are not drawn."
    title = "Residuals against leverage"
    return Figure(title, "Leverage", "Standardized residual", layers, caption)


def _cooks_contours(h: Sequence[float], r: Sequence[float], p: int) -> list[Curve]:
    """With p parameters, Cook's distance r²h / (p(1 − h)) is 0.5 where r² = p(1 − h) / 2h."""
    top = 1.1 * max(map(abs, filter(math.isfinite, r)))
    start = p / (p + 2 * top**2)  # the leverage at which the curves come in over the top
    end = min(1.05 * max(h), 1)
    if start >= end:
        return []
    along = evenly_spaced(start, end)
    sizes = [math.sqrt(max(0, p * (1 - leverage) / (2 * leverage))) for leverage in along]
    return [
        Curve(along, [sign * size for size in sizes], "Cook's distance 0.5", "accent")
        for sign in (1, -1)
    ]


RESIDUAL_PLOTS: dict[str, Callable[[Fit], Figure]] = {
    "residuals": _against_fitted,
    "order": _in_order,
    "scale-location": _scale_location,
    "histogram": _histogram,
    "qq": _quantiles,
    "leverage": _leverage,
}


def residual_figure(fit: Fit, kind: str) -> Figure:
    if kind not in ("residuals", "order") and fit.inference.is_exact:
        raise PyregError("The fit is exact, so its residuals are all zero and have no scale.")
    if kind in ("scale-location", "histogram", "qq") and "equal variance" in fit.not_assumed:
        raise PyregError(
            f"{fit.estimator} does not assume normal errors of one variance, so this plot would "
            'say nothing. Its kinds are "fit", "residuals", "order" and "leverage".'
        )
    return RESIDUAL_PLOTS[kind](fit)


def _residuals(fit: Fit) -> tuple[list[float], str]:
    """With their name. With weights, it is √w e that should have one variance."""
    weights = fit.sample.weights
    if weights is None:
        return list(fit.residuals), "Residual"
    return equalised(fit.residuals, weights).floats(), "Residual × √weight"


def _working_residuals(fit: Fit) -> tuple[list[float], str]:
    rows, transform = fit.working_regression.rows, fit.working_regression.transform
    if transform is None:
        return _residuals(fit)
    e = rows.residuals if rows.weights is None else equalised(rows.residuals, rows.weights)
    return e.floats(), "Residual of the transformed rows"


def _standardized(fit: Fit) -> tuple[Sequence[float], str]:
    """With their name. It takes leverages to give each residual its own variance."""
    if "influential rows" not in fit.not_assumed:
        return influence(fit).standardized, "Standardized residual"
    (e, _), sigma = _working_residuals(fit), standard_error(fit.error_variance)
    return [value / sigma for value in e], "Scaled residual"


def _zero_line(x: Sequence[float]) -> Curve:
    return Curve([min(x), max(x)], [0.0, 0.0], style="guide")


def _local_means(x: Sequence[float], y: Sequence[float]) -> list[Layer]:
    """The means of a few runs of neighbouring points: a guide to the eye, given enough of them."""
    points = [point for point in zip(x, y) if math.isfinite(point[1])]
    points.sort(key=lambda point: point[0])  # ties sorted by y would make the means zigzag
    if len(points) < _FEWEST_FOR_LOCAL_MEANS or points[0][0] == points[-1][0]:
        return []
    count = min(3 + len(points) // 80, 12)
    cuts = [len(points) * i // count for i in range(count + 1)]
    runs = [points[start:end] for start, end in pairwise(cuts)]
    across = [math.fsum(a / len(run) for a, _ in run) for run in runs]
    up = [math.fsum(b / len(run) for _, b in run) for run in runs]
    return [Curve(across, up, "Local mean", "accent")]
