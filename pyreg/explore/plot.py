"""`pyreg.plot`: a picture of data, of a fit or of a test."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from ..errors import PyregError, listing, require_choice
from ..fitting.estimates import find_term
from ..fitting.fit import Fit
from ..fitting.test import Test
from ..formula.design import columns_in
from ..output.figure import Band, Curve, Figure, Layer, Points, Tags
from ..output.lesson import Lesson
from ..output.numbers import number, p_value, percent
from ..output.picture import Plot
from .data_plots import data_figure
from .drawing import evenly_spaced
from .fitted_curve import fitted_curve
from .residual_plots import RESIDUAL_PLOTS, residual_figure

KINDS = ("fit", *RESIDUAL_PLOTS)
_MOST_TERMS = 20  # whose names fit along the axis


def plot(subject: Any, what: str | Sequence[str] | None = None, **options: Any) -> Plot:
    """Draw data, a fit, a test or a forecast.

        plot(data, "wage")                 a histogram; with bins=
        plot(data, "log(wage) ~ educ")     a scatter
        plot(data, "infl", time="date")    a time series, or several from a list
        plot(fit)                          the data and the fitted curve; with x=, by= and level=
        plot(fit, "coefficients")          the estimates and their intervals; with x= and level=
        plot(fit, "residuals")             another kind of plot of a fit
        plot(test)                         its distribution and rejection region
        plot(forecast)                     the series and its fan

    A plot of data also takes by=, for a colour for each group, and where=, entity=, consecutive=
    and the options for reading as `ols` does.

    >>> plot({"x": [0, 1, 2], "y": [1, 2, 4]}, "y ~ x")
    <svg ...</svg>
    """
    if isinstance(subject, Test) or (isinstance(subject, Lesson) and hasattr(subject, "figure")):
        if what is not None or any(value is not None for value in options.values()):
            raise PyregError("This has only one plot, which takes no kind and no options.")
        return Plot(_figure_of_test(subject) if isinstance(subject, Test) else subject.figure())
    if isinstance(subject, Fit):
        if what is not None and "kind" in options:
            raise PyregError("The kind of plot is given twice. Give it once.")
        return Plot(_figure_of_fit(subject, options.pop("kind", what), options))
    if what is None:
        raise PyregError(
            'plot draws a fit, a test or data. Of data, say what to draw: plot(data, "wage") '
            'or plot(data, "wage ~ educ").'
        )
    if isinstance(subject, str) and not isinstance(what, str | list | tuple):
        raise PyregError('The data come first, as in plot(data, "wage ~ educ").')
    return Plot(data_figure(subject, what, **options))


def _figure_of_fit(fit: Fit, kind: str | None, options: dict[str, Any]) -> Figure:
    kind = "fit" if kind is None else kind
    require_choice("kind of plot", kind, (*KINDS, "coefficients"))
    for name in options:
        require_choice("option", name, ("x", "by", "level"))
    if kind == "fit":
        return fitted_curve(fit, **options)
    if kind == "coefficients" and options.get("by") is None:
        return _figure_of_coefficients(fit, options.get("x"), options.get("level", 0.95))
    for name, value in options.items():
        if value is not None:
            raise PyregError(f'{name}= applies to the kind "fit", and "{kind}" has none.')
    return residual_figure(fit, kind)


def _figure_of_coefficients(fit: Fit, x: str | None, level: float) -> Figure:
    """All but the intercept, or those of the terms that hold x. A base level is drawn at zero."""
    drawn = [r for r in fit.regressors if r.term.factors]
    if x is not None:
        holds = {r.name: columns_in(p for f in r.term.factors for p in f.walk()) for r in drawn}
        x = find_term(x, set().union(*holds.values()))
        drawn = [r for r in drawn if x in holds[r.name]]
    names = [r.name for r in drawn] or list(fit.coef)
    caption = f"Each interval is for one coefficient alone ({fit.covariance.description})."
    ticks, axis = [re.sub(r"\bC\((\w+)[^()]*\)", r"\1", name) for name in names], ""  # g for C(g)
    if len({r.term for r in drawn}) == 1 and len(drawn[0].levels) == 1:
        # One category, as in an event study: its levels label the axis, in their order.
        [category] = (f for f in drawn[0].term.factors if f.key in drawn[0].levels)
        by_level = {r.levels[category.key]: r.name for r in drawn}
        ticks = fit.levels_in_order(category, [*by_level, *drawn[0].bases.values()])
        names, axis = [by_level.get(tick, "") for tick in ticks], category.without_C().typed
    elif rest := names[_MOST_TERMS:]:
        names, ticks = names[:_MOST_TERMS], ticks[:_MOST_TERMS]
        caption += f" There is no room for {listing(rest)}. Choose a variable with x=."

    intervals, label = fit.conf_int(level), f"{percent(level)} interval"
    layers: list[Layer] = [Curve([-0.5, len(names) - 0.5], [0, 0], style="guide")]
    for place, name in enumerate(names):
        if name:
            layers.append(Curve([place, place], intervals[name], label))
            layers.append(Points([place], [fit.coef[name]], "Estimate", group=1))
        else:
            layers.append(Points([place], [0], "Base level"))
    title = f"Coefficients in the model of {fit.response}"
    return Figure(title, axis, "Coefficient", layers, caption, ticks)


def _figure_of_test(test: Test) -> Figure:
    """Its distribution under H0, its rejection region and the value found."""
    law, tail = test.outcome.distribution, min(0.001, test.alpha / 10)
    bounds = zip(("below", "above"), test.bounds)
    critical = {side: value for side, value in bounds if math.isfinite(value)}
    # All but the far tails are drawn, or a few times the critical value if the tails are very long.
    limit = 3 + 3 * max(map(abs, critical.values()))
    low, high = max(law.ppf(tail), -limit), min(law.isf(tail), limit)
    is_on_scale = abs(test.statistic - (low + high) / 2) < high - low
    if is_on_scale:
        low, high = min(low, test.statistic), max(high, test.statistic)

    rule = " or ".join(f"{side} {number(value, 4)}" for side, value in critical.items())
    layers: list[Layer] = []
    for side, value in critical.items():
        along = evenly_spaced(value, low if side == "below" else high, 25)
        label = f"Reject at {percent(test.alpha)}: {rule}"
        layers.append(Band(along, [0.0] * len(along), list(map(law.pdf, along)), label, "accent"))

    start = low
    if law.df and law.df[0] < 2 and law.ppf(0.001) > 0:
        # With one degree of freedom, the density of χ² or F is infinite at zero.
        start = max(low, min(high / 100, test.bounds[1] / 2))
    along = evenly_spaced(start, high, 120)
    density = list(map(law.pdf, along))
    layers.append(Curve(along, density))

    peak = max(filter(math.isfinite, density))
    found = f"{law.symbol} = {number(test.statistic, 4)}"
    caption = f"The statistic's distribution under H0 ({test.null}). p-value {p_value(test.p)}."
    if is_on_scale:
        layers.append(Curve([test.statistic] * 2, [0, peak], found, "guide"))
    else:
        edge, text = (high, f"{found} →") if test.statistic > high else (low, f"← {found}")
        layers.append(Tags([edge], [peak / 3], [text]))
        caption += " The value found lies off the scale."
    return Figure(test.title, test.symbol, "Density", layers, caption)
