"""The work behind a logit, probit or Poisson fit: the climb, step by step, and what follows."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from ...errors import counted, shorten
from ...methods.families import Floats
from ...methods.likelihood import working_residuals
from ...methods.sandwich import scores
from ...output.document import Block, Heading, Lines, Paragraph, Table
from ...output.lesson import Lesson, decimal, lines, step
from ...output.numbers import number, p_value
from .likelihood_fit import LikelihoodFit

_MOST_ROWS = 8
_MOST_COEFFICIENTS = 4  # in the table of steps, which has a column for each
_FAMILIES = {
    "Logit": [
        "P(y = 1) = μ = 1 / (1 + exp(−η))",
        "L = Σ [y log μ + (1 − y) log(1 − μ)]",
        "r = y − μ,  w = μ(1 − μ)",
    ],
    "Probit": [
        "P(y = 1) = μ = Φ(η)",
        "L = Σ [y log μ + (1 − y) log(1 − μ)]",
        "r = (y − μ) φ(η) / (μ(1 − μ)),  w = r(r + η)",
    ],
    "Poisson": ["E(y) = μ = exp(η)", "L = Σ [y η − μ − log y!]", "r = y − μ,  w = μ"],
}


class NewtonStep(NamedTuple):
    coef: dict[str, float]
    log_likelihood: float
    share: float  # of Newton's step that was taken: 1, unless that would have lowered L


class Iterations(Lesson):
    """`iterations` begins with the starting point. `scores` has each Σxr at the maximum."""

    def __init__(self, fit: LikelihoodFit) -> None:
        self.formula, self.n = fit.formula, fit.n
        likelihood = fit.top.likelihood
        steps = list(likelihood.steps())  # the fit keeps only where they led, so take them again
        self.iterations = [
            NewtonStep(dict(zip(fit.coef, map(float, b))), likelihood.at(index), share)
            for (b, index), share in steps
        ]
        self.coef, self.se, self.t, self.p = fit.coef, fit.se, fit.t, fit.p
        self.log_likelihood, self.pseudo_r2 = fit.log_likelihood, fit.pseudo_r2
        rows = fit.per_row
        totals = [score.total() for score in scores(rows.score_columns, _row_scores(fit))]
        self.scores = dict(zip(fit.coef, map(float, totals)))
        self._blocks = [
            Heading(f"The work behind {fit.estimator}: {fit.formula}"),
            *_the_problem(fit),
            *_first_step(fit, steps[0].point.indices),
            *_steps(fit, self.iterations),
            *_at_the_top(fit, self.scores),
            *_measures(fit),
        ]


def _row_scores(fit: LikelihoodFit) -> Floats:
    """Each row's r at the maximum, times its weight."""
    likelihood = fit.top.likelihood
    r, _ = fit.family.scores_and_information(likelihood.y, fit.top.indices)
    return r if likelihood.weights is None else list(map(mul, r, likelihood.weights))


def _the_problem(fit: LikelihoodFit) -> Iterator[Block]:
    sentences = [f"There are n = {fit.n:,} rows, and y is {shorten(fit.response)}.", fit.left_out]
    index = "η = x'b plus the row's absorbed effects" if fit.design.absorb else "η = x'b"
    sentences.append(f"A row's index is {index}, and b maximises the log-likelihood L.")
    sentences.append("The slope of a row's part of L is its score r, and the curvature is w.")
    if fit.design.weights:
        sentences.append(f"Every sum is weighted by {shorten(fit.design.weights)}.")
    yield Paragraph(" ".join(filter(None, sentences)))
    yield Lines(_FAMILIES[fit.family.name])


def _first_step(fit: LikelihoodFit, start: Floats) -> Iterator[Block]:
    y, index = fit.top.likelihood.y[:_MOST_ROWS], start[:_MOST_ROWS]
    r, w = fit.family.scores_and_curvatures(y, index)
    origin = "the linear probability model, rescaled"
    if len(set(start)) == 1:
        origin = "slopes of 0 and μ = ȳ" if start[0] else "b = 0"
    yield Heading("One step", 2)
    yield Paragraph(
        f"No formula gives b, so it is found by Newton's method, starting from {origin}. Each step "
        "regresses e = r / w on X with the weights w, and adds the coefficients to b. "
        f"For the first step, {'the rows are' if len(y) == fit.n else 'the rows begin'}:"
    )
    columns = y, index, list(map(fit.curve.mean, index)), r, w, working_residuals(r, w)
    rows = [list(map(decimal, row)) for row in zip(*columns)]
    yield Table(["y", "η", "μ", "r", "w", "e"], rows, "r")


def _steps(fit: LikelihoodFit, iterations: list[NewtonStep]) -> Iterator[Block]:
    names = list(fit.coef)[:_MOST_COEFFICIENTS]
    rows = []
    for count, (coef, log_likelihood, share) in enumerate(iterations):
        label = str(count) if share == 1 else f"{count} (× {Fraction(share)})"
        rows.append([label, number(log_likelihood, 10), *(decimal(coef[name]) for name in names)])
    yield Heading("The iterations", 2)
    yield Table(["Step", "L", *names], rows)
    sentences = [f"After {counted(len(iterations) - 1, 'step')}, no row's index moves any more."]
    if any(iteration.share < 1 for iteration in iterations):
        sentences.append("A step marked × was shortened, because all of it would have lowered L.")
    if len(names) < len(fit.coef):
        sentences.append(f"The table has the first {len(names)} of {len(fit.coef)} coefficients.")
    yield Paragraph(" ".join(sentences))


def _at_the_top(fit: LikelihoodFit, totals: dict[str, float]) -> Iterator[Block]:
    weights = "W"
    if fit.family.name == "Probit":
        weights = "the expected w, which is φ(η)² / (μ(1 − μ)), for W"
    V = f"V = (X'WX)⁻¹, with {weights} at the maximum"
    if not fit.covariance.is_classical:
        V = (
            f"the sandwich V = (X'WX)⁻¹ M (X'WX)⁻¹, with {weights} at the maximum and M made of "
            f"the scores xr, {fit.covariance.description}"
        )
    yield Heading("At the maximum", 2)
    yield Paragraph(
        "The slope of L in each coefficient, Σxr, is zero but for rounding. The standard errors "
        f"are the roots of the diagonal of {V}. Each b / se is set against the normal."
    )
    rows = []
    for (name, b), variance in zip(fit.coef.items(), fit.inference.V.diagonal):
        figures = map(decimal, (Fraction(variance), fit.se[name], fit.t[name]))
        rows.append([name, decimal(b), number(totals[name], 2), *figures, p_value(fit.p[name])])
    yield Table(["", "b", "Σxr", "V", "se", "b / se", "p"], rows)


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
