"""Fits as a paper reports them: side by side in a table, or one as an equation."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from ..data.coding import INTERCEPT
from ..data.design import column_key
from ..errors import PyregError, listing
from ..models.fit import Fit, require_fit
from ..models.summary import estimator_name, r2_name
from ..output.document import Lines, Paragraph, Table
from ..output.numbers import fixed, number
from ..output.text import WIDTH
from .lesson import Lesson

_STARS = (0.1, 0.05, 0.01)


def compare(*fits: Any, names: Sequence[str] | None = None, stars: bool = True) -> Comparison:
    """A column for each fit, linear or not, with standard errors beneath the estimates."""
    if len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = tuple(fits[0])
    if not fits or not all(hasattr(fit, name) for fit in fits for name in ("coef", "se", "p", "n")):
        raise PyregError("compare takes results of pyreg.ols or pyreg.nls: compare(fit1, fit2).")
    names = [f"({i + 1})" for i in range(len(fits))] if names is None else names
    if isinstance(names, str) or len(names) != len(fits):
        raise PyregError(f"names= must be a list with one name for each fit: {len(fits)} in all.")
    return Comparison(fits, list(map(str, names)), stars)


class Comparison(Lesson):
    """`coef`, `se` and `p` map each row of the table to a list, with None where a fit lacks it."""

    def __init__(self, fits: Sequence[Any], names: list[str], stars: bool) -> None:
        self.names, self.n = names, [fit.n for fit in fits]
        self.r2 = [fit.r2 if isinstance(fit, Fit) else None for fit in fits]
        labels: dict[Hashable, str] = {}
        terms: list[dict[str, str]] = []  # for each fit, its own name for each row
        notes = []
        is_mixed = not all(map(_is_differenced, fits))
        for fit, name in zip(fits, names):
            found = list(_rows(fit, is_mixed and _is_differenced(fit)))
            terms.append({labels.setdefault(key, label): own for key, label, own in found})
            if moved := [label for _, label, own in found if label != own]:
                notes.append(f"In {name}, these enter as first differences: {listing(moved)}.")
        order = sorted(dict.fromkeys(labels.values()), key=INTERCEPT.__eq__)
        self.coef, self.se, self.p = (
            {
                row: [
                    getattr(fit, what)[own[row]] if row in own else None
                    for fit, own in zip(fits, terms)
                ]
                for row in order
            }
            for what in ("coef", "se", "p")
        )
        rows = [["Response", *(getattr(fit, "response", "") for fit in fits)]]
        for row in order:
            marks = (
                "*" * sum(stars and p is not None and p < x for x in _STARS) for p in self.p[row]
            )
            rows.append(
                [
                    row,
                    *("" if b is None else _figure(b) + m for b, m in zip(self.coef[row], marks)),
                ]
            )
            rows.append(["", *(f"({_figure(se)})" if se else "" for se in self.se[row])])
        facts = list(map(_facts, fits))
        footer = [[label, *(fact.get(label, "") for fact in facts)] for label in _FACTS]
        says = "Standard errors are in brackets." + " * p < 0.1, ** p < 0.05, *** p < 0.01." * stars
        if len({getattr(fit, "response", "") for fit in fits}) > 1:
            notes.append("R² cannot be compared between different responses.")
        self._blocks = [
            Table(["", *names], rows + [row for row in footer if any(row[1:])], "", [1, len(rows)]),
            Paragraph(" ".join([says, *notes])),
        ]


def _figure(value: float) -> str:
    """Four significant digits, trailing zeros included."""
    return f"{value:#.4g}" if 0 < abs(value) < 999 else number(value, 4)


def _is_differenced(fit: Any) -> bool:
    return isinstance(fit, Fit) and fit.solution.design.formula.response.op == "diff"


def _rows(fit: Any, undo_diff: bool) -> Iterator[tuple[Hashable, str, str]]:
    """Key, label and own name. In first differences, diff(x) estimates the coefficient of x."""
    if not isinstance(fit, Fit):
        yield from ((name, name, name) for name in fit.coef)
        return
    keys = {column.key for column in fit.solution.regressors}
    for name, key, term, _, _ in fit.solution.regressors:
        if undo_diff and len(term.factors) == 1 and term.factors[0].op == "diff":
            inner = term.factors[0].args[0]
            if column_key([inner.key]) not in keys:
                yield column_key([inner.key]), inner.typed, name
                continue
        yield key, name, name


_FACTS = (
    *("Estimator", "Observations", "R²", "Within R²", "Uncentred R²", "Adjusted R²"),
    *("Absorbed effects", "Weights", "Standard errors"),
)


def _facts(fit: Any) -> dict[str, str]:
    if not isinstance(fit, Fit):
        return {"Estimator": "Nonlinear", "Observations": f"{fit.n:,}"}
    design, covariance = fit.solution.design, fit.covariance.name
    return {
        "Estimator": estimator_name(fit),
        "Observations": f"{fit.n:,}",
        r2_name(fit): fixed(fit.r2, 4),
        "Adjusted R²": "" if design.absorb else fixed(fit.adj_r2, 4),
        "Absorbed effects": ", ".join(design.absorb),
        "Weights": design.weights or "",
        "Standard errors": f"cluster: {design.cluster}" if design.cluster else covariance,
    }


def equation(fit: Fit) -> Equation:
    """The fitted equation, with each standard error beneath its coefficient."""
    require_fit(fit)
    return Equation(fit)


class Equation(Lesson):
    def __init__(self, fit: Fit) -> None:
        self.response, self.coef, self.se = fit.response, fit.coef, fit.se
        self.n, self.r2 = fit.n, fit.r2
        pieces: list[tuple[str, str]] = []
        for name, b in fit.coef.items():
            sign = ("- " if b < 0 else "+ ") if pieces else "-" * (b < 0)
            top = sign + _figure(abs(b)) + f" {name}" * (name != INTERCEPT)
            below = " " * (len(sign) - 1) + f"({_figure(fit.se[name])})" if fit.se[name] else ""
            pieces.append((top, below) if len(sign) else (f" {top}", below))
        if absorbed := fit.solution.design.absorb:
            pieces.append((f"+ effects of {listing(absorbed)}", ""))
        lines = [f"Fitted {fit.response} =", ""]
        for top, below in pieces:
            start = max(map(len, lines[-2:])) + 1
            if start + max(len(top), len(below)) > WIDTH:
                lines, start = [*lines, "", ""], 4
            lines[-2:] = lines[-2].ljust(start) + top, lines[-1].ljust(start) + below
        facts = [f"n = {fit.n:,}"] + [f"{r2_name(fit)} = {fixed(fit.r2, 4)}"] * math.isfinite(
            fit.r2
        )
        errors = f"Standard errors, in brackets, are {fit.covariance.description}."
        self._blocks = [
            Lines([line.rstrip() for line in lines if line.strip()]),
            Paragraph(
                f"{', '.join(facts)}. {'The fit is exact.' if fit.solution.is_exact else errors}"
            ),
        ]
