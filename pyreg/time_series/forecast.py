"""`pyreg.forecast` and `pyreg.backtest`: the periods after the sample, and how past ones fared.

For a forecast the formula is worked out once, on future rows in which the series stays at its last
value. Its two sides then differ by some gap. The series' moves away from that flat path follow the
chapter's equation, with the gaps as c. So any trend, dummy or difference is served alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import mul
from typing import Any

from ..errors import CollinearityError, DataError, PyregError, counted, quote, require_level
from ..estimators.ols.ols import require_ols
from ..explore.drawing import position_of
from ..fitting.chosen_rows import ChosenRows
from ..fitting.fit import Fit
from ..fitting.on_sums import RegressionOnSums, SampleSums, TooFewRows
from ..fitting.options import Options, require_whole
from ..fitting.unit_root import in_lags
from ..formula.design import columns_in
from ..formula.expression import Node
from ..guard_digits import working_digits
from ..inference import confidence_intervals, critical_t, standard_error
from ..lessons.units import unit_of
from ..methods import forecasting
from ..numeric.column import Column, binary_exponent, column_of
from ..numeric.products import RESPONSE
from ..numeric.solver import decimal_sums, to_decimal
from ..output.document import Block, Heading, Paragraph, Table
from ..output.figure import Band, Curve, Figure, Layer
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .series import Series, reads

MOST_STEPS = 1000


def forecast(fit: Fit, steps: int, new: Any = None, level: float = 0.95) -> Forecast:
    """Forecast the periods after the last row used, and feed each forecast back as a lag.

    Trends and the dates of `time=` run on. Other regressors come from `new`, a row for each period,
    or else from any later rows of the table that `where=` does not leave out.

    >>> from pyreg import example, ols
    >>> ahead = forecast(ols("unemp ~ lag(unemp, 1:2)", example("macrodata")), 2)
    >>> ahead.periods, [round(value, 4) for value in ahead.predicted]
    (['2009Q4', '2010Q1'], [9.7315, 9.6751])
    """
    if require_ols(fit).design.weights:
        raise PyregError("forecast assumes errors of one variance. Fit again without weights=.")
    require_whole("steps", steps, 1, MOST_STEPS, may_be_none=False)
    require_level(level)
    return Forecast(fit, int(steps), new, level)


class _ByPeriod(Lesson):
    """A table with a row for each of the `periods`. A column is a heading and its values."""

    periods: list[str]
    notes: list[str]
    _title: str
    _columns: list[Sequence[Any]]

    def _csv_rows(self) -> list[Sequence[Any]]:
        return list(zip(["Period", *self.periods], *self._columns))

    def blocks(self) -> list[Block]:
        header, *rows = self._csv_rows()
        table = Table(header, [[period, *map(number, values)] for period, *values in rows])
        return [Heading(self._title), table, *map(Paragraph, self.notes)]


class Forecast(_ByPeriod):
    """`predicted`, `se` and `interval` are of the left side.

    `in_levels` and `interval_in_levels` are of the series itself, with logs and differences undone.
    """

    def __init__(self, fit: Fit, steps: int, new: Any, level: float) -> None:
        series, (part, left, right) = Series(fit, "forecast"), _own_lags(fit, steps)
        self._series, self._part, self._unit = series, part, unit_of(part)
        self._ahead = range(series.last + 1, series.last + 1 + steps)
        self.level, self.periods = level, list(map(series.label, self._ahead))
        rows = series.future_rows(self._ahead, new)
        gaps = fit.index_at(rows.sample) - rows.sample.y
        with working_digits(fit.regression.digits):
            weights = [to_decimal(weight / left[0]) for weight in left]
            slopes = [to_decimal((r - own) / left[0]) for own, r in zip(left[1:], right[1:])]
            moves = forecasting.forecasts([], slopes, gaps.decimals())
            psi = forecasting.impulse_responses(slopes, steps)
            # That is in the left side's units, which are left[0] times those of the series.
            flat, scale = rows.evaluator.values(part), to_decimal(1 / left[0])
            self._path = _path(fit, flat, [scale], moves, psi)
            predicted, variances = _path(fit, rows.sample.y, weights, moves, psi)
        self.predicted, self.se = predicted.floats(), list(map(standard_error, variances))
        t = critical_t(fit.df_residual, level)
        self.interval = confidence_intervals(predicted, variances, t)
        self.in_levels = list(map(self._unit.unlogged, self._path[0].floats()))
        self.interval_in_levels = list(zip(*self._fan(t)))

        self._name = self._unit.name if self._unit.kind == "log" else part.typed
        self._title = f"Forecast from {fit.formula}"
        ends = f"{percent(level)} low", f"{percent(level)} high"
        self._columns = [[fit.response, *self.predicted], ["Std. error", *self.se]]
        self._columns += zip(ends, *self.interval)
        if self._name != fit.response:
            self._columns += [[self._name, *self.in_levels], *zip(ends, *self.interval_in_levels)]
        self.notes = [
            "The intervals take the coefficients and any other regressors as known. They assume "
            "normal, uncorrelated errors of constant variance, even if the fit's own are robust."
        ]
        if self._unit.kind == "log":
            self.notes.append(f"Undoing the log gives the median of {self._name}, not its mean.")

    def _fan(self, t: float) -> list[list[float]]:
        """The ends t standard errors below the forecasts and above, in the series' own units."""
        ends = confidence_intervals(*self._path, t)
        return [list(map(self._unit.unlogged, end)) for end in zip(*ends)]

    def figure(self) -> Figure:
        """What `plot` draws: the series, and a fan that opens from its last value."""
        series, calendar = self._series, self._series.calendar
        known = map(self._unit.unlogged, series.rows.values(self._part).floats())
        then, past = zip(*sorted(zip((position_of(t, calendar) for t in series.periods), known)))
        x, last = [then[-1], *(position_of(t, calendar) for t in self._ahead)], past[-1]
        layers: list[Layer] = []
        for level, style in (self.level, "faint"), (0.5, "main"):
            low, high = self._fan(critical_t(series.fit.df_residual, level))
            layers.append(Band(x, [last, *low], [last, *high], f"{percent(level)} interval", style))
        layers += [Curve(then, past), Curve(x, [last, *self.in_levels], "Forecast", "accent")]
        axis, is_date = series.time if calendar else "Period", bool(calendar and calendar.unit)
        return Figure(self._title, axis, self._name, layers, " ".join(self.notes), (), is_date)


def _path(
    fit: Fit, flat: Column, weights: list[Decimal], moves: list[Decimal], psi: list[Decimal]
) -> tuple[Column, Column]:
    """The forecasts and variances of a weighted sum of lags: the weights 1, −1 give the changes."""

    def summed(x: list[Decimal]) -> list[Any]:
        return [sum(map(mul, weights, x[h::-1])) for h in range(len(x))]

    variances = forecasting.forecast_variances(summed(psi), to_decimal(fit.error_variance))
    return flat + column_of(summed(moves)), column_of(variances)


def _own_lags(fit: Fit, steps: int) -> tuple[Node, list[Fraction], list[Fraction]]:
    """The series, as log(y) is in diff(log(y)), and each side's weights on its lags 0, 1, 2, …."""
    response = fit.design.formula.response
    shape, left = in_lags(response)
    if min(left, default=1):
        raise PyregError("The left side must be of this period. Put the lags on the right.")
    series = next((p for p in response.walk() if in_lags(p) == (shape, {0: Fraction(1)})), response)
    own, right = columns_in(response.walk()), [Fraction(0)] * steps
    for regressor, b in zip(fit.regressors, fit.regression.b):
        factors = regressor.term.factors
        nearest = min((lag for name, lag in reads(*factors) if name in own), default=steps)
        if nearest >= steps:  # then it needs only what has been seen
            continue
        of, weights = in_lags(factors[0])
        if nearest < 1 or of != shape or len(factors) > 1 or regressor.levels:
            remedy = f", or pass steps={nearest}" if nearest > 0 else ""
            raise PyregError(
                f"A forecast cannot be fed into {quote(regressor.term.name)}, which is not a sum "
                f"of lags of {quote(series.typed)}. Give such lags terms of their own{remedy}."
            )
        right = [total + b * weights.get(lag, 0) for lag, total in enumerate(right)]
    return series.bare(), [left.get(lag, Fraction(0)) for lag in range(steps)], right


def backtest(fit: Fit, condition: str) -> Backtest:
    """Forecast each of the fit's rows that meets the condition, from a fit of the rows before it.

    A forecast is of the left side, one step ahead, and takes that row's regressors as known.

    >>> from pyreg import example, ols
    >>> round(backtest(ols("unemp ~ lag(unemp)", example("macrodata")), "year >= 1997").rmse, 2)
    0.34
    """
    if require_ols(fit).design.absorb:
        raise PyregError("backtest absorbs no effects. Write the factor in the formula, as C(g).")
    return Backtest(fit, condition)


class Backtest(_ByPeriod):
    """`errors` are `actual` less `predicted`, and `rmse` is the root of their mean square."""

    def __init__(self, fit: Fit, condition: str) -> None:
        series, design, keys = Series(fit, "backtest"), fit.design, fit.model.keys
        options = Options(entity=design.entity, time=design.time, consecutive=not design.calendar)
        options = options._replace(where=condition, labels=design.labels)
        passing = set(ChosenRows(series.table, [], options).kept)
        periods, order = zip(*sorted(zip(series.periods, range(fit.n))))
        chosen = [i for i, period in enumerate(periods) if series.row_at[period] in passing]
        if not chosen:
            raise DataError(f"No row of the fit passes {quote(condition)}. Fit those rows too.")
        self.periods, first = [series.label(periods[i]) for i in chosen], chosen[0]
        earlier, later = fit.sample.take(order[:first]), fit.sample.take(order[first:])
        try:
            start = RegressionOnSums(SampleSums.of(earlier), keys)
        except (TooFewRows, CollinearityError):
            raise DataError(
                f"The {counted(first, 'row')} before period {self.periods[0]} cannot fit the "
                "model: they are too few, or its terms are collinear in them. Start later."
            ) from None
        # Fractions would grow with each row. Decimals lose as many digits as X'X grows by.
        growth = max(fit.regression.products[key, key] / start.products[key, key] for key in keys)
        with working_digits(start.digits + binary_exponent(growth) // 3):
            sums = decimal_sums(start.products.sums(keys, RESPONSE))
            rows, y = zip(*(later.column(key).decimals() for key in keys)), later.y.decimals()
            weights = None if later.weights is None else later.weights.decimals()
            found = list(forecasting.backtest(sums, rows, y, weights))
        self.actual, self.predicted = ([float(x[i - first]) for i in chosen] for x in (y, found))
        self.errors = [actual - guess for actual, guess in zip(self.actual, self.predicted)]
        self.rmse = standard_error((column_of(self.errors) ** 2).mean())
        self._title = f"Backtest of {fit.formula}"
        self._columns = [["Actual", *self.actual], ["Forecast", *self.predicted]]
        self._columns.append(["Error", *self.errors])
        self.notes = [f"One step ahead, the root mean squared error is {number(self.rmse)}."]
