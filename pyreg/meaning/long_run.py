"""The long-run propensity: how far does the prediction move once a change in x has lasted?

By then x has risen in every period that the model looks back to, so the prediction has moved by
the sum of their slopes. If y depends on its own past, with coefficients that sum to ρ, that move
feeds back. It settles where Δy = (the sum of the slopes) + ρΔy, provided that it settles at all.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..formula.expression import Node
from ..hypotheses.estimate import Estimated
from ..methods.derivatives import value_and_gradient
from ..methods.marginal_effects import long_run_effect
from ..numeric.column import Column
from ..output.numbers import number
from .points import Contrast, Equation
from .quantities import Quantities
from .variables import lag_and_form, sources
from .wording import difference, joined

_LONGEST_READY_MADE_LAG = 12


class Propensity(NamedTuple):
    estimated: Estimated  # for one unit of the quantity, with its standard error
    has_feedback: bool
    sentence: str


class LongRun:
    """`propensities` has one for each quantity that enters at some lags and in no other way."""

    def __init__(self, equation: Equation, quantities: Quantities) -> None:
        self._equation, self._quantities = equation, quantities
        copies = dict(_ready_made_lags(equation))
        # A sine and a cosine are each a lag of the other, and neither is the present.
        self._copies = {key: copy for key, copy in copies.items() if copy[1].key not in copies}
        self.propensities: dict[str, Propensity] = {}
        response = self._present(equation.response)
        self._families: dict[str, list[str]] = {}  # the quantities of each form
        feedback = []
        for key, part in quantities.parts.items():
            if sources(self._present(part)) & sources(response):
                feedback.append(key)
            else:
                self._families.setdefault(lag_and_form(self._present(part))[1], []).append(key)
        if feedback and not self._settles(feedback, response):
            return
        for keys in self._families.values():
            if (len(keys) > 1 or feedback) and self._are_plain(keys):
                name = self._present(quantities.parts[keys[0]]).typed
                self.propensities[name] = self._propensity(name, keys, feedback)

    def notes(self) -> Iterator[str]:
        for propensity in self.propensities.values():
            yield propensity.sentence
        if self.propensities and self._copies:
            found = joined([f"{name} is a lag of {x.typed}" for name, x in self._copies.values()])
            yield f"In every row used, {found}."

    def _present(self, part: Node) -> Node:
        """The column of which a ready-made lag is the past. Any other expression is unchanged."""
        return self._copies[part.key][1] if part.key in self._copies else part

    def _are_plain(self, keys: list[str]) -> bool:
        quantities = self._quantities
        return not any(
            quantities.units[key].kind in ("category", "trend")
            or quantities.rivals(key)
            or quantities.partners([key])
            or quantities.degree(key) > 1
            for key in keys
        )

    def _settles(self, keys: list[str], response: Node) -> bool:
        """Whether these are plain lags of the response, so small that a change must die away."""
        if self._equation.family or not self._are_plain(keys):
            return False
        own_lag, own_form = lag_and_form(response)
        for key in keys:
            lag, form = lag_and_form(self._present(self._quantities.parts[key]))
            if form != own_form or (lag <= own_lag and key not in self._copies):
                return False
        return sum(abs(self._equation.value(self._rise([key]))) for key in keys) < 1

    def _rise(self, keys: list[str]) -> Contrast:
        return self._equation.between(self._quantities.origin, dict.fromkeys(keys, 1))

    def _propensity(self, name: str, keys: list[str], feedback: list[str]) -> Propensity:
        equation, inference = self._equation, self._equation.fit.inference
        direct, fed_back = self._rise(keys), self._rise(feedback)
        value, slopes = value_and_gradient(
            lambda b: long_run_effect(
                sum(b[str(j)] * entry for j, entry in direct.items()),
                sum(b[str(j)] * entry for j, entry in fed_back.items()),
            ),
            {str(j): inference.b[j] for j in direct | fed_back},
        )
        gradient = [slopes.get(str(j), 0) for j in range(len(inference.b))]
        estimated = Estimated(name, inference, value, gradient)

        # The step is named after the latest of the lags, which is the present if that is there.
        parts = self._quantities.parts
        key = min(keys, key=lambda key: (key in self._copies, lag_and_form(parts[key])[0]))
        step = self._quantities.step(key)
        change, exact = (estimated.estimate * float(end[key]) for end in (step.end, step.exact_end))
        route = "Counting the feedback through the lagged response"
        text = (
            f"{route if feedback else 'Summing over its lags'}, {step.words}, if it lasts, goes in "
            f"the long run with {difference(equation.outcome, change, exact)}. The long-run "
            f"propensity of {name} is {number(estimated.estimate, 4)}, with a standard error of "
            f"{number(estimated.se, 4)}."
        )
        return Propensity(estimated, bool(feedback), text)


def _ready_made_lags(equation: Equation) -> Iterator[tuple[str, tuple[str, Node]]]:
    """Regressors such as pe_1, which in every row used repeat another column's earlier value.

    By the key of each: its name, and the column of which it is the past.
    """
    fit, written_out = equation.fit, equation.ready_made.written_out
    if not fit.has_rows:
        return
    rows, formula = fit.rows.evaluator, fit.design.formula
    parts = [
        part
        for part in (formula.response, *formula.factors)
        if part.op == "name" and part.key not in fit.levels
    ]
    columns = {part.key: rows.numbers(part.value).values for part in parts}
    last = rows.kept[-1]
    by_last_value: dict[float, list[Node]] = {}
    for part in parts:
        z = columns[part.key]
        if part is not formula.response and not z.is_dummy():  # dummies agree too easily
            by_last_value.setdefault(_as_float(z, last), []).append(part)
    # Of pe and pe_1, pe_2 is the past of both. The longer lag comes later, and is the one kept.
    for lag in range(1, min(len(rows.kept) // 2, _LONGEST_READY_MADE_LAG + 1)):
        for present in parts:
            x = columns[present.key]
            for part in by_last_value.get(_as_float(x, last - lag), ()):
                if part is not present and _is_lag(columns[part.key], x, lag, rows.kept):
                    yield written_out(part).key, (part.typed, written_out(present))


def _as_float(column: Column, row: int) -> float:
    """A value as a float, by which equal ones are found quickly."""
    try:
        return column.numerators[row] / column.denominator
    except OverflowError:
        return math.inf


def _is_lag(z: Column, x: Column, lag: int, rows: Sequence[int]) -> bool:
    return all(z[row] == x[row - lag] for row in rows if row >= lag)
