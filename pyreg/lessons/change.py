"""`pyreg.change`: how does the prediction move when several variables change at once?"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..errors import PyregError, require_level
from ..exact import rounded
from ..fitting.fit import Fit
from ..inference import standard_error
from ..matrix import dot
from ..numeric.column import Column
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .marginal_effects import Averager
from .outcome import require_coefficients
from .request import Request
from .units import Span, Unit

_INDEX_NAMES = {"odds": "Log-odds", "index": "Probit index", "log": "Log of the mean"}


def change(
    fit: Fit,
    changes: Mapping[str, Any],
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
) -> Change:
    """Each change is an amount, a percentage such as "10%", or the new level of a category.

    `at` is the starting point, for the variables on which the answer depends.
    """
    require_coefficients(fit, "change")
    require_level(level)
    if not (isinstance(changes, Mapping) and changes and isinstance(at or {}, Mapping)):
        raise PyregError('Give the changes and at= as mappings, such as {"educ": 1, "exper": 2}.')
    return Change(fit, Request(fit, changes, at or {}), level)


class Change(Lesson):
    """`estimate` is the change in what `predict` gives: the left side, a probability or a count.

    The percentages are for a logged response or a count, and the odds ratio is for a logit.
    """

    def __init__(self, fit: Fit, request: Request, level: float) -> None:
        equation = request.equation
        a, b, unit = equation.in_full(request.contrast()), fit.inference.b, equation.outcome
        estimate, variance = dot(a, b), fit.inference.variance(a)
        if any(a) and not variance and not fit.inference.is_exact:
            raise PyregError(
                f"The covariance, {fit.covariance.description}, is singular and gives no variance "
                "for this change. Use another covariance."
            )
        self.estimate, self.se, self.level = rounded(estimate), standard_error(variance), level
        self.interval = fit.inference.intervals([estimate], [variance], level)[0]
        self.percent: float | None = None
        self.exact_percent: float | None = None
        self.percent_interval: tuple[float, float] | None = None
        self.odds_ratio: float | None = None
        self.notes = [*request.notes(), *fit.premises()]

        terms = [
            [name, *(number(rounded(value)) for value in (moved, slope, moved * slope))]
            for name, moved, slope in zip(fit.coef, a, b)
            if moved
        ]
        subject, label = fit.response, "Predicted change"
        if equation.family:
            label = _INDEX_NAMES[unit.kind]
            subject = f"the {unit.mean_is} of {unit.name}"
        total = [label, "", "", number(self.estimate)]
        ratios = self._ratios(unit)
        if equation.family and not fit.design.absorb:
            results = [self._through_the_curve(fit, request, a), *self._precision(fit), *ratios]
        else:
            results = [*self._precision(fit), *ratios]
            if equation.family:  # the absorbed effects have no standard errors
                subject = f"the log of {subject}"
        self._blocks = [
            Heading(f"Predicted change in {subject}"),
            Paragraph(f"When {request}, and the other variables stay as they are:"),
            Table(
                ["Term", "Its change", "Coefficient", "Product"], [*terms, total], "", [len(terms)]
            ),
            Table((), results, "ll"),
            *map(Paragraph, self.notes),
        ]

    def _precision(self, fit: Fit) -> list[list[str]]:
        return [
            ["Standard error", f"{number(self.se)} ({fit.covariance.description})"],
            [f"{percent(self.level)} interval", str(Span(*self.interval))],
        ]

    def _ratios(self, unit: Unit) -> list[list[str]]:
        """Set the attributes that undo a change in a logarithm, and give their lines."""
        interval = f"{percent(self.level)} interval"
        if unit.kind == "odds":
            self.odds_ratio = unit.antilog(self.estimate)
            ends = Span(*map(unit.antilog, self.interval))
            return [["Odds ratio", number(self.odds_ratio)], [interval, str(ends)]]
        if unit.kind != "log":
            return []
        self.percent = unit.percent(self.estimate)
        self.exact_percent = unit.exact_percent(self.estimate)
        low, high = map(unit.exact_percent, self.interval)
        self.percent_interval = low, high
        about, exactly = number(self.percent, 4), number(self.exact_percent, 4)
        both = f"{exactly}%" if about == exactly else f"about {about}%, exactly {exactly}%"
        return [
            [f"Change in {unit.name}", both],
            [interval, f"{number(low, 4)}% to {number(high, 4)}%"],
        ]

    def _through_the_curve(self, fit: Fit, request: Request, a: list[Fraction]) -> list[str]:
        """Turn the change in the index into one in the mean, which depends on where it starts."""
        before: list[Column] = request.equation.in_every_row(request.stated_start)
        after = [x + moved for x, moved in zip(before, a)]
        averager = Averager(fit)
        start, end = averager.mean(before), averager.mean(after)
        figures = fit.inference.delta_method(*(end - start), self.level)
        self.estimate, self.se, self.interval = figures.estimate, figures.se, figures.interval
        if not request.is_complete:
            self.notes.insert(
                0,
                "The change differs from row to row, so this is its average over the fit's rows. "
                "For one point, give every variable's starting value.",
            )
        ends = Span(rounded(start.value), rounded(end.value))
        what = request.equation.outcome.mean_is
        return [f"Change in the {what}", f"{number(self.estimate)} (from {ends})"]
