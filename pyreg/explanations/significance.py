"""The work behind each t test and interval, and the F test of them all."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..errors import counted, shorten
from ..hypotheses.unit_root import unit_root_notes
from ..inference import critical_t
from ..output.document import Block, Heading, Paragraph
from ..output.numbers import p_value
from .solution import Solution
from .steps import decimal, lines


def tests_and_intervals(solution: Solution) -> Iterator[Block]:
    fit = solution.fit
    if fit.is_exact:
        return
    df, intervals = int(fit.inference.df), fit.conf_int()
    critical = decimal(critical_t(df, 0.95))
    freedom = f"{counted(df, 'degree')} of freedom"
    if fit.covariance.name == "cluster":
        freedom += " (the clusters less one)"
    yield Heading("Tests and intervals", 2)
    yield Paragraph(
        f"Each t tests H0: β = 0 against β ≠ 0. With {freedom}, the 5% critical value is "
        f"t* = {critical}."
    )
    for key in solution.coefficients_shown:
        name, symbol = solution.names[key], solution.symbol(key)
        b, se, (low, high) = solution.b[key], fit.se[name], intervals[name]
        yield lines(
            f"{symbol} ({shorten(name)})",
            solution.step(f"  t = {symbol} / se({symbol})", "{} / {}", b, se, fit.t[name]),
            f"  {_decision(fit.p[name])}",
            f"  {symbol} ± t* se({symbol}) = {decimal(b)} ± {critical} × {decimal(se)}",
            f"  95% interval: {decimal(low)} to {decimal(high)}",
        )
    yield from map(Paragraph, unit_root_notes(fit))
    if math.isfinite(fit.f):
        yield from _overall_f(solution, df)


def _overall_f(solution: Solution, df: int) -> Iterator[Block]:
    fit, split = solution.fit, solution.variation
    q = split.df_model
    yield Paragraph(f"F({q}, {df}) tests H0: no regressor matters, {counted(q, 'restriction')}.")
    if fit.covariance.is_classical:
        operands = split.explained_ss, q, split.error_variance
        f = solution.step("F = (Explained SS / q) / σ̂²", "({} / {}) / {}", *operands, split.f)
    else:
        f = solution.step("F = b'V⁻¹b / q, over the slopes", "{} / {}", fit.f * q, q, fit.f)
    yield lines(f, _decision(fit.f_p))


def _decision(p: float) -> str:
    if math.isnan(p):
        return "There is no p-value."
    decision = "reject" if p < 0.05 else "do not reject"
    return f"The p-value is {p_value(p)}: {decision} H0 at the 5% level."
