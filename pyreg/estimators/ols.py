"""`pyreg.ols`: read the data once for the sums, solve, and read again only for robust errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..fits.linear_fit import LinearFit
from ..models.model import read_model
from ..models.options import Options, require_known
from ..tables.reading import is_file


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
    consecutive: bool = False,
    labels: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> LinearFit:
    """Fit a linear model by least squares.

    `data` is a mapping of columns, an iterable of rows, a CSV path or a data frame. The options
    name columns of it, apart from `where` ("educ > 0"), `cov` ("HC0" to "HC3", or "HAC" with
    `lags`), `consecutive` (each row is the next period), `labels` and `workers`. Further
    keywords are those of `read_csv`.

    >>> ols("y ~ x", {"x": [0, 1, 2], "y": [1, 2, 4]}).coef["x"]
    1.5
    """
    require_known(reading)
    options = Options(
        weights, cov, lags, cluster, absorb, entity, time, labels, workers, where, consecutive
    ).checked()
    model = read_model(formula, data, options, reading)
    regression = model.least_squares()
    inference = model.linear_inference(regression, model.covariance(options))
    if is_file(data):  # the fit of a file holds only sums, and reads it again when it must
        model.passes.forget_rows()
    return LinearFit(model, regression, inference)
