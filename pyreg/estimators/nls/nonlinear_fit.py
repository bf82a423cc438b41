"""A fit of a nonlinear model. Its inference is that of the last regression of e on J."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import product

from ...errors import DataError, quote
from ...exact import rounded
from ...fitting import printout
from ...fitting.estimates import Covariance, Inference, classical_V
from ...fitting.fit import Fit
from ...fitting.model import Model
from ...fitting.on_rows import RegressionOnRows, regress_sample
from ...fitting.working_regression import WorkingRegression
from ...formula.coding import Regressor
from ...formula.constants import constant
from ...formula.expression import Node
from ...formula.sample import Sample
from ...inference import standard_error
from ...methods.weights import equalised
from ...numeric.arrays import Array
from ...numeric.column import Column
from .curve import Curve
from .minimum import Minimum


class NonlinearFit(Fit):
    """What `pyreg.nls` returns.

    `linearised` is the regression of e on J at the estimates, with the rows multiplied by √w.
    The residuals are not orthogonal to the fitted values, so total = explained + residual fails,
    and there is no R², ANOVA or overall F.
    """

    function, estimator = "nls", "Nonlinear least squares"
    own_checks, not_assumed = ("trends",), ("collinearity",)
    scalars = ("n", "df_residual", "sigma", "residual_ss")

    def __init__(self, model: Model, minimum: Minimum, covariance: Covariance) -> None:
        point = minimum.point
        self._curve, self._b, self.is_exact = point.curve, point.b, minimum.is_exact
        self._e, last = point.e, point.regression
        if self.is_exact:
            self._e = [0.0] * point.curve.n
            last = regress_sample(point.sample._replace(y=Column.constant(0, point.curve.n)))
        # The model's own sample brings the clusters and periods.
        sample = model.sample._replace(y=last.sample.y, X=last.sample.X, weights=None)
        self.linearised = RegressionOnRows(last.regression, sample)
        # Its covariance is put about b. Its own coefficients, a further step, are zero.
        fit, b = last.regression, list(map(Fraction, point.b.values()))
        classical = Inference(list(point.b), b, classical_V(fit), fit.df_residual, 2 * fit.digits)
        super().__init__(model, fit, covariance.applied_to(classical, fit, sample))

    def linear_terms(self) -> list[tuple[str, Fraction, Node]]:
        terms = _multiplied_out(self._curve.f, self._b).items()
        return [(name, number, part) for (name, part), number in terms if part]

    @property
    def regressors(self) -> list[Regressor]:
        """None: a parameter multiplies no column of its own."""
        return []

    @property
    def residual_ss(self) -> float:
        return rounded(self.regression.residual_ss)

    @property
    def sigma(self) -> float:
        return standard_error(self.error_variance)

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        return tuple((Array(self._e) / self._curve.root_weights).rows)

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        return tuple((self._curve.y - Array(list(self.residuals))).rows)

    @cached_property
    def working_regression(self) -> WorkingRegression:
        """Near the estimates the model is linear, with its derivatives for regressors."""
        weights = self.sample.weights
        weigh = None if weights is None else partial(equalised, weights=weights)
        return WorkingRegression(
            self, self.linearised, weigh, curve=Column.from_floats(self.fitted)
        )

    @property
    def own_options(self) -> dict[str, object]:
        return {"start": dict(self.coef)}

    def index_at(self, sample: Sample) -> Column:
        [values] = self._curve_on(sample, varying=[])
        return Column.from_floats(values) if values else Column([])

    def gradient_at(self, sample: Sample) -> list[Column]:
        _, *J = self._curve_on(sample, varying=list(self._b))
        return list(map(Column.from_floats, J))

    def _curve_on(self, sample: Sample, varying: Sequence[str]) -> list[list[float]]:
        """The column of f, and then that of its derivative in each varying parameter."""
        if not sample.n:
            return [[]]
        curve = Curve.on(sample, self._curve.f, self._curve.names)
        f, slopes = curve.value_and_slopes(self._b, varying)
        columns = [column.spread(curve.n) for column in (f, *(slopes[j] for j in varying))]
        for row, values in enumerate(zip(*columns)):
            if not all(map(math.isfinite, values)):
                place = sample.place(row)
                raise DataError(f"The model is undefined in {place} of the new data. Leave it out.")
        return columns

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", f"{self.n:,}"]
        yield ["Residual std. error", printout.with_freedom(self.sigma, self.df_residual)]
        for label, text in printout.options_used(self.design, self.inference):
            yield [label, f"{text}, for large samples" if label == "Standard errors" else text]

    def facts(self) -> dict[str, str | float]:
        return {"Residual std. error": self.sigma}

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.is_exact:
            yield (
                f"This is an exact fit: the curve passes through every {quote(self.response)}, up "
                "to rounding, which leaves no error for standard errors and tests to measure."
            )


def _multiplied_out(f: Node, parameters: Container[str]) -> dict[tuple[str, Node | None], Fraction]:
    """The number in each term of f that has at most one parameter and one other factor."""
    f = f.bare()
    if (number := constant(f)) is not None:
        return {("", None): number}
    if f.op not in ("+", "neg", "*"):
        is_parameter = f.op == "name" and f.value in parameters
        return {(f.value, None) if is_parameter else ("", f): Fraction(1)}
    sides = [_multiplied_out(arg, parameters) for arg in f.args]
    terms: dict[tuple[str, Node | None], Fraction] = defaultdict(Fraction)
    if f.op == "*":
        for (b, x), (c, z) in product(*sides):
            if not (b and c) and not (x and z):
                terms[b or c, x or z] += sides[0][b, x] * sides[1][c, z]
    else:
        for side in sides:
            for key, number in side.items():
                terms[key] += number if f.op == "+" else -number
    return terms
