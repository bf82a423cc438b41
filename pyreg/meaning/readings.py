"""A sentence for each coefficient.

No sentence reads a coefficient off the table. It names two points, or four, and reports how the
prediction differs between them, so it is true of the fit whatever other terms the model has. The
points are chosen so that the difference is due to that one coefficient. If there are none such,
the term is said to have no simple reading.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ..errors import counted, listing
from ..formula.expression import MATH_FUNCTIONS
from ..output.numbers import number
from .points import Contrast, Equation, Point, less
from .quantities import Quantities, Step
from .variables import DISCRETE, Span, inputs, sources
from .wording import (
    amount,
    difference,
    higher_or_lower,
    joined,
    named,
    percentage,
    sentence,
    subject,
)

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


class NoSimpleReading(Exception):
    """Its text says why."""


class Reader:
    """Each method takes the position of a coefficient, and its `group`.

    That is the levels which its column marks without measuring them against a base. In g + g:x, the
    coefficient of g[b]:x is the slope of x in the group where g is b.
    """

    def __init__(self, equation: Equation, quantities: Quantities) -> None:
        self.equation, self.quantities, self.y = equation, quantities, equation.outcome
        self._read_as_a_whole: set[str] = set()

    def read(self, position: int) -> Reading:
        try:
            return self._read(position)
        except NoSimpleReading as reason:
            text = f"This term has no simple reading: {reason}.{self._as_a_whole(position)}"
            advice = "For the predicted change between any two points, use pyreg.change."
            return Reading("none", f"{text} {advice}")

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
        if len(steps) > 2:
            if len(moving) == 1:
                name = quantities.parts[keys[0]].typed
                raise NoSimpleReading(f"it is one part of a polynomial in {name}")
            raise NoSimpleReading(f"it is a product of {len(steps)} factors, so it bends slopes")
        if len(moving) == 1 and len(steps) == 2:
            return self._square(group, steps[0])
        if len(steps) == 2:
            # An amount comes before a dummy. Otherwise a:b is read as a change in the effect of b.
            steps.sort(key=lambda step: (self._is_discrete(step), -keys.index(_key_of(step))))
            return self._interaction(position, group, *steps)
        if numbers and quantities.degree(numbers[0]) > 1:
            return self._slope_at_zero(position, group, steps[0])
        return self._difference(position, group, steps[0])

    # One method for each kind of sentence.

    def _level(self, position: int, group: Point) -> Reading:
        quantities, fit, y = self.quantities, self.equation.fit, self.y
        point = {**quantities.origin, **group}
        value = self._due_to(position, self.equation.at(point))
        if fit.design.absorb:
            raise NoSimpleReading("part of it is among the absorbed effects")

        others = [key for key in point if key not in group]
        has_rivals = any(map(quantities.rivals, others))
        if has_rivals or len(others) > _MOST_NAMED:
            levels = {key: level for key, level in point.items() if isinstance(level, str)}
            named_levels = levels if len(levels) <= _MOST_NAMED else group
            conditions = [*quantities.conditions(named_levels), "every other term is 0"]
        else:
            conditions = quantities.conditions(point)

        family = self.equation.family
        if family and y.kind != "log":
            probability = percentage(100 * family.mean(value))
            statement = f"the predicted probability of {y.name} is {probability}"
        elif family:
            statement = f"the predicted {y.name} is {number(y.antilog(value), 4)}"
        elif y.kind == "log":
            statement = (
                f"the predicted {fit.response} is {number(value, 4)}, which is the log of "
                f"{number(y.antilog(value), 4)}"
            )
        elif y.kind == "level":
            statement = f"the predicted {y.name} is {number(value, 4)}"
        else:
            about = "about " if y.kind == "growth" else ""
            statement = f"the predicted {subject(y)} is {about}{percentage(y.percent(value))}"
        text = sentence(conditions, statement) + quantities.extrapolation(others)
        if has_rivals:
            text += " Terms that share a variable may never be 0 together."
        return Reading("intercept", text, value)

    def _difference(self, position: int, group: Point, step: Step) -> Reading:
        quantities, y, key = self.quantities, self.y, _key_of(step)
        unit, part = quantities.units[key], quantities.parts[key]
        partners = self._partners(group, step)
        start = {**quantities.origin, **group, **step.start}
        effect = exact = self._due_to(position, self.equation.between(start, step.end))
        if step.exact_end != step.end:
            exact = self.equation.value(self.equation.between(start, step.exact_end))

        statement = f"{step.words} goes with {difference(y, effect, exact)}"
        if quantities.relatives(key):
            statement += ", if its values in other periods stay as they were"
        elif not partners and not group:
            statement += self._held_fixed(step)
        text = sentence(quantities.conditions({**group, **partners}), statement)
        text += quantities.extrapolation(partners)
        if unit.kind == y.kind and unit.kind in ("log", "growth"):
            text += f" The elasticity is {number(y.percent(effect), 3)}."
        if unit.kind == "level" and part.op in ("^", *MATH_FUNCTIONS):
            text += f" In {listing(sorted(sources(part)))} itself it has no simple reading."
        kind = unit.kind if unit.kind in (*DISCRETE, "trend") else f"{y.kind}-{unit.kind}"
        return self._with_ratios(Reading(kind, text, effect), effect, exact)

    def _slope_at_zero(self, position: int, group: Point, step: Step) -> Reading:
        quantities, key = self.quantities, _key_of(step)
        zeros = {key: 0, **self._partners(group, step)}
        slope = self.equation.slope({**quantities.origin, **group}, key, quantities.degree(key))
        effect = self._due_to(position, slope) * float(step.end[key])
        statement = (
            f"the slope of the predicted {subject(self.y)} is {amount(self.y, effect)} "
            f"{quantities.per_step(key)}; elsewhere it differs"
        )
        text = sentence(quantities.conditions({**group, **zeros}), statement)
        return Reading("slope at zero", text + quantities.extrapolation(zeros), effect)

    def _square(self, group: Point, step: Step) -> Reading:
        """A parabola's slope changes at a steady rate, so two slopes show where it is zero."""
        equation, quantities, key = self.equation, self.quantities, _key_of(step)
        unit, x = quantities.units[key], quantities.parts[key].typed
        if quantities.degree(key) > 2:
            raise NoSimpleReading(f"it is one part of a polynomial in {x}")
        place = {**group, **quantities.typical(self._partners(group, step))}
        conditions = quantities.conditions(place)

        def slope_at(value: Fraction | int) -> Contrast:
            return equation.slope({**quantities.origin, **place, key: value}, key, degree=2)

        at_zero = slope_at(0)
        bend = equation.value(less(slope_at(1), at_zero))
        if not bend:
            return Reading("quadratic", sentence(conditions, f"the fit is straight in {x}"), 0.0)
        statement = (
            f"the slope of {self._left_side()} in {x} {'rises' if bend > 0 else 'falls'} by "
            f"{number(abs(bend), 4)} with each unit of {x}"
        )
        if equation.fit.design.absorb and [key] not in self._numbers_of_each_term():
            caution = f" Its turning point is unknown, if the effects have absorbed {x} itself."
            return Reading("quadratic", sentence(conditions, statement) + caution, bend)

        turn = -equation.value(at_zero) / bend + 0.0  # adding zero turns -0.0 into 0.0
        statement += (
            f", and the prediction is {'lowest' if bend > 0 else 'highest'} where "
            f"{named(unit) if unit.kind == 'log' else x} is {number(unit.unlogged(turn), 4)}"
        )
        text, is_inside = sentence(conditions, statement), None
        if values := equation.observed(quantities.parts[key]):
            span, mean = Span.of(values), values.mean()
            is_inside, extent = span.holds(turn), Span(*map(unit.unlogged, span))
            if is_inside:
                above = counted(sum(value > turn for value in values.floats()), "row")
                text += f" That turning point is inside the data ({extent}), with {above} above it."
            else:
                text += (
                    f" That turning point is outside the data ({extent}), so within them the "
                    "curve never turns."
                )
            slope = equation.value(slope_at(mean)) * float(step.end[key])
            still = f" and still where {joined(conditions)}," if conditions else ""
            text += (
                f" At the mean of {x}, {number(float(mean))},{still} the slope is "
                f"{amount(self.y, slope)} {quantities.per_step(key)}."
            )
        turning_point = unit.unlogged(turn)
        return Reading(
            "quadratic", text, bend, turning_point=turning_point, turns_in_data=is_inside
        )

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

        if y.is_log:
            comparison = f"the factor on the predicted {subject(y)}"
        else:
            comparison = f"the difference in predicted {subject(y)}"
        size = higher_or_lower(y, effect, exact) if effect else "the same"
        statement = f"{comparison} that goes with {step.words} is {size} for {other.words}"
        # The two differences themselves can be given if they depend on nothing else. With no term
        # for the first step alone, they may lack a part that the absorbed effects hold.
        key, is_double = _key_of(step), self._is_discrete(step)
        depends_on = self._depends_on(group, step) - other.start.keys()
        if before and self._is_discrete(other) and not depends_on and quantities.degree(key) == 1:
            new, old = map(self._size, (exact_after, exact_before) if y.is_log else (after, before))
            statement += f": {'a change of ' if y.is_log else ''}{new} against {old}"
        partners = self._partners(group, step, other)
        text = sentence(quantities.conditions({**group, **partners}), statement)
        text += quantities.extrapolation(partners)
        if is_double:
            text += self._difference_in_differences(exact)
        kind = "difference in differences" if is_double else "interaction"
        return self._with_ratios(Reading(kind, text, effect), effect, exact)

    def _difference_in_differences(self, change: float) -> str:
        y = self.y
        if y.kind in ("odds", "index"):
            scale = self._left_side()
            return f" This is a difference in differences of {scale}, not of the probability."
        if y.kind == "log":
            return f" This is a difference in differences of {percentage(y.exact_percent(change))}."
        return " This is a difference in differences."

    def _as_a_whole(self, position: int) -> str:
        """Once for a variable whose terms cannot be read singly: what they say together."""
        equation, quantities = self.equation, self.quantities
        first = quantities.of_regressor[position][:1]
        family = [*first, *(rival for key in first for rival in quantities.rivals(key))]
        variables = {x.key: x for key in family for x in inputs(quantities.parts[key])}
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

    def _due_to(self, position: int, contrast: Contrast) -> float:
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
        units = self.quantities.units
        if len(units) - len(step.start) >= _MOST_NAMED:
            return ", holding the other regressors fixed"
        others = dict.fromkeys(named(unit) for key, unit in units.items() if key not in step.start)
        return f", holding {joined(list(others))} fixed" if others else ""

    def _is_discrete(self, step: Step) -> bool:
        return self.quantities.is_discrete(_key_of(step))

    def _numbers_of_each_term(self) -> list[list[str]]:
        levels = self.equation.fit.levels
        return [[key for key in keys if key not in levels] for keys in self.quantities.of_regressor]

    def _left_side(self) -> str:
        """What x'b is."""
        equation, y = self.equation, self.y
        if y.kind == "odds":
            return "the log-odds"
        if y.kind == "index":
            return "the probit index"
        return f"the log of the predicted {y.name}" if equation.family else equation.fit.response

    def _size(self, contrast: Contrast) -> str:
        change = self.equation.value(contrast)
        return percentage(self.y.exact_percent(change)) if self.y.is_log else amount(self.y, change)

    def _with_ratios(self, reading: Reading, change: float, exact_change: float) -> Reading:
        y = self.y
        if y.kind == "odds":
            return reading._replace(odds_ratio=y.antilog(exact_change))
        if y.kind == "log":
            exact_percent = y.exact_percent(exact_change)
            return reading._replace(percent=y.percent(change), exact_percent=exact_percent)
        return reading


def _key_of(step: Step) -> str:
    """That of the quantity that it moves, or of the first if there are several."""
    return next(iter(step.start))
