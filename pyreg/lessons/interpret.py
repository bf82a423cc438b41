"""`pyreg.interpret`: what does each coefficient say?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import PyregError, listing
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..fitting.unit_root import unit_root_notes
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, p_value
from .long_run import LongRun
from .outcome import probability_notes, require_coefficients
from .points import Equation
from .quantities import Quantities
from .readings import Reader, Reading, Row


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
        ready_made = fit.ready_made
        equation = Equation(fit, ready_made)
        quantities = Quantities(equation)
        reader, long_run = Reader(equation, quantities), LongRun(equation, quantities)
        readings = {name: reader.read(position) for position, name in enumerate(fit.coef)}
        effects = _marginal_effects(equation) if equation.outcome.is_binary else {}
        notes = []
        for name, effect in effects.items():
            if name in readings:
                whole = f"{readings[name].sentence} {effect.sentence}"
                readings[name] = readings[name]._replace(
                    sentence=whole, marginal_effect=effect.estimate
                )
            else:
                notes.append(effect.sentence)
        notes += [propensity.sentence for propensity in long_run.propensities.values()]
        notes += _closing_notes(equation)

        self.formula, self.coef = fit.formula, fit.coef
        self.readings = ByTerm(readings, readings.values())
        found = long_run.propensities.items()
        self.propensities = {name: one.estimated for name, one in found}
        self.long_run = {
            name: one.estimated.estimate for name, one in found if not one.has_feedback
        }
        self.ready_made = {name: recipe.typed for name, recipe in ready_made.recipes.items()}
        opening = list(ready_made.notes())
        self.notes = opening + notes
        self._blocks = [
            Heading(f"What the coefficients say: {fit.formula}"),
            *map(Paragraph, opening),
            *_sentences_and_tables(fit, readings, reader.rows, effects),
            *map(Paragraph, notes),
        ]

    def __getitem__(self, term: str) -> Reading:
        return self.readings[term]


class _Effect(NamedTuple):
    estimate: float
    sentence: str
    in_short: str


def _marginal_effects(equation: Equation) -> dict[str, _Effect]:
    """On a probability, by variable."""
    from .marginal_effects import effects_of

    try:
        effects = effects_of(equation.fit, equation.ready_made)
    except PyregError:  # the model has no variable whose effect can be given
        return {}
    found = {}
    for name, effect in effects.items():
        size, se = (number(100 * value, 3) for value in (effect.estimate, effect.se))
        per_unit = "" if name in effects.switches else " per unit"
        text = (
            f"The average marginal effect of {name} on the probability is {size} percentage "
            f"points{per_unit}, with a standard error of {se}."
        )
        found[name] = _Effect(effect.estimate, text, f"{size} points (s.e. {se})")
    return found


def _sentences_and_tables(
    fit: Fit, readings: dict[str, Reading], rows: dict[int, Row], effects: dict[str, _Effect]
) -> Iterator[Block]:
    """Terms that share a caption share a table. Each of the others has its sentence."""
    names = list(readings)
    together: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        together.setdefault(rows[position].caption if position in rows else name, []).append(
            position
        )
    for caption, positions in together.items():
        terms = [names[position] for position in positions]
        if len(terms) == 1:
            [name] = terms
            yield Paragraph(f"{name} ({number(fit.coef[name])}). {readings[name].sentence}")
            continue
        columns = {
            "Term": terms,
            "Prediction": [rows[position].size for position in positions],
            "p": [p_value(fit.p[name]) for name in terms],
            "Marginal effect": [effects[x].in_short if x in effects else "" for x in terms],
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
            "The probit index is the z below which a standard normal has the predicted "
            "probability. A change in it moves the probability most where that is near ½."
        )
    yield from probability_notes(fit, outcome)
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
