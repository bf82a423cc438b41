"""What would the regressors be, if some variables were set to chosen values?

Every sentence, change and marginal effect starts from that question. The chosen values are called
a point. A variable that the point does not set keeps its own value in each of the fit's rows. So a
regressor is one number if the point sets all that it is made from, and otherwise a column.

From regressors x₀ to x₁, the index x'b moves by a'b with a = x₁ − x₀. Such an `a` is called a
contrast. The derivatives of the regressors are a contrast too, and so is the difference between two
contrasts. Each is linear in the coefficients, so its variance is a'Va.
"""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

from ..errors import DataError, PyregError, joined, shorten
from ..exact import Number, rounded
from ..fitting.fit import Fit, require_fit
from ..fitting.ready_made import ReadyMade
from ..formula.coding import Regressor
from ..formula.constants import constant
from ..formula.evaluation import Evaluator
from ..formula.expression import COMPARISONS, Node
from ..formula.terms import Term, factors_of
from ..methods.derivatives import Dual, apply
from ..methods.marginal_effects import Average, StraightLine, average_prediction
from ..numeric.arrays import Array
from ..numeric.column import Column, SparseColumn
from ..numeric.groups import is_constant_within
from ..tables.cells import RawColumn
from ..tables.numbers import ComputedCells
from .units import INPUTS, Unit, inputs, shown, unit_of, unit_of_index

Point: TypeAlias = Mapping[str, Any]  # by an expression's key: a number or label, or one per row
Regressors: TypeAlias = dict[int, Number]  # by a coefficient's position; zeros are left out


def require_coefficients(fit: object, function: str) -> Fit:
    """Refuse all but a fit in which each coefficient multiplies a column of its own."""
    fit = require_fit(fit, function)
    if fit.coef and not fit.regressors:
        raise PyregError(
            f"{function} reads coefficients that each multiply a variable, and the parameters of a "
            "nonlinear fit do not. Use predictions for the curve, or estimate for any function of "
            "its parameters."
        )
    return fit


class Product(NamedTuple):
    """A term: the product of its amounts, in one column for each cell of its categories."""

    amounts: list[Node]
    categories: list[Node]
    positions: dict[tuple[str, ...], int]  # of the coefficient, for each cell that has one


class Equation:
    """A fit's equation, with its ready-made columns written out."""

    def __init__(self, fit: Fit, ready_made: ReadyMade) -> None:
        self.fit, self.ready_made = fit, ready_made
        self.response = ready_made.written_out(fit.design.formula.response)
        self.is_curved = not isinstance(fit.curve, StraightLine)
        self.mean_is = "probability" if fit.unit == "probability" else "mean"
        self.regressors: list[Regressor] = []
        self.terms: list[Product] = []
        self._terms_with: dict[str, set[int]] = {}  # by the key of any part of a factor
        as_typed = None
        for position, regressor in enumerate(fit.regressors):
            if regressor.term is not as_typed:
                as_typed, term = regressor.term, self._add(regressor.term)
            self.regressors.append(regressor._replace(term=term))
            cell = tuple(regressor.levels[x.key] for x in self.terms[-1].categories)
            self.terms[-1].positions[cell] = position
        self.factors = factors_of(x.term for x in self.regressors)
        self.inputs = {x.key: x for factor in self.factors for x in inputs(factor)}

    def _add(self, term: Term) -> Term:
        levels, written_out = self.fit.levels, self.ready_made.written_out
        factors = tuple(x if x.key in levels else written_out(x) for x in term.factors)
        for part in (part for factor in factors for part in _down_to_inputs(factor)):
            self._terms_with.setdefault(part.key, set()).add(len(self.terms))
        amounts = [x for x in factors if x.key not in levels]
        self.terms.append(Product(amounts, [x for x in factors if x.key in levels], {}))
        return Term(factors)

    def terms_with(self, keys: Iterable[str]) -> list[Product]:
        """Those that move when any of these expressions does. A lag of x does not move with x."""
        places = sorted({place for key in keys for place in self._terms_with.get(key, ())})
        return [self.terms[place] for place in places]

    # The regressors at a point.

    def regressors_at(self, point: Point, terms: Iterable[Product]) -> Regressors:
        """Those of these terms."""
        X: Regressors = {}
        for term in terms:
            product = math.prod(self.value_at(factor, point) for factor in term.amounts)
            X |= self._in_its_cell(term, product, point)
        return X

    def _in_its_cell(self, term: Product, product: Number, point: Point) -> Regressors:
        """A row's product goes in the column of the row's own levels, and the others have zero."""
        labels = [self.value_at(factor, point) for factor in term.categories]
        if all(isinstance(label, str) for label in labels):
            position = term.positions.get(tuple(labels))
            return {position: product} if product and position is not None else {}
        rows_in: dict[tuple[str, ...], dict[int, int]] = {}
        for row, cell in enumerate(zip(*(_cells(x, self.fit.n) for x in labels))):
            rows_in.setdefault(cell, {})[row] = 1
        return {
            term.positions[cell]: SparseColumn(ones, self.fit.n) * product
            for cell, ones in rows_in.items()
            if cell in term.positions
        }

    def value_at(self, part: Node, point: Point) -> Any:
        """An expression's value or label, by the code that built the fit's own columns."""
        is_category = part.key in self.fit.levels
        if part.key in point and isinstance(point[part.key], str | list) == is_category:
            return point[part.key]
        leaves = {x.key: x for x in inputs(part, point)}
        if not any(key in point for key in leaves):
            return self._rows.labels(part) if is_category else self._rows.values(part).as_exact()

        given = {key: point[key] if key in point else self.own(x) for key, x in leaves.items()}
        n = self.fit.n if any(isinstance(x, Column | list) for x in given.values()) else 1
        frame = {x.typed: RawColumn.of(x.typed, _cells(given[key], n)) for key, x in leaves.items()}
        rows = Evaluator(frame, merge_labels=self.fit.design.labels == "merge")
        try:
            expression = _with_columns_for(leaves, part)
            values = rows.labels(expression) if is_category else rows.values(expression).as_exact()
        except DataError as problem:
            if n > 1:
                raise
            place = joined(f"{leaves[key].typed} is {shown(x)}" for key, x in given.items())
            raise DataError(
                f"{shorten(part.typed)} has no value where {place}. Choose another point."
            ) from problem
        return values if n > 1 else values[0]

    def columns_at(self, point: Point) -> list[Column]:
        """All the regressors, with a value for each of the fit's rows."""
        terms = self.terms_with(point)
        X: Regressors = dict(enumerate(x.as_exact() for x in self.fit.sample.X.values()))
        X |= {position: 0 for term in terms for position in term.positions.values()}
        return self.as_columns(X | self.regressors_at(point, terms))

    def as_columns(self, X: Regressors) -> list[Column]:
        n, zeros = self.fit.n, SparseColumn({}, self.fit.n)
        entries = [X.get(position) or zeros for position in range(len(self.regressors))]
        return [x if isinstance(x, Column) else Column.constant(x, n) for x in entries]

    def mean_over_rows(self, X: list[Column]) -> Average:
        """The average of the fit's mean, had its rows had these regressors."""
        try:
            return average_prediction(self.fit.curve, X, self.fit.inference.b, *self.averaged_over)
        except PyregError as problem:  # a row's mean came out as infinite
            raise DataError("The mean at this point is too large for a float.") from problem

    @cached_property
    def averaged_over(self) -> tuple[Column | None, Column | Number]:
        """The weights and the offset of the rows that `as_columns` gives."""
        return self.weights, self.fit.sample.offset

    @cached_property
    def weights(self) -> Column | None:
        """A likelihood's weights count rows, so its averages use them."""
        weights = self.fit.sample.weights
        return weights.as_exact() if weights and self.is_curved else None

    # Contrasts.

    def between(self, start: Point, moved: Point) -> Regressors:
        """From a start to the point where some variables have moved to new values."""
        terms = self.terms_with(moved)
        after = self.regressors_at({**start, **moved}, terms)
        return less(after, self.regressors_at(start, terms))

    def derivatives_at(self, point: Point, key: str) -> Regressors:
        """With respect to one of the point's variables, found by making that a dual number."""
        X: Regressors = {}
        for term in self.terms_with([key]):
            product: Number = math.prod(self._dual_at(x, point, key) for x in term.amounts)
            if not isinstance(product, Dual):
                continue
            slopes = product.slopes[key].rows
            if not all(map(math.isfinite, slopes)):
                row = list(map(math.isfinite, slopes)).index(False)
                place = f"in {self.fit.sample.place(row)}" if len(slopes) > 1 else "at this point"
                raise DataError(f"Its effect is infinite or undefined {place}.")
            slope = Column.from_floats(slopes) if len(slopes) > 1 else Fraction(slopes[0])
            X |= self._in_its_cell(term, slope, point)
        return X

    def _dual_at(self, part: Node, point: Point, key: str) -> Number:
        part = part.bare()
        moves = any(x.key == key for x in inputs(part, point))
        if moves and part.key != key:
            args = [self._dual_at(arg, point, key) for arg in part.args]
            return reduce(add, args) if part.op == "+" else apply(part.op, *args)
        if (value := constant(part)) is None:
            value = self.value_at(part, point)
        floats = Array(value.floats() if isinstance(value, Column) else [rounded(value)])
        return Dual(floats, {key: Array([1.0])}) if moves else floats

    def value(self, contrast: Regressors) -> float:
        """a'b."""
        b = self.fit.inference.b
        return rounded(sum(entry * b[j] for j, entry in contrast.items()))

    # The variables.

    @cached_property
    def _rows(self) -> Evaluator:
        return self.ready_made.rows or self.fit.rows.evaluator

    def own(self, part: Node) -> Any:
        """A variable's labels or values in the fit's rows."""
        return self._rows.labels(part) if part.key in self.label_inputs else self._rows.values(part)

    def observed(self, part: Node) -> Column | None:
        """An amount's values, for a lesson that can do without them: an Accumulator keeps none."""
        return self._rows.values(part) if self.fit.has_rows else None

    def require_no_exposure(self, variable: Node) -> None:
        exposure = self.fit.design.exposure
        if exposure and variable.key in {x.key for x in inputs(exposure)}:
            raise DataError(f"{shorten(variable.typed)} is in the exposure, which is held fixed.")

    def is_absorbed(self, variable: Node) -> bool:
        """Whether it never changes within the groups of some absorbed factor."""
        if not (self.fit.design.absorb and self.fit.has_rows):
            return False
        values = self.own(variable)
        entries = values.numerators if isinstance(values, Column) else values
        return any(is_constant_within(x, entries) for x in self.fit.sample.absorbed.values())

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
        return unit_of_index(self.fit) if self.is_curved else self.unit(self.response)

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


def less(first: Regressors, second: Regressors) -> Regressors:
    differences = {j: first.get(j, 0) - second.get(j, 0) for j in first.keys() | second.keys()}
    return {j: difference for j, difference in differences.items() if difference}


def label_inputs(factors: Sequence[Node], levels: Container[str]) -> dict[str, Node]:
    """By key, the inputs that are levels and not amounts, each with its first factor."""
    found = {x.without_C().key: x for x in reversed(factors) if x.key in levels}
    for factor in factors:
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


def _with_columns_for(leaves: Mapping[str, Node], part: Node) -> Node:
    """Each of these parts becomes a column of its own, so that a lag needs no history."""
    if part.key in leaves:
        return part._replace(op="name", args=(), value=leaves[part.key].typed)
    return part._replace(args=tuple(_with_columns_for(leaves, arg) for arg in part.args))


def _cells(value: Any, n: int) -> Sequence[Any]:
    if isinstance(value, str):
        return [value] * n
    if isinstance(value, list):
        return value
    return ComputedCells(value if isinstance(value, Column) else Column.constant(value, n), [])
