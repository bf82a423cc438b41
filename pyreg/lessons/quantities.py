"""The quantities that a sentence moves, and the points between which it moves them.

Each term is a product of quantities: exper^2 is exper twice, and educ:log(sales) is educ and
log(sales). Two quantities may stand to each other in three ways:

    partners     share a term, as x and d do in x:d, so the effect of one depends on the other;
    relatives    are made from the same column, as x and lag(x) are;
    rivals       are relatives that cannot move one at a time, as x and log(x) cannot.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import joined, shorten
from ..formula.constants import constant
from ..formula.expression import Node
from ..output.numbers import number
from .points import Equation, Point
from .units import DISCRETE, Span, Unit, in_the_present, lag_and_form, named, sources, unit_of


class Step(NamedTuple):
    """A move of one quantity, or of several categories together."""

    words: str
    in_general: str  # for a table, in which the level or the lag differs from row to row
    start: Point
    end: Point  # for a rise of 1%, by the shortcut of adding 0.01 to the log
    exact_end: Point
    is_discrete: bool

    @property
    def key(self) -> str:
        """That of the quantity that it moves, or of the first if there are several."""
        return next(iter(self.start))


class Quantities:
    """`origin` is the point at which every quantity is 0, and every category is at its base."""

    def __init__(self, equation: Equation) -> None:
        self._equation = equation
        self.parts: dict[str, Node] = {}
        self.of_regressor: list[list[str]] = []  # their keys, repeated for a power
        self._products_with: dict[str, set[tuple[str, ...]]] = {}
        first_levels: dict[str, str] = {}
        for regressor in equation.regressors:
            parts = [part for factor in regressor.term.factors for part in _multiplied(factor)]
            keys = [part.key for part in parts]
            self.of_regressor.append(keys)
            for part in parts:
                self.parts.setdefault(part.key, part)
                self._products_with.setdefault(part.key, set()).add(tuple(keys))
            for key, level in regressor.levels.items():
                first_levels.setdefault(key, level)
        self.units = {key: equation.unit(part) for key, part in self.parts.items()}
        self.origin: Point = dict.fromkeys(self.parts, 0) | first_levels | equation.bases
        self._order = {key: place for place, key in enumerate(self.parts)}
        self._sources = {key: sources(part) for key, part in self.parts.items()}
        self._made_from: dict[str, list[str]] = {}
        for key, names in self._sources.items():
            for name in names:
                self._made_from.setdefault(name, []).append(key)

    # How they stand to one another.

    def relatives(self, key: str) -> list[str]:
        """The other quantities that are made from any of the same columns."""
        found = {other for name in self._sources[key] for other in self._made_from[name]}
        return self._in_order(found - {key})

    def rivals(self, key: str) -> list[str]:
        """The relatives that are not merely the same quantity in another period."""
        lag, form = lag_and_form(self.parts[key])
        found = {other: lag_and_form(self.parts[other]) for other in self.relatives(key)}
        return [x for x, (its_lag, its_form) in found.items() if its_form != form or its_lag == lag]

    def partners(self, moving: Collection[str]) -> list[str]:
        """The other quantities in the terms that hold all of these."""
        products = set.intersection(*(self._products_with[key] for key in moving))
        return self._in_order({key for keys in products for key in keys}.difference(moving))

    def degree(self, key: str) -> int:
        """The highest power to which any term raises it."""
        return max(keys.count(key) for keys in self._products_with[key])

    def is_discrete(self, key: str) -> bool:
        return self.units[key].kind in DISCRETE

    def _in_order(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=self._order.__getitem__)

    # Points, and the words for them.

    def step(self, key: str) -> Step:
        """The natural step in a quantity that is a number."""
        unit = self.units[key]
        end = exact_end = Fraction(1)
        if unit.kind in ("log", "growth"):
            end = exact_end = Fraction(0.01 / unit.natural_logs)
        if unit.kind == "log":
            exact_end = Fraction(math.log(1.01) / unit.natural_logs)
        words = in_general = self._words_for_step(unit)
        if self.relatives(key):
            present = unit._replace(name=unit_of(in_the_present(self.parts[key])).name)
            in_general = f"{self._words_for_step(present)} in a single period"
        points = {key: 0}, {key: end}, {key: exact_end}
        return Step(words, in_general, *points, self.is_discrete(key))

    def _words_for_step(self, unit: Unit) -> str:
        if unit.kind == "trend":
            calendar = self._equation.fit.design.calendar
            length = f" ({calendar.period})" if calendar and calendar.unit else ""
            return f"each further period{length}"
        if unit.kind == "dummy":
            return f"{unit.name} = 1 rather than 0"
        if unit.kind == "condition":
            return f"{unit.name} true rather than false"
        size = {"level": "one unit", "log": "1%", "growth": "one percentage point"}[unit.kind]
        return f"a rise of {size} in {named(unit)}"

    def switch(self, bases: Mapping[str, str], levels: Mapping[str, str]) -> Step:
        """The step of one category, or of several, from their bases to other levels."""
        end = {key: levels[key] for key in bases}
        new, old = (
            joined([f"{self.units[key].name} = {shorten(point[key])}" for key in bases])
            for point in (end, bases)
        )
        base = shorten(bases[min(bases)]) if len(bases) == 1 else f"the base group ({old})"
        in_general = f"each level of {self.names(bases)} rather than {base}"
        return Step(f"{new} rather than {base}", in_general, bases, end, end, is_discrete=True)

    def name(self, key: str) -> str:
        """In a list of conditions, lag(y) reads better than "y 1 period earlier"."""
        part = self.parts[key]
        return part.typed if lag_and_form(part)[0] else named(self.units[key])

    def names(self, keys: Iterable[str]) -> str:
        return joined([self.units[key].name for key in keys])

    def per_step(self, key: str) -> str:
        """The words that follow a slope."""
        unit = self.units[key]
        if unit.kind == "trend":
            return "per period"
        size = {"log": "1%", "growth": "percentage point"}.get(unit.kind, "unit")
        return f"per {size} of {named(unit)}"

    def typical(self, keys: Iterable[str]) -> dict[str, Any]:
        """Amounts at their means. Nobody is the mean of a dummy, so those stay at the origin."""
        point = {}
        for key in keys:
            values = None if self.is_discrete(key) else self._equation.observed(self.parts[key])
            point[key] = values.mean() if values else self.origin[key]
        return point

    def conditions(self, point: Point) -> list[str]:
        """A phrase for each quantity, which is at a level, at zero, at one or at its mean."""
        phrases = []
        for key in self._in_order(point):
            unit, value = self.units[key], point[key]
            if unit.kind == "category":
                phrases.append(f"{unit.name} is {shorten(value)}")
            elif value and self.is_discrete(key):
                phrases.append(f"{unit.name} is {'true' if unit.kind == 'condition' else 1}")
            elif value:
                mean = number(float(value))
                phrases.append(f"{self.parts[key].typed} is at its mean ({mean})")
            elif lag_and_form(self.parts[key])[0]:
                phrases.append(f"{self.parts[key].typed} is 0")
            else:
                zero = {"log": "1", "condition": "false"}.get(unit.kind, "0")
                phrases.append(f"{named(unit)} is {zero}")
        return phrases

    def extrapolation(self, keys_at_zero: Iterable[str]) -> str:
        """A further sentence, if the data do not reach zero in one of these; or nothing."""
        for key in keys_at_zero:
            values = None if self.is_discrete(key) else self._equation.observed(self.parts[key])
            if values and not min(values.numerators) <= 0 <= max(values.numerators):
                unit = self.units[key]
                span = Span(*map(unit.unlogged, Span.of(values)))
                return f" This is an extrapolation: in the data, {named(unit)} runs from {span}."
        return ""


def _multiplied(part: Node) -> list[Node]:
    """The quantities whose product an expression is, but for a constant factor.

    A lone x/1000 is a quantity in a unit of its own, while x^2/1000 is x twice.
    """
    part = part.bare()
    found = []
    if part.op == "^":
        base, power = part.args[0], constant(part.args[1])
        if power and power.denominator == 1:
            found = _multiplied(base) * power.numerator
    elif (operands := _operands(part)) != [part]:
        found = [quantity for operand in operands for quantity in _multiplied(operand)]
    return found if len(found) > 1 else [part]


def _operands(part: Node) -> list[Node]:
    """Those of a run such as 2*a*b/100 that are not constants."""
    if constant(part) is not None:
        return []
    if part.op == "*":
        return _operands(part.args[0]) + _operands(part.args[1])
    if part.op == "/" and constant(part.args[1]) is not None:
        return _operands(part.args[0])
    return [part]
