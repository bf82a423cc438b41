"""What fits by generalised least squares share: each is least squares on transformed rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.model import Model
from ..fitting.on_rows import RegressionOnRows
from ..fitting.on_sums import RegressionOnSums
from ..fitting.sums import SampleSums
from ..formula.sample import Sample
from ..numeric.column import Column
from ..numeric.products import ONE
from ..output.numbers import fixed
from .linear import LinearFit


def regress_transformed(
    sample: Sample, transform: Callable[[Column], Column], weights: Column | None = None
) -> RegressionOnRows:
    """The column of ones is transformed even if it is no regressor, as R² may be centred on it."""
    X = {ONE: Column.constant(1, sample.n), **sample.X}
    changed = sample._replace(
        y=transform(sample.y), X={key: transform(x) for key, x in X.items()}, weights=weights
    )
    regression = RegressionOnSums(SampleSums.of(changed), list(sample.X))
    return RegressionOnRows(
        regression, changed._replace(X={key: changed.X[key] for key in sample.X})
    )


class GlsFit(LinearFit):
    """Tests and R² are those of the `transformed` rows. Residuals are y − Xb, untransformed."""

    obstacle_to_forecast = (
        "In a fit by GLS a new row's error is correlated with those already seen, so it has no "
        "interval of the usual kind."
    )

    def __init__(self, model: Model, transformed: RegressionOnRows, covariance: Covariance) -> None:
        inference = transformed.inference(covariance, model.names)
        super().__init__(model, transformed.regression, inference)
        self.transformed = transformed

    @property
    def r2_name(self) -> str:
        return f"{super().r2_name}, transformed"

    def goodness_of_transformed_fit(self) -> Iterator[list[str]]:
        yield [self.r2_name, fixed(self.r2, 4)]
        yield from printout.overall_f_line(self.overall_test)
