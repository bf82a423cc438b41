"""`pyreg.marginal_effects`: each variable's average effect on the mean of y.

A variable is a column of the data. A lag, a difference, a trend or a part of a date is a variable
of its own. So is a condition such as I(age > 65), unless it only restates a category or a 0/1
variable that the model also has: then it moves with that one.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import mul
from typing import Any

from ..errors import DataError, PyregError, listing, require_level, shorten
from ..exact import Number
from ..fitting.delta_method import Estimated, Estimates, evaluate
from ..fitting.fit import Fit
from ..fitting.ready_made import ReadyMade
from ..formula.coding import Regressor
from ..formula.expression import CONDITIONS, Node
from ..methods.derivatives import Dual
from ..methods.marginal_effects import (
    Average,
    Curve,
    StraightLine,
    average_prediction,
    average_slope,
)
from ..numeric.arrays import Array
from ..numeric.column import Column, SparseColumn
from ..numeric.groups import is_constant_within
from ..numeric.kernels import combination
from .outcome import family_of, require_coefficients
from .points import Equation, Point
from .units import INPUTS, move_together


def marginal_effects(fit: Fit, level: float = 0.95) -> MarginalEffects:
    """By variable, its average effect through every term that holds it.

    That is the mean derivative or, for a 0/1 variable or a level of a category, the mean change
    from 0 or from the base level. Each has an `estimate`, `se`, `interval` and `p`.

    >>> import pyreg
    >>> fit = pyreg.logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(marginal_effects(fit)["x"].estimate, 12)  # the share of ones rises from ½ to ¾
    0.25
    """
    require_coefficients(fit, "marginal_effects")
    require_level(level)
    return effects_of(fit, fit.ready_made, level)


class MarginalEffects(Estimates):
    """`switches` names those that are a change between levels. The others are per unit."""

    def __init__(
        self, title: str, rows: list[Estimated], notes: list[str], switches: set[str]
    ) -> None:
        super().__init__(title, rows, notes)
        self.switches = switches


def effects_of(fit: Fit, ready_made: ReadyMade, level: float = 0.95) -> MarginalEffects:
    if family_of(fit) and fit.design.absorb:
        raise PyregError(
            "A marginal effect on a count depends on the absorbed effects, which have no standard "
            f"errors. Add them as dummies, as in C({shorten(fit.design.absorb[0])}), or read each "
            "coefficient as a proportional change."
        )
    equation = Equation(fit, ready_made.with_logs_kept())  # so an effect is per unit of lsales
    variables, averager = Variables(equation), Averager(fit)
    rows, switched, notes = [], [], []
    switches: set[str] = set()
    for variable in variables.parts.values():
        name, levels = shorten(variable.typed), variables.levels(variable)
        if variables.is_absorbed(variable):
            notes.append(f"{name} is left out: part of its effect is among the absorbed ones.")
            continue
        if tied := [x.typed for x in variables.parts.values() if move_together(variable, x)]:
            notes.append(f"{name} is left out: it cannot move without {listing(tied)}.")
            continue
        try:
            if levels:
                means = (averager.mean(equation.in_every_row(x)) for x in levels.values())
                base, *others = means
                effects = {key: mean - base for key, mean in zip(list(levels)[1:], others)}
                switched.append(name)
                switches.update(effects)
            else:
                effects = {variable.typed: averager.slope(variables.derivatives(variable))}
        except DataError as problem:
            notes.append(f"{name} is left out. {problem}")
            continue
        rows += [Estimated(key, fit.inference, *effect, level) for key, effect in effects.items()]
    if not rows:
        raise PyregError(" ".join(["The model has no variable whose effect can be given.", *notes]))
    if switched:
        notes.insert(0, f"For {listing(switched)}: the change from 0, or from the base level.")
    mean = f"the {equation.outcome.mean_is} of {fit.response}" if equation.family else fit.response
    notes = [*equation.ready_made.notes(), *notes]
    return MarginalEffects(f"Average marginal effects on {mean}", rows, notes, switches)


class Averager:
    """Averages over a fit's rows. A likelihood's weights count rows, so its averages use them."""

    def __init__(self, fit: Fit) -> None:
        self.b, self.X = fit.inference.b, [x.as_exact() for x in fit.sample.X.values()]
        self.weights = Column.constant(1, fit.n)
        self.curve: Curve = StraightLine()
        self.index = combination(self.X, self.b)
        # A straight line has one slope everywhere, so its index can be measured from each row's
        # own. Then a large mean of y costs a change in it no digits.
        self.origin: Column | int = self.index
        if family := family_of(fit):
            self.curve, self.origin = family, 0
            if fit.sample.weights is not None:
                self.weights = fit.sample.weights.as_exact()

    def slope(self, derivatives: list[Column]) -> Average:
        """The mean slope of the curve, given that of each regressor."""
        return average_slope(self.curve, self.index, self.X, derivatives, self.b, self.weights)

    def mean(self, X: list[Column]) -> Average:
        """The mean of the curve, had the rows had these regressors."""
        index = combination(X, self.b) - self.origin
        if math.inf in map(self.curve.mean, index.floats()):
            raise DataError("The mean at this point is too large for a float.")
        return average_prediction(self.curve, index, X, self.weights)


class Variables:
    """`parts` has, by key, what can be moved while the rest is held fixed."""

    def __init__(self, equation: Equation) -> None:
        fit = equation.fit
        self._fit, self._regressors = fit, equation.regressors
        self._rows = equation.ready_made.rows or fit.rows.evaluator
        self.parts: dict[str, Node] = {}
        self._categories: dict[str, Node] = {}  # for a variable that is one, its factor
        for factor in equation.factors:
            if factor.key in fit.levels:
                part = factor.without_C()
                self._categories.setdefault(part.key, factor)
                self.parts.setdefault(part.key, part)
            else:
                for part in _innermost(factor, (*INPUTS, *CONDITIONS)):
                    self.parts.setdefault(part.key, part)
        self.parts = {key: x for key, x in self.parts.items() if not self._restates_levels(x)}

    def _restates_levels(self, part: Node) -> bool:
        """Whether it is computed from one other variable alone, and that one has levels."""
        inputs = {inner.key for inner in _innermost(part, INPUTS)} - {part.key}
        source = self.parts.get(inputs.pop()) if len(inputs) == 1 else None
        return source is not None and bool(self.levels(source))

    def _observed(self, variable: Node) -> Column | list[str]:
        if factor := self._categories.get(variable.key):
            return self._fit.rows.categories[factor.key]
        return self._rows.values(variable)

    def is_absorbed(self, variable: Node) -> bool:
        """Whether it never changes within the groups of some absorbed factor."""
        values = self._observed(variable)
        entries: list[Any] = values.numerators if isinstance(values, Column) else values
        return any(is_constant_within(x, entries) for x in self._fit.sample.absorbed.values())

    def levels(self, variable: Node) -> dict[str, Point]:
        """For a category or a 0/1 variable: each level's name and point, with the base first."""
        fit, values = self._fit, dict[str, Any]()
        if factor := self._categories.get(variable.key):
            bases = [x.bases[factor.key] for x in fit.regressors if factor.key in x.bases]
            ordered = [*bases[:1], *fit.levels_in_order(factor, fit.levels[factor.key])]
            values = {f"{factor.typed}[{level}]": level for level in ordered}
        elif self._rows.values(variable).is_dummy():
            values = {f"not {variable.typed}": 0, variable.typed: 1}
        # Another variable that is computed from this one keeps its own value in each row.
        held = {key: self._observed(x) for key, x in self.parts.items() if _holds(x, variable)}
        return {name: {**held, variable.key: value} for name, value in values.items()}

    def derivatives(self, variable: Node) -> list[Column]:
        """Each regressor's, with respect to the variable."""
        values = Array(self._rows.values(variable).floats())
        moving = Dual(values, {variable.key: Array([1.0])})
        columns: list[Column] = []
        for regressor in self._regressors:
            if not any(self._moves(factor, variable) for factor in regressor.term.factors):
                columns.append(SparseColumn({}, self._fit.n))
                continue
            product = self._product(regressor, variable, moving)
            slopes = product.slopes[variable.key].spread(self._fit.n)
            if not all(map(math.isfinite, slopes)):
                place = self._fit.sample.place(list(map(math.isfinite, slopes)).index(False))
                raise DataError(f"Its effect is infinite or undefined in {place}.")
            columns.append(Column.from_floats(slopes))
        return columns

    def _product(self, regressor: Regressor, variable: Node, moving: Dual) -> Number:
        """Of its factors, in numbers that carry their derivatives along."""
        factors: list[Number] = [Array([1.0])]
        for factor in regressor.term.factors:
            if factor.key in regressor.levels:
                labels, level = self._fit.rows.categories[factor.key], regressor.levels[factor.key]
                factors.append(Array([float(label == level) for label in labels]))
            else:
                known = {**self._unmoved(factor, variable), variable.key: moving}
                factors.append(evaluate(factor, known))
        return reduce(mul, factors)

    def _moves(self, part: Node, variable: Node) -> bool:
        if part.key in self.parts:
            return part.key == variable.key
        return any(self._moves(arg, variable) for arg in part.args)

    def _unmoved(self, part: Node, variable: Node) -> Mapping[str, Array]:
        """The values of the largest parts that do not move with the variable."""
        if part.key == variable.key:
            return {}
        if not self._moves(part, variable):
            return {part.key: Array(self._rows.values(part).floats())}
        return {key: x for arg in part.args for key, x in self._unmoved(arg, variable).items()}


def _holds(part: Node, variable: Node) -> bool:
    return part.key != variable.key and any(x.key == variable.key for x in part.walk())


def _innermost(part: Node, ops: tuple[str, ...]) -> Iterator[Node]:
    """The parts with these operations, without looking inside them. Each keeps its I()."""
    if part.bare().op in ops:
        yield part if part.bare().op in CONDITIONS else part.bare()
    else:
        for arg in part.args:
            yield from _innermost(arg, ops)
