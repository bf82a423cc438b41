"""A fit's Xb along one variable, with the rest of the model held fixed.

Each column of X is a product of factors. Some move with the chosen variable, some are settled by
the group that is being drawn, and the product of the others is held at its mean. That gives a row
a(x) for each point of the axis, at which the line is a'b and its variance is a'Va.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import TypeAlias

from ..errors import DataError
from ..fitting.fit import Fit
from ..formula.coding import Regressor
from ..formula.evaluation import Evaluator
from ..formula.expression import Node
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..tables.cells import RawColumn
from .plotted_variables import Group

# For each factor's key: its numbers, or its labels if it is a category.
Factors: TypeAlias = Mapping[str, Column | list[str]]


def points_along(observed: Sequence[float]) -> tuple[list[float], list[float]]:
    """Points at which to draw a curve, and those of them that are data.

    Even steps would cut the corner of a sharp bend where the data crowd, as near the zero of a log.
    """
    seen = sorted(set(observed))
    from_data = {*seen[:: len(seen) // 20 + 1], seen[-1]}
    low, high = Fraction(seen[0]), Fraction(seen[-1])
    even = {float(low + (high - low) * step / 80) for step in range(80)}
    return sorted(from_data | even), sorted(from_data)


class HeldFixed:
    """`x` has each row's place on the axis. For a category, `levels` names the places."""

    def __init__(self, fit: Fit, axis: Node, moving: Mapping[str, Node], groups: list[Group]):
        self._fit, self._axis, self._moving = fit, axis, moving
        rows = fit.rows
        self._observed: Factors = {
            factor.key: rows.categories.get(factor.key) or rows.evaluator.values(factor)
            for factor in fit.design.formula.factors
        }
        self.levels = fit.levels_in_order(axis, fit.levels.get(axis.key, ()))
        if self.levels:
            place_of = {level: float(place) for place, level in enumerate(self.levels)}
            self.x = [place_of[label] for label in rows.categories[axis.key]]
        else:
            self.x = rows.evaluator.values(axis).floats()
        # A group settles not only its own dummy, but any factor that is constant within groups.
        self._settled = [
            key
            for key, values in self._observed.items()
            if key not in moving and all(is_constant(values, g.rows) for g in groups)
        ]
        self._shown = {*moving, *self._settled}
        self.holds_nothing = len(self._shown) == len(self._observed)
        self._means_of_held = [self._mean_of_held(regressor) for regressor in fit.regressors]

    def rows_along(self, group: Group) -> tuple[list[float], list[Column]]:
        """Points of the axis within the group's own range, and an X with the row a(x) for each."""
        places, factors = self._moving_along([self.x[row] for row in group.rows])
        same_row = [group.rows[0]] * len(places)
        for key in self._settled:
            values = self._observed[key]
            factors[key] = (
                values.take(same_row)
                if isinstance(values, Column)
                else [values[row] for row in same_row]
            )
        columns = [_product(r, self._shown, factors, len(places)) for r in self._fit.regressors]
        return places, list(map(mul, columns, self._means_of_held))

    def line_in_each_row(self) -> Column:
        """a'b, at each row's own x and for its own group."""
        fit = self._fit
        columns = [_product(r, self._shown, self._observed, fit.n) for r in fit.regressors]
        return combination(columns, list(map(mul, fit.inference.b, self._means_of_held)))

    def _moving_along(
        self, observed: list[float]
    ) -> tuple[list[float], dict[str, Column | list[str]]]:
        if self.levels:
            places = sorted(set(observed))
            return places, {self._axis.key: [self.levels[int(place)] for place in places]}
        places, from_data = points_along(observed)
        with suppress(DataError):  # a term such as 1/x can be undefined between the data
            return places, self._moving_at(places)
        return from_data, self._moving_at(from_data)

    def _moving_at(self, places: list[float]) -> dict[str, Column | list[str]]:
        evaluator = Evaluator({"x": RawColumn.of("x", places)})
        return {key: evaluator.values(factor) for key, factor in self._moving.items()}

    def _mean_of_held(self, regressor: Regressor) -> Fraction:
        held = regressor.term.key - self._shown
        if not held:
            return Fraction(1)
        return weighted_mean(self._fit, _product(regressor, held, self._observed, self._fit.n))


def weighted_mean(fit: Fit, column: Column) -> Fraction:
    weights = fit.sample.weights
    if weights is None:
        return Fraction(column.mean())
    return Fraction((column * weights).total()) / Fraction(weights.total())


def is_constant(values: Column | list[str], rows: Sequence[int]) -> bool:
    entries = values.numerators if isinstance(values, Column) else values
    first = entries[rows[0]]
    return all(entries[row] == first for row in rows)


def _product(regressor: Regressor, keys: Collection[str], factors: Factors, length: int) -> Column:
    """The part of a column of X that comes from the factors with these keys."""
    parts = []
    for key in regressor.term.key.intersection(keys):
        values = factors[key]
        if isinstance(values, Column):
            parts.append(values.as_exact())
        else:
            parts.append(Column([int(label == regressor.levels[key]) for label in values]))
    return reduce(mul, parts) if parts else Column.constant(1, length)
