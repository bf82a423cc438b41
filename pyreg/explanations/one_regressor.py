"""The worksheet of a simple regression: deviations, the line, the covariance and r."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..descriptive import Correlation
from ..numeric.products import ONE, RESPONSE, Key
from ..output.document import Block, Heading, Paragraph, Table
from .solution import Solution
from .steps import lines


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


class Association(NamedTuple):
    """How x and y move together. Weights or absorbed effects leave no usual sample covariance."""

    covariance: Fraction | None = None
    r: float | None = None


def association(solution: Solution) -> Association:
    """Neither is known of a fit with several regressors, or of a line through the origin."""
    x, y, fit = solution.only_regressor, RESPONSE, solution.fit
    if x is None or not (solution.has_intercept or fit.design.absorb):
        return Association()
    Sxx, Sxy, Syy = (solution.deviation_products(a, b) for a, b in ((x, x), (x, y), (y, y)))
    covariance, r = None, None
    if not (fit.design.weights or fit.design.absorb):
        covariance = Sxy / (fit.n - 1)
    if fit.regression.response_varies:
        r = Correlation(Sxx, Sxy, Syy).r
    return Association(covariance, r)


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
