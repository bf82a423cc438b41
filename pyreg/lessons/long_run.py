"""The long-run propensity: how far does the prediction move once a change in x has lasted?

By then x has risen in every period that the model looks back to, so the prediction has moved by
the sum of their slopes. If y depends on its own past, with coefficients that sum to ρ, that move
feeds back. It settles where Δy = (the sum of the slopes) + ρΔy, provided that it settles at all.
"""

from __future__ import annotations

from typing import NamedTuple

from ..fitting.delta_method import Estimated
from ..formula.expression import Node
from ..methods.derivatives import value_and_gradient
from ..methods.marginal_effects import long_run_effect
from .points import Contrast, Equation
from .quantities import Quantities
from .units import lag_and_form, sources
from .wording import amount, difference


class Propensity(NamedTuple):
    estimated: Estimated  # for one unit of the quantity, with its standard error
    has_feedback: bool
    sentence: str


class LongRun:
    """`propensities` has one for each quantity that enters at some lags and in no other way."""

    def __init__(self, equation: Equation, quantities: Quantities) -> None:
        self._equation, self._quantities = equation, quantities
        self.propensities: dict[str, Propensity] = {}
        by_form: dict[str, list[str]] = {}
        feedback = []
        for key, part in quantities.parts.items():
            if sources(part) & sources(equation.response):
                feedback.append(key)
            else:
                by_form.setdefault(lag_and_form(part)[1], []).append(key)
        if feedback and not self._settles(feedback, equation.response):
            return
        for keys in by_form.values():
            if (len(keys) > 1 or feedback) and self._are_plain(keys):
                name = quantities.parts[keys[0]].typed
                self.propensities[name] = self._propensity(name, keys, feedback)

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
            lag, form = lag_and_form(self._quantities.parts[key])
            if form != own_form or lag <= own_lag:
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
        key = min(keys, key=lambda key: lag_and_form(parts[key])[0])
        step = self._quantities.step(key)
        change, exact = (estimated.estimate * float(end[key]) for end in (step.end, step.exact_end))
        y, se = equation.outcome, estimated.se * float(step.end[key])
        route = "Counting the feedback through the lagged response"
        text = (
            f"{route if feedback else 'Summing over its lags'}, {step.words}, if it lasts, goes in "
            f"the long run with {difference(y, change, exact)}. That is its long-run propensity, "
            f"with a standard error of {amount(y, se)}."
        )
        return Propensity(estimated, bool(feedback), text)
