"""The work behind R²: the residuals, and the split of the variation in y."""

from __future__ import annotations

from collections.abc import Iterator

from ..numeric.column import Column
from ..numeric.products import ONE, RESPONSE
from ..output.document import Block, Heading, Paragraph, Table
from .solution import Solution
from .steps import lines


def sums_of_squares(solution: Solution) -> Iterator[Block]:
    fit, step, split = solution.fit, solution.step, solution.variation
    total, residual, explained = split.total_ss, split.residual_ss, split.explained_ss
    yield Heading("Residuals and sums of squares", 2)
    if solution.first_rows:
        yield _residuals(solution)
    steps = [
        _total_ss(solution),
        step(f"Residual SS = {solution.symbols.sum}e²", "", residual),
        step("Explained SS = Total SS − Residual SS", "{} − {}", total, residual, explained),
        _degrees_of_freedom(solution),
    ]
    if not fit.regression.response_varies:
        yield lines(*steps)
        yield Paragraph("y does not vary, so R² is undefined.")
        return
    formula = f"{fit.r2_name} = Explained SS / Total SS"
    yield lines(*steps, step(formula, "{} / {}", explained, total, split.r2), _adjusted(solution))


def _residuals(solution: Solution) -> Table:
    rows, w = solution.first_rows, solution.symbols.w
    assert rows
    y = rows.within(RESPONSE)
    e = Column.constant(0, len(y)) if solution.fit.is_exact else rows.residuals
    columns = {"y": y, "ŷ": y - e, "e = y − ŷ": e, f"{w}e²": solution.weighted(e * e)}
    totals = {f"{w}e²": solution.variation.residual_ss}
    if solution.has_intercept:
        columns[f"{w}(y − ȳ)²"] = solution.weighted((y - solution.mean(RESPONSE)) ** 2)
        totals[f"{w}(y − ȳ)²"] = solution.variation.total_ss
    return solution.table_of_rows(columns, totals)


def _total_ss(solution: Solution) -> str:
    sums, total = solution.sums, solution.variation.total_ss
    sum_of, n = solution.symbols.sum, solution.symbols.n
    if solution.regression.constant:
        formula = f"Total SS = {sum_of}(y − ȳ)² = {sum_of}y² − ({sum_of}y)² / {n}"
        operands = sums[RESPONSE, RESPONSE], sums[ONE, RESPONSE], sums[ONE, ONE]
        return solution.step(formula, "{} − {}² / {}", *operands, total)
    if solution.dummies:
        return solution.step(f"Total SS = {sum_of}y² net of all effects", "", total)
    return solution.step(f"Total SS = {sum_of}y²", "", total)


def _degrees_of_freedom(solution: Solution) -> str:
    fit = solution.fit
    n, k, effects, df = fit.n, len(fit.coef), fit.regression.effect_count, fit.df_residual
    if effects:
        return solution.step("df = n − coefficients − effects", "{} − {} − {}", n, k, effects, df)
    return solution.step("df = n − coefficients", "{} − {}", n, k, df)


def _adjusted(solution: Solution) -> str:
    fit, split = solution.fit, solution.variation
    is_centred = fit.regression.is_centred
    df_total, in_symbols = (fit.n - 1, "(n − 1)") if is_centred else (fit.n, "n")
    # With absorbed effects the fit's own figure also charges for those, and is no fraction.
    value = fit.adj_r2 if fit.design.absorb else split.adj_r2
    formula = f"Adjusted R² = 1 − (Residual SS / df) / (Total SS / {in_symbols})"
    operands = split.residual_ss, fit.df_residual, split.total_ss, df_total
    return solution.step(formula, "1 − ({} / {}) / ({} / {})", *operands, value)
