"""How the steps that `explain` shows begin and end, for the estimators beyond least squares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from ..errors import shorten
from ..exact import Number
from ..fitting.fit import Fit
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson, decimal

MOST_ROWS, MOST_COLUMNS = 6, 3  # that a table of steps shows


class Steps(Lesson):
    """`notation` has the sentences that introduce the `work`."""

    def __init__(self, fit: Fit, notation: Iterable[str], *work: Block) -> None:
        self.formula, self.n = fit.formula, fit.n
        self.coef, self.se, self.t, self.p = fit.coef, fit.se, fit.t, fit.p
        sentences = [f"There are n = {fit.n:,} rows.", fit.left_out, *notation]
        if fit.design.weights:
            sentences.append(f"Every sum is weighted by {shorten(fit.design.weights)}.")
        heading = Heading(f"The work behind {fit.estimator}: {fit.formula}")
        self._blocks = [heading, Paragraph(" ".join(filter(None, sentences))), *work]


def first_rows(columns: Mapping[str, Iterable[Number]]) -> Table:
    rows = islice(zip(*columns.values()), MOST_ROWS)
    return Table(list(columns), [list(map(decimal, row)) for row in rows], "r")


def standard_errors(
    fit: Fit, variance: str, bread: str, *more: tuple[str, Mapping[str, float]]
) -> Iterator[Block]:
    """Where they come from, and a table of them with any `more` columns."""
    is_classical = fit.covariance.is_classical
    source = f"V = {variance}{bread}" if is_classical else f"a sandwich, with the bread {bread}"
    yield Paragraph(f"The standard errors, {fit.covariance.description}, come from {source}.")
    columns = {"Estimate": fit.coef, "Std. error": fit.se, **dict(more)}
    rows = [[name, *(decimal(column[name]) for column in columns.values())] for name in fit.coef]
    yield Table(["", *columns], rows)
