"""`pyreg.ols` and its fit: read the data once for the sums, and again only for robust errors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...errors import PyregError
from ...exact import rounded
from ...fitting import printout
from ...fitting.estimates import CLASSICAL, Covariance
from ...fitting.fit import described
from ...fitting.model import Model, read_model
from ...fitting.options import Options, require_known
from ...formula.constants import lag_length
from ...inference import aic, bic
from ...tables.reading import is_file
from ...variation import Variation
from ..linear import ExactFit, LinearFit

if TYPE_CHECKING:
    from ...output.lesson import Lesson
    from .anova import Anova, Effects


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
) -> OlsFit:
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
    fit = OlsFit(model, model.covariance(options))
    if is_file(data):  # the fit of a file holds only sums, and reads it again when it must
        model.passes.forget_rows()
    return fit


class OlsFit(LinearFit):
    """What `pyreg.ols` returns. With absorbed effects, R² and the sums of squares are "within"."""

    function, law = "ols", "a linear model"
    tau_is_tabulated = True
    own_checks = ("fitted probabilities", "trends")
    scalars: Sequence[str] = (
        *("n", "df_residual", "sigma", "r2", "adj_r2", "f", "f_p"),
        *("log_likelihood", "aic", "bic", "total_ss", "explained_ss", "residual_ss"),
    )

    def __init__(self, model: Model, covariance: Covariance = CLASSICAL) -> None:
        regression = model.least_squares()
        super().__init__(model, regression, model.linear_inference(regression, covariance))

    @property
    def estimator(self) -> str:
        design = self.design
        if design.absorb:
            return "Fixed effects"
        if design.formula.response.op == "diff" and design.entity:
            is_first = lag_length(design.formula.response) == 1
            return "First differences" if is_first else "Long differences"
        name = "WLS" if design.weights else "OLS"
        return f"Pooled {name}" if design.entity else name

    @property
    def variation(self) -> Variation:
        return self.regression.variation

    @property
    def total_ss(self) -> float:
        return rounded(self.variation.total_ss)

    @property
    def explained_ss(self) -> float:
        return rounded(self.variation.explained_ss)

    @property
    def residual_ss(self) -> float:
        return rounded(self.error_variance * self.df_residual)

    @property
    def log_likelihood(self) -> float:
        return self.regression.log_likelihood

    @property
    def aic(self) -> float:
        return aic(self.log_likelihood, self._parameters)

    @property
    def bic(self) -> float:
        return bic(self.log_likelihood, self._parameters, self.n)

    @property
    def _parameters(self) -> int:
        """σ² counts as one, as in R."""
        return self.n - self.df_residual + 1

    @cached_property
    def exact(self) -> ExactFit:
        return ExactFit(self)

    @cached_property
    def effects(self) -> Effects:
        """Of a fit with `absorb=`: the R² with the effects included, and their F test."""
        from .anova import Effects

        return Effects(self.regression, self.inference)

    def anova(self) -> Anova:
        from .anova import Anova

        return Anova(self)

    def steps(self) -> Lesson:
        from .explanation import Explanation

        return Explanation(self)

    def statistics(self) -> Iterator[list[str]]:
        yield from self.goodness_of_fit()
        if self.design.absorb:
            yield from self.effects.statistics()
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        if self.design.absorb:
            return {self.r2_name: self.r2}
        return {self.r2_name: self.r2, "Adjusted R²": self.adj_r2}

    def to_dict(self) -> dict[str, Any]:
        numbers = super().to_dict()
        if self.design.absorb:
            numbers["effects"] = {"count": self.effects.count, "r2": self.effects.r2}
        return numbers


def require_ols(fit: object) -> OlsFit:
    if not isinstance(fit, OlsFit):
        raise PyregError(f"This needs a fit made by pyreg.ols, not {described(fit)}.")
    return fit
