"""What fits by generalised least squares share: each is least squares on transformed rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.model import Model
from ..fitting.on_rows import RegressionOnRows
from ..fitting.on_sums import RegressionOnSums, SampleSums
from ..fitting.working_regression import WorkingRegression
from ..methods.regression import Regression
from ..numeric.column import Column
from ..numeric.products import ONE
from ..output.document import Block, Heading, Paragraph
from ..output.lesson import lines, step
from ..output.numbers import fixed
from .linear import LinearFit
from .steps import MOST_COLUMNS, first_rows, standard_errors


class GlsFit(LinearFit):
    """Tests and R² are those of the `transformed` rows. Residuals are y − Xb, untransformed."""

    obstacle_to_forecast = (
        "In a fit by GLS a new row's error is correlated with those already seen, so it has no "
        "interval of the usual kind."
    )

    lags_removed = 0  # of the errors' autocorrelation

    def __init__(
        self,
        model: Model,
        gls: Regression,
        transform: Callable[[Column], Column],
        covariance: Covariance,
    ) -> None:
        """`gls` is the chapter's last regression, whose columns came from `transform`."""
        X = dict(zip(model.sample.X, gls.X))
        sample = model.sample._replace(y=gls.y, X=X, weights=gls.weights)
        # The ones are transformed even if they are no regressor, as R² may be centred on them.
        ones = {} if ONE in X else {ONE: transform(Column.constant(1, sample.n))}
        regression = RegressionOnSums(SampleSums.of(sample.with_regressors(ones)), list(X))
        self.transformed = rows = RegressionOnRows(regression, sample)
        super().__init__(model, regression, rows.inference(covariance, model.names))
        self.working_regression = WorkingRegression(
            self, rows, transform, lags_removed=self.lags_removed
        )

    @property
    def r2_name(self) -> str:
        return f"{super().r2_name}, transformed"

    def goodness_of_transformed_fit(self) -> Iterator[list[str]]:
        yield [self.r2_name, fixed(self.r2, 4)]
        yield from printout.overall_f_line(self.overall_test)


def transformed_rows(fit: GlsFit, rule: str) -> Iterator[Block]:
    """The last of the steps that `explain` shows: the rows that the rule gives, and their fit."""
    sample = fit.transformed.sample
    columns = {fit.response: fit.sample.y, f"{fit.response}*": sample.y}
    columns |= {f"{x.name}*": sample.X[x.key] for x in fit.regressors[:MOST_COLUMNS]}
    if sample.weights is not None:
        columns["Weight"] = sample.weights
    yield Heading("Least squares on the transformed rows", 2)
    yield Paragraph(f"{rule} A star marks what results. In the first rows:")
    yield first_rows(columns)
    table = fit.regression.variation
    values = table.residual_ss, table.df_residual, table.error_variance
    yield lines(step("s² = their residual SS / df", "{} / {}", *values))
    bread = "(X*'X*)⁻¹" if sample.weights is None else "(X*'WX*)⁻¹"
    yield from standard_errors(fit, "s²", bread)
