"""A sentence for each coefficient.

No sentence reads a coefficient off the table. It names two points, or four, and reports how the
prediction differs between them, so it is true of the fit whatever other terms the model has. The
points are chosen so that the difference is due to that one coefficient. If there are none such,
the term is said to have no simple reading.

How many steps a coefficient's column is the product of decides its sentence:

    none         the intercept: the prediction where everything is 0;
    one          x, or a dummy: the difference that the step makes;
    two          x:d or d:e: how one step changes the difference that the other makes;
    one twice    x^2: how the slope changes, and where it is zero.

The levels of a category, or the lags of a variable, have sentences that differ only in the level
and the size. So a reading also comes as a row for a table, under a caption that they all share.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ..errors import counted, joined, listing
from ..formula.expression import MATH_FUNCTIONS
from ..numeric.column import Column
from ..output.numbers import number
from . import units
from .points import Equation, Point, Regressors, less
from .quantities import Quantities, Step
from .units import DISCRETE, Span, Unit, amount, difference, in_short, percentage, sentence, subject

_MOST_NAMED = 4  # of the variables that a sentence holds fixed, or sets to zero for the intercept


class Reading(NamedTuple):
    """`effect` is the change in x'b for the step that the sentence names."""

    kind: str
    sentence: str
    effect: float | None = None
    percent: float | None = None  # of a logged response or a count, by the usual shortcut
    exact_percent: float | None = None
    turning_point: float | None = None
    turns_in_data: bool | None = None
    odds_ratio: float | None = None
    marginal_effect: float | None = None  # of a logit or probit: the average one on the probability


class Row(NamedTuple):
    """A reading in short. The caption is its sentence, less the level or lag and the size."""

    caption: str
    size: str


class NoSimpleReading(Exception):
    """Its text says why."""


class Reader:
    """Each method takes the position of a coefficient, and its `group`.

    That is the levels which its column marks without measuring them against a base. In g + g:x, the
    coefficient of g[b]:x is the slope of x in the group where g is b. A reading that suits a table
    leaves its row in `rows`, by position.
    """

    def __init__(self, equation: Equation, quantities: Quantities) -> None:
        self.equation, self.quantities, self.y = equation, quantities, equation.outcome
        self.rows: dict[int, Row] = {}
        self._read_as_a_whole: set[str] = set()

    def read(self, position: int) -> Reading:
        try:
            return self._read(position)
        except NoSimpleReading as reason:
            advice = "For the predicted change between any two points, use pyreg.change."
            whole = self._as_a_whole(position)
            if not whole:
                caption = f"Each of these terms has no simple reading: {reason}. {advice}"
                self.rows[position] = Row(caption, "")
            return Reading("none", f"This term has no simple reading: {reason}.{whole} {advice}")

    def _read(self, position: int) -> Reading:
        quantities, regressor = self.quantities, self.equation.regressors[position]
        keys = quantities.of_regressor[position]
        rivals = [quantities.parts[rival].typed for key in keys for rival in quantities.rivals(key)]
        if rivals:
            raise NoSimpleReading(f"it shares a variable with {listing(dict.fromkeys(rivals))}")

        numbers = [key for key in keys if key not in regressor.levels]
        steps = list(map(quantities.step, numbers))
        if regressor.bases:
            for key, base in regressor.bases.items():
                steps.append(quantities.switch({key: base}, regressor.levels))
        elif regressor.base_group:
            steps.append(quantities.switch(regressor.base_group, regressor.levels))
        moving = {key for step in steps for key in step.start}
        group = {key: level for key, level in regressor.levels.items() if key not in moving}

        if not steps:
            return self._level(position, group)
        if len(moving) == 1 and len(steps) > 1 and quantities.degree(steps[0].key) > 2:
            name = quantities.parts[steps[0].key].typed
            raise NoSimpleReading(f"it is one part of a polynomial in {name}")
        if len(steps) > 2:
            raise NoSimpleReading(f"it is a product of {len(steps)} factors, so it bends slopes")
        if len(moving) == 1 and len(steps) == 2:
            return self._square(group, steps[0])
        if len(steps) == 2:
            # An amount comes before a dummy. Otherwise a:b is read as a change in the effect of b.
            steps.sort(key=lambda step: (step.is_discrete, -keys.index(step.key)))
            return self._interaction(position, group, *steps)
        if numbers and quantities.degree(numbers[0]) > 1:
            return self._slope_at_zero(position, group, steps[0])
        return self._difference(position, group, steps[0])

    # One method for each kind of sentence.

    def _level(self, position: int, group: Point) -> Reading:
        quantities, fit, y = self.quantities, self.equation.fit, self.y
        point = {**quantities.origin, **group}
        value = self._due_to(position, self.equation.regressors_at(point, self.equation.terms))
        if fit.design.absorb:
            raise NoSimpleReading("part of it is among the absorbed effects")

        others = [key for key in point if key not in group]
        has_rivals = any(map(quantities.rivals, others))
        stated, rest = {key: point[key] for key in others}, []
        if has_rivals or len(others) > _MOST_NAMED:
            bases = {key: level for key, level in stated.items() if isinstance(level, str)}
            stated, rest = bases if len(bases) <= _MOST_NAMED else {}, ["every other term is 0"]

        name = subject(y)
        if fit.unit == "probability":
            name, size = f"probability of {y.name}", percentage(100 * fit.curve.mean(value))
        elif self.equation.is_curved:
            name, size = y.name, number(fit.curve.mean(value), 4)
            name += f" per unit of {fit.design.exposure.typed}" if fit.design.exposure else ""
        elif y.kind == "log":
            name = fit.response
            size = f"{number(value, 4)}, which is the log of {number(y.antilog(value), 4)}"
        elif y.kind == "level":
            size = number(value, 4)
        else:
            size = f"{'about ' if y.kind == 'growth' else ''}{percentage(y.percent(value))}"
        caution = quantities.extrapolation(others)
        if has_rivals:
            caution += " Terms that share a variable may never be 0 together."
        caption = f"the predicted {name} is as follows{self._in_each(group)}"
        conditions = [*quantities.conditions(stated), *rest]
        self.rows[position] = Row(sentence(conditions, caption) + caution, size)
        conditions = [*quantities.conditions({**stated, **group}), *rest]
        text = sentence(conditions, f"the predicted {name} is {size}") + caution
        return Reading("intercept", text, value)

    def _difference(self, position: int, group: Point, step: Step) -> Reading:
        quantities, y, key = self.quantities, self.y, step.key
        unit, part = quantities.units[key], quantities.parts[key]
        partners = self._partners(group, step)
        start = {**quantities.origin, **group, **step.start}
        effect = exact = self._due_to(position, self.equation.between(start, step.end))
        if step.exact_end != step.end:
            exact = self.equation.value(self.equation.between(start, step.exact_end))

        held = "" if partners or group or quantities.relatives(key) else self._held_fixed(step)
        caution = quantities.extrapolation(partners)
        caption = f"{step.in_general} goes with this difference in the predicted {subject(y)}"
        caption = sentence(quantities.conditions(partners), caption + self._in_each(group) + held)
        self.rows[position] = Row(caption + caution, in_short(y, effect, exact))

        statement = f"{step.words} goes with {difference(y, effect, exact)}{held}"
        if quantities.relatives(key):
            statement += ", if its values in other periods stay as they were"
        text = sentence(quantities.conditions({**group, **partners}), statement) + caution
        if unit.kind == y.kind and unit.kind in ("log", "growth"):
            text += f" The elasticity is {number(y.percent(effect), 3)}."
        if unit.kind == "level" and part.op in ("^", *MATH_FUNCTIONS):
            text += f" In {listing(sorted(units.sources(part)))} itself it has no simple reading."
        kind = unit.kind if unit.kind in (*DISCRETE, "trend") else f"{y.kind}-{unit.kind}"
        return self._with_ratios(Reading(kind, text, effect), effect, exact)

    def _slope_at_zero(self, position: int, group: Point, step: Step) -> Reading:
        quantities, key = self.quantities, step.key
        zeros = {key: 0, **self._partners(group, step)}
        slope = self.equation.derivatives_at({**quantities.origin, **group}, key)
        effect = self._due_to(position, slope) * float(step.end[key])
        statement = (
            f"the slope of the predicted {subject(self.y)} is {amount(self.y, effect)} "
            f"{quantities.per_step(key)}; elsewhere it differs"
        )
        text = sentence(quantities.conditions({**group, **zeros}), statement)
        return Reading("slope at zero", text + quantities.extrapolation(zeros), effect)

    def _square(self, group: Point, step: Step) -> Reading:
        """A parabola's slope changes at a steady rate, so two slopes show where it is zero."""
        equation, quantities, key = self.equation, self.quantities, step.key
        unit, x = quantities.units[key], quantities.parts[key].typed
        place = {**group, **quantities.typical(self._partners(group, step))}
        conditions = quantities.conditions(place)

        def slope_at(value: Fraction | int) -> Regressors:
            return equation.derivatives_at({**quantities.origin, **place, key: value}, key)

        at_zero = slope_at(0)
        bend = equation.value(less(slope_at(1), at_zero))
        if not bend:
            return Reading("quadratic", sentence(conditions, f"the fit is straight in {x}"), 0.0)
        left_side = f"the {self.y.index_name}" if equation.is_curved else equation.fit.response
        statement = (
            f"the slope of {left_side} in {x} {'rises' if bend > 0 else 'falls'} by "
            f"{number(abs(bend), 4)} with each unit of {x}"
        )
        has_own_term = any([x.key for x in term.amounts] == [key] for term in equation.terms)
        if equation.fit.design.absorb and not has_own_term:
            caution = f" Its turning point is unknown, if the effects have absorbed {x} itself."
            return Reading("quadratic", sentence(conditions, statement) + caution, bend)

        turn = -equation.value(at_zero) / bend + 0.0  # adding zero turns -0.0 into 0.0
        statement += (
            f", and the prediction is {'lowest' if bend > 0 else 'highest'} where "
            f"{units.named(unit) if unit.kind == 'log' else x} is {number(unit.unlogged(turn), 4)}"
        )
        text, is_inside = sentence(conditions, statement), None
        if values := equation.observed(quantities.parts[key]):
            is_inside, mean = Span.of(values).holds(turn), values.mean()
            text += _place_among(values, turn, unit)
            slope = equation.value(slope_at(mean)) * float(step.end[key])
            still = f" and still where {joined(conditions)}," if conditions else ""
            text += (
                f" At the mean of {x}, {number(float(mean))},{still} the slope is "
                f"{amount(self.y, slope)} {quantities.per_step(key)}."
            )
        turn = unit.unlogged(turn)
        return Reading("quadratic", text, bend, turning_point=turn, turns_in_data=is_inside)

    def _interaction(self, position: int, group: Point, step: Step, other: Step) -> Reading:
        """The difference that one step makes, after the other step and before it."""
        equation, quantities, y = self.equation, self.quantities, self.y
        start = {**quantities.origin, **group, **step.start, **other.start}
        before = equation.between(start, step.end)
        after = equation.between({**start, **other.end}, step.end)
        effect = self._due_to(position, less(after, before))
        exact_before = equation.between(start, step.exact_end)
        exact_after = equation.between({**start, **other.exact_end}, step.exact_end)
        exact = equation.value(less(exact_after, exact_before))

        partners = self._partners(group, step, other)
        kind, ending = "interaction", quantities.extrapolation(partners)
        if step.is_discrete:
            scale = f" of the {y.index_name}, not of the {equation.mean_is}" if y.index_name else ""
            kind = "difference in differences"
            ending += f" This is a {kind}{scale}."
        caption = (
            f"{step.in_general}, together with {other.in_general}, goes with this difference in "
            f"the predicted {subject(y)}{self._in_each(group)}, beyond what the two give separately"
        )
        caption = sentence(quantities.conditions(partners), caption) + ending
        self.rows[position] = Row(caption, in_short(y, effect, exact))

        # The two gaps themselves can be given if they depend on nothing else. With no term for the
        # first step alone, they may lack a part that the absorbed effects hold.
        depends_on = self._depends_on(group, step) - other.start.keys()
        if before and other.is_discrete and quantities.degree(step.key) == 1 and not depends_on:
            old = in_short(y, equation.value(before), equation.value(exact_before))
            new = in_short(y, equation.value(after), equation.value(exact_after))
            first, second = (joined(quantities.conditions(x)) for x in (other.start, other.end))
            what = "ratio of the two predictions" if y.is_log else "gap"
            size = percentage(y.exact_percent(exact)) if y.is_log else amount(y, effect)
            statement = (
                f"{step.words} goes with {units.prediction_that_is(y, old)} where {first}, and "
                f"{new} where {second}. So from the first case to the second, the {what} changes "
                f"by {size}"
            )
        else:
            statement = (
                f"{step.words}, together with {other.words}, goes with "
                f"{difference(y, effect, exact)} {'than' if effect else 'beyond what'} the two "
                "give separately"
            )
        text = sentence(quantities.conditions({**group, **partners}), statement) + ending
        return self._with_ratios(Reading(kind, text, effect), effect, exact)

    def _as_a_whole(self, position: int) -> str:
        """Once for a variable whose terms cannot be read singly: what they say together."""
        equation, quantities = self.equation, self.quantities
        first = quantities.of_regressor[position][:1]
        family = [*first, *(rival for key in first for rival in quantities.rivals(key))]
        variables = {x.key: x for key in family for x in units.inputs(quantities.parts[key])}
        if len(variables) != 1 or self._read_as_a_whole & variables.keys():
            return ""
        [x] = variables.values()
        if x.key in equation.label_inputs or not (values := equation.observed(x)):
            return ""
        partners = {key for member in family for key in quantities.partners([member])}
        place = quantities.typical(partners.difference(family))
        ordered = sorted(values.floats())
        low, high = (ordered[len(ordered) * quarters // 4] for quarters in (1, 3))
        is_plain = len(family) == 1 and quantities.degree(family[0]) < 3
        if low == high or is_plain or any(map(quantities.rivals, place)):
            return ""
        self._read_as_a_whole.add(x.key)
        contrast = equation.between({**place, x.key: Fraction(low)}, {x.key: Fraction(high)})
        change = equation.value(contrast)
        statement = (
            f"a rise in {x.typed} from {number(low)} to {number(high)}, across the middle half of "
            f"the data and through all its terms, goes with {difference(self.y, change, change)}"
        )
        return " " + sentence(quantities.conditions(place), statement)

    # What the sentences share.

    def _due_to(self, position: int, contrast: Regressors) -> float:
        """The value of a contrast that must involve this coefficient and no other."""
        if contrast.keys() != {position}:
            others = [self.equation.regressors[j].name for j in sorted(contrast) if j != position]
            raise NoSimpleReading(
                f"it cannot move without {listing(others, 3)}" if others else "it never moves"
            )
        return self.equation.value(contrast)

    def _partners(self, group: Point, *steps: Step) -> dict[str, object]:
        """What a sentence about these steps must name, each as it is at the origin."""
        quantities, keys = self.quantities, self._depends_on(group, *steps)
        for key in sorted(keys):
            if rivals := keys.intersection(quantities.rivals(key)):
                names = sorted(quantities.parts[other].typed for other in (key, *rivals))
                raise NoSimpleReading(f"it needs {listing(names)} to be 0 together")
        return {key: value for key, value in quantities.origin.items() if key in keys}

    def _depends_on(self, group: Point, *steps: Step) -> set[str]:
        """The other quantities in the terms that every one of these steps moves."""
        moving = [list(step.start) for step in steps]
        found = {key for keys in product(*moving) for key in self.quantities.partners(keys)}
        return found.difference(group, *moving)

    def _held_fixed(self, step: Step) -> str:
        quantities = self.quantities
        if len(quantities.parts) - len(step.start) >= _MOST_NAMED:
            return ", holding the other regressors fixed"
        others = dict.fromkeys(quantities.name(x) for x in quantities.parts if x not in step.start)
        return f", holding {joined(others)} fixed" if others else ""

    def _in_each(self, group: Point) -> str:
        return f" for each {self.quantities.names(group)}" if group else ""

    def _with_ratios(self, reading: Reading, change: float, exact_change: float) -> Reading:
        y = self.y
        if y.kind == "odds":
            return reading._replace(odds_ratio=y.antilog(exact_change))
        if y.kind == "log":
            exact_percent = y.exact_percent(exact_change)
            return reading._replace(percent=y.percent(change), exact_percent=exact_percent)
        return reading


def _place_among(values: Column, turn: float, unit: Unit) -> str:
    """A sentence on whether the data reach a turning point."""
    span = Span.of(values)
    extent = Span(*map(unit.unlogged, span))
    if span.holds(turn):
        above = counted(sum(value > turn for value in values.floats()), "row")
        return f" That turning point is inside the data ({extent}), with {above} above it."
    return f" That turning point is outside the data ({extent}), so the curve never turns there."
