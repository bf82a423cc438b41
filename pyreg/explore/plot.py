"""`pyreg.plot`: a picture of data, of a fit or of a test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import PyregError, require_choice
from ..estimators.nls.nonlinear_fit import NonlinearFit
from ..fitting.fit import Fit
from ..fitting.test import Test
from ..output.figure import Figure
from ..output.picture import Plot
from .data_plots import data_figure
from .fitted_curve import fitted_curve
from .nonlinear_curve import nonlinear_curve
from .residual_plots import RESIDUAL_PLOTS, residual_figure
from .test_plot import rejection_region

KINDS = ("fit", *RESIDUAL_PLOTS)


def plot(subject: Any, what: str | Sequence[str] | None = None, **options: Any) -> Plot:
    """Draw data, a fit or a test.

        plot(data, "wage")                 a histogram; with bins=
        plot(data, "log(wage) ~ educ")     a scatter
        plot(data, "infl", time="date")    a time series, or several from a list
        plot(fit)                          the data and the fitted curve; with x=, by= and level=
        plot(fit, "residuals")             another kind of plot of a fit
        plot(test)                         its distribution and rejection region

    A plot of data also takes by=, for a colour for each group, and where=, entity=, consecutive=
    and the options for reading as `ols` does.

    >>> plot({"x": [0, 1, 2], "y": [1, 2, 4]}, "y ~ x").to_svg()
    '<svg ...</svg>'
    """
    if isinstance(subject, Test):
        if what is not None or any(value is not None for value in options.values()):
            raise PyregError("A test has only one plot, which takes no kind and no options.")
        return Plot(rejection_region(subject))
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
    require_choice("kind of plot", kind, KINDS)
    for name in options:
        require_choice("option", name, ("x", "by", "level"))
    if kind == "fit":
        x, by, level = options.get("x"), options.get("by"), options.get("level", 0.95)
        if isinstance(fit, NonlinearFit):
            return nonlinear_curve(fit, x, by, level)
        return fitted_curve(fit, x, by, level)
    for name, value in options.items():
        if value is not None:
            raise PyregError(f'{name}= applies to the kind "fit", and "{kind}" has none.')
    return residual_figure(fit, kind)
