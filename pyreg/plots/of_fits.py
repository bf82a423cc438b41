"""`pyreg.plot`: the pictures by which a fit and its assumptions are judged."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from itertools import groupby

from ..diagnostics.influence import influence
from ..diagnostics.normality import normal_scores
from ..distributions import Normal
from ..errors import PyregError, require_choice, shorten
from ..hypotheses.test import Test
from ..models.linear_fit import LinearFit
from ..output.figure import Band, Bars, Curve, Figure, Layer, Points, Tags
from ..output.numbers import number, p_value, percent
from ..output.picture import Plot
from .fitted_curve import fitted_curve


def plot(
    subject: LinearFit | Test, kind: str | None = None, *, x: str | None = None, level: float = 0.95
) -> Plot:
    """One of the `KINDS` of plot of a fit, or a test's distribution with its rejection region.

    `x` and `level` belong to the kind "fit": the variable to draw against, and the bands' level.

    >>> from pyreg import ols
    >>> plot(ols("y ~ x", {"x": [0, 1, 2], "y": [1, 2, 4]})).to_svg()
    '<svg ...</svg>'
    """
    if isinstance(subject, Test):
        if kind or x:
            raise PyregError("A test has only one plot. Leave out the kind and x.")
        return Plot(_rejection_region(subject))
    if not isinstance(subject, LinearFit):
        raise PyregError(
            f"plot draws a fit from pyreg.ols, or a test, not a {shorten(type(subject).__name__)}."
        )
    kind = "fit" if kind is None else kind
    require_choice("kind of plot", kind, KINDS)
    if kind == "fit":
        return Plot(fitted_curve(subject, x, level))
    if x is not None:
        raise PyregError(f'x chooses the variable of the kind "fit", and "{kind}" has none.')
    if subject.is_exact and kind not in ("residuals", "order"):
        raise PyregError("The fit is exact, so its residuals are all zero and have no scale.")
    return Plot(_OF_RESIDUALS[kind](subject))


def _against_fitted(fit: LinearFit) -> Figure:
    fitted, (e, name) = fit.per_row.fitted.floats(), _residuals(fit)
    layers = [Points(fitted, e), _level_line(fitted), *_local_mean(fitted, e)]
    caption = (
        "Look for an even band about zero. A bend suggests another form; a fan, unequal variances."
    )
    return Figure(
        "Residuals against fitted values", f"Fitted {fit.response}", name, layers, caption
    )


def _in_order(fit: LinearFit) -> Figure:
    (times, x_label), (e, name), stamps = _times(fit), _residuals(fit), fit.sample.stamps
    layers: list[Layer] = [_level_line(times)]
    if fit.n <= 1000:  # more would only blacken the plot
        # A line joins consecutive periods of one entity.
        ordered = enumerate(sorted(range(fit.n), key=stamps.__getitem__))
        for _, run in groupby(ordered, lambda p: (stamps[p[1]][0], stamps[p[1]][1] - p[0])):
            rows = [row for _, row in run]
            layers.append(Curve([times[i] for i in rows], [e[i] for i in rows], style="faint"))
    design = fit.design
    caption = "Long runs on one side of zero suggest autocorrelation"
    caption += "." if design.uses_order else ", if the order of the rows means anything."
    if design.entity and len(layers) > 1:
        caption += f" Each line follows one {design.entity}."
    return Figure("Residuals in order", x_label, name, [*layers, Points(times, e)], caption)


def _scale_location(fit: LinearFit) -> Figure:
    fitted = fit.per_row.fitted.floats()
    sizes = [math.sqrt(abs(r)) for r in influence(fit).standardized]
    layers = [Points(fitted, sizes), *_local_mean(fitted, sizes)]
    caption = "With equal variances, the size of the residuals neither rises nor falls."
    y_label = "√|standardized residual|"
    return Figure("Scale and location", f"Fitted {fit.response}", y_label, layers, caption)


def _histogram(fit: LinearFit) -> Figure:
    (e, name), sigma = _residuals(fit), fit.sigma
    z = [value / sigma for value in e]
    centre = math.fsum(z) / fit.n
    low, high = min(*z, centre - 3), max(*z, centre + 3)
    width = max(3.5 / fit.n ** (1 / 3), (high - low) / 60)  # Scott's rule, for at most 60 bars
    counts = Counter(math.floor(value / width) for value in z)
    bins = range(min(counts), max(counts) + 2)
    bars = Bars([k * width * sigma for k in bins], [counts[k] for k in bins[:-1]], "Residuals")
    along, pdf = _evenly(-4, 4), Normal().pdf
    expected = [fit.n * width * pdf(value) for value in along]
    curve = Curve([(centre + v) * sigma for v in along], expected, "Normal curve", "accent")
    caption = "Normal errors would roughly fill the curve. Look for skew and for stray bars."
    return Figure("Histogram of the residuals", name, "Rows", [bars, curve], caption)


def _quantiles(fit: LinearFit) -> Figure:
    r = sorted(filter(math.isfinite, influence(fit).standardized))
    z = normal_scores(len(r), 3 / 8 if len(r) <= 10 else 1 / 2)  # as R's ppoints
    layers: list[Layer] = [Points(z, r), Curve([z[0], z[-1]], [z[0], z[-1]], "If normal", "accent")]
    caption = "Normal errors would lie near the line. Ends that swing away from it are long tails."
    return Figure("Normal Q-Q plot", "Normal quantile", "Standardized residual", layers, caption)


def _leverage(fit: LinearFit) -> Figure:
    measures, parameters = influence(fit), fit.n - fit.df_residual
    h, r = measures.leverage, measures.standardized
    layers: list[Layer] = [_level_line([0, *h])]
    reach = 1.1 * max(map(abs, filter(math.isfinite, r)))
    # Cook's distance r²h / (p(1 − h)) is 0.5 along these curves, which enter the plot at `start`.
    start, end = parameters / (parameters + 2 * reach**2), min(1.05 * max(h), 1)
    if start < end:
        along = _evenly(start, end)
        sizes = [math.sqrt(max(0, parameters * (1 - at) / (2 * at))) for at in along]
        for sign in (1, -1):
            layers.append(Curve(along, [sign * s for s in sizes], "Cook's distance 0.5", "accent"))
    rows = measures.most_influential(3)
    places = [measures.place(row, with_file=False) for row in rows]
    layers += [Points(h, r), Tags([h[i] for i in rows], [r[i] for i in rows], places)]
    caption = "Rows far to the right and far from zero move the fit most. The top few are named."
    if not all(map(math.isfinite, r)):
        caption += " Rows with leverage 1 have no standardized residual, and are not drawn."
    return Figure(
        "Residuals against leverage", "Leverage", "Standardized residual", layers, caption
    )


_OF_RESIDUALS: dict[str, Callable[[LinearFit], Figure]] = {
    "residuals": _against_fitted,
    "order": _in_order,
    "scale-location": _scale_location,
    "histogram": _histogram,
    "qq": _quantiles,
    "leverage": _leverage,
}
KINDS = ("fit", *_OF_RESIDUALS)


def _rejection_region(test: Test) -> Figure:
    law, (below, above) = test.outcome.distribution, test.bounds
    tail = min(0.001, test.alpha / 10)
    limit = 3 + 3 * max(map(abs, filter(math.isfinite, (below, above))))  # for very long tails
    low, high = max(law.ppf(tail), -limit), min(law.isf(tail), limit)
    # With one degree of freedom, the density of χ² or F is infinite at zero.
    start = min(high / 100, above / 2) if law.df and low > 0 and law.df[0] < 2 else -math.inf
    is_near = abs(test.statistic - (low + high) / 2) < high - low
    if is_near:
        low, high = min(low, test.statistic), max(high, test.statistic)
    ends = [(word, c) for word, c in (("below", below), ("above", above)) if math.isfinite(c)]
    label = f"Reject at {percent(test.alpha)}: "
    label += " or ".join(f"{word} {number(c, 4)}" for word, c in ends)
    layers: list[Layer] = []
    for word, c in ends:
        along = _evenly(c, low if word == "below" else high, 25)
        layers.append(Band(along, [0.0] * len(along), list(map(law.pdf, along)), label, "accent"))
    along = _evenly(max(low, start), high, 120)
    density = list(map(law.pdf, along))
    at, peak = min(max(test.statistic, low), high), max(filter(math.isfinite, density))
    found = f"{law.symbol} = {number(test.statistic, 4)}"
    layers.append(Curve(along, density))
    if is_near:
        layers.append(Curve([at, at], [0, peak], found, "guide"))
    else:
        layers.append(Tags([at], [peak / 3], [f"{found} →" if at == high else f"← {found}"]))
    caption = f"The statistic's distribution under H0 ({test.null}). p-value {p_value(test.p)}."
    caption += "" if is_near else " The value found lies off the scale."
    return Figure(test.title, test.symbol, "Density", layers, caption)


def _residuals(fit: LinearFit) -> tuple[list[float], str]:
    """With weights it is √w e that should have one variance."""
    e, weights = fit.per_row.residuals.floats(), fit.sample.weights
    if weights:
        return [r * math.sqrt(w) for r, w in zip(e, weights.floats())], "Residual × √weight"
    return e, "Residual"


def _times(fit: LinearFit) -> tuple[list[float], str]:
    design, stamps = fit.design, fit.sample.stamps
    calendar = design.calendar
    if not calendar or not design.time:
        if design.entity:
            return [period + 1.0 for _, period in stamps], f"Row within {design.entity}"
        return [row + 1.0 for row in fit.rows.evaluator.kept], "Row"
    origin, step = float(calendar.origin), float(calendar.step)
    times = [origin + step * period for _, period in stamps]
    if calendar.unit == "month":
        return [(month - 1) / 12 for month in times], design.time
    if calendar.unit == "day":
        first = date.fromordinal(int(origin) + 1)
        return [day - int(origin) for day in times], f"{design.time}: days since {first}"
    return times, design.time


def _level_line(x: Sequence[float]) -> Curve:
    return Curve([min(x), max(x)], [0.0, 0.0], style="guide")


def _local_mean(x: Sequence[float], y: Sequence[float]) -> list[Layer]:
    """The means of a few runs of neighbouring points: a guide to the eye, given enough of them."""
    pairs = sorted(pair for pair in zip(x, y) if math.isfinite(pair[1]))
    count = min(3 + len(pairs) // 80, 12)
    if len(pairs) < 45 or pairs[0][0] == pairs[-1][0]:
        return []
    runs = (pairs[len(pairs) * i // count : len(pairs) * (i + 1) // count] for i in range(count))
    means = ([math.fsum(v / len(run) for v in values) for values in zip(*run)] for run in runs)
    across, up = zip(*means)
    return [Curve(across, up, "Local mean", "accent")]


def _evenly(low: float, high: float, steps: int = 80) -> list[float]:
    return [low + (high - low) * i / steps for i in range(steps + 1)]
