"""`pyreg.change`: how does the prediction move when several variables change at once?

From one row x₀ of regressors to another, x₁, it moves by a'b with a = x₁ − x₀. That is a linear
combination of the coefficients, so its variance is a'Va, whichever covariance V is.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ..errors import DataError, PyregError, listing, quote, shorten, suggestion
from ..exact import rounded
from ..formula.constants import constant
from ..formula.design import Design
from ..formula.expression import Node
from ..formula.rows import usable_rows
from ..formula.terms import Term
from ..inference import standard_error
from ..matrix import dot
from ..models.linear_fit import LinearFit, require_linear
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from ..regression.by_term import find_term
from ..tables.cells import value_of
from ..tables.column import PLAIN, RawColumn
from ..tables.labels import label_of
from .variables import Span, inputs, label_inputs, observed, unit_of


def change(
    fit: LinearFit,
    changes: Mapping[str, Any],
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
) -> Change:
    """Each change is an amount, a percentage such as "10%", or the new level of a category.

    `at` is the starting point, for the variables on which the answer depends.
    """
    require_linear(fit)
    if not (isinstance(changes, Mapping) and changes and isinstance(at or {}, Mapping)):
        raise PyregError('Give the changes and at= as mappings, such as {"educ": 1, "exper": 2}.')
    return Change(fit, _Move(fit, changes, at or {}), level)


class Change(Lesson):
    """On the scale of the formula's left side. The percentages are for a logged response."""

    def __init__(self, fit: LinearFit, move: _Move, level: float) -> None:
        a, b, unit = (
            move.differences(),
            fit.inference.b,
            unit_of(fit.design.formula.response),
        )
        estimate, variance = dot(a, b), fit.inference.variance(a)
        if any(a) and not variance and not fit.is_exact:
            raise PyregError(
                f"The covariance, {fit.covariance.description}, is singular and gives no variance "
                "for this change. Use another covariance."
            )
        self.estimate, self.se, self.level = rounded(estimate), standard_error(variance), level
        self.interval = fit.inference.intervals([estimate], [variance], level)[0]
        self.percent = self.exact_percent = self.percent_interval = None
        self.notes = list(move.warnings())
        rows = [
            [name, *(number(rounded(value)) for value in (moved, slope, moved * slope))]
            for name, moved, slope in zip(fit.coef, a, b)
            if moved
        ]
        results = [
            ["Standard error", f"{number(self.se)} ({fit.covariance.description})"],
            [f"{percent(level)} interval", str(Span(*self.interval))],
        ]
        if unit.kind == "log":
            self.percent, self.exact_percent = unit.percents(self.estimate)
            low, high = self.percent_interval = tuple(unit.percents(x)[1] for x in self.interval)
            about, exactly, low_text, high_text = (
                f"{number(x, 4)}%" for x in (self.percent, self.exact_percent, low, high)
            )
            results.append([f"Change in {unit.name}", f"about {about}, exactly {exactly}"])
            results.append([f"{percent(level)} interval", f"{low_text} to {high_text}"])
        total = ["Predicted change", "", "", number(self.estimate)]
        self._blocks = [
            Heading(f"Predicted change in {fit.response}"),
            Paragraph(f"When {move}, and the other variables stay as they are:"),
            Table(
                ["Term", "Its change", "Coefficient", "Product"], [*rows, total], "", [len(rows)]
            ),
            Table((), results, "ll"),
            *map(Paragraph, self.notes),
        ]


class _Move:
    """Two points, each with a value for every input of the terms that change."""

    def __init__(self, fit: LinearFit, changes: Mapping[str, Any], at: Mapping[str, Any]) -> None:
        formula = fit.design.formula
        self.fit, self.labels = fit, label_inputs(fit)
        self.inputs = {part.key: part for factor in formula.factors for part in inputs(factor)}
        self.changes, self.at = self._by_key(changes), self._by_key(at)
        self.terms = [term for term in formula.terms if any(map(self._moves, term.factors))]
        for column in fit.regressors:  # a category starts from its base
            for key in self.changes.keys() & self.labels.keys():
                if (base := column.bases.get(self.labels[key].key)) is not None:
                    self.at.setdefault(key, base)
        needed = {part.key: part.typed for term in self.terms for part in self._needs(term)}
        if lacking := [name for key, name in needed.items() if key not in self.at]:
            example = ", ".join(f"{quote(name)}: ..." for name in lacking[:3])
            raise PyregError(
                f"In this model the change depends on the starting value of {listing(lacking)}. "
                f"Pass at={{{example}}}."
            )
        used = (part for term in self.terms for f in term.factors for part in inputs(f))
        self.ends = {part.key: self._ends(part.key) for part in used}

    def _by_key(self, given: Mapping[str, Any]) -> dict[str, Any]:
        keys = {part.typed: key for key, part in self.inputs.items()}
        found = {}
        for name, value in given.items():
            try:
                found[keys[find_term(name, keys)]] = value
            except KeyError:
                raise PyregError(
                    f"{quote(name)} is not one of the variables that the terms are made from. "
                    f"Those are: {listing(keys, 12) or 'none'}."
                ) from None
        return found

    def _moves(self, part: Node) -> bool:
        return any(inner.key in self.changes for inner in inputs(part))

    def _is_percent(self, key: str) -> bool:
        given = self.changes.get(key)
        return isinstance(given, str) and given.endswith("%") and key not in self.labels

    def _needs(self, term: Term) -> Iterator[Node]:
        """The inputs whose starting values bear on how much a term changes."""
        moving = list(filter(self._moves, term.factors))
        for factor in term.factors:
            if moving != [factor] or not self._is_steady(factor):
                yield from inputs(factor)

    def _is_steady(self, part: Node) -> bool:
        """Whether an expression changes by the same amount from every start."""
        part = part.bare()
        varying = [arg for arg in part.args if constant(arg) is None]
        if part.key in self.inputs:
            return part.key not in self.labels and not self._is_percent(part.key)
        if part.op in ("log", "log10"):
            return self._is_percent(part.args[0].key)
        is_scaling = part.op in ("*", "/") and len(varying) == 1
        is_scaling &= part.op == "*" or varying == [*part.args[:1]]
        return (is_scaling or part.op in ("+", "neg")) and all(map(self._is_steady, varying))

    def _ends(self, key: str) -> list[Any]:
        if key in self.labels:
            return [self.at[key], self.changes.get(key, self.at[key])]
        given, is_percent = self.changes.get(key, 0), self._is_percent(key)
        start = self._number(key, self.at.get(key, 1))
        step = self._number(key, given[:-1] if is_percent else given)
        return [start, start + (start * step / 100 if is_percent else step)]

    def _number(self, key: str, value: Any) -> Fraction:
        try:
            amount: Any = value_of(value.strip(), PLAIN) if isinstance(value, str) else value
            return Fraction(amount)
        except (ValueError, TypeError, OverflowError):
            name = shorten(self.inputs[key].typed)
            raise DataError(f"{name} needs a finite number, not {quote(value)}.") from None

    def differences(self) -> list[Fraction]:
        """x₁ − x₀, from the code that built the fit's own columns."""
        fit = self.fit
        terms = tuple(Term(tuple(map(self._as_columns, term.factors))) for term in self.terms)
        formula, known = fit.design.formula._replace(terms=terms), fit.design.categorical
        design = Design(formula, labels=fit.design.labels, categorical=known)
        names = {key: self.inputs[key].typed for key in self.ends}
        frame = {name: RawColumn.of(name, self.ends[key]) for key, name in names.items()}
        for key in self.ends.keys() & self.labels.keys():
            levels = fit.levels.get(self.labels[key].key)
            for level in self.ends[key]:
                label = label_of(str(level), merge=design.labels == "merge")
                if label is None or (levels and label not in levels):
                    raise DataError(
                        f"{shorten(names[key])} is a category, and has no level {quote(level)}. "
                        f"{suggestion(level, sorted(levels or ()))}"
                    )
        sample = usable_rows(design, frame, with_response=False).sample
        columns = (sample.column(column.key) for column in fit.regressors)
        return [column[1] - column[0] for column in columns]

    def _as_columns(self, part: Node) -> Node:
        """With each input read from a column of its own name, so that a lag needs no history."""
        if part.key in self.inputs:
            return part._replace(op="name", args=(), value=self.inputs[part.key].typed)
        return part._replace(args=tuple(map(self._as_columns, part.args)))

    def warnings(self) -> Iterator[str]:
        for key, ends in self.ends.items():
            part = self.inputs[key]
            if key in self.at and key not in self.labels and (values := observed(self.fit, part)):
                span = Span.of(values)
                if not all(span.holds(float(end)) for end in ends):
                    yield f"This takes {part.typed} outside the range of the data ({span})."

    def __str__(self) -> str:
        phrases = []
        for key in dict.fromkeys([*self.changes, *self.ends]):
            name, given = self.inputs[key].typed, self.changes.get(key)
            start, end = (v if key in self.labels else number(rounded(v)) for v in self.ends[key])
            if key not in self.at:
                phrases += [f"{name} changes by {given}"] * (key in self.changes)
            else:
                phrases.append(
                    f"{name} goes from {start} to {end}"
                    if key in self.changes
                    else f"{name} is {start}"
                )
        return listing(phrases, len(phrases))
