"""What a simulation with an endogenous regressor shows: least squares beside two stages.

With one instrument the estimate is a ratio, Cov(z, y) / Cov(z, x), whose bottom can fall near
zero. Its tails are then so heavy that it has no mean and no variance, and an average over the
samples never settles. So both estimators are judged by medians and quartiles.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..descriptive import quantile
from ..errors import counted, shorten
from ..exact import rounded
from ..fitting.estimates import ByTerm
from ..methods.instruments import WEAK_BELOW
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from .draws import chance_in_a_share, covered_too_seldom, histogram
from .trials import Trials

_TAIL_NOT_DRAWN = 0.025


class Performance(NamedTuple):
    """How one estimator did. Each field maps terms to numbers, and `bias` is that of the median."""

    estimates: ByTerm[list[float]]
    median: ByTerm[float]
    bias: ByTerm[float]
    quartiles: ByTerm[tuple[float, float]]
    coverage: ByTerm[float]


class SideBySide(Lesson):
    """`ols` and `iv` had the same samples. `first_stage_f` is the median over them."""

    def __init__(
        self,
        endogenous: str,
        by_ols: Trials,
        by_iv: Trials,
        first_stage_f: Sequence[float],
        level: float,
        story: str,
    ) -> None:
        self.n, self.samples, self.level = by_iv.n, by_iv.count, level
        self.endogenous, self.truth = endogenous, ByTerm(by_iv.truth, by_iv.truth.values())
        self.ols, self.iv = _summarised(by_ols, level), _summarised(by_iv, level)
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
                f"quartiles. Coverage is the share of {percent(level)} intervals that hold the "
                f"truth. Standard errors: {by_iv.covariance.description}."
            ),
            Paragraph(" ".join([*self._on_bias(), *self._on_strength()])),
            *self._histograms(),
        ]

    def _table(self) -> Table:
        header = ["", "By", "Truth", "Median", "Bias", "Quartile 1", "Quartile 3", "Coverage"]
        rows = [
            [
                x,
                label,
                number(truth, 4),
                number(estimator.median[x], 4),
                number(estimator.bias[x], 2),
                *(number(quartile, 4) for quartile in estimator.quartiles[x]),
                f"{estimator.coverage[x]:.1%}",
            ]
            for x, truth in self.truth.items()
            for label, estimator in self._estimators.items()
        ]
        return Table(header, rows, "llrrrrrr")

    def _on_bias(self) -> Iterator[str]:
        """Without bias, half of the estimates lie above the truth."""
        x, truth = self.endogenous, self.truth[self.endogenous]
        for label, estimator in self._estimators.items():
            above = sum(b > truth for b in estimator.estimates[x]) / self.samples
            is_biased = abs(above - 0.5) > chance_in_a_share(0.5, self.samples)
            verdict = "is biased" if is_biased else "shows no bias"
            yield f"{label} {verdict} for {shorten(x)}: {above:.0%} of its estimates are too high."
            if x in covered_too_seldom(estimator.coverage, self.level, self.samples):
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
            title = f"{label} estimates of the coefficient of {x}"
            yield histogram(title, x, estimator.estimates[x], self.truth[x], low, high)


def _summarised(trials: Trials, level: float) -> Performance:
    names, estimates = list(trials.truth), list(trials.estimates.values())
    median = ByTerm(names, (_quantile(b, 0.5) for b in estimates))
    return Performance(
        estimates=ByTerm(names, estimates),
        median=median,
        bias=ByTerm(names, (median[x] - trials.truth[x] for x in names)),
        quartiles=ByTerm(names, ((_quantile(b, 0.25), _quantile(b, 0.75)) for b in estimates)),
        coverage=trials.coverage(level),
    )


def _quantile(values: Sequence[float], share: float) -> float:
    return rounded(quantile(sorted(values), share))  # floats sort far quicker than Fractions
