"""How does the prediction differ between two points? Every sentence and every change asks this.

A point gives each variable a value, and so each regressor. From a row x₀ of regressors to another,
x₁, the prediction moves by a'b with a = x₁ − x₀. Such an `a` is called a contrast. A slope is a
contrast too, and so is a difference between two contrasts. Each is linear in the coefficients, so
its variance is a'Va.

In a logit, probit or Poisson fit, "the prediction" here is the index x'b.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from ..errors import DataError, shorten
from ..exact import Number, rounded
from ..fitting.fit import Fit
from ..fitting.ready_made import ReadyMade
from ..formula.coding import Regressor
from ..formula.evaluation import Evaluator
from ..formula.expression import COMPARISONS, Node
from ..formula.terms import Term, factors_of
from ..numeric.column import Column, SparseColumn
from ..output.numbers import number
from ..tables.cells import RawColumn
from ..tables.numbers import ComputedCells
from .outcome import family_of, unit_of_index
from .units import INPUTS, Unit, inputs, unit_of
from .wording import joined

Point: TypeAlias = Mapping[str, Any]  # by an expression's key, a number or a category's label
Contrast: TypeAlias = dict[int, Number]  # by a coefficient's position; zeros are left out


class Equation:
    """A fit's equation, with its ready-made columns written out."""

    def __init__(self, fit: Fit, ready_made: ReadyMade) -> None:
        self.fit, self.ready_made = fit, ready_made
        self.family = family_of(fit)
        self.response = ready_made.written_out(fit.design.formula.response)
        self.regressors: list[Regressor] = []
        self.terms: list[Term] = []
        # For each term: the position of the coefficient of each combination of its levels.
        self._cells: list[dict[tuple[str, ...], int]] = []
        self._terms_with: dict[str, set[int]] = {}  # by the key of any part of a factor
        last = None
        for position, regressor in enumerate(fit.regressors):
            if regressor.term is not last:
                last = regressor.term
                self._add(Term(tuple(map(self._written_out, last.factors))))
            term = self.terms[-1]
            self.regressors.append(regressor._replace(term=term))
            cell = (regressor.levels[f.key] for f in term.factors if f.key in fit.levels)
            self._cells[-1][tuple(cell)] = position
        self.factors = factors_of(self.terms)

    def _written_out(self, factor: Node) -> Node:
        return factor if factor.key in self.fit.levels else self.ready_made.written_out(factor)

    def _add(self, term: Term) -> None:
        for factor in term.factors:
            for part in _down_to_inputs(factor):
                self._terms_with.setdefault(part.key, set()).add(len(self.terms))
        self.terms.append(term)
        self._cells.append({})

    # The variables.

    def observed(self, part: Node) -> Column | None:
        """An expression's values in the rows used. An Accumulator has kept none."""
        rows = self.ready_made.rows
        return None if rows is None else rows.values(part)

    def unit(self, part: Node) -> Unit:
        unit = unit_of(part)
        if part.key in self.fit.levels:
            return unit._replace(kind="category")
        if unit.kind == "level" and part.bare().op != "diff":
            values = self.observed(part)
            if values and values.is_dummy():
                return unit._replace(kind="dummy")
        return unit

    @cached_property
    def outcome(self) -> Unit:
        """The unit of x'b."""
        return unit_of_index(self.fit, self.family) if self.family else self.unit(self.response)

    @cached_property
    def label_inputs(self) -> dict[str, Node]:
        return label_inputs(self.factors, self.fit.levels)

    @cached_property
    def bases(self) -> dict[str, str]:
        """For each category that has one, the level against which the others are measured."""
        return {
            key: level
            for regressor in self.regressors
            for key, level in (*regressor.base_group.items(), *regressor.bases.items())
        }

    # Contrasts.

    def at(self, point: Point) -> Contrast:
        """The prediction itself, less any absorbed effects."""
        return self._regressors_at(point, range(len(self.terms)))

    def between(self, start: Point, moved: Point) -> Contrast:
        """From a start to the point where some variables have moved to new values.

        The start needs only the variables of the terms that hold those.
        """
        terms = self._holding(moved)
        after = self._regressors_at({**start, **moved}, terms)
        return less(after, self._regressors_at(start, terms))

    def slope(self, point: Point, key: str, degree: int) -> Contrast:
        """The derivative in a variable, of which the prediction is a polynomial of this degree.

        Newton's formula gives that exactly, from the changes over 1, 2, …, `degree` whole steps.
        For a parabola it is twice the change over one step, less half the change over two.
        """
        total: Contrast = {}
        for steps in range(1, degree + 1):
            weight = Fraction((-1) ** steps * math.comb(degree, steps), steps)
            change = self.between(point, {key: point[key] + steps})
            total = less(total, {j: weight * entry for j, entry in change.items()})
        return total

    def value(self, contrast: Contrast) -> float:
        """a'b."""
        b = self.fit.inference.b
        return rounded(sum(entry * b[j] for j, entry in contrast.items()))

    def in_full(self, contrast: Contrast) -> list[Fraction]:
        """With an entry for every coefficient."""
        return [Fraction(contrast.get(j, 0)) for j in range(len(self.regressors))]

    def terms_with(self, keys: Iterable[str]) -> list[Term]:
        return [self.terms[place] for place in self._holding(keys)]

    def _holding(self, keys: Iterable[str]) -> list[int]:
        return sorted({place for key in keys for place in self._terms_with.get(key, ())})

    def _regressors_at(self, point: Point, terms: Iterable[int]) -> Contrast:
        """Of each term's columns, only the one for the point's own levels can differ from zero."""
        row: Contrast = {}
        for place in terms:
            product, cell = 1, []
            for factor in self.terms[place].factors:
                if factor.key in point:
                    value = point[factor.key]
                else:
                    value = self.worked_out(factor, point)[0]
                if factor.key in self.fit.levels:
                    cell.append(value)
                else:
                    product *= value
            position = self._cells[place].get(tuple(cell))
            if product and position is not None:
                row[position] = product
        return row

    def in_every_row(self, point: Point) -> list[Column]:
        """The fit's own regressors, had some inputs had these values in all its rows."""
        n, X = self.fit.n, [x.as_exact() for x in self.fit.sample.X.values()]
        for place in self._holding(point):
            product, labels = Column.constant(1, n), []
            for factor in self.terms[place].factors:
                if factor.key in self.fit.levels and isinstance(point.get(factor.key), str):
                    labels.append([point[factor.key]] * n)
                    continue
                own = {x.key: self._own_values(x) for x in inputs(factor) if x.key not in point}
                values = self.worked_out(factor, {**own, **point}, n)
                if isinstance(values, Column):
                    product = product * values.as_exact()
                else:
                    labels.append(values)
            cells = list(zip(*labels)) if labels else [()] * n
            occupied = set(cells)
            for cell, position in self._cells[place].items():
                if cell in occupied:
                    X[position] = product * Column([int(found == cell) for found in cells])
                else:
                    X[position] = SparseColumn({}, n)
        return X

    def _own_values(self, part: Node) -> Column | list[str]:
        rows = self.ready_made.rows or self.fit.rows.evaluator
        return rows.labels(part) if part.key in self.label_inputs else rows.values(part)

    def worked_out(self, factor: Node, given: Point, n: int = 1) -> Column | list[str]:
        """A factor's values or labels, by the code that built the fit's own columns.

        What is `given` of each part is one value, or one for each of the n rows.
        """
        frame: dict[str, RawColumn] = {}

        def from_frame(part: Node) -> Node:
            """Each given part becomes a column of its own, so that a lag needs no history."""
            if part.key not in given:
                return part._replace(args=tuple(map(from_frame, part.args)))
            frame[part.typed] = RawColumn.of(part.typed, _cells(given[part.key], n))
            return part._replace(op="name", args=(), value=part.typed)

        expression = from_frame(factor)
        rows = Evaluator(frame, merge_labels=self.fit.design.labels == "merge")
        try:
            if factor.key in self.fit.levels:
                return rows.labels(expression)
            return rows.values(expression)
        except DataError as problem:
            if n > 1:
                raise
            place = joined([f"{name} is {_shown(x.cells[0])}" for name, x in frame.items()])
            raise DataError(
                f"{shorten(factor.typed)} has no value where {place}. Choose another point."
            ) from problem


def less(first: Contrast, second: Contrast) -> Contrast:
    differences = {j: first.get(j, 0) - second.get(j, 0) for j in first.keys() | second.keys()}
    return {j: difference for j, difference in differences.items() if difference}


def label_inputs(factors: Iterable[Node], levels: Mapping[str, object]) -> dict[str, Node]:
    """By key, the inputs that are levels and not amounts, each with the factor that it is in."""
    found = {}
    for factor in factors:
        if factor.key in levels:
            found[factor.without_C().key] = factor
        for part in factor.walk():
            if part.op in COMPARISONS and any(arg.op == "text" for arg in part.args):
                for inner in inputs(part):
                    found.setdefault(inner.key, factor)
    return found


def _down_to_inputs(part: Node) -> Iterator[Node]:
    """An expression and the parts inside it, but not those inside a lag or a difference."""
    yield part
    if part.op not in INPUTS:
        for arg in part.args:
            yield from _down_to_inputs(arg)


def _cells(value: Any, n: int) -> Sequence[Any]:
    if isinstance(value, str):
        return [value] * n
    if isinstance(value, list):
        return value
    return ComputedCells(value if isinstance(value, Column) else Column.constant(value, n), [])


def _shown(cell: str | float) -> str:
    return shorten(cell) if isinstance(cell, str) else number(cell)
