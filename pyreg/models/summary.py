"""The printout of a linear fit."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..errors import PyregError, counted, listing, quote, shorten
from ..formula.coding import INTERCEPT
from ..output.document import Block, Heading, Lines, Paragraph, Table
from ..output.numbers import fixed, linear_sum, number, p_value
from .solution import dropped_rows

if TYPE_CHECKING:
    from .fit import Fit

_SCALARS = (
    *("n", "df_residual", "sigma", "r2", "adj_r2", "f", "f_p", "log_likelihood", "aic", "bic"),
    *("total_ss", "explained_ss", "residual_ss"),
)


def summary(fit: Fit, level: float = 0.95) -> list[Block]:
    blocks: list[Block] = [Heading(f"{estimator_name(fit)}: {fit.formula}")]
    terms = ((b, "" if name == INTERCEPT else name) for name, b in fit.coef.items())
    equation = f"Fitted {fit.response} = {linear_sum(terms, 3)}"
    if len(equation) <= 80 and not fit.design.absorb:
        blocks.append(Lines([equation]))
    blocks += [fit.coefficients.table(level), Table((), list(_statistics(fit)), "ll")]
    return blocks + list(map(Paragraph, _notes(fit)))


def fit_numbers(fit: Fit) -> dict[str, Any]:
    """The attributes of a fit, less those per row. A number that fits no float is nan."""
    numbers: dict[str, Any] = {"formula": fit.formula, "covariance": fit.covariance.description}
    numbers.update({name: dict(getattr(fit, name)) for name in ("coef", "se", "t", "p")})
    numbers["conf_int"] = dict(fit.conf_int())
    for name in _SCALARS:
        try:
            numbers[name] = getattr(fit, name)
        except PyregError:
            numbers[name] = math.nan
    if fit.design.absorb:
        numbers["effects"] = {"count": fit.effects.count, "r2": fit.effects.r2}
    return numbers | {"notes": list(_notes(fit))}


def estimator_name(fit: Fit) -> str:
    design = fit.design
    if design.absorb:
        return "Fixed effects"
    if design.formula.response.op == "diff" and design.entity:
        return "First differences"
    return ("Pooled " if design.entity else "") + ("WLS" if design.weights else "OLS")


def r2_name(fit: Fit) -> str:
    solution = fit.solution
    return ("Within " if solution.absorbed else "" if solution.is_centred else "Uncentred ") + "R²"


def _statistics(fit: Fit) -> Iterator[list[str]]:
    solution, design = fit.solution, fit.design
    yield ["Observations", f"{fit.n:,}"]
    yield [r2_name(fit), f"{fixed(fit.r2, 4)} (adjusted {fixed(fit.adj_r2, 4)})"]
    if design.absorb:
        yield ["R² with effects", fixed(fit.effects.r2, 4)]
    degrees = counted(fit.df_residual, "degree")
    yield ["Residual std. error", f"{number(fit.sigma)} on {degrees} of freedom"]
    if math.isfinite(fit.f):
        law = f"F({solution.variation.df_model}, {fit.covariance.df})"
        yield ["Overall F test", f"{law} = {number(fit.f)}, p-value {p_value(fit.f_p)}"]
    if design.absorb:
        yield ["Absorbed", f"{listing(design.absorb)} ({counted(solution.absorbed, 'effect')})"]
        if fit.covariance.is_classical and solution.absorbed > 1 and not solution.is_exact:
            test = fit.effects.test()
            yield [
                "F test of effects",
                f"F{test.df} = {number(test.statistic)}, p-value {p_value(test.p)}",
            ]
    if design.weights:
        yield ["Weights", design.weights]
    within = f", within {design.entity}" if design.entity else ""
    if design.calendar:
        yield ["Time", f"{design.time}, in steps of {design.calendar.period}{within}"]
    elif design.uses_order or fit.covariance.name == "HAC":
        yield ["Time", f"row order{within}"]
    if not solution.is_exact:
        yield ["Standard errors", fit.covariance.description]


def _notes(fit: Fit) -> Iterator[str]:
    solution, design = fit.solution, fit.design
    if solution.tally.dropped:
        yield dropped_rows(solution.tally.reasons, solution.tally.rows)
    for name in sorted(solution.tally.has_na):
        yield f'In {shorten(name)}, NA was read as missing. If it is a label, pass missing="".'
    for name in sorted(design.na_is_label):
        yield (
            f"In {shorten(name)}, NA was read as a code like the others. "
            'If it marks a missing value, pass missing="NA".'
        )
    bases = {key: level for column in solution.regressors for key, level in column.bases.items()}
    named = [f"{f.typed} = {bases[f.key]}" for f in design.formula.factors if f.key in bases]
    if named:
        yield f"Base level{'s' * (len(named) > 1)}: {listing(named)}."
    if solution.is_exact:
        yield (
            f"This is an exact fit: the model gives {quote(fit.response)} in every row, to the "
            "precision of the input. With no residuals, standard errors and tests mean nothing."
        )
    elif solution.variation.df_model and math.isnan(fit.f):
        yield "There is no overall F test: this covariance cannot judge so many terms together."
    if not solution.is_centred:
        yield (
            "The model has no constant, so R² is uncentred: a share of Σy², "
            "not comparable with the R² of a model that has one."
        )
    names = {column.key: column.name for column in solution.regressors}
    for keys in solution.regression.doubtful[:3]:
        columns = listing(names[key] for key in keys if key in names)
        yield (
            f"Nearly collinear, to about 7 digits: {columns}. If one was computed from the others "
            "and then rounded, their coefficients are noise: drop it."
        )
