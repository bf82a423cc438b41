"""How many lags should a model have? AIC and BIC for each number of them, on the same rows."""

from __future__ import annotations

from typing import Any

from ..errors import DataError, FormulaError, counted, quote
from ..fitting.model import Model, learn
from ..fitting.on_sums import RegressionOnSums
from ..fitting.options import options_and_reading, require_whole
from ..formula.coding import Coding
from ..formula.terms import MOST_TERMS
from ..methods import forecasting
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import fixed
from ..tables.reading import open_data


class LagChoice(Lesson):
    """`aic` and `bic` map each p to its value on `n` rows; `by_aic` and `by_bic` are the best p."""

    def __init__(self, model: Model, aic: dict[int, float], bic: dict[int, float]) -> None:
        self.formula, self.n, self.aic, self.bic = model.design.formula.text, model.sums.n, aic, bic
        self.by_aic, self.by_bic = min(aic, key=aic.__getitem__), min(bic, key=bic.__getitem__)
        verdict = (
            f"AIC is least at p = {self.by_aic}, and BIC at p = {self.by_bic}. Every model is "
            f"fitted to the {counted(self.n, 'row')} that the longest can use."
        )
        if max(aic) in (self.by_aic, self.by_bic):
            verdict += " A longer one may do better still: raise most= to see."
        rows = [[str(p), fixed(aic[p], 3), fixed(bic[p], 3)] for p in aic]
        self._blocks = [
            Heading(f"Choice of lags: {self.formula}"),
            Table(["p", "AIC", "BIC"], rows),
            *map(Paragraph, [verdict, *model.notes()]),
        ]


def choose_lags(formula: str, data: Any, most: int = 8, **keywords: Any) -> LagChoice:
    """Which p is best in a formula with ranges such as lag(y, 1:p), by AIC and by BIC?

    Each p from 0 to `most` is fitted to the same rows: those that have `most` lags. The criteria
    are the ones that `ols`, whose options this takes, reports for those rows.

    >>> from pyreg import example
    >>> choose_lags("unemp ~ lag(unemp, 1:p)", example("macrodata"), consecutive=True).by_bic
    2
    """
    require_whole("most", most, 1, MOST_TERMS, may_be_none=False)
    options, reading = options_and_reading("choose_lags", keywords)
    table = open_data(data, **reading)
    designs = [options.design(formula, table.names, p=p) for p in range(most + 1)]
    if len(designs[0].formula.terms) == len(designs[most].formula.terms):
        raise FormulaError(
            f"{quote(formula)} has the same terms for every p. End a range with p: lag(y, 1:p)."
        )
    longest = learn(designs[most], table, options.workers)
    if longest.least_squares().is_exact:  # if this one can be fitted, so can the shorter ones
        raise DataError("The longest model fits exactly, so it has no AIC or BIC. Lower most=.")
    sums, levels = longest.sums, longest.census.levels
    keys = ([x.key for x in Coding(design, levels, sums).regressors()] for design in designs)
    fits = [RegressionOnSums(sums, own).estimate for own in keys]
    of_weights = float(sums.likelihood_of_weights)
    return LagChoice(longest, *forecasting.criteria_by_lags(fits, sums.n, of_weights))
