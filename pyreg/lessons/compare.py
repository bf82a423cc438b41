"""Fits as a paper reports them, side by side in a table."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from ..errors import PyregError, quote
from ..fitting.fit import Fit
from ..fitting.options import require_whole
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import fixed, four_digits, number, to_places, whole_number
from .shared_rows import SharedRows

Fact: TypeAlias = str | float
MOST_DIGITS = 15
_STAR_LEVELS = (0.1, 0.05, 0.01)


def compare(
    *fits: Any,
    names: Sequence[str] | None = None,
    stars: bool = True,
    digits: int | None = None,
    labels: Mapping[str, str] | None = None,
    caption: str | None = None,
) -> Comparison:
    """A column for each fit, by any estimator, with standard errors beneath the estimates.

    `names` head the columns, and `labels` maps a term or a response to its printed name. `digits`
    is the number of decimal places; by default each estimate has four significant digits.
    """
    if len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = tuple(fits[0])
    if not fits or not all(isinstance(fit, Fit) for fit in fits):
        raise PyregError("compare takes fits, such as those of pyreg.ols: compare(fit1, fit2).")
    if names is None:
        names = [f"({place})" for place in range(1, len(fits) + 1)]
    if not hasattr(names, "__len__") or isinstance(names, str) or len(names) != len(fits):
        raise PyregError(f"Give one name for each fit, as a list: {len(fits)} in all.")
    require_whole("digits", digits, 0, MOST_DIGITS)
    if labels is not None and not isinstance(labels, Mapping):
        raise PyregError('labels= maps a term to its printed name: {"educ": "Years of school"}.')
    if caption is not None and not isinstance(caption, str):
        raise PyregError(f"caption= takes text, not {quote(caption)}.")
    return Comparison(fits, list(map(str, names)), stars, digits, labels or {}, caption)


class Comparison(Lesson):
    """`coef`, `se` and `p` map each term to a list, with None where a fit lacks it.

    `facts` does the same for the rows at the foot of the table.
    """

    def __init__(
        self,
        fits: Sequence[Fit],
        names: list[str],
        stars: bool,
        digits: int | None,
        labels: Mapping[str, str],
        caption: str | None,
    ) -> None:
        rows = SharedRows(fits, names)
        self.names, self.caption = names, caption
        self.responses = [fit.response for fit in fits]
        self.coef = rows.gather([fit.coef for fit in fits])
        self.se = rows.gather([fit.se for fit in fits])
        self.p = rows.gather([fit.p for fit in fits])
        self.n, self.r2 = [fit.n for fit in fits], [getattr(fit, "r2", None) for fit in fits]
        self.facts = _facts_by_row(fits)
        self.labels = rows.printed_names(labels)
        self.notes = rows.notes
        if len(set(self.responses)) > 1 and any("R²" in label for label in self.facts):
            self.notes.append(
                "R² is comparable only where responses are the same but for their units."
            )
        self._stars, self._digits = stars, digits

    def blocks(self) -> list[Block]:
        body = [["Response", *map(self._printed, self.responses)]]
        for term in self.coef:
            body.append([self._printed(term), *map(self._starred, self.coef[term], self.p[term])])
            body.append(["", *(f"({self._estimate(se)})" if se else "" for se in self.se[term])])
        foot = [[label, *map(self._fact, facts)] for label, facts in self.facts.items()]
        sentences = ["Standard errors are in brackets."]
        if self._stars:
            sentences.append("* p < 0.1, ** p < 0.05, *** p < 0.01.")
        title: list[Block] = [Heading(self.caption)] if self.caption else []
        return [
            *title,
            Table(["", *self.names], body + foot, rules=[1, len(body)]),
            Paragraph(" ".join([*sentences, *self.notes])),
        ]

    def _csv_rows(self) -> Iterator[Sequence[object]]:
        """Bare numbers: a spreadsheet would take (0.5) for −0.5, and 0.5*** for text."""
        yield [self.caption or "", "Statistic", *self.names]
        yield ["Response", "", *map(self._printed, self.responses)]
        for term in self.coef:
            for statistic, by_term in (
                ("Estimate", self.coef),
                ("Std. error", self.se),
                ("p", self.p),
            ):
                yield [self._printed(term), statistic, *map(self._for_csv, by_term[term])]
        for label, facts in self.facts.items():
            yield [label, "", *map(self._for_csv, facts)]

    def _for_csv(self, value: Fact | None) -> Fact | None:
        if self._digits is None or not isinstance(value, float) or not math.isfinite(value):
            return value
        return to_places(value, self._digits)

    def _printed(self, name: str) -> str:
        return self.labels.get(name, name)

    def _estimate(self, value: float) -> str:
        return four_digits(value) if self._digits is None else to_places(value, self._digits)

    def _starred(self, estimate: float | None, p: float | None) -> str:
        if estimate is None:
            return ""
        levels_passed = [level for level in _STAR_LEVELS if p is not None and p < level]
        stars = "*" * len(levels_passed) if self._stars else ""
        return self._estimate(estimate) + stars

    def _fact(self, fact: Fact | None) -> str:
        if fact is None or isinstance(fact, str):
            return fact or ""
        if isinstance(fact, int):
            return whole_number(fact)
        if self._digits is not None:
            return to_places(fact, self._digits)
        return fixed(fact, 4) if 0.001 <= abs(fact) < 10 else number(fact)


def _facts_by_row(fits: Sequence[Fit]) -> dict[str, list[Fact | None]]:
    """The estimator and n; each kind of fit's own facts; and last how each fit was made."""
    sections: list[Sequence[Mapping[str, Fact]]] = [
        [{"Estimator": fit.estimator, "Observations": fit.n} for fit in fits],
        [fit.facts() for fit in fits],
        [_options_used(fit) for fit in fits],
    ]
    rows = {}
    for section in sections:
        labels = dict.fromkeys(label for facts in section for label in facts)
        # The kinds of R² stand together at the top, with the adjusted one last among them.
        for label in sorted(labels, key=lambda label: ("R²" not in label, "Adjusted" in label)):
            row = [None if facts.get(label) == "" else facts.get(label) for facts in section]
            if any(fact is not None for fact in row):
                rows[label] = row
    return rows


def _options_used(fit: Fit) -> dict[str, Fact]:
    design, covariance = fit.design, fit.covariance
    errors = covariance.label
    follows_rows = design.uses_order and not (design.time or design.entity)
    return {
        "Absorbed effects": ", ".join(design.absorb),
        "Weights": design.weights or "",
        "Rows": design.where.text,
        "Time": "row order" if follows_rows else "",
        "Standard errors": errors,
    }
