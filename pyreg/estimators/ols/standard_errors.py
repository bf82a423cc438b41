"""The work behind the standard errors, and the tests and intervals that follow from them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from ...errors import counted, shorten
from ...fitting.unit_root import unit_root_notes
from ...inference import coefficient_covariance, critical_t
from ...matrix import Matrix
from ...methods.sandwich import bartlett_weight
from ...numeric.products import ONE, Key
from ...numeric.tolerances import ZERO_SHARE
from ...output.document import Block, Heading, Paragraph, Table
from ...output.lesson import decimal, lines, subscript
from ...output.numbers import p_value
from .solution import Solution

_MOST_LAGS_SHOWN = 12


def standard_errors(solution: Solution) -> Iterator[Block]:
    fit, split = solution.fit, solution.variation
    yield Heading("Standard errors", 2)
    yield from _inverse(solution)
    if fit.is_exact:
        yield Paragraph(
            "The fit is exact. With no residuals, there are no standard errors or tests."
        )
        return
    variance, step = split.error_variance, solution.step
    yield lines(
        step("σ̂² = Residual SS / df", "{} / {}", split.residual_ss, fit.df_residual, variance),
        step("σ̂", "√{}", variance, fit.sigma),
    )
    if fit.covariance.is_classical:
        V = f"V = σ̂²({solution.symbols.XtX})⁻¹"
        yield Paragraph(f"The variances and covariances of the coefficients are {V}:")
    else:
        yield from _sandwich(solution)
    yield _matrix(solution, covariance_matrix(solution))
    yield lines(*(_standard_error(solution, key) for key in solution.coefficients_shown))


def inverse_matrix(solution: Solution) -> Matrix:
    return Matrix(map(Fraction, row) for row in solution.regression.estimate.XtX_inverse)


def covariance_matrix(solution: Solution) -> Matrix:
    fit = solution.fit
    if solution.is_in_fractions and fit.covariance.is_classical and not fit.is_exact:
        return coefficient_covariance(solution.regression.estimate)
    return Matrix(map(Fraction, row) for row in fit.inference.V)


def _inverse(solution: Solution) -> Iterator[Block]:
    XtX = solution.symbols.XtX
    if solution.only_regressor is None:
        text = f"The same steps, applied to the identity matrix, give ({XtX})⁻¹"
        if solution.dummies:
            text += ", shown here without the dummies of the effects"
        if solution.fit.covariance.is_classical and not solution.fit.is_exact:
            text += ". Its diagonal entries are called c below"
        yield Paragraph(f"{text}.")
    else:
        yield Paragraph(f"In matrix form, {XtX} is")
        yield _matrix(solution, solution.sums.matrix(solution.coefficients_shown))
        yield Paragraph(f"and its inverse, ({XtX})⁻¹, is")
    yield _matrix(solution, inverse_matrix(solution))


def _sandwich(solution: Solution) -> Iterator[Block]:
    covariance, inverse = solution.fit.covariance, f"({solution.symbols.XtX})⁻¹"
    text = (
        f"The standard errors are {covariance.description}, and do not use σ̂². They come from the "
        f"diagonal of V = {inverse} M {inverse}, where M = {covariance.filling_in_words}."
    )
    if solution.fit.design.weights:
        text += " In M, e stands for we."
    yield Paragraph(text)
    if covariance.lags:
        yield from _bartlett_weights(covariance.lags)
    yield Paragraph("V, the variances and covariances of the coefficients, is then:")


def _bartlett_weights(lags: int) -> Iterator[Block]:
    yield Paragraph(
        f"With L = {lags:,}, Bartlett's weights 1 − j / (L + 1) are as follows. Rows more than "
        f"{counted(lags, 'period')} apart get none."
    )
    shown = range(lags + 1) if lags <= _MOST_LAGS_SHOWN else [0, 1, 2, lags]
    rows = [[str(j), str(bartlett_weight(j, lags))] for j in shown]
    if lags > _MOST_LAGS_SHOWN:
        rows.insert(3, ["…", "…"])
    yield Table(["j", "Weight"], rows, "rr")


def _matrix(solution: Solution, A: Matrix) -> Table:
    """A matrix with a row and a column for each coefficient, or its top corner."""
    labels = list(map(solution.symbol, solution.coefficients_shown))
    places = range(len(labels))

    def entry(i: int, j: int) -> str:
        is_solver_error = A[i, j] ** 2 < ZERO_SHARE**2 * A[i, i] * A[j, j]
        return solution.number(0 if is_solver_error else Fraction(A[i, j]))

    header = ["", *labels]
    rows = [[labels[i], *(entry(i, j) for j in places)] for i in places]
    if len(labels) == len(A):
        return Table(header, rows)
    return Table([*header, "…"], [[*row, "…"] for row in [*rows, ["…"] * len(header)]])


def _standard_error(solution: Solution, key: Key) -> str:
    fit, step, x = solution.fit, solution.step, solution.only_regressor
    name, se = f"se({solution.symbol(key)})", fit.se[solution.names[key]]
    j, variance = solution.coefficients_shown.index(key), solution.variation.error_variance
    if not fit.covariance.is_classical:
        entry = subscript(solution.symbol(key, "V"), solution.subscripts[key])
        return step(f"{name} = √{entry}", "√{}", Fraction(fit.inference.V[j, j]), se)
    if x is None:
        c = Fraction(solution.regression.estimate.XtX_inverse[j, j])
        return step(f"{name} = √(σ̂² {solution.symbol(key, 'c')})", "√({} × {})", variance, c, se)
    Sxx = solution.deviation_products(x, x)
    if key == x:
        return step(f"{name} = √(σ̂² / Sxx)", "√({} / {})", variance, Sxx, se)
    formula = f"{name} = √(σ̂² (1/{solution.symbols.n} + x̄² / Sxx))"
    operands = variance, solution.sums[ONE, ONE], solution.mean(x), Sxx
    return step(formula, "√({} × (1/{} + {}² / {}))", *operands, se)


def tests_and_intervals(solution: Solution) -> Iterator[Block]:
    fit = solution.fit
    if fit.is_exact:
        return
    df, intervals = int(fit.inference.df), fit.conf_int()
    critical = decimal(critical_t(df, 0.95))
    freedom = f"{counted(df, 'degree')} of freedom"
    if fit.covariance.cluster_count:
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
