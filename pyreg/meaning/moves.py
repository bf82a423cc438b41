"""What becomes of a model's regressors when one of the variables behind them is moved."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import reduce
from operator import mul

from ..exact import Number
from ..formula.coding import Regressor
from ..formula.expression import CONDITIONS, Node
from ..hypotheses.arithmetic import evaluate
from ..methods.derivatives import Dual
from ..numeric.arrays import Array
from ..numeric.column import Column, SparseColumn
from ..numeric.groups import is_constant_within
from .points import Equation
from .variables import INPUTS


class Moves:
    """`variables` has, by key, what can be moved while the rest is held fixed.

    Those are the columns of the data. A lag, a difference, a trend or a part of a date is a
    variable of its own. So is a condition such as I(age > 65), unless it only restates a category
    or a 0/1 variable that the model also has: then it moves with that one.
    """

    def __init__(self, equation: Equation) -> None:
        fit = equation.fit
        self._fit, self._regressors = fit, equation.regressors
        self._rows = equation.ready_made.rows or fit.rows.evaluator
        self.variables: dict[str, Node] = {}
        self._categories: dict[str, Node] = {}  # for a variable that is one, its factor
        for factor in equation.factors:
            if factor.key in fit.levels:
                part = factor.without_C()
                self._categories.setdefault(part.key, factor)
                self.variables.setdefault(part.key, part)
            else:
                for part in _innermost(factor, (*INPUTS, *CONDITIONS)):
                    self.variables.setdefault(part.key, part)
        self.variables = {
            key: part for key, part in self.variables.items() if not self._restates_levels(part)
        }

    def _restates_levels(self, part: Node) -> bool:
        """Whether it is computed from one other variable alone, and that one has levels."""
        inputs = {inner.key for inner in _innermost(part, INPUTS)} - {part.key}
        source = self.variables.get(inputs.pop()) if len(inputs) == 1 else None
        return source is not None and bool(self.levels(source))

    def levels(self, variable: Node) -> dict[str, int]:
        """For a category or a 0/1 variable: each level's name and a row that has it, base first."""
        factor = self._categories.get(variable.key)
        if factor is None:
            values = self._rows.values(variable)
            if not values.is_dummy():
                return {}
            zero, one = values.numerators.index(0), values.numerators.index(values.denominator)
            return {f"not {variable.typed}": zero, variable.typed: one}
        fit, labels = self._fit, self._fit.rows.categories[factor.key]
        bases = [x.bases[factor.key] for x in fit.regressors if factor.key in x.bases]
        ordered = [*bases[:1], *fit.levels_in_order(factor, fit.levels[factor.key])]
        rows = {label: row for row, label in enumerate(labels)}
        return {f"{factor.typed}[{level}]": rows[level] for level in ordered}

    def is_absorbed(self, variable: Node) -> bool:
        """Whether it never changes within the groups of some absorbed factor."""
        groupings = self._fit.sample.absorbed.values()
        factor = self._categories.get(variable.key)
        values: Sequence[Hashable]
        if factor is None:
            values = self._rows.values(variable).numerators
        else:
            values = self._fit.rows.categories[factor.key]
        return any(is_constant_within(groups, values) for groups in groupings)

    def set_as_in(self, variable: Node, row: int) -> list[Column]:
        """The regressors, if the variable had in every row the level that it has in this one."""
        columns = []
        for regressor in self._regressors:
            moved = [f for f in regressor.term.factors if self._depends(f, variable)]
            labels = self._fit.rows.categories
            categories = [f.key for f in moved if f.key in regressor.levels]
            if not moved:
                columns.append(self._fit.sample.X[regressor.key].as_exact())
            elif any(labels[key][row] != regressor.levels[key] for key in categories):
                columns.append(SparseColumn({}, self._fit.n))
            else:
                known = {
                    part.key: Array([float(self._rows.values(part)[row])])
                    for factor in moved
                    if factor.key not in categories
                    for part in self._made_of(variable, factor)
                }
                columns.append(self._column(self._product(regressor, known, categories)))
        return columns

    def derivatives(self, variable: Node) -> list[Column]:
        """Each regressor's, with respect to the variable."""
        values = Array(self._rows.values(variable).floats())
        known = {variable.key: Dual(values, {variable.key: Array([1.0])})}
        return [
            self._column(self._product(regressor, known, []).slopes[variable.key])
            if any(self._depends(factor, variable) for factor in regressor.term.factors)
            else SparseColumn({}, self._fit.n)
            for regressor in self._regressors
        ]

    def _product(
        self, regressor: Regressor, known: Mapping[str, Number], dummies_at_one: list[str]
    ) -> Number:
        """Of its factors, where the `known` parts have these values and the rest their own."""
        factors: list[Number] = [Array([1.0])]
        for factor in regressor.term.factors:
            if factor.key not in regressor.levels:
                factors.append(evaluate(factor, {**self._unmoved(factor, known), **known}))
            elif factor.key not in dummies_at_one:
                labels, level = self._fit.rows.categories[factor.key], regressor.levels[factor.key]
                factors.append(Array([float(label == level) for label in labels]))
        return reduce(mul, factors)

    def _unmoved(self, part: Node, known: Mapping[str, Number]) -> dict[str, Array]:
        """The values of the largest parts that hold none of the `known` ones."""
        if part.key in known:
            return {}
        if part.key in self.variables or not any(inner.key in known for inner in part.walk()):
            return {part.key: Array(self._rows.values(part).floats())}
        return {key: x for arg in part.args for key, x in self._unmoved(arg, known).items()}

    def _column(self, values: Array) -> Column:
        rows = values.spread(self._fit.n)
        if not all(map(math.isfinite, rows)):
            raise UndefinedInRow(next(row for row, x in enumerate(rows) if not math.isfinite(x)))
        return Column.from_floats(rows)

    def _variables_in(self, part: Node) -> set[str]:
        if part.key in self.variables:
            return {part.key}
        return {key for arg in part.args for key in self._variables_in(arg)}

    def _depends(self, part: Node, variable: Node) -> bool:
        return variable.key in self._variables_in(part)

    def _made_of(self, variable: Node, part: Node) -> Iterator[Node]:
        """The largest parts that depend on this variable and on no other."""
        if self._variables_in(part) == {variable.key}:
            yield part
        elif self._depends(part, variable):
            for arg in part.args:
                yield from self._made_of(variable, arg)


class UndefinedInRow(Exception):
    """A moved regressor, or its derivative, has no finite value in this row."""

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


def _innermost(part: Node, ops: tuple[str, ...]) -> Iterator[Node]:
    """The parts with these operations, without looking inside them. Each keeps its I()."""
    if part.bare().op in ops:
        yield part if part.bare().op in CONDITIONS else part.bare()
    else:
        for arg in part.args:
            yield from _innermost(arg, ops)
