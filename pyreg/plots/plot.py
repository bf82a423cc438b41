"""`pyreg.plot`: a picture of data, of a fit or of a test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import PyregError
from ..output.data_table import DataTable
from ..output.document import Printable
from ..output.picture import Plot


def plot(subject: Any, what: str | Sequence[str] | None = None, **options: Any) -> Plot:
    """Draw data, a fit or a test.

        plot(data, "wage")                 a histogram; with bins=
        plot(data, "log(wage) ~ educ")     a scatter
        plot(data, "infl", time="date")    a time series, or several from a list
        plot(fit)                          the data and the fitted curve; with x=, by= and level=
        plot(fit, "residuals")             another kind of plot of a fit
        plot(test)                         its distribution and rejection region

    A plot of data also takes by=, for a colour for each group, and where=, entity= and the options
    for reading as `ols` does.

    >>> plot({"x": [0, 1, 2], "y": [1, 2, 4]}, "y ~ x").to_svg()
    '<svg ...</svg>'
    """
    if not isinstance(subject, Printable) or isinstance(subject, DataTable):
        from .of_data import data_figure

        if isinstance(subject, str) and not isinstance(what, str | list | tuple | None):
            raise PyregError('The data come first, as in plot(data, "wage ~ educ").')
        if what is None:
            raise PyregError(
                'plot draws a fit, a test or data. Of data, say what to draw: plot(data, "wage") '
                'or plot(data, "wage ~ educ").'
            )
        return Plot(data_figure(subject, what, **options))
    from .of_fits import plot as plot_of_fit

    if what is not None and "kind" in options:
        raise PyregError("The kind of plot is given twice. Give it once.")
    options.setdefault("kind", what)
    result: Any = subject
    return plot_of_fit(result, **options)
