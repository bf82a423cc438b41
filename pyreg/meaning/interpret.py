"""`pyreg.interpret`: what does each coefficient say?

Each term is read as a product of quantities: exper^2 is exper twice, and educ:female is educ and
female. A coefficient is a slope where the other quantities that multiply its own are zero. When
two different quantities are made from one variable, as x and log(x) are, neither can move alone,
and their coefficients have no simple reading.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..errors import counted, listing
from ..formula.coding import Regressor
from ..formula.constants import constant
from ..formula.expression import MATH_FUNCTIONS, Node
from ..models.linear_fit import LinearFit, require_linear
from ..output.document import Heading, Paragraph
from ..output.lesson import Lesson
from ..output.numbers import number
from ..regression.by_term import ByTerm
from .variables import Span, observed
from .wording import amount, difference, measured, subject, the

_DISCRETE = ("dummy", "condition", "category")
_USE_CHANGE = "For the predicted change between two points, use pyreg.change."


class Reading(NamedTuple):
    """`effect` is the change in the left side for the step that the sentence names."""

    kind: str
    sentence: str
    effect: float | None = None
    percent: float | None = None  # of a logged response, by the usual shortcut
    exact_percent: float | None = None
    turning_point: float | None = None
    turns_in_data: bool | None = None


def interpret(fit: LinearFit) -> Interpretation:
    """A sentence for each coefficient, in the variables' own names and units."""
    require_linear(fit)
    return Interpretation(fit)


class Interpretation(Lesson):
    """`readings` maps each term to its `Reading`; so does indexing."""

    def __init__(self, fit: LinearFit) -> None:
        reader = _Reader(fit)
        self.formula, self.coef = fit.formula, fit.coef
        self.readings = ByTerm(fit.coef, map(reader.read, fit.regressors))
        self.long_run, self.notes = reader.long_run(), list(reader.notes())
        self._blocks = [Heading(f"What the coefficients say: {fit.formula}")]
        for name, reading in self.readings.items():
            self._blocks.append(Paragraph(f"{name} ({number(fit.coef[name])}). {reading.sentence}"))
        self._blocks += map(Paragraph, self.notes)

    def __getitem__(self, term: str) -> Reading:
        return self.readings[term]


class _Reader:
    def __init__(self, fit: LinearFit) -> None:
        self.fit, self.columns = fit, fit.regressors
        self.y = measured(fit, fit.design.formula.response)
        self.parts: dict[str, Node] = {}  # every quantity, by its key
        self.keys: dict[str, list[str]] = {}  # each coefficient's quantities, with repeats
        self.b: dict[str, float] = {}  # with any constant in its term taken in
        for column in self.columns:
            pieces = [_as_product(factor) for factor in column.term.factors]
            parts = [part for _, found in pieces for part in found]
            self.parts.update((part.key, part) for part in parts)
            self.keys[column.name] = [part.key for part in parts]
            self.b[column.name] = fit.coef[column.name] * math.prod(c for c, _ in pieces)
        self.units = {key: measured(fit, part) for key, part in self.parts.items()}
        self.sources = {key: _sources(part) for key, part in self.parts.items()}
        self.bases = {key: level for c in self.columns for key, level in c.bases.items()}

    def read(self, column: Regressor) -> Reading:
        own = self.keys[column.name]
        # A level with no base picks out rows; the other quantities are the ones that move.
        moving = [key for key in own if key not in column.levels or key in column.bases]
        rivals = [
            self.parts[other].typed
            for key in own
            for other in self._relatives(key)
            if _without_lags(self.parts[other]) != _without_lags(self.parts[key])
        ]
        if rivals:
            rivals = list(dict.fromkeys(rivals))
            return _no_reading(f"it shares a variable with {listing(rivals)}")
        if column.levels and not column.bases and self._lacks_a_cell(column):
            return _no_reading("it is measured against a combination of levels that is left out")
        if not moving:
            return self._level(column)
        if len(moving) == 1:
            return self._slope(column, moving[0])
        if len(moving) > 2:
            return _no_reading(
                f"it is a product of {len(moving)} factors, so it bends other slopes"
            )
        if moving[0] == moving[1]:
            return self._square(column, moving[0])
        moving.reverse()
        moving.sort(key=lambda key: self.units[key].kind in _DISCRETE)
        return self._interaction(column, *moving)

    def _level(self, column: Regressor) -> Reading:
        b, y, own = self.b[column.name], self.y, self.keys[column.name]
        unbased = self.fit.levels.keys() - self.bases.keys()
        others = [key for key in self.parts if key not in own and key not in unbased]
        value = amount(y, b).replace(" percentage points", "%")
        says = f"the predicted {subject(y)} is {'about ' * (y.kind == 'growth')}{value}"
        if y.kind == "log":
            says = f"the predicted {self.fit.response} is {number(b, 4)}, which is the log of "
            says += number(y.antilog(b), 4)
        sentence = _sentence(self._where(column, others), says) + self._beyond(others)
        return Reading("intercept", sentence, b)

    def _slope(self, column: Regressor, key: str) -> Reading:
        unit, y, b = self.units[key], self.y, self.b[column.name]
        step, size = self._step(column, key)
        exact = b * math.log(1.01) / unit.logs if unit.kind == "log" else None
        partners = self._partners(column, [key])
        says = f"{step} goes with {difference(y, b * size, exact)}"
        if any(keys.count(key) > 1 for keys in self.keys.values()):
            where = self._where(column, [key, *partners])
            says = f"the curve's slope is {amount(y, b * size)} for {step}; elsewhere it differs"
            return Reading("slope at zero", _sentence(where, says) + self._beyond([key]), b * size)
        others = list(dict.fromkeys(the(self.units[k]) for k in self.parts if k != key))
        if self._relatives(key):
            says += ", if its values in other periods stay as they were"
        elif others and not partners and len(self.keys[column.name]) == 1:
            says += (
                f", holding {listing(others) if len(others) < 4 else 'the other regressors'} fixed"
            )
        sentence = _sentence(self._where(column, partners), says) + self._beyond(partners)
        if {unit.kind, y.kind} in ({"log"}, {"growth"}):
            sentence += f" The elasticity is {number(b * y.logs / unit.logs, 3)}."
        part = self.parts[key].bare()
        if unit.kind == "level" and part.op in ("^", *MATH_FUNCTIONS):
            sentence += f" In {listing(sorted(self.sources[key]))} itself it has no simple reading."
        kind = unit.kind if unit.kind in (*_DISCRETE, "trend") else f"{y.kind}-{unit.kind}"
        if y.kind != "log":
            return Reading(kind, sentence, b * size)
        percents = y.percents(b * size)[0], y.percents(exact or b * size)[1]
        return Reading(kind, sentence, b * size, *percents)

    def _square(self, column: Regressor, key: str) -> Reading:
        unit, b, x = self.units[key], self.b[column.name], self.parts[key].typed
        terms = [other for other in self.columns if key in self.keys[other.name]]
        if any(self.keys[other.name].count(key) > 2 for other in terms):
            return _no_reading(f"it is one part of a polynomial in {x}")
        if len({frozenset(other.levels.keys() - other.bases.keys()) for other in terms}) > 1:
            return _no_reading(f"each group has a curve of its own in {x}")
        if not b:
            return Reading("quadratic", f"The fit has no curvature in {x}.", 0.0)
        slope = self._without(column, key) or 0.0
        turn = -slope / (2 * b) + 0.0
        in_units, name = (unit.antilog, the(unit)) if unit.kind == "log" else (float, x)
        says = (
            f"the slope of {self.fit.response} in {x} {'rises' if b > 0 else 'falls'} by "
            f"{number(abs(2 * b), 4)} with each unit of {x}, and the prediction is "
            f"{'lowest' if b > 0 else 'highest'} where {name} is {number(in_units(turn), 4)}"
        )
        sentence, inside = _sentence(self._where(column, self._partners(column, [key])), says), None
        if values := observed(self.fit, self.parts[key]):
            span, mean = Span.of(values), float(values.total() / len(values))
            inside = span.holds(turn)
            above = counted(sum(value > turn for value in values.floats()), "row")
            step, size = self._step(column, key)
            sentence += (
                f" That turning point is {'inside' if inside else 'outside'} the data "
                f"({Span(*map(in_units, span))}), "
                f"{f'with {above} above it' if inside else 'so within them the curve never turns'}"
                f". At the mean of {x}, {number(mean, 4)}, the slope is "
                f"{amount(self.y, (slope + 2 * b * mean) * size)} for {step}."
            )
        return Reading("quadratic", sentence, 2 * b, None, None, in_units(turn), inside)

    def _interaction(self, column: Regressor, key: str, other: str) -> Reading:
        (step, size), (other_step, other_size) = self._step(column, key), self._step(column, other)
        effect, y = self.b[column.name] * size * other_size, self.y
        is_double_gap = self.units[key].kind in _DISCRETE
        says = (
            f"the difference in predicted {subject(y)} that goes with {step} is "
            f"{'about ' * (y.kind == 'log')}{amount(y, abs(effect), True)} "
            f"{'higher' if effect > 0 else 'lower'} for {other_step}"
        )
        main, partners = self._without(column, other), self._partners(column, [key, other])
        if main is not None and self._partners(column, [key]) == partners == []:
            is_curved = any(keys.count(k) > 1 for keys in self.keys.values() for k in (key, other))
            if self.units[other].kind in _DISCRETE and not is_curved:
                says += f": {amount(y, main * size + effect)} against {amount(y, main * size)}"
        if any(
            key in keys and other in keys and len(keys) > len(set(keys))
            for keys in self.keys.values()
        ):
            return _no_reading("the same two variables also multiply each other in a higher power")
        sentence = _sentence(self._where(column, partners), says)
        kind = "difference in differences" if is_double_gap else "interaction"
        sentence += f" This is a {kind}." * is_double_gap
        return Reading(kind, sentence, effect, *(y.percents(effect) if y.kind == "log" else ()))

    def _step(self, column: Regressor, key: str) -> tuple[str, float]:
        """The natural step in a quantity: in words, and in its own units."""
        kind, name, logs = unit = self.units[key]
        if kind == "category":
            return f"{name} = {column.levels[key]} rather than {column.bases[key]}", 1
        calendar = self.fit.design.calendar
        words = {
            "level": f"a rise of one unit in {the(unit)}",
            "log": f"a rise of 1% in {the(unit)}",
            "growth": f"a rise of one percentage point in {the(unit)}",
            "trend": "each further period"
            + (f" ({calendar.period})" if calendar and calendar.unit else ""),
            "dummy": f"{name} = 1 rather than 0",
            "condition": f"{name} true rather than false",
        }
        return words[kind], 0.01 / logs if kind in ("log", "growth") else 1

    def _where(self, column: Regressor, zeros: list[str]) -> str:
        """The rows that a sentence is about: its own levels, and these quantities at zero."""
        states = [
            f"{self.units[key].name} is {level}"
            for key, level in column.levels.items()
            if key not in column.bases
        ]
        if len(zeros) > 4 and not column.term.factors:
            return "every other term is 0"
        for key in zeros:
            unit = self.units[key]
            zero = {"log": "1", "condition": "false", "category": "at its base level"}
            states.append(f"{the(unit)} is {self.bases.get(key, zero.get(unit.kind, '0'))}")
        return listing(states, len(states))

    def _beyond(self, zeros: list[str]) -> str:
        """A warning, if the data have no such place."""
        for key in zeros:
            kind = self.units[key].kind
            values = None if kind in _DISCRETE else observed(self.fit, self.parts[key])
            if values and not Span.of(values).holds(0):
                unit = self.units[key]
                span = Span(*map(unit.antilog if kind == "log" else float, Span.of(values)))
                return f" This is an extrapolation: in the data, {the(unit)} runs from {span}."
        return ""

    def _relatives(self, key: str) -> list[str]:
        """The other quantities that are made from the same variables."""
        mine = self.sources[key]
        return [other for other, theirs in self.sources.items() if other != key and mine & theirs]

    def _partners(self, column: Regressor, moving: list[str]) -> list[str]:
        """The quantities that multiply all of these in some other term."""
        terms = (keys for keys in self.keys.values() if set(moving) <= set(keys))
        found = dict.fromkeys(key for keys in terms for key in keys)
        return [key for key in found if key not in self.keys[column.name]]

    def _without(self, column: Regressor, key: str) -> float | None:
        """The coefficient of the term that has one factor fewer."""
        keys = sorted(self.keys[column.name])
        keys.remove(key)
        levels = {k: level for k, level in column.levels.items() if k != key}
        alike = (
            c for c in self.columns if sorted(self.keys[c.name]) == keys and c.levels == levels
        )
        return next((self.b[c.name] for c in alike), None)

    def _lacks_a_cell(self, column: Regressor) -> bool:
        cells = math.prod(len(self.fit.levels[key]) for key in column.levels)
        return sum(other.term is column.term for other in self.columns) < cells

    def long_run(self) -> dict[str, float]:
        """For a quantity that enters at several lags and in no other way, the sum of its slopes."""
        return {self.parts[self.keys[c.name][0]].typed: total for c, total in self._lag_sums()}

    def _lag_sums(self) -> Iterator[tuple[Regressor, float]]:
        response = _sources(self.fit.design.formula.response)
        if any(response & names for names in self.sources.values()):
            return  # a lagged response feeds each change back
        seen: set[str] = set()
        for key in self.parts:
            family = {key, *self._relatives(key)}
            terms = [c for c in self.columns if family & set(self.keys[c.name])]
            is_plain = all(len(self.keys[c.name]) == 1 and not c.levels for c in terms)
            forms = {_without_lags(self.parts[other]) for other in family}
            if len(family) > 1 and len(forms) == 1 and is_plain and key not in seen:
                yield terms[0], math.fsum(self.b[c.name] for c in terms)
            seen |= family

    def notes(self) -> Iterator[str]:
        fit = self.fit
        for column, total in self._lag_sums():
            step, size = self._step(column, self.keys[column.name][0])
            yield (
                f"Summing over its lags, {step} that lasts goes in the long run with a change of "
                f"{'about ' * (size != 1 or self.y.kind == 'log')}{amount(self.y, total * size)} "
                f"in the predicted {subject(self.y)}."
            )
        if fit.is_exact:
            yield "The fit is exact. A tiny coefficient may be only the rounding of the input."
        if absorbed := fit.design.absorb:
            yield f"Each comparison is net of the fixed effects of {listing(absorbed)}."
        if unsure := [c.name for c in self.columns if c.term.factors and fit.p[c.name] >= 0.05]:
            yield f"At the 5% level, the data cannot tell these from zero: {listing(unsure)}."
        yield (
            "Each sentence compares predictions that agree in the variables it does not name. "
            "That is association: the fit alone cannot show what would happen if one were changed."
        )


def _as_product(part: Node) -> tuple[float, list[Node]]:
    """A constant, and the quantities that it multiplies. x/1000 is a quantity in its own unit."""
    bare = part.bare()
    first, last = (
        (constant(arg) for arg in bare.args) if bare.op in ("*", "/", "^") else (None, None)
    )
    if bare.op == "^" and last and last.denominator == 1 and last > 1:
        c, parts = _as_product(bare.args[0])
        return c**last.numerator, parts * last.numerator
    if bare.op == "*" and first is None and last is None:
        (c, parts), (d, more) = map(_as_product, bare.args)
        return c * d, parts + more
    if bare.op in ("*", "/") and (last or (first and bare.op == "*")):
        c, parts = _as_product(bare.args[last is None])
        factor = last or first or Fraction(1)
        if len(parts) > 1:
            return c * float(factor if bare.op == "*" else 1 / factor), parts
    return 1.0, [bare]


def _sources(part: Node) -> set[str]:
    return {inner.value or "time" for inner in part.walk() if inner.op in ("name", "trend")}


def _without_lags(part: Node) -> str:
    """The same for log(x), lag(log(x)) and log(lag(x, 2))."""
    part = part.bare()
    if part.op not in ("lag", "diff", *MATH_FUNCTIONS):
        return part.key
    return ("" if part.op == "lag" else part.op) + _without_lags(part.args[0])


def _sentence(where: str, says: str) -> str:
    if where:
        return f"Where {where}, {says}."
    is_own_word = says.startswith(("a rise ", "the ", "each further "))
    return f"{says[0].upper()}{says[1:]}." if is_own_word else f"Having {says}."


def _no_reading(reason: str) -> Reading:
    return Reading("none", f"This term has no simple reading: {reason}. {_USE_CHANGE}")
