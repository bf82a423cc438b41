"""A fit written as an equation, as a textbook reports it."""

from __future__ import annotations

import math

from ..errors import listing
from ..formula.coding import INTERCEPT
from ..models.linear_fit import LinearFit, require_linear
from ..output.document import Lines, Paragraph
from ..output.numbers import fixed
from ..output.text import WIDTH
from .compare import four_digits
from .lesson import Lesson


def equation(fit: LinearFit) -> Equation:
    """The fitted equation, with each standard error beneath its coefficient."""
    require_linear(fit)
    return Equation(fit)


class Equation(Lesson):
    def __init__(self, fit: LinearFit) -> None:
        self.response, self.coef, self.se = fit.response, fit.coef, fit.se
        self.n, self.r2 = fit.n, fit.r2
        pieces: list[tuple[str, str]] = []
        for name, b in fit.coef.items():
            sign = ("- " if b < 0 else "+ ") if pieces else "-" * (b < 0)
            top = sign + four_digits(abs(b)) + f" {name}" * (name != INTERCEPT)
            below = " " * (len(sign) - 1) + f"({four_digits(fit.se[name])})" if fit.se[name] else ""
            pieces.append((top, below) if len(sign) else (f" {top}", below))
        if absorbed := fit.design.absorb:
            pieces.append((f"+ effects of {listing(absorbed)}", ""))
        lines = [f"Fitted {fit.response} =", ""]
        for top, below in pieces:
            start = max(map(len, lines[-2:])) + 1
            if start + max(len(top), len(below)) > WIDTH:
                lines, start = [*lines, "", ""], 4
            lines[-2:] = lines[-2].ljust(start) + top, lines[-1].ljust(start) + below
        facts = [f"n = {fit.n:,}"] + [f"{fit.r2_name} = {fixed(fit.r2, 4)}"] * math.isfinite(fit.r2)
        errors = f"Standard errors, in brackets, are {fit.covariance.description}."
        self._blocks = [
            Lines([line.rstrip() for line in lines if line.strip()]),
            Paragraph(f"{', '.join(facts)}. {'The fit is exact.' if fit.is_exact else errors}"),
        ]
