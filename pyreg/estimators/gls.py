"""What fits by generalised least squares share: each is least squares on transformed rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.model import Model
from ..fitting.on_rows import RegressionOnRows
from ..fitting.on_sums import RegressionOnSums, SampleSums
from ..formula.sample import Sample
from ..numeric.column import Column
from ..numeric.products import ONE
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import decimal, lines, step
from ..output.numbers import fixed
from .linear import LinearFit

MOST_ROWS, MOST_COLUMNS = 6, 3  # that a table of steps shows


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


def transformed_rows(fit: GlsFit, rule: str) -> Iterator[Block]:
    """The last of the steps that `explain` shows: the rows that the rule gives, and their fit."""
    sample = fit.transformed.sample
    columns = {fit.response: fit.sample.y, f"{fit.response}*": sample.y}
    columns |= {f"{x.name}*": sample.X[x.key] for x in fit.regressors[:MOST_COLUMNS]}
    if sample.weights is not None:
        columns["Weight"] = sample.weights
    yield Heading("Least squares on the transformed rows", 2)
    yield Paragraph(f"{rule} A star marks what results. In the first rows:")
    shown = range(min(fit.n, MOST_ROWS))
    yield Table(list(columns), [[decimal(x[row]) for x in columns.values()] for row in shown], "r")
    table = fit.regression.variation
    values = Fraction(table.residual_ss), table.df_residual, table.error_variance
    yield lines(step("s² = their residual SS / df", "{} / {}", *values))
    product = "X*'X*" if sample.weights is None else "X*'WX*"
    source = f"V = s²({product})⁻¹"
    if not fit.covariance.is_classical:
        source = f"a sandwich on those rows, with the bread ({product})⁻¹"
    yield Paragraph(f"The standard errors, {fit.covariance.description}, come from {source}.")
    rows = [[name, decimal(b), decimal(fit.se[name])] for name, b in fit.coef.items()]
    yield Table(["", "Estimate", "Std. error"], rows)
