"""A linear fit's values and intervals for new rows."""

from __future__ import annotations

import math
from typing import Any

from ..errors import PyregError, require_choice, require_level
from ..exact import Number
from ..inference import prediction_variances
from ..methods.weights import error_variances
from ..numeric.column import Column
from .estimates import Covariance, Inference
from .model import Model
from .new_rows import NewRows, in_their_rows
from .on_rows import FittedSample
from .on_sums import Regression


class Prediction:
    """A row that lacks an input gets nan. An `obstacle` says why a new y has no interval."""

    def __init__(
        self,
        model: Model,
        regression: Regression,
        inference: Inference,
        new: Any,
        obstacle: str = "",
    ):
        self._obstacle = obstacle
        self._design, self._regression, self._inference = model.design, regression, inference
        self._new = NewRows(model, new)
        self.rows = self._new.read()
        self._per_row = FittedSample(regression, self.rows.sample)

    def values(self) -> list[float]:
        return in_their_rows(self.rows, self._per_row.fitted.floats(), math.nan)

    def intervals(self, kind: str, level: float) -> list[tuple[float, float]]:
        require_choice("kind", kind, ("mean", "prediction"))
        require_level(level)
        if kind == "prediction" and self._obstacle:
            raise PyregError(f'{self._obstacle} For the interval of Xb, use kind="mean".')
        covariance, rows, per_row = self._inference.covariance, self.rows, self._per_row
        if kind == "prediction":
            require_classical(covariance, "one new error")
        elif self._design.absorb:
            require_classical(covariance, "an absorbed effect")
        if kind == "prediction" and self._design.weights:
            rows = self._new.read(with_weights=True)
            per_row = FittedSample(self._regression, rows.sample)
        error_variance = self._regression.variation.error_variance
        if covariance.is_classical:
            variances = error_variance * per_row.mean_variances
        else:
            X = list(map(rows.sample.column, self._regression.keys))
            variances = self._inference.variances(X)
        if kind == "prediction":
            variances = with_new_errors(variances, error_variance, rows.sample.weights)
        ends = self._inference.intervals(per_row.fitted, variances, level)
        return in_their_rows(rows, ends, (math.nan, math.nan))


def require_classical(covariance: Covariance, unknown: str) -> None:
    if not covariance.is_classical:
        raise PyregError(
            f"This interval needs the variance of {unknown}, which errors that are "
            f"{covariance.description} leave unknown. Fit again with the classical covariance."
        )


def with_new_errors(of_the_means: Column, error_variance: Number, weights: Column | None) -> Column:
    """The variances for one new y in each row, whose own error depends on its weight."""
    own = error_variance if weights is None else error_variances(error_variance, weights)
    return prediction_variances(of_the_means, own)
