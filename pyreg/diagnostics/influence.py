"""`pyreg.influence`: how far the fit hangs on each row.

Absorbed effects count in the leverages and among the parameters, as their dummies would.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import repeat
from typing import Any

from ..errors import counted, listing
from ..fitting.fit import Fit
from ..methods.influence import (
    cooks_distance,
    residual_variances,
    scaled_residual,
    variances_without_own_row,
)
from ..numeric.tolerances import leverage_bits
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number
from .examined import Examined, examined

_MEASURES = ("leverage", "standardized", "studentized", "cooks_distance")


def influence(fit: Fit) -> Influence:
    """The leverage, scaled residuals and Cook's distance of each row used.

    >>> from pyreg import ols
    >>> influence(ols("y ~ x", {"x": [-1, -1, 0, 2], "y": [1, 2, 4, 3]})).leverage[2]
    0.25
    """
    return influence_of(examined(fit))


def influence_of(subject: Examined) -> Influence:
    if subject.influence is None:
        subject.influence = Influence(subject)
    found: Influence = subject.influence
    return found


def _of_each_row(subject: Examined, leverage: Sequence[float]) -> Iterator[tuple[float, ...]]:
    """The standardized residual, the studentized one and Cook's distance, in units of σ̂."""
    regression, df, weights = subject.regression, subject.df_residual, subject.sample.weights
    if regression.is_exact:
        yield from repeat((math.nan, math.nan, math.nan), subject.n)
        return
    e = subject.rows.residuals.as_exact()
    per_variance = 1 if subject.has_unit_variance else df / regression.residual_ss
    squares = e * e * per_variance if weights is None else e * e * weights.as_exact() * per_variance
    # The variances are exact until now, since for a gross outlier nearly everything cancels.
    variances = residual_variances(subject.rows.unrounded_leverages, error_variance=1)
    without_own = [0.0] * subject.n
    if df > 1:
        without_own = variances_without_own_row(variances, squares, df).floats()
    solver_error = 2.0 ** -leverage_bits(regression.digits)
    input_rounding = float(subject.residual_rounding**2 * per_variance) / max(1, df - 1)
    parameters = subject.n - df
    rows = zip(leverage, e.numerators, squares.floats(), variances.floats(), without_own)
    for h, numerator, square, variance, variance_without in rows:
        if variance <= solver_error:  # the leverage is 1
            yield math.nan, math.nan, math.nan
            continue
        residual = -math.sqrt(square) if numerator < 0 else math.sqrt(square)
        standardized, studentized = scaled_residual(residual, variance), math.nan
        if variance_without > solver_error + input_rounding * variance:
            studentized = scaled_residual(residual, variance_without)
        yield standardized, studentized, cooks_distance(standardized, h, variance, parameters)


class Influence(Printable):
    """Each measure has one float for each row used, and nan where the data do not define it."""

    def __init__(self, subject: Examined) -> None:
        self._subject = subject
        self.leverage = tuple(subject.rows.leverages.floats())
        measures = zip(*_of_each_row(subject, self.leverage))
        self.standardized, self.studentized, self.cooks_distance = measures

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
