"""`pyreg.explain` and `pyreg.equation`: the solution and its answer, as a student hands them in."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ..errors import listing
from ..estimators.linear import LinearFit, require_linear
from ..fitting.fit import Fit, require_fit
from ..formula.coding import INTERCEPT
from ..output.characters import display_width
from ..output.document import Lines, Paragraph
from ..output.lesson import Lesson
from ..output.numbers import fixed, four_digits
from ..output.text import WIDTH, padded


def explain(fit: Fit) -> Lesson:
    """Every step from the data to the tests: formula, numbers substituted, result."""
    return require_fit(fit, "explain").steps()


def equation(fit: LinearFit) -> PrintedEquation:
    """The fitted equation, with each standard error beneath its coefficient."""
    return PrintedEquation(require_linear(fit))


class PrintedEquation(Lesson):
    def __init__(self, fit: LinearFit) -> None:
        self.response, self.coef, self.se = fit.response, fit.coef, fit.se
        self.n, self.r2 = fit.n, fit.r2 if "r2" in fit.scalars else math.nan
        terms = [
            _term(name, b, fit.se[name], is_first=place == 0)
            for place, (name, b) in enumerate(fit.coef.items())
        ]
        if fit.design.absorb:
            terms.append((f"+ effects of {listing(fit.design.absorb)}", ""))
        facts = f"n = {fit.n:,}"
        if math.isfinite(self.r2):
            facts += f", {fit.r2_name} = {fixed(fit.r2, 4)}"
        errors = f"Standard errors, in brackets, are {fit.covariance.description}."
        self._blocks = [
            Lines(_in_lines(f"Fitted {fit.response} =", terms)),
            Paragraph(f"{facts}. {'The fit is exact.' if fit.is_exact else errors}"),
        ]


def _term(name: str, b: float, se: float, is_first: bool) -> tuple[str, str]:
    """A term, and the text beneath it, whose first digit stands under the term's."""
    minus, plus = ("-", " ") if is_first else ("- ", "+ ")
    sign = minus if b < 0 else plus
    above = sign + four_digits(abs(b))
    if name != INTERCEPT:
        above += f" {name}"
    below = "(".rjust(len(sign)) + f"{four_digits(se)})" if se else ""
    return above, below


def _in_lines(start: str, terms: Iterable[tuple[str, str]]) -> list[str]:
    """Pairs of lines, with as many terms on each pair as the page has room for."""
    lines, upper, lower = [], start, ""
    for above, below in terms:
        column = max(display_width(upper), len(lower)) + 1
        if column + max(display_width(above), len(below)) > WIDTH:
            lines += [upper, lower]
            upper, lower, column = "", "", 4
        upper, lower = padded(upper, column, "l") + above, lower.ljust(column) + below
    return [line.rstrip() for line in (*lines, upper, lower) if line.strip()]
