"""Name the likely mistake behind wrong numbers, by making each classic one on the same data."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Sequence

from ..distributions import Normal, StudentT
from ..errors import CollinearityError, counted
from ..exact import Number
from ..least_squares import coefficients
from ..matrix import Matrix, dot
from .truth import Truth

Slips = Iterator[tuple[str, Sequence[Number]]]


def likely_slip(quantity: str, cases: Sequence[tuple[Truth, list[float]]]) -> str | None:
    """The first slip that gives the wrong numbers in every case. One alone may match by chance."""
    first, *others = (list(_matching_slips(quantity, truth, got)) for truth, got in cases)
    return next((slip for slip in first if all(slip in matches for matches in others)), None)


def _matching_slips(quantity: str, truth: Truth, got: list[float]) -> Iterator[str]:
    if not all(map(math.isfinite, got)):
        yield "it divides by zero or overflows, as an iteration does when its steps are too long"
        return
    tolerances = truth.tolerances[quantity]
    # A slip must account for nearly all of the error, however small that is.
    unexplained = 1e-4 * max(abs(a - b) for a, b in zip(got, truth.values[quantity]))
    for slip, values in _classic_slips(quantity, truth):
        if all(abs(a - b) <= unexplained + limit for a, b, limit in zip(got, values, tolerances)):
            yield slip
    yield from _losses_of_precision(truth.values[quantity], got, tolerances)
    if quantity == "coef" and _is_ridge(truth, got):
        yield "it adds a constant to the diagonal of X'X, which is ridge regression"
    triples = zip(got, truth.values["coef"], truth.values["se"])
    if quantity == "coef" and all(abs(b - exact) < se / 100 for b, exact, se in triples):
        yield "it is close but not exact, like an iteration that stops early"


def _classic_slips(quantity: str, truth: Truth) -> Slips:
    exact = truth.values[quantity]
    if quantity == "coef":
        yield from _slips_in_coefficients(truth)
    elif quantity in ("sigma", "se"):
        yield from _slips_in_spread(truth, quantity)
    elif quantity == "t":
        for slip, errors in _slips_in_spread(truth, "se"):
            yield slip, [b / se for b, se in zip(truth.values["coef"], errors)]
    elif quantity == "p":
        yield from _slips_in_p(truth)
    elif quantity in ("r2", "adj_r2", "f"):
        yield from _slips_in_variation(truth, quantity)
    yield "the sign is reversed", [-value for value in exact]
    yield "the sign is lost", [abs(value) for value in exact]
    yield "the values are in reverse order", exact[::-1]
    yield "the first value comes last", [*exact[1:], exact[0]]
    yield "the values are sorted", sorted(exact)


def _wrong_df(truth: Truth) -> Iterator[tuple[str, int]]:
    n, k = truth.n, truth.k
    counts = {"n": n, "n − 1": n - 1, "n − k": n - k, "n − 2": n - 2, "n − k − 2": n - k - 2}
    return ((name, count) for name, count in counts.items() if count > 0)


def _slips_in_coefficients(truth: Truth) -> Slips:
    (X, y), xs = truth.problem, truth.problem.xs
    b0, *slopes = truth.values["coef"]
    y_bar, x_bar = sum(y) / truth.n, [sum(x) / truth.n for x in xs]
    yield "the intercept is ȳ, as if the regressors were centred", [y_bar, *slopes]
    yield "the intercept is ȳ + b₁x̄, not ȳ − b₁x̄", [2 * y_bar - b0, *slopes]
    yield "the line is forced through the origin", [0, *coefficients(Matrix.from_columns(xs), y)]
    alone = [float(coefficients(Matrix((1, value) for value in x), y)[1]) for x in xs]
    intercept = y_bar - dot(alone, x_bar)
    yield "each slope comes from a simple regression on its own regressor", [intercept, *alone]

    rows = list(zip(X, y))
    for slip, kept in [
        ("the last row is left out", rows[:-1]),
        ("the first row is left out", rows[1:]),
        ("repeated rows are counted once", list(dict.fromkeys(rows))),
    ]:
        kept_X, kept_y = zip(*kept)
        try:
            yield slip, coefficients(Matrix(kept_X), kept_y)
        except CollinearityError:
            continue


def _slips_in_spread(truth: Truth, quantity: str) -> Slips:
    """Wrong values of σ̂ or of the standard errors."""
    [sigma], df = truth.values["sigma"], truth.variation.df_residual
    exact = truth.values[quantity]
    for name, count in _wrong_df(truth):
        slip = f"e'e is divided by {name}, not by n − k − 1"
        yield slip, [value * math.sqrt(df / count) for value in exact]
    yield "the square root is missing: this is a variance", [value * value for value in exact]
    if quantity == "se":
        yield "(X'X)⁻¹ is not multiplied by σ̂²", [value / sigma for value in exact]
        yield "(X'X)⁻¹ is multiplied by σ̂, not by σ̂²", [se / math.sqrt(sigma) for se in exact]
        slip = "only the diagonal of X'X is inverted"
        yield slip, [sigma / math.sqrt(entry) for entry in truth.sums.XtX.diagonal]


def _slips_in_p(truth: Truth) -> Slips:
    df, statistics = truth.variation.df_residual, truth.values["t"]
    law, sizes = StudentT(df), [abs(t) for t in statistics]
    yield "it uses the normal distribution, not Student's t", [2 * Normal().sf(t) for t in sizes]
    yield "it is one tail, and a two-sided test needs both", [law.sf(t) for t in sizes]
    yield "it is the upper tail alone", [law.sf(t) for t in statistics]
    yield "it uses t where |t| belongs", [2 * law.sf(t) for t in statistics]
    yield "it is the area between the tails", [1 - p for p in truth.values["p"]]
    for name, count in _wrong_df(truth):
        wrong_law = StudentT(count)
        slip = f"it uses {name} degrees of freedom, not n − k − 1"
        yield slip, [2 * wrong_law.sf(t) for t in sizes]
        slip = f"e'e is divided by {name}, not by n − k − 1"
        for either in (law, wrong_law):
            yield slip, [2 * either.sf(t * math.sqrt(count / df)) for t in sizes]


def _slips_in_variation(truth: Truth, quantity: str) -> Slips:
    table, n, k = truth.variation, truth.n, truth.k
    uncentred = table._replace(total_ss=truth.sums.yty)
    yield "the total is uncentred: Σy², not Σ(y − ȳ)²", [getattr(uncentred, quantity)]
    if quantity == "r2":
        yield "this is the share that is not explained, 1 − R²", [1 - table.r2]
        yield "this is the correlation of y and ŷ, not its square", [math.sqrt(table.r2)]
        yield "this is adjusted R²", [table.adj_r2]
    if quantity == "adj_r2":
        yield "R² is not adjusted", [table.r2]
        yield "a negative value is raised to zero", [max(table.adj_r2, 0)]
        yield "it uses n where n − 1 belongs", [1 - (1 - table.r2) * n / table.df_residual]
        for name, count in _wrong_df(truth):
            yield f"it uses {name} where n − k − 1 belongs", [1 - (1 - table.r2) * (n - 1) / count]
    if quantity == "f":
        yield "the intercept is counted among the k slopes", [table._replace(df_model=k + 1).f]
        yield "the explained sum of squares is not divided by k", [table._replace(df_model=1).f]
        for name, count in _wrong_df(truth):
            slip = f"e'e is divided by {name}, not by n − k − 1"
            yield slip, [table._replace(df_residual=count).f]


def _losses_of_precision(
    exact: list[float], got: list[float], tolerances: list[float]
) -> Iterator[str]:
    errors = [abs(a - b) - tolerance for a, b, tolerance in zip(got, exact, tolerances)]
    for places in range(15):
        if got == [round(value, places) for value in got] and max(errors) <= 0.5 * 10**-places:
            yield f"it rounds to {counted(places, 'decimal place')}"
    largest = max(map(abs, exact))
    if max(errors) <= 0.01 * max(largest, 1) and got == list(array("f", got)):
        yield "it works in single precision (float32)"


def _is_ridge(truth: Truth, got: list[float]) -> bool:
    """Ridge regression leaves X'e = λb, with one λ > 0. Some versions spare the intercept."""
    error = [exact - b for exact, b in zip(truth.values["coef"], got)]
    X_e = truth.sums.XtX @ error
    for b in (got, [0.0, *got[1:]]):
        if dot(X_e, b) > 0 and dot(b, b):
            penalty = dot(X_e, b) / dot(b, b)
            unexplained = [left - penalty * right for left, right in zip(X_e, b)]
            if dot(unexplained, unexplained) < 1e-4 * dot(X_e, X_e):
                return True
    return False
