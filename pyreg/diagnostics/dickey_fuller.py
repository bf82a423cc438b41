"""Has a series a unit root? The augmented Dickey–Fuller test, from a column or an expression."""

from __future__ import annotations

from typing import Any

from ..errors import PyregError, counted, quote
from ..estimators.ols.ols import OlsFit
from ..fitting.estimates import inference_of
from ..fitting.hypotheses import require_residuals
from ..fitting.model import learn
from ..fitting.on_rows import RegressionOnRows
from ..fitting.options import Options, require_known, require_whole
from ..fitting.test import Test
from ..fitting.unit_root import notes_on_tau
from ..formula.terms import MOST_TERMS
from ..formula.variables import parse_variable
from ..methods.unit_roots import tau_test
from ..output.numbers import number
from ..tables.reading import open_data


class DickeyFullerTest(Test):
    fit: OlsFit  # the regression behind it


def dickey_fuller(
    series: str,
    data: Any,
    lags: int = 0,
    trend: bool = False,
    time: str | None = None,
    *,
    consecutive: bool = False,
    alpha: float = 0.05,
    where: str | None = None,
    entity: str | None = None,
    labels: str | None = None,
    **reading: Any,
) -> DickeyFullerTest:
    """Regress the change in a series on a constant, its last level and `lags` earlier changes.

    The rows follow `time`, or are `consecutive`. In a panel, name the units with `entity` and
    choose one of them with `where`.

    >>> from pyreg import example
    >>> dickey_fuller("log(realgdp)", example("macrodata"), lags=2, trend=True).rejects
    False
    """
    require_known(
        reading, ("lags", "trend", "time", "consecutive", "alpha", "where", "entity", "labels")
    )
    require_whole("lags", lags, 0, MOST_TERMS - 2, may_be_none=False)
    if trend not in (True, False):
        raise PyregError(
            f"trend= is True or False, not {quote(trend)}. A constant is always there."
        )
    table = open_data(data, **reading)
    variable = parse_variable(series, table.names)
    y = f"`{variable.value}`" if variable.op == "name" else series
    terms = [f"lag({y})", *(f"lag(diff({y}), {lag})" for lag in range(1, lags + 1))]
    formula = f"diff({y}) ~ {' + '.join([*terms, 'trend()'] if trend else terms)}"
    options = Options(
        entity=entity, time=time, labels=labels, where=where, consecutive=consecutive
    ).checked()
    model = learn(options.design(formula, table.names), table)
    if entity and len(set(model.passes.all_rows().groups[model.design.entity or ""])) > 1:
        raise PyregError(f"The test is for one series. Choose one {quote(entity)} with where=.")
    regression = model.least_squares()
    fit = OlsFit(model, regression, inference_of(regression, model.names))
    require_residuals(fit.inference)

    outcome = tau_test(RegressionOnRows(regression, model.passes.all_rows().sample), trend)
    level = model.names[1]
    working = f"{number(fit.coef[level])} / {number(fit.se[level])}"
    null = f"{variable.typed} has a unit root"
    denial = "it is stationary about a trend" if trend else "it is stationary"
    used = f"The regression is {fit.formula}, on {counted(fit.n, 'row')}."
    if len(fit.dropped) > lags + 1:
        used += f" {fit.left_out}"
    title = "Augmented Dickey-Fuller test" if lags else "Dickey-Fuller test"
    notes = [f"{used} It tests whether the coefficient of {level} is zero."]
    notes += [*notes_on_tau(outcome, alpha), *model.census.notes_on_lags, *fit.passed_over]
    result = DickeyFullerTest(title, null, denial, outcome, alpha, working, notes)
    result.fit = fit
    return result
