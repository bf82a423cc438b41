"""Does a series wander, and do several wander together? Dickey–Fuller and Engle–Granger."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from ..errors import DataError, PyregError, counted, listing, quote, shorten
from ..estimators.ols.ols import OlsFit
from ..exact import rounded
from ..fitting.chosen_rows import ChosenRows, open_table, table_of
from ..fitting.estimates import require_residuals
from ..fitting.fit import Fit, described, require_fit
from ..fitting.model import learn, require_order
from ..fitting.on_rows import RegressionOnRows, regress_like, regress_sample
from ..fitting.options import (
    ROW_OPTIONS,
    Options,
    require_known,
    require_true_or_false,
    require_whole,
)
from ..fitting.test import Test
from ..fitting.unit_root import has_residuals, notes_on_tau, power_of_time
from ..formula.coding import Regressor
from ..formula.design import columns_in
from ..formula.evaluation import Evaluator
from ..formula.expression import Node
from ..formula.rows import usable_rows
from ..formula.sample import Sample
from ..formula.terms import MOST_TERMS
from ..formula.variables import parse_variable
from ..inference import standard_error
from ..methods import unit_roots
from ..numeric.column import Column, SparseColumn, Values, Variables, column_of, columns_of
from ..numeric.groups import Stamp
from ..numeric.laws.mackinnon import MOST_SERIES
from ..numeric.products import ONE
from ..numeric.tolerances import Rounding
from ..output.numbers import number
from ..tables.source import Source, whole_frame
from ..tables.spelling import lines_passed_over


class DickeyFullerTest(Test):
    make_fit: Callable[[], OlsFit]

    @cached_property
    def fit(self) -> OlsFit:
        """The regression behind it, with names for its terms."""
        return self.make_fit()


class _Series:
    """A variable by period, and the `periods` among those of the rows that have all their lags."""

    def __init__(self, variable: Node, rows: Evaluator, reach: int) -> None:
        for lag in range(2, reach + 1):
            rows.need(variable, lag=lag)
        period = {row: stamp[1] for row, stamp in enumerate(rows.stamps) if stamp}
        self.periods = [period[row] for row in rows.kept]
        sources = (map(rows.earlier[lag].__getitem__, rows.kept) for lag in range(1, reach + 1))
        needed = sorted(set(rows.kept).union(*sources))
        y = rows.among(needed).values(variable)
        by_period = dict(zip(map(period.__getitem__, needed), y.numerators))
        self.y = SparseColumn(by_period, max(by_period, default=0) + 1, y.denominator)
        self._rounding = Rounding({}, 2 * y.largest_error())  # a change has that of two values

    def regress(self, X: Variables, y: Values, weights: Values | None = None) -> RegressionOnRows:
        """With the input rounding of y, so that no pattern is found in its last digits."""
        ones, *others = columns_of(X)
        change, *regressors = (
            Column(x.numerators, x.denominator, self._rounding) for x in (column_of(y), *others)
        )
        self.line = regress_sample(Sample(change, {ONE: ones, **dict(enumerate(regressors))}), True)
        return self.line


def _fit_of(formula: str, table: Source, options: Options) -> OlsFit:
    return OlsFit(learn(options.design(formula, table.names), table))


def dickey_fuller(
    series: str,
    data: Any,
    lags: int = 0,
    trend: bool = False,
    time: str | None = None,
    *,
    alpha: float = 0.05,
    **keywords: Any,
) -> DickeyFullerTest:
    """Test for a unit root: regress a series' change on its last level and `lags` past changes.

    The rows follow `time`, or are `consecutive`. In a panel, name the units with `entity` and
    choose one of them with `where`.

    >>> from pyreg import example
    >>> dickey_fuller("log(realgdp)", example("macrodata"), lags=2, trend=True).rejects
    False
    """
    require_known(keywords, ("lags", "trend", "alpha", *ROW_OPTIONS))
    require_whole("lags", lags, 0, MOST_TERMS - 2, may_be_none=False)
    require_true_or_false("trend", trend)
    table, options = open_table(data, keywords | {"time": time})
    variable = parse_variable(series, table.names)
    y = f"`{variable.value}`" if variable.op == "name" else series
    terms = [f"lag({y})", *(f"lag(diff({y}), {lag})" for lag in range(1, lags + 1))]
    formula = f"diff({y}) ~ {' + '.join([*terms, 'trend()'] if trend else terms)}"
    make_fit = partial(_fit_of, formula, table, options)
    change = options.design(f"diff({y}) ~ 1", table.names).formula.response
    rows = ChosenRows(table, [change], options).having([change])
    _require_one_unit(map(rows.stamps.__getitem__, rows.kept), options.entity)
    columns = columns_in(variable.walk())
    were_saved = "residual" in columns and "fitted" in table.names  # a file keeps only the names
    if were_saved or has_residuals(rows.numbers(x).values.rounding for x in columns):
        raise PyregError(
            f"{quote(series)} comes from a fit's residuals, for which Dickey and Fuller's law "
            "rejects too often. To test for cointegration, pass that fit to engle_granger."
        )
    found = _Series(variable, rows, reach=lags + 1)
    try:
        outcome = unit_roots.dickey_fuller(found.y, lags, trend, found.periods, found.regress)
    except DataError:
        require_residuals(make_fit().inference)  # which gives the cause by the terms' names
        raise

    j = 2 if trend else 1  # the place of the last level, after the constant and any trend
    b, variance, n = found.line.b[j], found.line.V[j, j], len(found.periods)
    working = f"{number(rounded(b))} / {number(standard_error(variance))}"
    null = f"{variable.typed} has a unit root"
    denial = "it is stationary about a trend" if trend else "it is stationary"
    notes = [
        f"The regression is {' '.join(formula.split())}, on {counted(n, 'row')}. It tests whether "
        f"the coefficient of lag({variable.typed}) is zero.",
        *notes_on_tau(outcome, alpha),
        *lines_passed_over(rows.frame),
    ]
    if rows.count - n > lags + 1:  # so more are left out than the first few
        fit = make_fit()
        notes += [fit.left_out, *fit.model.census.notes_on_lags]
    title = "Augmented Dickey-Fuller test" if lags else "Dickey-Fuller test"
    result = DickeyFullerTest(title, null, denial, outcome, alpha, working, notes)
    result.make_fit = make_fit
    return result


def engle_granger(fit: Fit, lags: int = 0, *, alpha: float = 0.05) -> Test:
    """Are the series of a fit cointegrated? H0 says not: its residuals have a unit root.

    The fit is by unweighted `ols`, of one series on up to five others, with any constant, `trend()`
    and its square. The law is MacKinnon's for that many series and those terms. `lags` counts the
    earlier changes of the residuals in the test's regression, and a gap gives a missing lag.

    >>> from pyreg import example, ols
    >>> fit = ols("log(realcons) ~ log(realdpi)", example("macrodata"), consecutive=True)
    >>> round(engle_granger(fit, lags=2).p, 3)
    0.137
    """
    require_whole("lags", lags, 0, MOST_TERMS - 2, may_be_none=False)
    design = require_fit(fit, "engle_granger").design
    if not fit.tau_is_tabulated or design.weights or design.absorb:
        raise PyregError(
            f"The law of engle_granger does not hold for {described(fit)}. "
            "Fit by ols, with no weights or absorbed effects."
        )
    require_residuals(fit.inference)
    table = table_of(fit).select(design.columns)
    rows = usable_rows(require_order(design, table, "engle_granger"), whole_frame(table))
    _require_one_unit(rows.places_in_time(), design.entity)
    times = [period for _, period in rows.places_in_time()]

    powers = [power_of_time(fit, x.name) for x in fit.regressors]
    others = [x for x, power in zip(fit.regressors, powers) if power is None]
    _require_series(fit, others)
    of_time = sorted(power for power in powers if power is not None)
    if of_time != list(range(len(of_time))):
        raise PyregError("The fit has a trend without the lower powers of time. Add them.")
    X, case = list(map(rows.sample.column, fit.model.keys)), unit_roots.CASES[len(of_time)]
    regress = regress_like(rows.sample._replace(clusters=()))
    outcome = unit_roots.engle_granger(X, rows.sample.y, lags, case, times, regress)

    series = listing([fit.response, *(x.name for x in others)], MOST_SERIES)
    method = (
        f"The change in the residuals of {fit.formula} is regressed on their last level and "
        f"{counted(lags, 'earlier change')}. The test supposes that each series has a unit root."
    )
    notes = [method, *notes_on_tau(outcome, alpha), *fit.model.notes()]
    null, denial = f"{series} are not cointegrated", "they are: the error is stationary"
    return Test("Engle-Granger test", null, denial, outcome, alpha, notes=notes)


def _require_one_unit(stamps: Iterable[Stamp | None], entity: str | None) -> None:
    if len({stamp[0] for stamp in stamps if stamp}) > 1:
        raise PyregError(f"The test is for one series. Choose one {quote(entity)} with where=.")


def _require_series(fit: Fit, regressors: list[Regressor]) -> None:
    """The law counts each regressor as one more random walk, so each must be able to be one."""
    seen = [set(columns_in(fit.design.formula.response.walk())), set(), {fit.design.time}]
    for x in regressors:
        columns, values = set(columns_in(x.term.factors[0].walk())), fit.sample.X[x.key].numerators
        is_dummy_or_line = len(set(values)) <= 2 or len({b - a for a, b in pairwise(values)}) == 1
        if len(x.term.factors) > 1 or columns in seen or is_dummy_or_line:
            raise PyregError(
                f"{shorten(x.name)} is not a series of its own, and the law of engle_granger "
                "allows for no dummy, interaction or second form of a series, such as its lag. "
                "Leave it out. For a trend, write trend()."
            )
        seen.append(columns)
    if not 1 <= len(regressors) < MOST_SERIES:
        raise PyregError(
            f"engle_granger takes 2 to {MOST_SERIES} series, and this fit has "
            f"{len(regressors) + 1}. For one series, use dickey_fuller."
        )
