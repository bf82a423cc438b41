"""Fits as a paper reports them, side by side in a table."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from ..errors import PyregError, counted, listing
from ..formula.coding import INTERCEPT
from ..formula.design import column_key
from ..models.linear_fit import LinearFit
from ..output.document import Paragraph, Table
from ..output.numbers import fixed, number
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
        self.r2 = [fit.r2 if isinstance(fit, LinearFit) else None for fit in fits]
        labels: dict[Hashable, str] = {}
        terms: list[dict[str, str]] = []  # for each fit, its own name for each row
        notes = []
        is_mixed = not all(map(_is_differenced, fits))
        for fit, name in zip(fits, names):
            found = list(_rows(fit, is_mixed and _is_differenced(fit)))
            terms.append({labels.setdefault(key, label): own for key, label, own in found})
            if moved := [label for _, label, own in found if label != own]:
                notes.append(f"In {name}, these enter as first differences: {listing(moved)}.")
                if any(column.levels for column in fit.regressors):
                    notes.append("Its dummies shift the change, not the level.")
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
                    *(
                        "" if b is None else four_digits(b) + m
                        for b, m in zip(self.coef[row], marks)
                    ),
                ]
            )
            rows.append(["", *(f"({four_digits(se)})" if se else "" for se in self.se[row])])
        facts = list(map(_facts, fits))
        footer = [[label, *(fact.get(label, "") for fact in facts)] for label in _FACTS]
        says = "Standard errors are in brackets." + " * p < 0.1, ** p < 0.05, *** p < 0.01." * stars
        if len({getattr(fit, "response", "") for fit in fits}) > 1:
            notes.append("R² is comparable only where responses are the same but for their units.")
        self._blocks = [
            Table(["", *names], rows + [row for row in footer if any(row[1:])], "", [1, len(rows)]),
            Paragraph(" ".join([says, *notes])),
        ]


def four_digits(value: float) -> str:
    """Four significant digits, trailing zeros included."""
    return f"{value:#.4g}" if 0 < abs(value) < 999 else number(value, 4)


def _is_differenced(fit: Any) -> bool:
    return isinstance(fit, LinearFit) and fit.design.formula.response.op == "diff"


def _rows(fit: Any, undo_diff: bool) -> Iterator[tuple[Hashable, str, str]]:
    """Key, label and own name. In first differences, diff(x) estimates the coefficient of x."""
    if not isinstance(fit, LinearFit):
        yield from ((name, name, name) for name in fit.coef)
        return
    keys = {column.key for column in fit.regressors}
    for name, key, term, _, _ in fit.regressors:
        if undo_diff and len(term.factors) == 1 and term.factors[0].op == "diff":
            inner = term.factors[0].args[0]
            if column_key([inner.key]) not in keys:
                yield column_key([inner.key]), inner.typed, name
                continue
        yield key, name, name


_FACTS = (
    *("Estimator", "Observations", "R²", "Within R²", "Uncentred R²", "Adjusted R²"),
    *("Absorbed effects", "Weights", "Rows", "Time", "Standard errors"),
)


def _facts(fit: Any) -> dict[str, str]:
    if not isinstance(fit, LinearFit):
        return {"Estimator": "Nonlinear", "Observations": f"{fit.n:,}"}
    design, covariance = fit.design, fit.covariance.name
    if fit.covariance.lags is not None:
        covariance += f", {counted(fit.covariance.lags, 'lag')}"
    return {
        "Estimator": fit.estimator,
        "Observations": f"{fit.n:,}",
        fit.r2_name: fixed(fit.r2, 4),
        "Adjusted R²": "" if design.absorb else fixed(fit.adj_r2, 4),
        "Absorbed effects": ", ".join(design.absorb),
        "Rows": design.where.text,
        "Time": "row order" * (design.uses_order and not (design.time or design.entity)),
        "Weights": design.weights or "",
        "Standard errors": f"cluster: {design.cluster}" if design.cluster else covariance,
    }
