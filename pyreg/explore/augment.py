"""`pyreg.augment`: a fit's results beside the rows that they belong to."""

from __future__ import annotations

from ..errors import DataError, PyregError
from ..fitting.fit import Fit
from ..numeric.column import Column
from ..numeric.tolerances import DOUBLE, Rounding
from ..tables.memory import MemorySource
from ..tables.source import Source
from .whole_table import WholeTable


def augment(fit: Fit, *, fitted: str = "fitted", residual: str = "residual") -> WholeTable:
    """The fit's whole table, with its fitted values and residuals as two more columns.

    They are missing in the rows that the fit left out. The keywords give them other names.

    >>> from pyreg import ols
    >>> augment(ols("y ~ x", {"x": [0, 1, None, 2], "y": [1, 5, 9, 3]}))["residual"]
    [-1, 2, None, -1]
    """
    if not isinstance(fit, Fit):
        raise PyregError(f"augment takes a fit, such as ols gives, not a {type(fit).__name__}.")
    table = WholeTable.of(table_of(fit, "augment"))
    left_out = set(fit.dropped)
    rows = [row for row in range(fit.n + len(left_out)) if row not in left_out]
    results = ("fitted", fitted, fit.fitted), ("residual", residual, fit.residuals)
    for option, name, values in results:
        table.require_new(name, f'Name the new one otherwise, as in {option}="{option}2".')
        table.add_numbers(name, rows, Column.from_floats(values, Rounding.of(name, DOUBLE)))
    return table


def table_of(fit: Fit, function: str) -> Source:
    """The fit's data with all their columns, which this function needs."""
    source = fit.table
    if source is None:
        raise PyregError(
            f"{function} needs the rows, and an Accumulator keeps only their sums. "
            "Fit with pyreg.ols, or pass the rows to fit.predict."
        )
    if isinstance(source, MemorySource) and source.has_changed():  # a file checks itself
        raise DataError("The data have changed since the fit, so its rows are lost. Fit it again.")
    return source
