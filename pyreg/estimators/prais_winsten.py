"""`pyreg.prais_winsten`: estimate ρ from the residuals and β by GLS, in turn, until ρ settles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import ConvergenceError, DataError, PyregError, counted
from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.fit import WorkingRegression
from ..fitting.model import Model, learn, require_order
from ..fitting.on_rows import RegressionOnRows
from ..fitting.on_sums import RegressionOnSums
from ..fitting.options import Options, require_known
from ..formula.sample import Sample, Stamp
from ..methods.serial_correlation import (
    carried_over,
    quasi_difference_weights,
    quasi_differences,
    rho_hat,
)
from ..numeric.tolerances import SETTLED_RHO
from ..output.numbers import fixed, number
from ..tables.reading import open_data
from .gls import GlsFit, regress_transformed

MOST_ITERATIONS = 1000

if TYPE_CHECKING:
    from ..output.lesson import Lesson


def prais_winsten(
    formula: str,
    data: Any,
    *,
    time: str | None = None,
    consecutive: bool = False,
    entity: str | None = None,
    where: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    cluster: str | None = None,
    labels: str | None = None,
    **reading: Any,
) -> PraisWinstenFit:
    """Fit a linear model whose errors follow uₜ = ρuₜ₋₁ + εₜ.

    The rows follow `time`, or are `consecutive`. With `entity`, each unit is a series of its own,
    and all have one ρ. The data and the other options are those of `ols`.

    >>> from pyreg import example
    >>> round(prais_winsten("infl ~ unemp", example("macrodata")).rho, 2)
    0.65
    """
    require_known(
        reading, ("time", "consecutive", "entity", "where", "cov", "lags", "cluster", "labels")
    )
    options = Options(
        cov=cov,
        lags=lags,
        cluster=cluster,
        entity=entity,
        time=time,
        labels=labels,
        where=where,
        consecutive=consecutive,
    ).checked()
    table = open_data(data, **reading)
    model = learn(
        require_order(options.design(formula, table.names), table, "prais_winsten"), table
    )
    regression = model.least_squares()
    if regression.is_exact:
        raise DataError("The fit is exact, so there are no residuals to estimate ρ from. Use ols.")
    if model.design.lags_of_response:
        raise PyregError(
            "A regressor is the past of the response, and so is correlated with errors that carry "
            "over. The iterations can then settle on a wrong ρ, and the standard errors are too "
            "small. Use ols, and add lags until the errors no longer carry over."
        )
    series = Series(model.passes.all_rows().places_in_time())
    if not series.pairs:
        raise DataError(
            "No two rows are in consecutive periods, so ρ cannot be estimated. If each row is the "
            "next period, pass consecutive=True."
        )
    transformed, iterations = _iterate(model.sample, series, regression)
    return PraisWinstenFit(model, series, transformed, iterations, model.covariance(options))


class Series:
    """For each row, the one `last_seen` before it in its own series, and the periods between."""

    def __init__(self, stamps: Sequence[Stamp]) -> None:
        self.last_seen = list(range(len(stamps)))
        self.gaps: list[int | None] = [None] * len(stamps)
        for earlier, row in pairwise(sorted(self.last_seen, key=stamps.__getitem__)):
            (entity, period), (earlier_entity, earlier_period) = stamps[row], stamps[earlier]
            if entity == earlier_entity:
                self.last_seen[row], self.gaps[row] = earlier, period - earlier_period
        self.pairs = [(row, self.last_seen[row]) for row, gap in enumerate(self.gaps) if gap == 1]
        self.count = self.gaps.count(None)
        self.gap_count = len(stamps) - self.count - len(self.pairs)

    def gls(self, sample: Sample, rho: float) -> RegressionOnRows:
        carried = carried_over(rho, self.gaps)
        transform = partial(quasi_differences, last_seen=self.last_seen, carried=carried)
        weights = quasi_difference_weights(Fraction(rho), carried)
        return regress_transformed(sample, transform, weights)


class Iteration(NamedTuple):
    rho: float
    b: Sequence[Fraction]  # by GLS with that ρ


def _iterate(
    sample: Sample, series: Series, regression: RegressionOnSums
) -> tuple[RegressionOnRows, list[Iteration]]:
    """Least squares is the first iteration, as it is GLS with ρ = 0."""
    iterations = [Iteration(0.0, regression.b)]
    while len(iterations) <= MOST_ITERATIONS:
        rho = _next_rho(RegressionOnRows(regression, sample), series)
        transformed = series.gls(sample, rho)
        regression = transformed.regression
        iterations.append(Iteration(rho, regression.b))
        if abs(rho - iterations[-2].rho) < SETTLED_RHO:
            return transformed, iterations
    raise ConvergenceError(
        f"After {MOST_ITERATIONS:,} iterations ρ has not settled, and is near "
        f'{number(iterations[-1].rho)}. Use ols with cov="HAC", or fit first differences.'
    )


def _next_rho(rows: RegressionOnRows, series: Series) -> float:
    try:
        rho = float(rho_hat(rows.residuals, series.pairs))
    except ZeroDivisionError:
        raise DataError(
            "Each residual that another follows is zero, so ρ cannot be estimated. Drop terms."
        ) from None
    if abs(rho) >= 1:
        raise DataError(
            f"ρ is estimated at {number(rho)}, but the method needs errors that die away, with "
            "|ρ| < 1. Fit first differences, as in diff(y) ~ diff(x), or add trend()."
        )
    return rho


class PraisWinstenFit(GlsFit):
    """What `pyreg.prais_winsten` returns. `sigma` is that of ε, the new part of each error."""

    function = "prais_winsten"
    own_checks = ("trends",)
    scalars = (*GlsFit.scalars, "rho")

    def __init__(
        self,
        model: Model,
        series: Series,
        transformed: RegressionOnRows,
        iterations: list[Iteration],
        covariance: Covariance,
    ) -> None:
        super().__init__(model, transformed, covariance)
        self.series, self.iterations, self.rho = series, iterations, iterations[-1].rho

    @property
    def estimator(self) -> str:
        return "Prais-Winsten"

    @cached_property
    def working_regression(self) -> WorkingRegression:
        carried, last_seen = carried_over(self.rho, self.series.gaps), self.series.last_seen
        transform = partial(quasi_differences, last_seen=last_seen, carried=carried)
        return WorkingRegression(self.transformed, transform, lags_removed=1)

    def steps(self) -> Lesson:
        from .transformed_rows import PraisWinstenWork

        return PraisWinstenWork(self)

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", f"{self.n:,}"]
        yield ["ρ", f"{fixed(self.rho, 4)}, after {counted(len(self.iterations) - 1, 'iteration')}"]
        yield ["Std. error of ε", printout.with_freedom(self.sigma, self.df_residual)]
        yield from self.goodness_of_transformed_fit()
        if not self.design.uses_order and not self.covariance.follows_time:
            yield ["Time", "row order"]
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
        if self.series.gap_count:
            yield (
                f"The rows used have {counted(self.series.gap_count, 'gap')} in time. Across g "
                "periods, ρ to the power g of an error carries over."
            )
