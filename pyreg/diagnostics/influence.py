"""Does the fit hang on a few rows?

A row can move the line when its regressors are unusual, which is its leverage h. It does move the
line when its residual is large as well. Leaving a row out lowers the residual sum of squares by
e²/(1 − h), so what n refits would show follows from the one fit:

    standardized     r = e / (σ̂ √(1 − h)), the residual over its own standard error;
    studentized      the same, with σ̂ taken from the other rows, so that it follows Student's t;
    Cook's distance  r² h / (p (1 − h)), how far leaving the row out would move the fitted values.

With weights, e stands for √w e. Absorbed effects count in h and in p, as their dummies would.
"""

from __future__ import annotations

import math
from heapq import nlargest
from typing import Any

from ..errors import counted, listing
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from ..numeric.tolerances import leverage_bits
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number
from .auxiliary import input_rounding, once_per_fit

_MEASURES = ("leverage", "standardized", "studentized", "cooks_distance")


def influence(fit: LinearFit) -> Influence:
    """The leverage, scaled residuals and Cook's distance of each row used.

    >>> from pyreg import ols
    >>> influence(ols("y ~ x", {"x": [-1, -1, 0, 2], "y": [1, 2, 4, 3]})).leverage[2]
    0.25
    """
    return Influence(fit)


@once_per_fit
def _measures(fit: LinearFit) -> tuple[tuple[float, ...], ...]:
    sample, df, parameters = fit.sample, fit.df_residual, fit.n - fit.df_residual
    leverage = tuple(fit.per_row.leverages.floats())
    e, residual_ss = fit.per_row.residuals.as_exact(), fit.regression.residual_ss
    w, unit = sample.weights or Column.constant(1, fit.n), 1 / residual_ss if residual_ss else 0
    shares, noise = e * e * w.as_exact() * unit, float(input_rounding(fit, of_y=1) ** 2 * unit)
    # Subtract before rounding: for a gross outlier, nearly everything cancels.
    free = 1 - fit.per_row.unrounded_leverages
    rows = zip(leverage, e.numerators, *(c.floats() for c in (shares, free, free - shares)))
    measures, dust = [], 2.0 ** -leverage_bits(fit.regression.digits)
    for h, residual, share, one_less_h, rest in rows:
        r = t = cook = math.nan
        if residual_ss and one_less_h > dust:
            r = math.sqrt(df * share / one_less_h) * (-1 if residual < 0 else 1)
            cook = r * r * h / (parameters * one_less_h)
            if df > 1 and rest > dust + noise * one_less_h:
                t = math.copysign(math.sqrt((df - 1) * share / rest), r)
        measures.append((r, t, cook))
    return leverage, *zip(*measures)


class Influence(Printable):
    """Each measure has one float for each row used, and nan where the data do not define it."""

    def __init__(self, fit: LinearFit) -> None:
        self._fit = fit
        self.leverage, self.standardized, self.studentized, self.cooks_distance = _measures(fit)

    def most_influential(self, count: int = 5) -> list[int]:
        """The rows of greatest Cook's distance, counting the rows used from 0."""
        rows = [row for row, cook in enumerate(self.cooks_distance) if not math.isnan(cook)]
        return nlargest(count, rows, key=self.cooks_distance.__getitem__)

    def place(self, row: int, with_file: bool = True) -> str:
        """Where one of the rows used stands in the user's data."""
        place = self._fit.sample.place(row)
        return place if with_file else place.partition(" of ")[0]

    def to_dict(self) -> dict[str, Any]:
        return {name: list(getattr(self, name)) for name in _MEASURES}

    def blocks(self) -> list[Block]:
        fit = self._fit
        rows = self.most_influential() or nlargest(5, range(fit.n), key=self.leverage.__getitem__)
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
            f"The {len(rows)} most influential of {counted(fit.n, 'row')}. The mean leverage is "
            f"{number(1 - fit.df_residual / fit.n, 3)}. Look into a row with over twice that, a "
            "studentized residual beyond ±3, or a Cook's distance near 1 or more. Being "
            "influential is no reason to drop it."
        ]
        pinned = [row for row, r in enumerate(self.standardized) if math.isnan(r)]
        if fit.is_exact:
            notes = ["The fit is exact, so only leverage is defined. These rows have the most."]
        elif pinned:
            notes.append(
                f"Leverage is 1 in {listing(map(self.place, pinned), 3)}: the fit passes through "
                "such a row whatever its value, so its other measures are undefined."
            )
        elif any(map(math.isnan, self.studentized)):
            notes.append("A studentized residual is undefined where the other rows fit exactly.")
        if not fit.covariance.is_classical:
            notes.append("These measures use the classical σ̂, whatever the standard errors.")
        heading = Heading(f"Influential rows: {fit.formula}")
        return [heading, Table(header, cells), *map(Paragraph, notes)]
