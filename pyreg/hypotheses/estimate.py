"""`pyreg.estimate`: any function of a fit's coefficients, with its standard error."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import PyregError, quote, require_level
from ..exact import Number
from ..output.document import Block, Heading, Paragraph, Printable
from ..regression.by_term import ByTerm
from ..regression.inference import Inference
from .functions import at_the_estimates, parse_function
from .table import estimates_table


class Estimated(Printable):
    """One quantity that is computed from the coefficients. Its `t` and `p` test it against zero.

    It is made from the quantity's value and its derivative in each coefficient.
    """

    def __init__(
        self,
        name: str,
        inference: Inference,
        value: Number,
        gradient: Sequence[Number],
        level: float = 0.95,
    ) -> None:
        self.name, self.level = name, level
        self.covariance, self.df = inference.covariance, inference.df
        self.figures = inference.delta_method(value, gradient, level)
        self.estimate, self.se, self.t, self.p, self.interval = self.figures

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self.figures._asdict(), "level": self.level}

    def blocks(self) -> list[Block]:
        return Estimates("A function of the coefficients", [self]).blocks()


class Estimates(Printable, ByTerm[Estimated]):
    """Several such quantities of one fit, by name, which print as one table."""

    def __init__(self, title: str, rows: Sequence[Estimated], notes: Sequence[str] = ()) -> None:
        self.title, self.notes = title, notes
        super().__init__([row.name for row in rows], rows)

    def to_dict(self) -> dict[str, Any]:
        return {name: row.to_dict() for name, row in self.items()}

    def blocks(self) -> list[Block]:
        first = next(iter(self.values()))
        figures = {name: row.figures for name, row in self.items()}
        method = f"Standard errors: {first.covariance.description}, by the delta method."
        if not any(row.se for row in self.values()):
            method = "The fit leaves no error for a standard error to measure."
        table = estimates_table(figures, first.df, first.level)
        return [Heading(self.title), table, *map(Paragraph, [method, *self.notes])]


def estimate(fit: Any, function: str, level: float = 0.95) -> Estimated:
    """A function of the coefficients, with its standard error, interval and p-value.

    Each name stands for its coefficient, and a name with signs in it may go in backticks. The
    standard error comes from the fit's own covariance, by the delta method.

    >>> import pyreg
    >>> fit = pyreg.ols("y ~ x + x^2", {"x": [0, 1, 2, 3, 4], "y": [0, 4, 5, 4, 0]})
    >>> estimate(fit, "-x / (2 * `x^2`)").estimate  # where the parabola turns
    2.0
    """
    inference = getattr(fit, "inference", None)
    if not isinstance(inference, Inference):
        raise PyregError(f"estimate takes a fit first, not a {type(fit).__name__}.")
    require_level(level)
    value, gradient = at_the_estimates(parse_function(function, inference.names), inference)
    result = Estimated(" ".join(function.split()), inference, value, gradient, level)
    if not result.se and not inference.is_exact:
        raise PyregError(
            f"The delta method gives {quote(function)} no variance: it is flat at the estimates, "
            "or the covariance is singular. Estimate another function, or use another covariance."
        )
    return result
