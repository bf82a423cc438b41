"""`pyreg.simulate`: what would other samples have given?

Real data are one sample from a population that we never see. Here the population is known, so we
can fit many samples with `ols` and watch: do the estimates centre on the truth, do the standard
errors match their spread, and do 95% of the intervals hold the truth?
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from ..descriptive import mean, variance
from ..diagnostics.examined import examined
from ..errors import PyregError, counted, listing, quote, require_choice, require_level
from ..estimators.ols import ols
from ..exact import rounded
from ..formula.coding import INTERCEPT
from ..inference import critical_t, standard_error
from ..models.linear_fit import LinearFit, require_linear
from ..models.options import Options, require_whole
from ..numeric.column import Column, column_of
from ..output.document import Block, Heading, Paragraph, Table
from ..output.figures.figure import Bars, Curve, Figure, Layer, Points
from ..output.lesson import Lesson
from ..output.numbers import linear_sum, number, percent
from ..regression.by_term import ByTerm, find_term
from ..regression.fitted import regress
from ..regression.inference import Covariance
from ..regression.robust import inference_on
from ..regression.sample import Sample
from .population import VIOLATIONS, Population, of_equation, of_fit, resampled, with_errors

USUAL_N, MOST_DRAWS = 50, 10**6
LINES_DRAWN, HISTOGRAMS, BINS, MOST_MEANS = 40, 3, 25, 20


def simulate(
    population: str | LinearFit,
    data: Any = None,
    *,
    n: int | None = None,
    sigma: float | None = None,
    samples: int = 1000,
    seed: int = 1,
    violation: str | None = None,
    strength: float = 0.7,
    omit: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    level: float = 0.95,
) -> Simulation:
    """Fit many samples from an equation ("y = 1 + 0.5*x"), a table ("y ~ x", data) or a fit.

    `violation` is "heteroskedasticity", "autocorrelation" or "omitted variable". `omit` names a
    coefficient of the population that each sample is fitted without.
    """
    require_whole("n", n, 2, MOST_DRAWS)
    require_whole("samples", samples or 0, 2, MOST_DRAWS)
    require_whole("seed", -1 if seed is None else seed, 0, 2**64)
    require_level(level)
    require_choice("violation", violation or next(iter(VIOLATIONS)), VIOLATIONS)
    for name, value, most in (
        ("sigma", 1 if sigma is None else sigma, math.inf),
        ("strength", strength, 1),
    ):
        if not isinstance(value, int | float) or not 0 < value < most:
            bounds = "above 0" + " and below 1" * (most == 1)
            raise PyregError(f"{name}= must be a number {bounds}, not {quote(value)}.")
    options, uniform = Options(cov=cov, lags=lags).checked(), Random(int(seed)).random
    if isinstance(population, str) and "~" in population:
        why = "a table, which has errors of its own and is sampled in no order"
        _refuse(why, sigma=sigma, violation=violation, omit=omit, cov=options.cov == "HAC" or None)
        truth = of_fit(ols(population, data), as_table=True)
        draws = resampled(truth, n or min(USUAL_N, len(truth.y)), uniform)
        story = f"Each sample is drawn, with replacement, from the table's {len(truth.y):,} rows."
        return Simulation(
            truth, draws, samples, options, level, f"{_line(truth)} {story}", is_table=True
        )
    if isinstance(population, str):
        _refuse("data, which set the rows", n=None if data is None else n)
        truth = of_equation(population, data, n or USUAL_N, sigma or 1, uniform)
    else:
        require_linear(population)
        _refuse("a fit, whose own rows are used", n=n, data=data)
        if examined(population).lagged_response:
            raise PyregError(
                "A simulation holds the regressors fixed, which a lag of the response cannot be. "
                "Simulate a model without it."
            )
        truth = of_fit(population)._replace(sigma=sigma or population.sigma)
    if not truth.sigma or (violation and not truth.X):
        lack = "violation= needs a regressor" if truth.sigma else "The fit is exact, so pass sigma="
        raise PyregError(f"{lack}.")
    story = (
        "The regressors stay the same, and the errors are drawn afresh: normal, with "
        f"σ = {number(truth.sigma)}{' at weight 1' * bool(truth.weights)}"
    )
    broken = VIOLATIONS[violation].format(s=strength, x=next(iter(truth.X))) if violation else ""
    story += f", but {broken}." if broken else ", and independent."
    draws = with_errors(truth, violation, strength, uniform)
    line = _line(truth)
    if omit is not None:
        name = find_term(omit, truth.X)
        X = {x: column for x, column in truth.X.items() if x != name}
        beta = {x: value for x, value in truth.beta.items() if x != name}
        truth = truth._replace(X=X, beta=beta)
        story += f" Each sample is fitted without {name}."
    return Simulation(truth, draws, samples, options, level, f"{line} {story}")


def _line(truth: Population) -> str:
    line = linear_sum((beta, "" if x == INTERCEPT else x) for x, beta in truth.beta.items())
    effects = " + fixed effects" * bool(truth.groups)
    return f"The population line is {truth.response} = {line}{effects}."


def _refuse(what: str, **options: object) -> None:
    if given := [f"{name}=" for name, value in options.items() if value is not None]:
        raise PyregError(f"Leave out {listing(given)}: it does not go with {what}.")


def _as_sample(draw: Population) -> Sample:
    """Each column is under the name of its coefficient."""
    y = column_of(draw.y)
    X = {name: column_of(values) for name, values in draw.X.items()}
    if INTERCEPT in draw.beta:
        X = {INTERCEPT: Column.constant(1, len(y)), **X}
    weights = column_of(draw.weights) if draw.weights else None
    absorbed = {str(i): labels for i, labels in enumerate(draw.groups)}
    return Sample(y, X, weights, absorbed=absorbed, stamps=draw.stamps)


class Simulation(Lesson):
    """Most attributes map terms to numbers; `estimates` maps each to its value in every sample."""

    def __init__(
        self,
        truth: Population,
        draws: Iterator[Population],
        samples: int,
        options: Options,
        level: float,
        story: str,
        is_table: bool = False,
    ) -> None:
        results, self.skipped = [], 0
        covariance = Covariance(options.cov or "classical", options.lags)
        fixed = _as_sample(truth)
        for draw in islice(draws, samples):
            try:
                sample = _as_sample(draw) if is_table else fixed._replace(y=column_of(draw.y))
                fit = inference_on(regress(sample), covariance)
                results.append((list(fit.coef.values()), list(fit.se.values())))
            except PyregError as problem:  # a draw from a table may leave a regressor constant
                self.skipped += 1
                if not is_table:
                    raise
                if 2 * self.skipped >= samples:
                    raise PyregError(
                        f"Half the samples cannot be fitted; raise n=. {problem}"
                    ) from None
        names, c = list(truth.beta), float(critical_t(fit.df, level))
        bs, ses = ([list(column) for column in zip(*part)] for part in zip(*results))
        self.n, self.samples, self.level = sample.n, len(results), level
        self.truth, self.estimates = ByTerm(names, truth.beta.values()), ByTerm(names, bs)
        self.mean = ByTerm(names, (rounded(mean(b)) for b in bs))
        self.bias = ByTerm(names, (self.mean[x] - self.truth[x] for x in names))
        self.sd = ByTerm(names, (standard_error(variance(b)) for b in bs))
        self.bias_error = ByTerm(names, (sd / math.sqrt(self.samples) for sd in self.sd.values()))
        self.mean_se = ByTerm(names, (rounded(mean(se)) for se in ses))
        self.coverage = ByTerm(
            names,
            (
                sum(abs(value - beta) <= c * s for value, s in zip(b, se)) / self.samples
                for b, se, beta in zip(bs, ses, truth.beta.values())
            ),
        )
        self.conditional_means = _conditional_means(truth) if is_table else {}
        if self.skipped:
            story += f" Another {self.skipped:,} could not be fitted, and are left out."
        columns = self.truth, self.mean, self.bias, self.bias_error, self.sd, self.mean_se
        rows = [
            [
                x,
                *(number(column[x], digits) for column, digits in zip(columns, (4, 4, 2, 2, 3, 3))),
                f"{self.coverage[x]:.1%}",
            ]
            for x in names
        ]
        self._blocks = [
            Heading(f"{counted(self.samples, 'sample')} of {self.n:,} rows"),
            Paragraph(story),
            *self._means_table(truth),
            Table(
                ["", "Truth", "Mean", "Bias", "Sim. error", "Spread", "Mean se", "Coverage"], rows
            ),
            Paragraph(
                "Spread is the standard deviation of the estimates, and the mean standard error "
                f"should match it. Coverage is the share of {percent(level)} intervals that hold "
                f"the truth. Standard errors: {fit.covariance.description}."
            ),
            Paragraph(" ".join(self._verdicts(options, is_table))),
            *self._lines(truth),
            *map(self._histogram, list(truth.X or names)[:HISTOGRAMS]),
        ]

    def _verdicts(self, options: Options, is_table: bool) -> Iterator[str]:
        if biased := [x for x, bias in self.bias.items() if abs(bias) > 3 * self.bias_error[x]]:
            yield f"There is bias in {listing(biased)}: more than three simulation errors."
            if is_table:
                yield "Small samples are biased where the conditional means stray from the line."
        else:
            yield "No bias shows: each is within three simulation errors of zero."
        margin = 3 * math.sqrt(self.level * (1 - self.level) / self.samples)
        short = [x for x, share in self.coverage.items() if share < self.level - margin]
        if not short:
            yield f"No coverage is further below {percent(self.level)} than chance allows."
            return
        yield f"The intervals for {listing(short)} miss the truth too often."
        if biased:
            yield "No standard error can mend a bias."
        elif options.cov:
            yield "Robust errors are right only in large samples, and only for what they allow for."
        else:
            yield 'Try cov="HC3" for unequal variances, or cov="HAC" for autocorrelation.'

    def _means_table(self, truth: Population) -> Iterator[Block]:
        if 0 < len(self.conditional_means) <= MOST_MEANS:
            [x] = truth.X
            start, slope = self.truth.get(INTERCEPT, 0), self.truth[x]
            rows = [
                list(map(number, (at, y, start + slope * at)))
                for at, y in self.conditional_means.items()
            ]
            yield Table([x, f"E({truth.response} | {x})", "Population line"], rows, "rrr")

    def _lines(self, truth: Population) -> Iterator[Figure]:
        if not truth.X or truth.groups:
            return
        x, *others = truth.X
        ends = [min(truth.X[x]), max(truth.X[x])]
        fixed = {INTERCEPT: 1.0} | {name: rounded(mean(truth.X[name])) for name in others}

        def line(b: dict[str, float], label: str, style: str) -> Curve:
            start = math.fsum(value * fixed[name] for name, value in b.items() if name != x)
            return Curve(ends, [start + b[x] * end for end in ends], label, style)

        layers: list[Layer] = [
            line(
                {name: b[i] for name, b in self.estimates.items()},
                "" if i else "Sample lines",
                "faint",
            )
            for i in range(min(LINES_DRAWN, self.samples))
        ]
        caption = (
            f"The first {len(layers)} samples."
            + f" Held at their means: {listing(others)}." * bool(others)
        )
        layers.append(line(truth.beta, "Population line", "accent"))
        if means := self.conditional_means:
            layers.append(Points(list(means), list(means.values()), "Conditional means"))
        yield Figure("Sample lines around the population line", x, truth.response, layers, caption)

    def _histogram(self, name: str) -> Figure:
        values, beta = self.estimates[name], self.truth[name]
        low, width = min(values), (max(values) - min(values)) / BINS or 1.0
        heights = [0] * BINS
        for value in values:
            heights[min(int((value - low) / width), BINS - 1)] += 1
        bars = Bars([low + i * width for i in range(BINS + 1)], heights, "Estimates")
        mark = Curve([beta, beta], [0, max(heights)], "Truth", "accent")
        return Figure(
            f"Estimates of the coefficient of {name}",
            f"Coefficient of {name}",
            "Samples",
            [bars, mark],
        )


def _conditional_means(table: Population) -> dict[float, float]:
    """With one regressor, the mean of y at each of its values."""
    groups: dict[float, list[float]] = {}
    if len(table.X) == 1:
        for x, y in zip(*table.X.values(), table.y):
            groups.setdefault(x, []).append(y)
    return {x: rounded(mean(groups[x])) for x in sorted(groups)}
