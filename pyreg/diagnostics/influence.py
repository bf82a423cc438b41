"""`pyreg.influence`: how far the fit hangs on each row.

Absorbed effects count in the leverages and among the parameters, as their dummies would.
"""

from __future__ import annotations

import math
from copy import copy
from heapq import nlargest
from typing import Any

from ..errors import counted, listing
from ..fitting.fit import Fit
from ..fitting.working_regression import WorkingRegression, examined
from ..methods import influence as chapter
from ..methods.weights import equalised
from ..numeric.tolerances import leverage_bits
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number

_MEASURES = chapter.Measures._fields


def influence(fit: Fit) -> Influence:
    """The leverage, scaled residuals and Cook's distance of each row used.

    >>> from pyreg import ols
    >>> influence(ols("y ~ x", {"x": [-1, -1, 0, 2], "y": [1, 2, 4, 3]})).leverage[2]
    0.25
    """
    subject = examined(fit, "influential rows")
    subject.require_every_row("Influence")
    if subject.influence is None:
        subject.influence = Influence(subject)
    found: Influence = subject.influence
    return found


def _measures(subject: WorkingRegression) -> chapter.Measures:
    """The chapter's, with nan for each that rests on nothing but rounding."""
    rows, regression, df = subject.rows, subject.regression, subject.df_residual
    if regression.is_exact:
        undefined = (math.nan,) * subject.n
        return chapter.Measures(tuple(rows.leverages.floats()), undefined, undefined, undefined)
    own = copy(rows)
    own.leverages, own.residuals = rows.unrounded_leverages, rows.residuals.as_exact()
    if rows.weights:
        own.residuals = equalised(own.residuals, rows.weights.as_exact())
    if subject.has_unit_variance:
        own.estimate = own.estimate._replace(residual_ss=df)
    found = chapter.influence(rows.X, rows.y, lambda X, y, weights=None: own)

    solver_error = 2.0 ** -leverage_bits(regression.digits)
    input_rounding = float(subject.residual_rounding**2 * df / own.residual_ss) / max(1, df - 1)
    measures = []
    for variance, r, t, cook in zip((1 - own.leverages).floats(), *found[1:]):
        if variance <= solver_error:  # the leverage is 1
            r = t = cook = math.nan
        elif subject.has_unit_variance:  # so there is no σ̂ for an outlier to swell
            t = r
        elif r * r < t * t * (solver_error / variance + input_rounding):  # the others fit exactly
            t = math.nan
        measures.append((r, t, cook))
    return chapter.Measures(found.leverage, *zip(*measures))


class Influence(Printable):
    """Each measure has one float for each row used, and nan where the data do not define it."""

    def __init__(self, subject: WorkingRegression) -> None:
        self._subject = subject
        self.leverage, self.standardized, self.studentized, self.cooks_distance = _measures(subject)

    def most_influential(self, count: int = 5) -> list[int]:
        """The rows of greatest Cook's distance, counting the rows used from 0."""
        rows = [row for row, cook in enumerate(self.cooks_distance) if not math.isnan(cook)]
        return nlargest(count, rows, key=self.cooks_distance.__getitem__)

    def place(self, row: int, with_file: bool = True) -> str:
        """Where one of the rows used stands in the user's data."""
        place = self._subject.sample.place(row)
        return place if with_file else place.partition(" of ")[0]

    def to_dict(self) -> dict[str, Any]:
        return {name: list(getattr(self, name)) for name in _MEASURES}

    def blocks(self) -> list[Block]:
        subject, n = self._subject, self._subject.n
        rows = self.most_influential() or nlargest(5, range(n), key=self.leverage.__getitem__)
        # A file's name would repeat in every row.
        cells = [
            [
                self.place(row, with_file=False),
                *(number(getattr(self, m)[row], 4) for m in _MEASURES),
            ]
            for row in rows
        ]
        header = ["", "Leverage", "Standardized", "Studentized", "Cook's distance"]
        notes = [
            f"The {len(rows)} most influential of {counted(n, 'row')}. The mean leverage is "
            f"{number(1 - subject.df_residual / n, 3)}. Look into a row with over twice that, a "
            "studentized residual beyond ±3, or a Cook's distance near 1 or more. Being "
            "influential is no reason to drop it."
        ]
        undefined = [row for row, r in enumerate(self.standardized) if math.isnan(r)]
        if subject.regression.is_exact:
            notes = ["The fit is exact, so only leverage is defined. These rows have the most."]
        elif undefined:
            notes.append(
                f"Leverage is 1 in {listing(map(self.place, undefined), 3)}: the fit passes "
                "through such a row whatever its value, so its other measures are undefined."
            )
        elif any(map(math.isnan, self.studentized)):
            notes.append("A studentized residual is undefined where the other rows fit exactly.")
        if not subject.covariance.is_classical:
            notes.append("These measures use the classical σ̂, whatever the standard errors.")
        heading = Heading(f"Influential rows: {subject.fit.formula}")
        return [heading, Table(header, cells), *map(Paragraph, notes)]
