"""`pyreg.ols`: read the data once for the sums, solve, and read again only for robust errors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..errors import PyregError
from ..formula.design import Design
from ..models.covariance import classical_covariance
from ..models.fit import Fit
from ..models.options import Options, require_known
from ..models.passes import each_piece
from ..models.solution import solve_tally
from ..models.tally import Tally
from ..tables.labels import read_labels
from ..tables.reading import open_data
from ..tables.source import Source


def ols(
    formula: str,
    data: Any,
    *,
    where: str | None = None,
    weights: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    cluster: str | None = None,
    absorb: str | Sequence[str] | None = None,
    entity: str | None = None,
    time: str | None = None,
    labels: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> Fit:
    """Fit a linear model by least squares.

    `data` is a mapping of columns, an iterable of rows, a CSV path or a data frame. The options
    name columns of it, apart from `where` ("educ > 0"), `cov` ("HC0" to "HC3", or "HAC" with
    `lags`), `labels` and `workers`. Further keywords are those of `read_csv`.

    >>> ols("y ~ x", {"x": [0, 1, 2], "y": [1, 2, 4]}).coef["x"]
    1.5
    """
    require_known(reading)
    options = Options(
        weights, cov, lags, cluster, absorb, entity, time, labels, workers, where
    ).checked()
    source = open_data(data, **reading)
    design = options.design(formula, source.names)
    if workers and workers > 1 and (design.uses_order or options.cov == "HAC"):
        raise PyregError(
            "workers= splits the rows among processes, but lags, trends, entity=, time= and HAC "
            "need them together. Leave workers= out."
        )
    source = source.select(design.columns)
    design = _largest_effect_first(design, source)
    tally = _tally(design, source, workers)
    if codes := tally.columns_of_codes():
        tally = _tally(design._replace(na_is_label=codes), source, workers)
    solution = solve_tally(tally)
    if not (options.cov or options.cluster):
        return Fit(solution, classical_covariance(solution), source)
    from ..models.robust import robust_covariance

    return Fit(solution, robust_covariance(solution, source, options), source)


def _tally(design: Design, source: Source, workers: int | None) -> Tally:
    tally = Tally(design)
    for part in each_piece(partial(Tally.of, design), source.pieces(design.uses_order), workers):
        tally.include(part)
    return tally


def _largest_effect_first(design: Design, source: Source) -> Design:
    """The factor with the most levels is the one worth absorbing through group sums."""
    if len(design.absorb) < 2:
        return design
    levels: dict[str, set[str | None]] = {name: set() for name in design.absorb}
    for piece in source.pieces():
        frame = piece()
        for name, found in levels.items():
            found.update(read_labels(frame[name]))
    return design._replace(absorb=tuple(sorted(levels, key=lambda name: -len(levels[name]))))
