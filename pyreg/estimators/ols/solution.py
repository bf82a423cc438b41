"""The numbers of one least-squares fit, exact where that is cheap, and the notation for them."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ...exact import Number
from ...fitting.absorbed import Effect
from ...fitting.on_rows import RegressionOnRows
from ...fitting.on_sums import RegressionOnSums
from ...numeric.column import Column
from ...numeric.products import ONE, RESPONSE, Key
from ...output.document import Table
from ...output.lesson import decimal, fraction_or_decimal, step, subscript
from .ols import OlsFit

MOST_IN_FRACTIONS = 8  # coefficients; past this, Fractions grow slow and are never short
MOST_COEFFICIENTS, COEFFICIENTS_IF_MORE = 5, 4  # whose work is shown
MOST_ROWS, ROWS_IF_MORE = 20, 6


class Symbols(NamedTuple):
    """Those that are written differently in a weighted fit."""

    w: str
    sum: str
    n: str
    XtX: str
    Xty: str


UNWEIGHTED = Symbols(w="", sum="Σ", n="n", XtX="X'X", Xty="X'y")
WEIGHTED = Symbols(w="w", sum="Σw", n="Σw", XtX="X'WX", Xty="X'Wy")


class Solution:
    """With absorbed effects, every sum and column here is of deviations from the group means."""

    def __init__(self, fit: OlsFit) -> None:
        self.fit = fit
        self.is_in_fractions = len(fit.regression.all_keys) <= MOST_IN_FRACTIONS
        self.regression = fit.regression.in_fractions() if self.is_in_fractions else fit.regression
        self.sums, self.b = fit.regression.products, self.regression.fitted_combination
        # Fractions would take the input rounding of an exact fit for residuals.
        self.variation = fit.regression.variation if fit.is_exact else self.regression.variation
        self.has_intercept = ONE in self.b
        self.dummies = [key for key in self.b if isinstance(key, Effect)]  # of further effects
        self.names = {column.key: column.name for column in fit.regressors}
        self.names |= {key: f"{key.factor}[{key.level}]" for key in self.dummies}
        slopes = [key for key in self.b if key != ONE]
        self.only_regressor = slopes[0] if len(slopes) == 1 else None

        self.symbols = WEIGHTED if fit.design.weights else UNWEIGHTED
        first_subscript = 0 if self.has_intercept else 1
        self.subscripts = {key: j for j, key in enumerate(self.names, start=first_subscript)}
        self.keys_shown = list(self.names)
        if len(self.names) > MOST_COEFFICIENTS:
            self.keys_shown = self.keys_shown[:COEFFICIENTS_IF_MORE]
        self.coefficients_shown = self.keys_shown[: len(fit.coef)]  # the dummies have no tests
        squares = [self.sums.raw[key, key] for key in (*self.b, RESPONSE)]
        self._data_are_whole = all(square.denominator == 1 for square in squares)

        self.first_rows = None
        if fit.has_rows:
            count = fit.n if fit.n <= MOST_ROWS else ROWS_IF_MORE
            self.first_rows = RegressionOnRows(self.regression, fit.first_rows(count))

    def mean(self, key: Key) -> Fraction:
        """What a column is measured from: its fit on the intercept, if the model has one."""
        if not self.has_intercept:
            return Fraction(0)
        return RegressionOnSums(self.regression.sums, [ONE], response=key, exactly=True).b[0]

    def deviation_products(self, a: Key, b: Key) -> Fraction:
        """Sab, the sum of products of two columns, each measured from its `mean`."""
        return self.sums.centred(a, b) if self.has_intercept else self.sums[a, b]

    def weighted(self, column: Column) -> Column:
        """A column of the first rows, times their weights."""
        weights = self.first_rows.sample.weights if self.first_rows else None
        return column if weights is None else column * weights

    # Writing.

    def symbol(self, key: Key, letter: str = "b") -> str:
        return subscript(letter, self.subscripts[key])

    def number(self, value: Number) -> str:
        return fraction_or_decimal(value, self._data_are_whole)

    def step(self, formula: str, template: str, *values: Number) -> str:
        return step(formula, template, *values, data_are_whole=self._data_are_whole)

    def table_of_rows(self, columns: Mapping[str, Column], totals: Mapping[str, Number]) -> Table:
        """The first rows of these columns, and beneath some of them a total over all the rows."""
        assert self.first_rows
        sample = self.first_rows.sample
        cells = {name: list(map(self.number, column)) for name, column in columns.items()}
        if sample.weights is not None:
            cells = {"w": list(map(decimal, sample.weights)), **cells}
            totals = {"w": self.sums.total_weight, **totals}
        rows = [[str(count), *row] for count, row in enumerate(zip(*cells.values()), start=1)]
        if sample.n < self.fit.n:
            rows.append(["…"] * (1 + len(cells)))
        last = ["Sum", *(self.number(totals[name]) if name in totals else "" for name in cells)]
        return Table(["Row", *cells], [*rows, last], rules=[len(rows)])
