"""The work behind the coefficients and R²: deviations or normal equations, then the residuals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...descriptive import Correlation
from ...elimination import Step, diagonal_pivot, eliminate
from ...errors import counted, listing
from ...matrix import Matrix
from ...numeric.column import Column
from ...numeric.products import ONE, RESPONSE, Key
from ...output.document import Block, Heading, Paragraph, Table
from ...output.lesson import lines
from .solution import MOST_ROWS, Solution


def coefficients(solution: Solution) -> Iterator[Block]:
    x = solution.only_regressor
    return normal_equations(solution) if x is None else worksheet(solution, x)


def worksheet(solution: Solution, x: Key) -> Iterator[Block]:
    step, sums, symbols, y = solution.step, solution.sums, solution.symbols, RESPONSE
    x_bar, y_bar, n = solution.mean(x), solution.mean(y), sums[ONE, ONE]
    Sxx, Sxy = solution.deviation_products(x, x), solution.deviation_products(x, y)
    yield Heading("The worksheet", 2)
    if solution.has_intercept:
        yield lines(
            step(f"x̄ = {symbols.sum}x / {symbols.n}", "{} / {}", sums[ONE, x], n, x_bar),
            step(f"ȳ = {symbols.sum}y / {symbols.n}", "{} / {}", sums[ONE, y], n, y_bar),
        )
    if solution.first_rows:
        yield _deviations(solution, x)
    yield Heading("The coefficients", 2)
    square, product = _square_and_product(solution)
    steps = [
        step(f"Sxx = Σ{square}", "", Sxx),
        step(f"Sxy = Σ{product}", "", Sxy),
        step("b₁ = Sxy / Sxx", "{} / {}", Sxy, Sxx, solution.b[x]),
    ]
    if solution.has_intercept:
        values = y_bar, solution.b[x], x_bar, solution.b[ONE]
        steps.append(step("b₀ = ȳ − b₁x̄", "{} − {} × {}", *values))
    yield lines(*steps)


def _square_and_product(solution: Solution) -> tuple[str, str]:
    """What Sxx and Sxy are the sums of, in symbols."""
    w = solution.symbols.w
    if solution.has_intercept:
        return f"{w}(x − x̄)²", f"{w}(x − x̄)(y − ȳ)"
    return f"{w}x²", f"{w}xy"


def _deviations(solution: Solution, x: Key) -> Table:
    assert solution.first_rows
    y = RESPONSE
    xs, ys = solution.first_rows.within(x), solution.first_rows.within(y)
    dx, dy = xs - solution.mean(x), ys - solution.mean(y)
    columns = {"x": xs, "y": ys}
    if solution.has_intercept:
        columns |= {"x − x̄": dx, "y − ȳ": dy}
    square, product = _square_and_product(solution)
    columns |= {square: solution.weighted(dx * dx), product: solution.weighted(dx * dy)}
    totals = {square: solution.deviation_products(x, x), product: solution.deviation_products(x, y)}
    if not solution.fit.design.weights:  # a weighted fit has no use for the plain totals
        totals |= {"x": solution.sums[ONE, x], "y": solution.sums[ONE, y]}
        totals |= {"x − x̄": Fraction(0), "y − ȳ": Fraction(0)}
    return solution.table_of_rows(columns, totals)


def association(solution: Solution) -> tuple[Fraction | None, float | None]:
    """The covariance and r of y and a single x, unless the line goes through the origin.

    Weights or absorbed effects leave no usual sample covariance.
    """
    x, y, fit = solution.only_regressor, RESPONSE, solution.fit
    if x is None or not (solution.has_intercept or fit.design.absorb):
        return None, None
    Sxx, Sxy, Syy = (solution.deviation_products(a, b) for a, b in ((x, x), (x, y), (y, y)))
    covariance = None if fit.design.weights or fit.design.absorb else Sxy / (fit.n - 1)
    return covariance, Correlation(Sxx, Sxy, Syy).r if fit.regression.response_varies else None


def covariance_and_correlation(solution: Solution) -> Iterator[Block]:
    covariance, r = association(solution)
    if covariance is None and r is None:
        return
    x, y, step, n = solution.only_regressor, RESPONSE, solution.step, solution.fit.n
    Sxx, Sxy, Syy = (solution.deviation_products(a, b) for a, b in ((x, x), (x, y), (y, y)))
    steps = [step("Syy = Total SS", "", Syy)]
    if covariance is not None:
        x_variance, y_variance = Sxx / (n - 1), Syy / (n - 1)
        steps += [
            step("Var(x) = Sxx / (n − 1)", "{} / {}", Sxx, n - 1, x_variance),
            step("Var(y) = Syy / (n − 1)", "{} / {}", Syy, n - 1, y_variance),
            step("Cov(x, y) = Sxy / (n − 1)", "{} / {}", Sxy, n - 1, covariance),
            step("b₁ = Cov(x, y) / Var(x)", "{} / {}", covariance, x_variance, solution.b[x]),
        ]
    if r is not None:
        steps.append(step("r = Sxy / √(Sxx Syy)", "{} / √({} × {})", Sxy, Sxx, Syy, r))
        steps.append(step("r²", "{}²", r, Correlation(Sxx, Sxy, Syy).r2))
    yield Heading("Correlation" if covariance is None else "Covariance and correlation", 2)
    yield lines(*steps)
    if r is not None:
        yield Paragraph("With one regressor, r² is R², and r has the sign of the slope.")


_STEPS_IF_WIDE = 2


def normal_equations(solution: Solution) -> Iterator[Block]:
    """Of a wide system, just the top corner is shown.

    Its first steps change that corner just as they would if it stood alone.
    """
    shown, symbols = solution.keys_shown, solution.symbols
    system = Matrix([solution.sums[a, b] for b in (*shown, RESPONSE)] for a in shown)
    yield Heading("The normal equations", 2)
    yield Paragraph(
        f"b solves {symbols.XtX} b = {symbols.Xty}. Each entry is a sum, over the rows, of the "
        f"product of two columns. Here is {symbols.XtX}, with {symbols.Xty} as the right side."
    )
    yield _tableau(solution, system)
    yield from _elimination(solution, system)
    results = [
        solution.step(f"{solution.symbol(x.key)} ({x.name})", "", solution.b[x.key])
        for x in solution.fit.regressors[:MOST_ROWS]
    ]
    yield lines(*results)
    if rest := list(solution.fit.coef)[len(shown) :]:
        yield Paragraph(f"The work below leaves out {listing(rest, 4)}: it goes the same way.")


def _elimination(solution: Solution, system: Matrix) -> Iterator[Block]:
    unknowns = len(solution.b)
    step_count = unknowns if len(system) == unknowns else _STEPS_IF_WIDE
    history: list[tuple[Step, Matrix]] = []
    eliminate(system, step_count, diagonal_pivot, lambda step, after: history.append((step, after)))
    yield Heading("Elimination", 2)
    before = system
    for step, after in history:
        yield Paragraph(f"Step {step.row + 1}. {' '.join(_moves(solution, step, before))}")
        yield _tableau(solution, after)
        before = after
    ending = "equation holds one unknown, and the right side is b."
    if step_count == unknowns:
        yield Paragraph(f"Each {ending}")
    else:
        more = counted(unknowns - step_count, "more step")
        yield Paragraph(f"After {more} like these, each {ending}")


def _moves(solution: Solution, step: Step, before: Matrix) -> Iterator[str]:
    pivot_row = _label(step.row)
    yield f"Divide {pivot_row} by its pivot, {solution.number(step.pivot)}."
    for i, row in enumerate(before):
        factor = row[step.column]
        if i == step.row or not factor:
            continue
        multiple = f"{solution.number(abs(factor))} × {pivot_row}"
        if factor < 0:
            yield f"Add {multiple} to {_label(i)}."
        else:
            yield f"Take {multiple} from {_label(i)}."


def _tableau(solution: Solution, system: Matrix) -> Table:
    is_a_corner = len(system) < len(solution.b)
    gap: Sequence[str] = ["…"] if is_a_corner else []
    header = ["", *map(solution.symbol, solution.keys_shown), *gap, "Right side"]
    rows = [
        [_label(i), *map(solution.number, left_side), *gap, solution.number(right_side)]
        for i, (*left_side, right_side) in enumerate(system)
    ]
    if is_a_corner:
        rows.append(["…"] * len(header))
    return Table(header, rows)


def _label(row: int) -> str:
    return f"R{row + 1}"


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
