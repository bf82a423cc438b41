"""A hypothesis test, printed in the four steps of a course."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ..distributions import Symmetric
from ..errors import require_alpha
from ..inference import Outcome
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number, p_value, percent
from .printout import symbol_with_df


class Test(Printable):
    """A hypothesis test, which prints in the four steps of a course."""

    __test__ = False  # not a pytest class

    def __init__(
        self,
        title: str,
        null: str,
        alternative: str,
        outcome: Outcome,
        alpha: float = 0.05,
        working: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        require_alpha(alpha)
        self.title, self.null, self.alternative = title, null, alternative
        self.outcome, self.alpha, self.working, self.notes = outcome, alpha, working, notes
        self.statistic, self.p = outcome.statistic, outcome.p
        df = outcome.distribution.df
        self.df = df[0] if len(df) == 1 else df or None

    @property
    def critical_value(self) -> float:
        return self.outcome.critical_value(self.alpha)

    @property
    def bounds(self) -> tuple[float, float]:
        """H0 is rejected below the first and above the second. One-sided, one is infinite."""
        law, side = self.outcome.distribution, self.outcome.alternative
        tail = self.alpha / 2 if side == "two-sided" else self.alpha
        low = -math.inf if side == "greater" else law.ppf(tail)
        return low, math.inf if side == "less" else law.isf(tail)

    @property
    def symbol(self) -> str:
        return symbol_with_df(self.outcome.distribution)

    @property
    def rejects(self) -> bool:
        return self.outcome.rejects(self.alpha)

    def to_dict(self) -> dict[str, Any]:
        names = ("title", "null", "alternative", "statistic", "df", "p", "alpha")
        return {name: getattr(self, name) for name in (*names, "critical_value", "rejects")}

    def blocks(self) -> list[Block]:
        law, (low, high) = self.outcome.distribution, self.bounds
        symbol, level = law.symbol, percent(self.alpha)
        ends = [("<", low), (">", high)]
        tails = [f"{symbol} {sign} {number(end)}" for sign, end in ends if math.isfinite(end)]
        if isinstance(law, Symmetric) and len(tails) == 2:
            tails = [f"|{symbol}| > {number(high)}"]
        of_law = f" of {self.symbol}" if law.df else ""
        decision = "Reject H0" if self.rejects else "Do not reject H0"
        steps = [
            ["1. Hypotheses", f"H0: {self.null}"],
            ["", f"H1: {self.alternative}"],
            [
                "2. Statistic",
                " = ".join(filter(None, [symbol, self.working, number(self.statistic)])),
            ],
            ["3. Critical value", f"At the {level} level{of_law}, reject if {' or '.join(tails)}"],
            ["4. Decision", f"{decision} at the {level} level (p-value {p_value(self.p)})"],
        ]
        return [Heading(self.title), Table((), steps, "ll"), *map(Paragraph, self.notes)]
