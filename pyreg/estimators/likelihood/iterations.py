"""The work behind a fit by maximum likelihood: the climb, step by step, and what follows."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from ...errors import counted, shorten
from ...methods.families import Floats
from ...methods.likelihood import Point, working_rows
from ...methods.sandwich import scores
from ...output.document import Block, Heading, Lines, Paragraph, Table
from ...output.lesson import decimal, lines, step
from ...output.numbers import number
from ..steps import MOST_ROWS, Steps, first_rows, standard_errors
from .likelihood_fit import LikelihoodFit
from .maximum import Climb

_MOST_COEFFICIENTS = 4  # in the table of steps, which has a column for each


class NewtonStep(NamedTuple):
    coef: dict[str, float]
    log_likelihood: float
    share: float  # of Newton's step that was taken: 1, unless that would have lowered L


class Iterations(Steps):
    """`iterations` begins with the starting point. `scores` has each Σxr at the maximum."""

    def __init__(self, fit: LikelihoodFit) -> None:
        top, path = fit.top, fit.top.path()  # the fit keeps only where it led
        self.iterations = newton_steps(top, path, list(fit.coef))
        self.log_likelihood, self.pseudo_r2 = fit.log_likelihood, fit.pseudo_r2
        r, _ = fit.family.scores_and_curvatures(top.y, top.indices)
        r = r if top.weights is None else list(map(mul, r, top.weights))
        totals = [score.total() for score in scores(fit.per_row.score_columns, r)]
        self.scores = dict(zip(fit.coef, map(float, totals)))
        super().__init__(
            fit,
            _notation(fit),
            *([Lines(list(fit.family.formulas))] if fit.family.formulas else []),
            *_first_step(fit, path[0].indices),
            *table_of_steps(self.iterations),
            *_at_the_top(fit, self.scores),
            *_measures(fit),
        )


def _notation(fit: LikelihoodFit) -> Iterator[str]:
    index = "η = x'b plus the row's absorbed effects" if fit.design.absorb else "η = x'b"
    if fit.design.exposure:
        index += f" plus the log of {shorten(fit.design.exposure.typed)}"
    yield f"The response y is {shorten(fit.response)}."
    yield f"A row's index is {index}, and b maximises the log-likelihood L."
    yield "The slope of a row's part of L is its score r, and the curvature is w."


def _first_step(fit: LikelihoodFit, start: Floats) -> Iterator[Block]:
    y, index = fit.top.y[:MOST_ROWS], start[:MOST_ROWS]
    r, w = fit.family.scores_and_curvatures(y, index)
    origin = "the linear probability model, rescaled"
    if fit.design.exposure:
        origin = "one rate for all rows"
    elif len(set(start)) == 1:
        origin = "slopes of 0 and μ = ȳ" if start[0] else "b = 0"
    yield Heading("One step", 2)
    yield Paragraph(
        f"No formula gives b, so it is found by Newton's method, starting from {origin}. Each step "
        "regresses e = r / w on X with the weights w, and adds the coefficients to b. "
        f"For the first step, {'the rows are' if len(y) == fit.n else 'the rows begin'}:"
    )
    means, (e, _) = map(fit.curve.mean, index), working_rows(r, w)
    yield first_rows({"y": y, "η": index, "μ": means, "r": r, "w": w, "e": e})


def newton_steps(top: Climb, path: list[Point], names: list[str]) -> list[NewtonStep]:
    return [NewtonStep(dict(zip(names, b)), top.log_likelihood(at), share) for b, at, share in path]


def table_of_steps(iterations: list[NewtonStep]) -> Iterator[Block]:
    names, k = list(iterations[0].coef)[:_MOST_COEFFICIENTS], len(iterations[0].coef)
    rows = []
    for count, (coef, L, share) in enumerate(iterations):
        label = str(count) if share == 1 else f"{count} (× {Fraction(share)})"
        rows.append([label, number(L, 10), *(decimal(coef[name]) for name in names)])
    yield Heading("The iterations", 2)
    yield Table(["Step", "L", *names], rows)
    sentences = [f"After {counted(len(iterations) - 1, 'step')}, no row's index moves any more."]
    if any(iteration.share < 1 for iteration in iterations):
        sentences.append("A step marked × was shortened, because all of it would have lowered L.")
    if len(names) < k:
        sentences.append(f"The table has the first {len(names)} of {k} coefficients.")
    yield Paragraph(" ".join(sentences))


def _at_the_top(fit: LikelihoodFit, totals: dict[str, float]) -> Iterator[Block]:
    yield Heading("At the maximum", 2)
    yield Paragraph(
        "The slope of L in each coefficient, Σxr, is zero but for rounding. W now holds each "
        "row's expected w, and each b / se is set against the normal."
    )
    yield from standard_errors(fit, "", "(X'WX)⁻¹", ("b / se", fit.t), ("Σxr", totals))


def _measures(fit: LikelihoodFit) -> Iterator[Block]:
    k = fit.n - fit.df_residual
    L, null = fit.log_likelihood, fit.null_log_likelihood
    yield Heading("How well it fits", 2)
    yield Paragraph(f"L₀ is L with an intercept alone, and the model has k = {k} parameters.")
    steps = [
        step("Pseudo R² = 1 − L / L₀", "1 − {} / {}", L, null, fit.pseudo_r2),
        step("AIC = −2L + 2k", "−2 × {} + 2 × {}", L, k, fit.aic),
        step("BIC = −2L + k log n", "−2 × {} + {} × log {}", L, k, fit.n, fit.bic),
    ]
    if fit.overall_test and fit.tests_by_ratio:
        steps.append(step("LR = 2(L − L₀)", "2 × ({} − {})", L, null, fit.overall_test.statistic))
    yield lines(*steps)
