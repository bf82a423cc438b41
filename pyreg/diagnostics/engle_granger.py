"""Do some series that wander stay together? Engle and Granger's test, from a fit in levels."""

from __future__ import annotations

from itertools import pairwise

from ..errors import PyregError, counted, listing, quote, shorten
from ..fitting.chosen_rows import table_of
from ..fitting.estimates import require_residuals
from ..fitting.fit import Fit, described, require_fit
from ..fitting.model import require_order
from ..fitting.on_rows import regress_like
from ..fitting.options import require_whole
from ..fitting.test import Test
from ..fitting.unit_root import notes_on_tau, power_of_time
from ..formula.coding import Regressor
from ..formula.design import columns_in
from ..formula.rows import usable_rows
from ..formula.terms import MOST_TERMS
from ..methods import unit_roots
from ..numeric.laws.mackinnon import MOST_SERIES
from ..tables.source import whole_frame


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
    table = table_of(fit, "engle_granger").select(design.columns)
    rows = usable_rows(require_order(design, table, "engle_granger"), whole_frame(table))
    units, times = zip(*rows.places_in_time())
    if len(set(units)) > 1:
        raise PyregError(
            f"The test is for one unit. Choose one {quote(design.entity)} with where=."
        )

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
