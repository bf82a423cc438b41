"""Which coefficients of several fits estimate the same thing, and so share a row of a table?

Those whose columns are the same, however they were typed. But a dummy's coefficient is a gap from
a base level, so it shares a row only with dummies that have the same base.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import PyregError, listing, quote, suggestion
from ..fitting.estimates import UnknownTerm, find_term
from ..fitting.fit import Fit
from ..formula.coding import INTERCEPT, Regressor
from ..formula.design import column_key


class _Coefficient(NamedTuple):
    name: str  # as its fit calls it
    row_name: str
    column: Hashable  # equal for the same regressor in any fit
    bases: tuple[tuple[str, str], ...] = ()  # each category's key, with its base level


class SharedRows:
    """The rows of a table of several fits, with the intercept last, and `notes` to explain them."""

    def __init__(self, fits: Sequence[Fit], fit_names: Sequence[str]) -> None:
        self._responses = [fit.response for fit in fits]
        some_are_in_levels = not all(map(_is_differenced, fits))
        by_fit = [list(_coefficients(fit, some_are_in_levels)) for fit in fits]
        self.notes: list[str] = []
        for fit, fit_name, coefficients in zip(fits, fit_names, by_fit):
            if moved := [c.row_name for c in coefficients if c.row_name != c.name]:
                self.notes.append(
                    f"In {fit_name}, these enter as first differences: {listing(moved)}."
                )
                if any(regressor.levels for regressor in fit.regressors):
                    self.notes.append("Its dummies shift the change, not the level.")

        everything = [coefficient for coefficients in by_fit for coefficient in coefficients]
        disputed = _categories_with_several_bases(everything)
        row_of: dict[Hashable, str] = {}
        for c in everything:
            bases = [level for category, level in c.bases if category in disputed]
            name = f"{c.row_name} (base {', '.join(bases)})" if bases else c.row_name
            row_of.setdefault((c.column, c.bases), name)
        self._rows = sorted(dict.fromkeys(row_of.values()), key=lambda row: row == INTERCEPT)
        self._own_names = [{row_of[c.column, c.bases]: c.name for c in own} for own in by_fit]

    def gather(self, by_fit: Sequence[Mapping[str, float]]) -> dict[str, list[float | None]]:
        """For each row, every fit's number, or None where a fit has no such coefficient."""
        return {
            row: [
                numbers[own_names[row]] if row in own_names else None
                for numbers, own_names in zip(by_fit, self._own_names)
            ]
            for row in self._rows
        }

    def printed_names(self, labels: Mapping[str, str]) -> dict[str, str]:
        """The labels under the names that the table uses. One that names nothing is refused."""
        printed = {}
        for wanted, label in labels.items():
            found = self._rows_called(wanted)
            if not found:
                known = [*self._rows, *self._responses]
                raise PyregError(
                    f"No fit has a term or a response {quote(wanted)} to label. "
                    f"{suggestion(wanted, known)}"
                )
            for name in found:
                # Rows that differ only in their bases must still be told apart.
                _, opening, bases = name.rpartition(" (base ")
                keeps_base = opening and name != wanted
                printed[name] = f"{label}{opening}{bases}" if keeps_base else str(label)
        return printed

    def _rows_called(self, wanted: str) -> set[str]:
        """By the table's name for them or by any fit's own, in any spelling."""
        in_table = {name: name for name in (*self._rows, *self._responses)}
        in_fits = [{own: row for row, own in names.items()} for names in self._own_names]
        found = set()
        for row_called in (in_table, *in_fits):
            if wanted in in_table and wanted not in row_called:
                continue  # an exact name must not also catch a look-alike, such as X for x
            try:
                found.add(row_called[find_term(wanted, row_called)])
            except UnknownTerm:
                continue
        return found


def _is_differenced(fit: Fit) -> bool:
    return fit.design.formula.response.op == "diff"


def _coefficients(fit: Fit, beside_levels: bool) -> Iterator[_Coefficient]:
    """In first differences, diff(x) estimates the coefficient that x has in levels."""
    regressors = {regressor.name: regressor for regressor in fit.regressors}
    keys = {regressor.key for regressor in fit.regressors}
    for name in fit.coef:
        regressor = regressors.get(name)
        if regressor is None:  # a parameter of a nonlinear model
            yield _Coefficient(name, name, name)
            continue
        if beside_levels and _is_differenced(fit) and _is_one_difference(regressor):
            inner = regressor.term.factors[0].args[0]
            if column_key([inner.key]) not in keys:
                yield _Coefficient(name, inner.typed, column_key([inner.key]))
                continue
        yield _Coefficient(name, name, regressor.key, _bases(regressor))


def _is_one_difference(regressor: Regressor) -> bool:
    return [factor.op for factor in regressor.term.factors] == ["diff"]


def _bases(regressor: Regressor) -> tuple[tuple[str, str], ...]:
    """g and C(g, base="b") are one category. A dummy that has no base is not a gap at all."""
    bases = []
    for factor in regressor.term.factors:
        if factor.key in regressor.levels:
            category = factor.without_C()
            bases.append((category.key, regressor.bases.get(factor.key, "none")))
    return tuple(sorted(bases))


def _categories_with_several_bases(coefficients: Sequence[_Coefficient]) -> set[str]:
    bases: dict[str, set[str]] = {}
    for coefficient in coefficients:
        for category, level in coefficient.bases:
            bases.setdefault(category, set()).add(level)
    return {category for category, levels in bases.items() if len(levels) > 1}
