"""`pyreg.tobit`: regression of a response that is censored at one limit, or at two."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from numbers import Real
from types import SimpleNamespace
from typing import Any, NoReturn

from ..errors import DataError, PyregError, quote, shorten
from ..exact import Number
from ..fitting import printout
from ..fitting.estimates import Covariance, Figures, Inference
from ..fitting.fit import Fit
from ..fitting.model import Model, read_model
from ..fitting.on_rows import RegressionOnRows
from ..fitting.options import options_and_reading
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..inference import aic, bic, covariance_of_combinations
from ..matrix import Matrix
from ..methods import tobit as chapter
from ..methods.families import Floats
from ..methods.likelihood import Point
from ..numeric.column import Column, column_of
from ..numeric.kernels import combination
from ..numeric.solver import decimals
from ..output.document import Paragraph
from ..output.lesson import Lesson
from ..output.numbers import number, whole_number
from .likelihood.iterations import newton_steps, table_of_steps
from .likelihood.likelihood_fit import WEIGHTS_COUNT_ROWS
from .likelihood.logit_probit_poisson import require_accepted
from .likelihood.maximum import Climb
from .likelihood.separation import SeparationSearch, require_mixed_levels, require_overlap
from .steps import Steps, standard_errors

_NOT_OFFERED = {
    "absorb": "Many effects would bias σ. If the groups are large, add dummies, as in C(firm).",
    "workers": "It holds all the rows in one process.",
}


def tobit(
    formula: str, data: Any, left: float | None = 0, right: float | None = None, **options: Any
) -> TobitFit:
    """Fit a response that piles up at a limit, as a line in a latent y* that may lie beyond it.

    A limit of None is no limit. The coefficients are effects on y*, but `predict` and marginal
    effects are of E(y). Standard errors come from the observed information, as in R's AER::tobit.
    A weight counts its row that many times. There is no `absorb`, `workers`, HC2 or HC3.

    >>> fit = tobit("y ~ x", {"x": [0, 1, 2, 3, 4, 5], "y": [0, 0, 2, 1, 4, 4.5]})
    >>> round(fit.coef["x"], 3), round(fit.sigma, 3)
    (1.281, 0.829)
    """
    law = chapter.Censored(_limit("left", left, -math.inf), _limit("right", right, math.inf))
    if not law.left < law.right:
        raise PyregError("left= is 0 unless given, and must be below right=. None is no limit.")
    own, reading = options_and_reading("tobit", options, _NOT_OFFERED)
    model = read_model(formula, data, own, reading)
    if (covariance := model.covariance(own)).uses_leverage:
        raise PyregError(f'Tobit has no leverages for {covariance.label}. Use cov="HC1".')
    require_accepted(law, model)
    if all(map(law.best_direction, model.sample.y.floats())):
        raise DataError("Every row is censored, so nothing measures σ. Use probit instead.")
    return TobitFit(model, law, covariance)


def _limit(name: str, value: Any, if_none: float) -> float:
    if isinstance(value, str | float | None) and value in (None, "none", if_none):
        return if_none
    if not (issubclass(type(value), Real) and abs(value) < 1e300):
        raise PyregError(f"{name}= is one finite number or None, not {quote(value)}.")
    return float(value)


class _OlsenClimb(Climb):
    """It is in γ and τ, on the chapter's rows."""

    def __init__(self, law: chapter.Censored, model: Model) -> None:
        self.model, linear = model, model.least_squares()
        require_mixed_levels(law, model)
        if linear.is_exact:
            self._refuse_exact_fit()
        _, X, y, w, self.start = chapter.olsen_rows(RegressionOnRows(linear, model.sample), law)
        rows = Sample(Column.from_floats(y), dict(zip([*model.keys, "τ"], X)), column_of(w))
        super().__init__(law, model, linear, rows)

    def log_likelihood(self, index: Floats) -> float:
        """L itself has log τ, and not log sτ. The climb starts where τ is 1/s."""
        return super().log_likelihood([*index[:-1], index[-1] * self.start.b[-1]])

    def _start(self, rough: object) -> Point:
        return self.start

    def _require_top(self) -> None:
        """If the regressors alone separate no rows, L can rise for ever only as τ does."""
        require_overlap(self.law, self.model, self.model.sample, self._last_step)
        directions = [*map(self.law.best_direction, self.y[:-1]), 1]
        if SeparationSearch(self.sample, directions).separate(list(self.sample.X)):
            self._refuse_exact_fit()

    def _refuse_exact_fit(self) -> NoReturn:
        raise DataError(
            f"The terms fit {shorten(self.model.design.formula.response.typed)} exactly in every "
            "uncensored row, so the likelihood keeps rising as σ goes to 0. Add rows or drop terms."
        )


class _Coefficients(Inference):
    """Those of a `joint` inference that ends with σ. A gradient may end with its derivative too."""

    def __init__(self, joint: Inference) -> None:
        self.joint, names, b = joint, joint.names[:-1], joint.b[:-1]
        V = Matrix(row[:-1] for row in joint.V.rows[:-1])
        super().__init__(names, b, V, joint.df, joint.digits, joint.covariance)

    def delta_method(
        self, value: Number, gradient: Sequence[Number], level: float = 0.95
    ) -> Figures:
        return self.joint.delta_method(value, [*gradient, 0][: len(self.joint.b)], level)


class TobitFit(Fit):
    """`left_censored` and `right_censored` count rows. `regression` is plain least squares."""

    function, estimator, unit = "tobit", "Tobit", "amount"
    obstacle_to_forecast = "One new y may lie at a limit, so it has no interval of the usual kind."
    scalars = (
        *("n", "df_residual", "left_censored", "right_censored", "sigma", "sigma_se"),
        *("log_likelihood", "aic", "bic", "iterations"),
    )

    def __init__(self, model: Model, law: chapter.Censored, covariance: Covariance) -> None:
        top = self.top = _OlsenClimb(law, model)
        self.model, self.regression, self.limits = model, top.linear, law
        self.joint = self._joint_inference(covariance)
        super().__init__(model, top.linear, _Coefficients(self.joint))
        self.sigma, self.sigma_se = float(self.joint.b[-1]), [*self.joint.se.values()][-1]
        self.left_censored, self.right_censored = top.y.count(law.left), top.y.count(law.right)
        self.iterations, self.law = top.steps, f"a Tobit model {law.values}"
        L = self.log_likelihood = top.log_likelihood(top.indices)
        self.aic, self.bic = aic(L, len(top.X)), bic(L, len(top.X), self.n)

    def _joint_inference(self, covariance: Covariance) -> Inference:
        """That of β and σ, whose scores are rx/σ and −rη/σ, less 1/σ in an uncensored row."""
        law, y, index, last = self.limits, self.top.y, self.top.indices, self.top.rows.regression
        b, J = chapter.in_own_units(last.b)
        digits = 2 * last.digits
        with working_digits(digits):
            V = covariance_of_combinations(last.estimate.XtX_inverse, decimals(J))
        classical = Inference([*self.model.names, "σ of the error"], b, V, math.inf, digits)
        if covariance.is_classical:
            return classical
        r, _ = law.scores_and_curvatures(y[:-1], index)
        of_sigma = [-ri * eta - (not law.best_direction(yi)) for yi, ri, eta in zip(y, r, index)]
        columns = [*(x * r for x in self.sample.X.values()), column_of(of_sigma)]
        factors = (self.sample.weights or Column.constant(1, self.n)) / float(b[-1])
        scores = SimpleNamespace(score_columns=columns, score_residuals=factors)
        bread = copy(self.regression)
        bread.estimate = bread.estimate._replace(XtX_inverse=V, df_residual=self.df_residual)
        return covariance.applied_to(classical, bread, self.sample, lambda _: scores)

    @property
    def df_residual(self) -> int:
        return self.regression.df_residual - 1

    @property
    def own_options(self) -> dict[str, object]:
        limits = {"left": self.limits.left, "right": self.limits.right}
        return {side: at if math.isfinite(at) else "none" for side, at in limits.items()}

    @property
    def working_regression(self) -> NoReturn:
        raise PyregError(
            "Tobit's estimates are right only if the latent errors are normal with one variance. "
            "But censoring hides those errors, so tests and plots made for residuals would mislead."
        )

    def steps(self) -> Lesson:
        return TobitWork(self)

    # The mean of y.

    @cached_property
    def curve(self) -> chapter.CensoredMean:
        return chapter.CensoredMean(self.limits, self.sigma)

    def index_at(self, sample: Sample) -> Column:
        return combination(self.gradient_at(sample), self.inference.b)

    def intervals_at(
        self, sample: Sample, level: float, is_for_new_y: bool = False
    ) -> list[tuple[float, float]]:
        """By the delta method, as σ moves the curve itself. They stop at the limits."""
        curve, index = self.curve, self.index_at(sample).floats()
        slopes = column_of([curve.mean_derivatives(m)[0] for m in index])
        [(by_sigma, _)] = curve.by_own_parameters(index)
        gradient = [*(x * slopes for x in self.gradient_at(sample)), column_of(by_sigma)]
        ends = self.joint.intervals(self.means_at(sample), self.joint.variances(gradient), level)
        return [(max(low, curve.left), min(high, curve.right)) for low, high in ends]

    # The printout.

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", whole_number(self.n)]
        for limit in filter(math.isfinite, (self.limits.left, self.limits.right)):
            yield [f"Censored at {limit:.15g}", whole_number(self.top.y.count(limit))]
        yield ["σ", f"{number(self.sigma)} (standard error {number(self.sigma_se)})"]
        yield ["Log-likelihood", number(self.log_likelihood, 7)]
        if overall := self.inference.slopes_test(self.regression.constant):
            yield ["Overall Wald test", printout.in_brief(overall)]
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        return {"σ": self.sigma, "Log-likelihood": self.log_likelihood}

    def notes(self) -> Iterator[str]:
        yield from self.model.notes()
        if not self.left_censored + self.right_censored:
            yield "No row is at a limit, so these are the coefficients of least squares."
        if self.covariance.is_classical and self.design.weights:
            yield WEIGHTS_COUNT_ROWS
        yield from printout.near_collinearity(self.model, self.regression)

    def premises(self) -> Iterator[str]:
        name = shorten(self.response)
        yield (
            f"The tobit index is the mean of a latent {name} that has no limits, and normal errors "
            f"of one variance. A coefficient is an effect on that. The mean of {name} itself moves "
            "by less, as marginal_effects shows."
        )


class TobitWork(Steps):
    """`iterations` has γ and τ after each step, from the start."""

    def __init__(self, fit: TobitFit) -> None:
        notation = (
            "The climb is in γ = β/σ and τ = 1/σ. With η = x'γ − τy, a row adds to the "
            "log-likelihood L: log Φ(−η) at the left limit, log Φ(η) at the right, and "
            "log φ(η) + log τ between them. Newton's method starts from least squares."
        )
        names = [*(f"γ: {name}" for name in fit.coef), "τ"]
        self.iterations = newton_steps(fit.top, fit.top.path(), names)
        result = Paragraph(
            f"At the top β = γ/τ, and σ = 1/τ = {number(fit.sigma)}. J has their derivatives by "
            "γ and τ, and −H is the matrix of L's second derivatives."
        )
        errors = standard_errors(fit, "", "JH⁻¹J'")
        super().__init__(fit, [notation], *table_of_steps(self.iterations), result, *errors)
