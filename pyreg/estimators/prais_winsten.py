"""`pyreg.prais_winsten`: the chapter's iterations on a model's rows, their fit and their steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..errors import ConvergenceError, DataError, PyregError, counted
from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.model import Model, learn, require_order
from ..fitting.options import options_and_reading
from ..methods import serial_correlation
from ..methods.serial_correlation import PraisWinsten
from ..numeric.groups import Timeline
from ..numeric.rough import NearbyFits
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson, decimal
from ..output.numbers import fixed, number
from ..tables.reading import open_data
from .gls import GlsFit, transformed_rows
from .steps import MOST_COLUMNS, MOST_ROWS, Steps

_NOT_OFFERED = {
    "weights": 'Use ols with weights= and cov="HAC".',
    "absorb": "Write the factor in the formula, as C(name).",
    "workers": "Its iterations need all the rows together.",
}


def prais_winsten(formula: str, data: Any, **options: Any) -> PraisWinstenFit:
    """Fit a linear model whose errors follow uₜ = ρuₜ₋₁ + εₜ.

    The rows follow `time`, or are `consecutive`. With `entity`, each unit is a series of its own,
    and all have one ρ. The data and the other options are those of `ols`.

    >>> from pyreg import example
    >>> round(prais_winsten("infl ~ unemp", example("macrodata")).rho, 2)
    0.65
    """
    chosen, reading = options_and_reading("prais_winsten", options, _NOT_OFFERED)
    table = open_data(data, **reading)
    design = chosen.design(formula, table.names)
    table = table.select(design.columns)
    model = learn(require_order(design, table, "prais_winsten"), table)
    regression = model.least_squares()
    if regression.is_exact:
        raise DataError("The fit is exact, so there are no residuals to estimate ρ from. Use ols.")
    if model.design.lags_of_response:
        raise PyregError(
            "A regressor is the past of the response, and so is correlated with errors that carry "
            "over. The iterations can then settle on a wrong ρ, and the standard errors are too "
            "small. Use ols, and add lags until the errors no longer carry over."
        )
    timeline = Timeline(model.passes.all_rows().places_in_time())
    if not timeline.pairs:
        raise DataError(
            "No two rows are in consecutive periods, so ρ cannot be estimated. If each row is the "
            "next period, pass consecutive=True."
        )
    X, y, quick = list(model.sample.X.values()), model.sample.y, NearbyFits(regression.solved)
    try:
        found = serial_correlation.prais_winsten(X, y, timeline, quick.coefficients)
    except ZeroDivisionError:
        raise DataError(
            "Each residual that another follows is zero, so ρ cannot be estimated. Drop terms."
        ) from None
    except (DataError, ConvergenceError) as problem:
        raise type(problem)(
            f"{problem} Fit first differences, as in diff(y) ~ diff(x), or add trend()."
        ) from None
    return PraisWinstenFit(model, found, model.covariance(chosen))


class PraisWinstenFit(GlsFit):
    """What `pyreg.prais_winsten` returns. `sigma` is that of ε, the new part of each error."""

    function = "prais_winsten"
    own_checks, lags_removed = ("trends",), 1
    scalars = (*GlsFit.scalars, "rho")

    def __init__(self, model: Model, found: PraisWinsten, covariance: Covariance) -> None:
        self.rho, self.iterations, self.timeline = found.rho, found.iterations, found.star.timeline
        self.gap_count = sum(gap > 1 for gap in self.timeline.gaps if gap)
        super().__init__(model, found.regression, found.star, covariance)

    @property
    def estimator(self) -> str:
        return "Prais-Winsten"

    def steps(self) -> Lesson:
        return PraisWinstenWork(self)

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", f"{self.n:,}"]
        yield ["ρ", f"{fixed(self.rho, 4)}, after {counted(len(self.iterations) - 1, 'iteration')}"]
        yield ["Std. error of ε", printout.with_freedom(self.sigma, self.df_residual)]
        yield from self.goodness_of_transformed_fit()
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        return {"ρ": self.rho}

    def premises(self) -> Iterator[str]:
        yield (
            f"Prais-Winsten allows for errors that carry over from period to period (ρ = "
            f"{number(self.rho, 3)}), but its coefficients are in the data's own units. They rest "
            "on each error being unrelated to the regressors of the periods before and after too. "
            "A prediction leaves out what the last error carries over."
        )

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.gap_count:
            yield (
                f"The rows used have {counted(self.gap_count, 'gap')} in time. Across g "
                "periods, ρ to the power g of an error carries over."
            )


class PraisWinstenWork(Steps):
    """`iterations` has each ρ and the coefficients that it gives, from least squares on."""

    def __init__(self, fit: PraisWinstenFit) -> None:
        self.rho = fit.rho
        self.iterations = [
            {"rho": rho, "coef": dict(zip(fit.coef, map(float, b)))} for rho, b in fit.iterations
        ]
        rule = (
            "From y and from each column of X, take ρ times its value a period before. A first row "
            "stays as it is, with the weight 1 − ρ², which is to multiply it by √(1 − ρ²)."
        )
        if fit.gap_count:
            rule += " After a gap of g periods, take ρᵍ times the value last seen."
        pairs = counted(len(fit.timeline.pairs), "pair")
        notation = [f"The errors follow uₜ = ρuₜ₋₁ + εₜ, in {pairs} of neighbours in time."]
        super().__init__(fit, notation, *_iterations(fit), *transformed_rows(fit, rule))


def _iterations(fit: PraisWinstenFit) -> Iterator[Block]:
    yield Heading("The iterations", 2)
    yield Paragraph(
        "Start from least squares, for which ρ is 0. From the residuals e = y − Xb, find "
        "ρ = Σeₜeₜ₋₁ / Σeₜ₋₁². Fit again with that ρ, and repeat until it no longer changes."
    )
    rows = [
        [str(count), number(rho, 8), *map(decimal, b[-MOST_COLUMNS:])]
        for count, (rho, b) in enumerate(fit.iterations)
    ]
    if len(rows) > MOST_ROWS + 3:
        rows[MOST_ROWS:-2] = [["..."]]
    yield Table(["Iteration", "ρ", *list(fit.coef)[-MOST_COLUMNS:]], rows, "r")
