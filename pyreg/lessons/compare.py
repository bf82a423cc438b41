"""`pyreg.compare`: fits as a paper reports them, side by side in a table.

Coefficients share a row if they estimate the same thing: if their columns are the same, however
they were typed. But a dummy's coefficient is a gap from a base level, so it shares a row only with
dummies that have the same base.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..errors import PyregError, listing, quote
from ..fitting.estimates import find_term
from ..fitting.fit import Fit
from ..fitting.options import require_whole
from ..formula.coding import INTERCEPT, Regressor
from ..formula.design import column_key
from ..numeric.products import ONE, RESPONSE
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import fixed, four_digits, number, to_places, whole_number
from .marginal_effects import MarginalEffects

Fact: TypeAlias = str | float
Result: TypeAlias = Fit | MarginalEffects
MOST_DIGITS = 15
_STAR_LEVELS = (0.1, 0.05, 0.01)


def compare(
    *fits: Any,
    names: Sequence[str] | None = None,
    stars: bool = True,
    digits: int | None = None,
    labels: Mapping[str, str] | None = None,
    caption: str | None = None,
) -> Comparison:
    """Set fits side by side, by any estimators, with standard errors beneath the estimates.

    `names` head the columns, and `labels` maps a term or a response to its printed name. `digits`
    is the number of decimal places; by default each estimate has four significant digits.
    Marginal effects may stand in place of any fit. AIC and BIC are shown if the fits share their
    rows, weights and response.
    """
    if len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = tuple(fits[0])
    if not fits or not all(isinstance(fit, Result) for fit in fits):
        raise PyregError("compare takes fits or their marginal effects: compare(fit1, fit2).")
    if names is None:
        names = [f"({place})" for place in range(1, len(fits) + 1)]
    if not hasattr(names, "__len__") or isinstance(names, str) or len(names) != len(fits):
        raise PyregError(f"Give one name for each fit, as a list: {len(fits)} in all.")
    require_whole("digits", digits, 0, MOST_DIGITS)
    if labels is not None and not isinstance(labels, Mapping):
        raise PyregError('labels= maps a term to its printed name: {"educ": "Years of school"}.')
    if caption is not None and not isinstance(caption, str):
        raise PyregError(f"caption= takes text, not {quote(caption)}.")
    return Comparison(fits, list(map(str, names)), stars, digits, labels or {}, caption)


class Comparison(Lesson):
    """`coef`, `se` and `p` map each term to a list, with None where a fit lacks it.

    `facts` does the same for the rows at the foot of the table.
    """

    def __init__(
        self,
        results: Sequence[Result],
        names: list[str],
        stars: bool,
        digits: int | None,
        labels: Mapping[str, str],
        caption: str | None,
    ) -> None:
        fits, rows = list(map(_fit_of, results)), _SharedRows(results, names)
        self.names, self.caption = names, caption
        self.responses = [fit.response for fit in fits]
        self.coef = rows.gather([result.coef for result in results])
        self.se = rows.gather([result.se for result in results])
        self.p = rows.gather([result.p for result in results])
        self.n = [fit.n for fit in fits]
        self.r2 = [_scalar(fit, "r2") for fit in fits]
        self.facts = _facts_by_row(results)
        self.labels = rows.printed_names(labels)
        self.notes = rows.notes
        if len(set(self.responses)) > 1 and any("R²" in label for label in self.facts):
            self.notes.append(
                "R² is comparable only where responses are the same but for their units."
            )
        if "AIC" in self.facts and len({fit.unit for fit in fits}) > 1:
            self.notes.append("AIC and BIC cannot rank a density of y against a probability of it.")
        self._stars, self._digits = stars, digits

    def blocks(self) -> list[Block]:
        body = [["Response", *map(self._printed, self.responses)]]
        for term in self.coef:
            body.append([self._printed(term), *map(self._starred, self.coef[term], self.p[term])])
            body.append(["", *(f"({self._estimate(se)})" if se else "" for se in self.se[term])])
        foot = [[label, *map(self._fact, facts)] for label, facts in self.facts.items()]
        sentences = ["Standard errors are in brackets."]
        if self._stars:
            sentences.append("* p < 0.1, ** p < 0.05, *** p < 0.01.")
        title: list[Block] = [Heading(self.caption)] if self.caption else []
        return [
            *title,
            Table(["", *self.names], body + foot, rules=[1, len(body)]),
            Paragraph(" ".join([*sentences, *self.notes])),
        ]

    def _csv_rows(self) -> Iterator[Sequence[object]]:
        """Bare numbers: a spreadsheet would take (0.5) for −0.5, and 0.5*** for text."""
        yield [self.caption or "", "Statistic", *self.names]
        yield ["Response", "", *map(self._printed, self.responses)]
        statistics = {"Estimate": self.coef, "Std. error": self.se, "p": self.p}
        for term in self.coef:
            for statistic, by_term in statistics.items():
                yield [self._printed(term), statistic, *map(self._for_csv, by_term[term])]
        for label, facts in self.facts.items():
            yield [label, "", *map(self._for_csv, facts)]

    def _for_csv(self, value: Fact | None) -> Fact | None:
        if self._digits is None or not isinstance(value, float) or not math.isfinite(value):
            return value
        return to_places(value, self._digits)

    def _printed(self, name: str) -> str:
        return self.labels.get(name, name)

    def _estimate(self, value: float) -> str:
        return four_digits(value) if self._digits is None else to_places(value, self._digits)

    def _starred(self, estimate: float | None, p: float | None) -> str:
        if estimate is None:
            return ""
        stars = sum(p < level for level in _STAR_LEVELS) if self._stars and p is not None else 0
        return self._estimate(estimate) + "*" * stars

    def _fact(self, fact: Fact | None) -> str:
        if fact is None or isinstance(fact, str):
            return fact or ""
        if isinstance(fact, int):
            return whole_number(fact)
        if self._digits is not None:
            return to_places(fact, self._digits)
        return fixed(fact, 4) if 0.001 <= abs(fact) < 10 else number(fact)


def _fit_of(result: Result) -> Fit:
    return result if isinstance(result, Fit) else result.fit


def _scalar(fit: Fit, name: str) -> float | None:
    """One of the numbers that a fit lists as its own."""
    return getattr(fit, name) if name in fit.scalars else None


def _facts_by_row(results: Sequence[Result]) -> dict[str, list[Fact | None]]:
    """The estimator and n; each kind of fit's own facts; and last how each fit was made."""
    fits = list(map(_fit_of, results))
    criteria = ["aic", "bic"] if _share_rows_and_response(fits) else []
    sections: list[Sequence[Mapping[str, Fact | None]]] = [
        [{"Marginal effects": "" if isinstance(x, Fit) else x.at} for x in results],
        [{"Estimator": fit.estimator, "Observations": fit.n} for fit in fits],
        [fit.facts() for fit in fits],
        [{name.upper(): _scalar(fit, name) for name in criteria} for fit in fits],
        [_options_used(fit) for fit in fits],
    ]
    rows = {}
    for section in sections:
        labels = dict.fromkeys(label for facts in section for label in facts)
        # The kinds of R² stand together at the top, with the adjusted one last among them.
        for label in sorted(labels, key=lambda label: ("R²" not in label, "Adjusted" in label)):
            row = [None if facts.get(label) == "" else facts.get(label) for facts in section]
            if any(fact is not None for fact in row):
                rows[label] = row
    return rows


def _share_rows_and_response(fits: Sequence[Fit]) -> bool:
    """Rows are known by their places, and tables by their weighted sums of y, so none is read."""
    rows = {(fit.design.formula.response.key, fit.n, fit.dropped) for fit in fits}
    sums = [fit.sums.raw for fit in fits if "aic" in fit.scalars]
    return len(rows) == len({(x[ONE, RESPONSE], x[RESPONSE, RESPONSE]) for x in sums}) == 1


def _options_used(fit: Fit) -> dict[str, Fact]:
    design = fit.design
    follows_rows = design.uses_order and not (design.time or design.entity)
    return {
        "Absorbed effects": ", ".join(design.absorb),
        "Weights": design.weights or "",
        "Exposure": design.exposure.typed if design.exposure else "",
        "Rows": design.where.text,
        "Time": "row order" if follows_rows else "",
        "Standard errors": fit.covariance.label,
    }


class _Coefficient(NamedTuple):
    name: str  # as its fit calls it
    row_name: str
    column: Hashable  # equal for the same regressor in any fit
    bases: tuple[tuple[str, str], ...] = ()  # each category's key, with its base level


class _SharedRows:
    """The rows of a table of several fits, with the intercept last, and `notes` to explain them."""

    def __init__(self, results: Sequence[Result], fit_names: Sequence[str]) -> None:
        fits = list(map(_fit_of, results))
        self._responses = [fit.response for fit in fits]
        some_are_in_levels = any(fit.design.formula.response.op != "diff" for fit in fits)
        by_fit = [list(_coefficients(x, some_are_in_levels)) for x in results]
        self.notes: list[str] = []
        for fit, fit_name, coefficients in zip(fits, fit_names, by_fit):
            if moved := [c.row_name for c in coefficients if c.row_name != c.name]:
                self.notes.append(
                    f"In {fit_name}, these enter as first differences: {listing(moved)}."
                )
                if any(regressor.levels for regressor in fit.regressors):
                    self.notes.append("Its dummies shift the change, not the level.")

        everything = [coefficient for coefficients in by_fit for coefficient in coefficients]
        base_counts = Counter(category for category, _ in {x for c in everything for x in c.bases})
        row_of: dict[Hashable, str] = {}
        for c in everything:
            bases = [level for category, level in c.bases if base_counts[category] > 1]
            name = f"{c.row_name} (base {', '.join(bases)})" if bases else c.row_name
            row_of.setdefault((c.column, c.bases), name)
        self._rows = sorted(dict.fromkeys(row_of.values()), key=lambda row: row == INTERCEPT)
        self._own_names = [{row_of[c.column, c.bases]: c.name for c in own} for own in by_fit]

    def gather(self, by_fit: Sequence[Mapping[str, float]]) -> dict[str, list[float | None]]:
        """For each row, every fit's number, or None where a fit has no such coefficient."""
        pairs = zip(by_fit, self._own_names)
        columns = [{row: numbers[name] for row, name in own.items()} for numbers, own in pairs]
        return {row: [column.get(row) for column in columns] for row in self._rows}

    def printed_names(self, labels: Mapping[str, str]) -> dict[str, str]:
        """The labels under the names that the table uses. One that names nothing is refused."""
        rows_called = {name: {name} for name in (*self._rows, *self._responses)}
        for own_names in self._own_names:
            for row, name in own_names.items():
                rows_called.setdefault(name, set()).add(row)
        printed = {}
        for wanted, label in labels.items():
            for row in sorted(rows_called[find_term(wanted, rows_called)]):
                # Rows that differ only in their bases must still be told apart.
                _, opening, bases = row.rpartition(" (base ")
                keeps_base = opening and row != wanted
                printed[row] = f"{label}{opening}{bases}" if keeps_base else str(label)
        return printed


def _coefficients(result: Result, beside_levels: bool) -> Iterator[_Coefficient]:
    """In first differences, diff(x) estimates the coefficient that x has in levels."""
    fit = _fit_of(result)
    regressors = {regressor.name: regressor for regressor in fit.regressors}
    keys = {regressor.key for regressor in fit.regressors}
    for name in result.coef:
        regressor = regressors.get(name)
        bases = () if isinstance(result, Fit) else result.bases.get(name, ())
        if regressor is None:  # a parameter of a nonlinear model, or the effect of x in log(x)
            yield _Coefficient(name, name, name, bases)
            continue
        is_one_difference = [factor.op for factor in regressor.term.factors] == ["diff"]
        if beside_levels and fit.design.formula.response.op == "diff" and is_one_difference:
            inner = regressor.term.factors[0].args[0]
            if column_key([inner.key]) not in keys:
                yield _Coefficient(name, inner.typed, column_key([inner.key]))
                continue
        yield _Coefficient(name, name, regressor.key, bases or _bases(regressor))


def _bases(regressor: Regressor) -> tuple[tuple[str, str], ...]:
    """g and C(g, base="b") are one category. A dummy that has no base is not a gap at all."""
    categories = [factor for factor in regressor.term.factors if factor.key in regressor.levels]
    bases = [(x.without_C().key, regressor.bases.get(x.key, "none")) for x in categories]
    return tuple(sorted(bases))
