"""`pyreg.interpret`: what does each coefficient say?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ..errors import PyregError, listing
from ..exact import rounded
from ..fitting.delta_method import Estimated
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..fitting.unit_root import unit_root_notes
from ..methods.derivatives import value_and_gradient
from ..methods.marginal_effects import long_run_effect
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, p_value
from .marginal_effects import marginal_effects
from .points import Equation, Regressors, require_coefficients
from .predictions import probability_notes
from .quantities import Quantities
from .readings import Reader, Reading, Row
from .units import amount, difference, lag_and_form, sources


def interpret(fit: Fit) -> Interpretation:
    """A sentence for each coefficient, in the variables' own names and units."""
    return Interpretation(require_coefficients(fit, "interpret"))


class Interpretation(Lesson):
    """`readings` maps each term to its `Reading`; so does indexing.

    `propensities` has each long-run propensity with its standard error, interval and p-value, and
    `long_run` the value of those that are plain sums over lags. `ready_made` has the expression
    that each ready-made column was read as.
    """

    def __init__(self, fit: Fit) -> None:
        equation = Equation(fit, fit.ready_made)
        quantities = Quantities(equation)
        reader, long_run = Reader(equation, quantities), LongRun(equation, quantities)
        readings = {name: reader.read(position) for position, name in enumerate(fit.coef)}
        effects, notes = dict[str, Estimated](), []
        if fit.unit == "probability":
            with suppress(PyregError):  # the model may have no variable whose effect can be given
                effects = dict(marginal_effects(fit))
        for name, effect in effects.items():
            size = _in_points(effect)
            text = f"The average marginal effect of {name} on the probability is {size}."
            if name in readings:
                reading = readings[name]._replace(marginal_effect=effect.estimate)
                readings[name] = reading._replace(sentence=f"{reading.sentence} {text}")
            else:
                notes.append(text)
        notes += [*long_run.sentences, *_closing_notes(equation)]

        self.formula, self.coef = fit.formula, fit.coef
        self.readings = ByTerm(readings, readings.values())
        self.propensities = long_run.propensities
        self.long_run = {} if long_run.feedback else long_run.values
        self.ready_made = {name: recipe.typed for name, recipe in fit.ready_made.recipes.items()}
        opening = list(fit.ready_made.notes())
        self.notes = opening + notes
        self._blocks = [
            Heading(f"What the coefficients say: {fit.formula}"),
            *map(Paragraph, opening),
            *_sentences_and_tables(fit, readings, reader.rows, effects),
            *map(Paragraph, notes),
        ]

    def __getitem__(self, term: str) -> Reading:
        return self.readings[term]


class LongRun:
    """How far does the prediction move once a change in x has lasted?

    By then x has risen in every period that the model looks back to, so the prediction has moved
    by the sum of their slopes. Lags of the response, if there are any, feed that move back. There
    is a propensity for each quantity that enters at some lags and in no other way.
    """

    def __init__(self, equation: Equation, quantities: Quantities) -> None:
        self._equation, self._quantities = equation, quantities
        self.propensities: dict[str, Estimated] = {}
        self.values: dict[str, float] = {}
        self.sentences: list[str] = []
        self.feedback: list[str] = []
        lags_of: dict[str, list[str]] = {}
        for key, part in quantities.parts.items():
            if sources(part) & sources(equation.response):
                self.feedback.append(key)
            else:
                lags_of.setdefault(lag_and_form(part)[1], []).append(key)
        if self.feedback and not self._settles():
            return
        for keys in lags_of.values():
            if (len(keys) > 1 or self.feedback) and self._are_plain(keys):
                self._add(keys)

    def _are_plain(self, keys: list[str]) -> bool:
        quantities = self._quantities
        return not any(
            quantities.units[key].kind in ("category", "trend")
            or quantities.rivals(key)
            or quantities.partners([key])
            or quantities.degree(key) > 1
            for key in keys
        )

    def _settles(self) -> bool:
        """Whether the feedback is by plain lags, so small that a change must die away."""
        equation, parts = self._equation, self._quantities.parts
        if equation.is_curved or not self._are_plain(self.feedback):
            return False
        own_lag, own_form = lag_and_form(equation.response)
        lags = [lag_and_form(parts[key]) for key in self.feedback]
        if any(form != own_form or lag <= own_lag for lag, form in lags):
            return False
        return sum(abs(equation.value(self._rise([key]))) for key in self.feedback) < 1

    def _rise(self, keys: list[str]) -> Regressors:
        return self._equation.between(self._quantities.origin, dict.fromkeys(keys, 1))

    def _add(self, keys: list[str]) -> None:
        inference, parts = self._equation.fit.inference, self._quantities.parts
        direct, fed_back = self._rise(keys), self._rise(self.feedback)
        value, slopes = value_and_gradient(
            lambda b: long_run_effect(
                sum(b[str(j)] * entry for j, entry in direct.items()),
                sum(b[str(j)] * entry for j, entry in fed_back.items()),
            ),
            {str(j): inference.b[j] for j in direct | fed_back},
        )
        gradient = [slopes.get(str(j), 0) for j in range(len(inference.b))]
        name = parts[keys[0]].typed
        self.values[name] = rounded(value)

        # The step is named after the latest of the lags, which is the present if that is there.
        key = min(keys, key=lambda key: lag_and_form(parts[key])[0])
        step, y = self._quantities.step(key), self._equation.outcome
        change, exact = (rounded(value) * float(end[key]) for end in (step.end, step.exact_end))
        route = "Summing over its lags"
        if self.feedback:
            route = "Counting the feedback through the lagged response"
        try:
            found = self.propensities[name] = Estimated(name, inference, value, gradient)
            ending = f", with a standard error of {amount(y, found.se * float(step.end[key]))}."
        except PyregError as reason:  # a reported fit lacks the covariances
            ending = f". Its standard error is left out. {reason}"
        self.sentences.append(
            f"{route}, {step.words}, if it lasts, goes in the long run with "
            f"{difference(y, change, exact)}. That is its long-run propensity{ending}"
        )


def _in_points(effect: Estimated) -> str:
    size, se = number(100 * effect.estimate, 3), number(100 * effect.se, 3)
    return f"{size} percentage points (s.e. {se})"


def _sentences_and_tables(
    fit: Fit, readings: dict[str, Reading], rows: dict[int, Row], effects: Mapping[str, Estimated]
) -> Iterator[Block]:
    """Terms that share a caption share a table. Each of the others has its sentence."""
    together: dict[str, dict[str, str]] = {}
    for position, name in enumerate(readings):
        caption, size = rows.get(position, Row(name, ""))
        together.setdefault(caption, {})[name] = size
    for caption, sizes in together.items():
        if len(sizes) == 1:
            [name] = sizes
            yield Paragraph(f"{name} ({number(fit.coef[name])}). {readings[name].sentence}")
            continue
        columns = {
            "Term": list(sizes),
            "Prediction": list(sizes.values()),
            "p": [p_value(fit.p[name]) for name in sizes],
            "Marginal effect": [_in_points(effects[x]) if x in effects else "" for x in sizes],
        }
        columns = {heading: cells for heading, cells in columns.items() if any(cells)}
        yield Paragraph(caption)
        yield Table(list(columns), list(zip(*columns.values())))


def _closing_notes(equation: Equation) -> Iterator[str]:
    fit, outcome = equation.fit, equation.outcome
    if fit.inference.is_exact:
        yield "The fit is exact. A tiny coefficient may be only the rounding of the input."
    if absorbed := fit.design.absorb:
        yield f"Each comparison is net of the fixed effects of {listing(absorbed)}."
    if outcome.kind == "odds":
        yield (
            "The odds are p / (1 − p). A step multiplies them by the same ratio wherever it starts "
            "on the curve, but moves the probability p most where that is near ½."
        )
    if outcome.kind == "index":
        yield (
            f"The {outcome.index_name} is x'b, which the curve turns into the {equation.mean_is}. "
            "A change in it moves that most where the curve is steepest."
        )
    if outcome.is_binary and fit.has_rows:
        yield from probability_notes(fit.fitted, "its own rows")
    with suppress(PyregError):  # a fit from sums without Σy² has no p-values
        unsure = [x.name for x in fit.regressors if x.term.factors and fit.p[x.name] >= 0.05]
        if unsure:
            yield f"At the 5% level, the data cannot tell these from zero: {listing(unsure)}."
    yield from unit_root_notes(fit)
    yield from fit.premises()
    comparison = "Each comparison holds fixed what it does not name."
    if fit.design.formula.endogenous:
        yield f"{comparison} For a regressor that has no instrument, it shows only association."
    else:
        yield f"{comparison} It shows association, which need not be cause."
