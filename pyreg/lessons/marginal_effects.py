"""`pyreg.marginal_effects`: each variable's effect on the mean of y, on average or at a point.

A variable is a column of the data. A lag, a difference, a trend or a part of a date is a variable
of its own. So is a condition such as I(age > 65), unless it only restates a category or a 0/1
variable that the model also has: then it moves with that one.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..errors import DataError, PyregError, joined, listing, quote, require_level, shorten
from ..fitting.delta_method import Estimated, Estimates
from ..fitting.fit import Fit
from ..formula.expression import CONDITIONS, Node
from ..methods.marginal_effects import Average, average_marginal_effects
from ..methods.weights import weighted_mean
from ..numeric.column import Column
from .change import Move
from .points import Equation, Point, Regressors, require_coefficients
from .units import INPUTS, inputs, move_together, shown


def marginal_effects(
    fit: Fit, level: float = 0.95, *, at: str | Mapping[str, Any] | None = None
) -> MarginalEffects:
    """How far the mean of y moves with each variable, through every term that holds it.

    That is the mean derivative or, for a 0/1 variable or a level of a category, the mean change
    from 0 or from the base level. Each has an `estimate`, `se`, `interval` and `p`.

    With at="mean", or at={"age": 40}, they are the effects at one point. There an amount that `at`
    does not name is at its mean, so x^2 is the square of that mean, and a level or a 0/1 variable
    is at its share of the rows.

    >>> import pyreg
    >>> fit = pyreg.logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(marginal_effects(fit)["x"].estimate, 12)  # the share of ones rises from ½ to ¾
    0.25
    """
    require_coefficients(fit, "marginal_effects")
    require_level(level)
    if not isinstance(at, Mapping) and at not in (None, "mean"):
        raise PyregError(f'at= takes "mean" or values such as {{"age": 40}}, not {quote(at)}.')
    place = Move(fit, changes={}, at=at if isinstance(at, Mapping) else {})
    if place.equation.is_curved and fit.design.absorb:
        raise PyregError(
            "A marginal effect on a count depends on the absorbed effects, which have no standard "
            f"errors. Add them as dummies, as in C({shorten(fit.design.absorb[0])}), or read each "
            "coefficient as a proportional change."
        )
    return MarginalEffects(place, level, is_average=at is None)


class MarginalEffects(Estimates):
    """`at` says where they were taken. `bases` has each level's category and its base."""

    def __init__(self, place: Move, level: float, is_average: bool) -> None:
        equation, stated, variables = place.equation, place.stated_start, _variables(place.equation)
        self.fit = fit = equation.fit
        self.bases: dict[str, tuple[tuple[str, str], ...]] = {}
        at = {} if is_average else {x.key: _at(equation, x, stated) for x in variables}
        if not (is_average and equation.is_curved):  # a line's average is its height at the means
            equation = _AtOnePoint(fit, equation.ready_made)
        effects: dict[str, Average] = {}
        rates: dict[str, list[Column]] = {}  # for each amount, the regressors' derivatives
        names, switched, notes = [], [], []
        for variable in variables:
            name = shorten(variable.typed)
            try:
                held = {**_held_fixed(equation, variable, variables), **at}
                if levels := _levels(equation, variable):
                    effects |= _changes_from_base(equation, held, variable.key, levels)
                    names += list(levels)[1:]
                    switched.append(name)
                    if isinstance(base := next(iter(levels.values())), str):
                        self.bases |= dict.fromkeys(levels, ((variable.key, base),))
                else:
                    point = {variable.key: equation.own(variable), **held}
                    dX = equation.derivatives_at(point, variable.key)
                    rates[variable.typed] = equation.as_columns(dX)
                    names.append(variable.typed)
            except DataError as problem:
                notes.append(f"{name} is left out. {problem}")
        if not names:
            notes.insert(0, "The model has no variable whose effect can be given.")
            raise PyregError(" ".join(notes))

        X, b = equation.columns_at(at), fit.inference.b
        slopes = average_marginal_effects(fit.curve, X, b, rates.values(), *equation.averaged_over)
        effects |= zip(rates, slopes)
        rows = [Estimated(name, fit.inference, *effects[name], level) for name in names]
        self.coef = {row.name: row.estimate for row in rows}
        self.se, self.p = {row.name: row.se for row in rows}, {row.name: row.p for row in rows}
        if switched:
            notes.insert(0, f"For {listing(switched)}: the change from 0, or from the base level.")
        mean = f"the {equation.mean_is} of {fit.response}" if equation.is_curved else fit.response
        values = [f"{equation.inputs[key].typed} = {shown(x)}" for key, x in stated.items()]
        self.at = "average" if is_average else f"at {joined(values) or 'the means'}"
        title = "Average marginal effects" if is_average else f"Marginal effects {self.at}"
        if stated and equation.inputs.keys() - stated.keys():
            notes.insert(0, "Any other amount is at its mean, and any other level at its share.")
        super().__init__(f"{title} on {mean}", rows, [*place.notes(), *notes])


def _changes_from_base(
    equation: Equation, held: Point, key: str, levels: dict[str, Any]
) -> dict[str, Average]:
    (_, base), *others = levels.items()
    start = {**held, key: base}
    if not equation.is_curved:
        # A straight line needs only the change in X. Then a large mean of y costs no digits.
        changes = {name: equation.between(start, {key: level}) for name, level in others}
        return {x: equation.mean_over_rows(equation.as_columns(a)) for x, a in changes.items()}
    before = equation.mean_over_rows(equation.columns_at(start))
    after = ((name, equation.columns_at({**held, key: level})) for name, level in others)
    return {name: equation.mean_over_rows(X) - before for name, X in after}


class _AtOnePoint(Equation):
    """The rows become one, with their mean exposure, in which each dummy stands at its share."""

    def as_columns(self, X: Regressors) -> list[Column]:
        entries = (X.get(position, 0) for position in range(len(self.regressors)))
        means = (weighted_mean(x, self.weights) if isinstance(x, Column) else x for x in entries)
        return [Column.constant(mean, 1) for mean in means]

    @cached_property
    def averaged_over(self) -> tuple[None, Fraction]:
        exposure = self.fit.sample.exposure
        return None, Fraction(math.log(weighted_mean(exposure, self.weights)) if exposure else 0)


def _at(equation: Equation, variable: Node, stated: Point) -> Any:
    """What is stated or follows from it; or else an amount's mean, or each row's own level."""
    if variable.key in stated or _levels(equation, variable):
        return equation.value_at(equation.label_inputs.get(variable.key, variable), stated)
    return weighted_mean(equation.own(variable), equation.weights)


# What moves, and what stays.


def _variables(equation: Equation) -> list[Node]:
    parts: dict[str, Node] = {}
    for factor in equation.factors:
        is_category = factor.key in equation.fit.levels
        for part in [factor.without_C()] if is_category else _inputs_and_conditions(factor):
            parts.setdefault(part.key, part)

    def restates_levels(part: Node) -> bool:
        """Whether it is computed from one other variable alone, and that one has levels."""
        keys = {x.key for x in inputs(part)} - {part.key}
        source = parts.get(keys.pop()) if len(keys) == 1 else None
        return source is not None and bool(_levels(equation, source))

    return [part for part in parts.values() if not restates_levels(part)]


def _inputs_and_conditions(part: Node) -> Iterator[Node]:
    """A condition keeps its I(), so that its effect has the name of its coefficient."""
    if part.bare().op in CONDITIONS or part.op in INPUTS:
        yield part
    else:
        for arg in part.args:
            yield from _inputs_and_conditions(arg)


def _levels(equation: Equation, variable: Node) -> dict[str, Any]:
    """For a category or a 0/1 variable: each level by name, with the base first."""
    fit, factor = equation.fit, equation.label_inputs.get(variable.key)
    if factor and factor.key in fit.levels:
        levels = fit.levels_in_order(factor, fit.levels[factor.key])
        base = equation.bases.get(factor.key, levels[0])
        return {f"{factor.typed}[{level}]": level for level in (base, *levels)}
    if not factor and equation.own(variable).is_dummy():
        return {f"not {variable.typed}": 0, variable.typed: 1}
    return {}


def _held_fixed(equation: Equation, moving: Node, variables: list[Node]) -> Point:
    """The other variables that are computed from this one, each at its own value in each row."""
    equation.require_no_exposure(moving)
    if equation.is_absorbed(moving):
        raise DataError("Part of its effect is among the absorbed ones.")
    if tied := [x.typed for x in variables if move_together(moving, x)]:
        raise DataError(f"It cannot move without {listing(tied)}.")
    others = [x for x in variables if x.key != moving.key]
    return {x.key: equation.own(x) for x in others if moving.key in {y.key for y in inputs(x)}}
