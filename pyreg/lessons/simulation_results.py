"""What a simulation shows: bias, spread and coverage, with a verdict on each.

With an endogenous regressor it sets least squares beside two stages. With one instrument their
estimate is a ratio, Cov(z, y) / Cov(z, x), whose bottom can fall near zero. Its tails are then so
heavy that it has no mean and no variance, and an average over the samples never settles. So there
both estimators are judged by medians and quartiles.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..descriptive import quantile
from ..errors import counted, listing, shorten
from ..exact import rounded
from ..explore.drawing import bin_edges, histogram
from ..explore.sample_statistics import stdev_of
from ..fitting.estimates import ByTerm, Covariance
from ..fitting.on_rows import RegressionOnRows
from ..formula.coding import INTERCEPT
from ..inference import critical_t
from ..methods.instruments import WEAK_BELOW
from ..numeric.column import column_of
from ..output.document import Block, Heading, Paragraph, Table
from ..output.figure import Curve, Figure, Layer, Points
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .simulated_samples import Chance, Population

_MOST_HISTOGRAMS, _MOST_LINES, _BINS = 3, 40, 25
_TAIL_NOT_DRAWN = 0.025


class Plan(NamedTuple):
    """What every kind of simulation needs to know."""

    samples: int
    covariance: Covariance
    level: float
    chance: Chance


class Trials:
    """One estimator's coefficients and standard errors, by term, in each sample so far."""

    def __init__(self, population: Population, plan: Plan) -> None:
        self.truth, self.covariance, self.level = population.truth, plan.covariance, plan.level
        self.estimates = ByTerm(self.truth, (list[float]() for _ in self.truth))
        self.standard_errors = ByTerm(self.truth, (list[float]() for _ in self.truth))
        self.count, self.skipped, self.n, self.df = 0, 0, 0, math.inf

    def add(self, rows: RegressionOnRows) -> None:
        inference = rows.inference(self.covariance, list(self.truth))
        for name in self.truth:
            self.estimates[name].append(inference.coef[name])
            self.standard_errors[name].append(inference.se[name])
        self.count += 1
        # These are the same in every sample. The covariance now has Newey-West's lags filled in.
        self.n, self.df, self.covariance = rows.sample.n, inference.df, inference.covariance

    def coverage(self) -> ByTerm[float]:
        """The share of the intervals that hold the truth."""
        c, shares = float(critical_t(self.df, self.level)), []
        for name, beta in self.truth.items():
            pairs = zip(self.estimates[name], self.standard_errors[name])
            shares.append(sum(abs(b - beta) <= c * se for b, se in pairs) / self.count)
        return ByTerm(self.truth, shares)

    def about_coverage(self) -> str:
        return (
            f"Coverage is the share of {percent(self.level)} intervals that hold the truth. "
            f"Standard errors: {self.covariance.description}."
        )


class Simulation(Lesson):
    """Most attributes map terms to numbers; `estimates` maps each to its value in every sample."""

    def __init__(self, population: Population, trials: Trials, story: str, is_table: bool) -> None:
        self.n, self.samples, self.skipped = trials.n, trials.count, trials.skipped
        self.level, self.truth, self.estimates = trials.level, trials.truth, trials.estimates
        names = list(self.truth)
        self.mean = ByTerm(names, map(_mean, self.estimates.values()))
        self.bias = ByTerm(names, (self.mean[x] - self.truth[x] for x in names))
        self.sd = ByTerm(names, (stdev_of(column_of(b)) for b in self.estimates.values()))
        self.bias_error = ByTerm(names, (sd / math.sqrt(self.samples) for sd in self.sd.values()))
        self.mean_se = ByTerm(names, map(_mean, trials.standard_errors.values()))
        self.coverage = trials.coverage()
        self.conditional_means = _conditional_means(population) if is_table else {}
        if self.skipped:
            story += f" Another {self.skipped:,} could not be fitted, and are left out."
        self._blocks = [
            Heading(f"{counted(self.samples, 'sample')} of {self.n:,} rows"),
            Paragraph(story),
            self._table(),
            Paragraph(
                "Spread is the standard deviation of the estimates, and the mean standard error "
                f"should match it. {trials.about_coverage()}"
            ),
            Paragraph(" ".join(self._verdicts(trials.covariance.is_classical, is_table))),
            *_sample_lines(population, self.estimates, self.conditional_means),
        ]
        for x in list(population.regressors or names)[:_MOST_HISTOGRAMS]:
            b = self.estimates[x]
            self._blocks.append(_histogram("Estimates", x, b, self.truth[x], min(b), max(b)))

    def _table(self) -> Table:
        header = ["", "Truth", "Mean", "Bias", "Sim. error", "Spread", "Mean se", "Coverage"]
        columns = self.truth, self.mean, self.bias, self.bias_error, self.sd, self.mean_se
        digits = 4, 4, 2, 2, 3, 3
        rows = [
            [x, *map(number, [column[x] for column in columns], digits), f"{coverage:.1%}"]
            for x, coverage in self.coverage.items()
        ]
        return Table(header, rows)

    def _verdicts(self, is_classical: bool, is_table: bool) -> Iterator[str]:
        biased = [x for x, bias in self.bias.items() if abs(bias) > 3 * self.bias_error[x]]
        if biased:
            yield f"There is bias in {listing(biased)}: more than three simulation errors."
            if is_table:
                yield "Small samples are biased where the conditional means stray from the line."
        else:
            yield "No bias shows: each is within three simulation errors of zero."
        lowest = self.level - _chance_in_a_share(self.level, self.samples)
        short = [name for name, share in self.coverage.items() if share < lowest]
        if not short:
            yield f"No coverage is further below {percent(self.level)} than chance allows."
            return
        yield f"The intervals for {listing(short)} miss the truth too often."
        if biased:
            yield "No standard error can mend a bias."
        elif is_classical:
            yield 'Try cov="HC3" for unequal variances, or cov="HAC" for autocorrelation.'
        else:
            yield "Robust errors are right only in large samples, and only for what they allow for."


def _chance_in_a_share(share: float, samples: int) -> float:
    """Three simulation errors of a share of the samples: as far as luck alone may move it."""
    return 3 * math.sqrt(share * (1 - share) / samples)


def _conditional_means(table: Population) -> dict[float, float]:
    """With one regressor, the mean of y at each of its values."""
    if len(table.regressors) != 1:
        return {}
    [x] = table.regressors.values()
    values = x.numerators if x.denominator == 1 else x.floats()
    y_at: dict[float, list[float]] = {}
    for value, y in zip(values, table.rows.y.floats()):
        y_at.setdefault(value, []).append(y)
    return {value: _mean(y_at[value]) for value in sorted(y_at)}


def _mean(values: Sequence[float]) -> float:
    return rounded(column_of(values).mean())


def _sample_lines(
    population: Population,
    estimates: Mapping[str, Sequence[float]],
    conditional_means: Mapping[float, float],
) -> Iterator[Figure]:
    """Against the first regressor. With absorbed effects there is no one line, and no figure."""
    regressors, rows = population.regressors, population.rows
    if not regressors or rows.absorbed:
        return
    x, *others = regressors
    values = regressors[x].floats()
    ends = [min(values), max(values)]
    held_at = {name: rounded(regressors[name].mean()) for name in others}
    held_at[INTERCEPT] = 1.0

    def line(b: Mapping[str, float], label: str, style: str) -> Curve:
        start = math.fsum(value * held_at[name] for name, value in b.items() if name != x)
        return Curve(ends, [start + b[x] * end for end in ends], label, style)

    layers: list[Layer] = []
    for sample in range(min(_MOST_LINES, len(estimates[x]))):
        b = {name: values[sample] for name, values in estimates.items()}
        layers.append(line(b, "Sample lines" if sample == 0 else "", "faint"))
    caption = f"The first {len(layers)} samples."
    if others:
        caption += f" Held at their means: {listing(others)}."
    layers.append(line(population.truth, "Population line", "accent"))
    if conditional_means:
        xs, ys = zip(*conditional_means.items())
        layers.append(Points(xs, ys, "Conditional means"))
    yield Figure("Sample lines around the population line", x, population.response, layers, caption)


def _histogram(
    what: str, name: str, estimates: Sequence[float], truth: float, low: float, high: float
) -> Figure:
    """Of the estimates that lie from `low` to `high`. The caption counts any others."""
    inside = [value for value in estimates if low <= value <= high]
    bars = histogram(inside, bin_edges([low, high], _BINS), "Estimates")
    mark = Curve([truth, truth], [0, max(bars.heights)], "Truth", "accent")
    outside = len(estimates) - len(inside)
    caption = f"Beyond the axis: {counted(outside, 'estimate')}." if outside else ""
    title = f"{what} of the coefficient of {name}"
    return Figure(title, f"Coefficient of {name}", "Samples", [bars, mark], caption)


class Performance(NamedTuple):
    """How one estimator did. Each field maps terms to numbers, and `bias` is that of the median."""

    estimates: ByTerm[list[float]]
    median: ByTerm[float]
    bias: ByTerm[float]
    quartiles: ByTerm[tuple[float, float]]
    coverage: ByTerm[float]

    @staticmethod
    def of(trials: Trials) -> Performance:
        names, estimates = list(trials.truth), trials.estimates.values()
        median = ByTerm(names, (_quantile(b, 0.5) for b in estimates))
        bias = ByTerm(names, (median[x] - trials.truth[x] for x in names))
        quartiles = ByTerm(names, ((_quantile(b, 0.25), _quantile(b, 0.75)) for b in estimates))
        return Performance(trials.estimates, median, bias, quartiles, trials.coverage())


class SideBySide(Lesson):
    """`ols` and `iv` had the same samples. `first_stage_f` is the median over them."""

    def __init__(
        self, endogenous: str, by_ols: Trials, by_iv: Trials, first_stage_f: list[float], story: str
    ) -> None:
        self.n, self.samples, self.level = by_iv.n, by_iv.count, by_iv.level
        self.endogenous, self.truth = endogenous, by_iv.truth
        self.ols, self.iv = Performance.of(by_ols), Performance.of(by_iv)
        self.first_stage_f = _quantile(first_stage_f, 0.5)
        self.share_weak = sum(f < WEAK_BELOW for f in first_stage_f) / self.samples
        self._estimators = {"OLS": self.ols, "IV": self.iv}
        self._blocks = [
            Heading(f"OLS and IV in {counted(self.samples, 'sample')} of {self.n:,} rows"),
            Paragraph(story),
            self._table(),
            Paragraph(
                "A few samples give IV wild estimates; with no instrument to spare it has no mean. "
                "So bias is that of the median, and half of the estimates lie between the "
                f"quartiles. {by_iv.about_coverage()}"
            ),
            Paragraph(" ".join([*self._on_bias(), *self._on_strength()])),
            *self._histograms(),
        ]

    def _table(self) -> Table:
        header = ["", "By", "Truth", "Median", "Bias", "Quartile 1", "Quartile 3", "Coverage"]
        rows, digits = [], (4, 4, 2, 4, 4)
        for x, truth in self.truth.items():
            for label, by in self._estimators.items():
                figures = map(number, [truth, by.median[x], by.bias[x], *by.quartiles[x]], digits)
                rows.append([x, label, *figures, f"{by.coverage[x]:.1%}"])
        return Table(header, rows, "llrrrrrr")

    def _on_bias(self) -> Iterator[str]:
        """Without bias, half of the estimates lie above the truth."""
        x, truth = self.endogenous, self.truth[self.endogenous]
        for label, estimator in self._estimators.items():
            above = sum(b > truth for b in estimator.estimates[x]) / self.samples
            is_biased = abs(above - 0.5) > _chance_in_a_share(0.5, self.samples)
            verdict = "is biased" if is_biased else "shows no bias"
            yield f"{label} {verdict} for {shorten(x)}: {above:.0%} of its estimates are too high."
            if estimator.coverage[x] < self.level - _chance_in_a_share(self.level, self.samples):
                yield "Its intervals miss the truth too often."

    def _on_strength(self) -> Iterator[str]:
        yield (
            f"The median first-stage F is {number(self.first_stage_f, 3)}, and it is below "
            f"{WEAK_BELOW} in {self.share_weak:.0%} of the samples."
        )
        if self.first_stage_f < WEAK_BELOW:
            yield (
                "So the instruments are weak, which spreads IV widely, draws it towards OLS and "
                "makes its intervals unreliable."
            )
        else:
            yield "The price of IV is a wider spread, which grows as the instruments weaken."

    def _histograms(self) -> Iterator[Block]:
        """On one scale, which leaves out the far tails."""
        x, both = self.endogenous, self._estimators
        low = min(_quantile(by.estimates[x], _TAIL_NOT_DRAWN) for by in both.values())
        high = max(_quantile(by.estimates[x], 1 - _TAIL_NOT_DRAWN) for by in both.values())
        for label, estimator in both.items():
            b = estimator.estimates[x]
            yield _histogram(f"{label} estimates", x, b, self.truth[x], low, high)


def _quantile(values: Sequence[float], share: float) -> float:
    return rounded(quantile(sorted(values), share))  # floats sort far quicker than Fractions
