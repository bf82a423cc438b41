"""`pyreg.interpret`: what does each coefficient say?"""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import PyregError, listing
from ..fits.fit import Fit
from ..hypotheses.unit_root import unit_root_notes
from ..output.document import Heading, Paragraph
from ..output.lesson import Lesson
from ..output.numbers import number
from ..regression.by_term import ByTerm
from .long_run import LongRun
from .points import Equation, require_coefficients
from .probability import probability_notes
from .quantities import Quantities
from .readings import Reader, Reading
from .ready_made import ReadyMade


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
        ready_made = ReadyMade(fit)
        equation = Equation(fit, ready_made)
        quantities = Quantities(equation)
        reader, long_run = Reader(equation, quantities), LongRun(equation, quantities)
        readings = {name: reader.read(position) for position, name in enumerate(fit.coef)}
        notes = []
        if equation.outcome.kind in ("odds", "index"):
            notes += _add_marginal_effects(equation, readings)
        notes += [*long_run.notes(), *_closing_notes(equation)]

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
        lines = [f"{name} ({number(fit.coef[name])}). {x.sentence}" for name, x in readings.items()]
        self._blocks = [
            Heading(f"What the coefficients say: {fit.formula}"),
            *map(Paragraph, [*opening, *lines, *notes]),
        ]

    def __getitem__(self, term: str) -> Reading:
        return self.readings[term]


def _add_marginal_effects(equation: Equation, readings: dict[str, Reading]) -> list[str]:
    """Each joins the reading of the term that has its name. The rest are returned as notes."""
    from .marginal_effects import marginal_effects

    try:
        effects = marginal_effects(equation.fit)
    except PyregError:  # the model has no variable whose effect can be given
        return []
    notes = []
    for name, effect in effects.items():
        size, se = (number(100 * value, 3) for value in (effect.estimate, effect.se))
        per_unit = "" if name in effects.switches else " per unit"
        text = (
            f"Averaged over the rows, the marginal effect of {name} on the probability of "
            f"{equation.outcome.name} is {size} percentage points{per_unit}, with a standard error "
            f"of {se}."
        )
        if name in readings:
            whole = f"{readings[name].sentence} {text}"
            readings[name] = readings[name]._replace(
                sentence=whole, marginal_effect=effect.estimate
            )
        else:
            notes.append(text)
    return notes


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
    comparison = "Each sentence compares predictions that agree in the variables it does not name."
    if fit.design.formula.endogenous:
        yield f"{comparison} For a regressor that has no instrument, that is only association."
    else:
        yield (
            f"{comparison} That is association: the fit alone cannot show what would happen if "
            "one were changed."
        )
