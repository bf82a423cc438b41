"""Iteratively reweighted least squares at work: the climb to the top of a likelihood."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import mul
from typing import NamedTuple

from ..errors import ConvergenceError
from ..matrix import Vector
from ..methods.families import Family, Floats
from ..methods.likelihood import log_likelihood, null_index, working_response
from ..numeric.column import Column
from ..numeric.products import ONE
from ..numeric.tolerances import (
    LEAST_WEIGHT,
    LIKELIHOOD_ROUNDING,
    LONGEST_WORKING_RESIDUAL,
    NEGLIGIBLE_LEVERAGE,
    SAFE_STEP,
    SETTLED_STEP,
)
from .fitted import FittedSample
from .linear import Regression
from .sample import Sample
from .sums import SampleSums

MOST_STEPS = 200
_USUAL_STEPS = 10  # a climb that takes more is stopped to see that there is a top


class NoConvergence(ConvergenceError):
    def __init__(self) -> None:
        super().__init__(f"The likelihood was still rising after {MOST_STEPS} steps.")


class FlatTop(ConvergenceError):
    """Some coefficients rest only on `rows`, which are predicted too surely to weigh anything."""

    def __init__(self, rows: Sequence[int]) -> None:
        super().__init__("The top of the likelihood is too flat to be found.")
        self.rows = rows


class Step(NamedTuple):
    """A weighted regression's b, and the index that it led to: a `share` of the way to Xb."""

    b: Vector
    indices: Floats
    share: float
    size: float  # the largest move of any row's index


class Likelihood:
    """That of a sample under a family, as a function of the index. X must have full rank."""

    def __init__(self, family: Family, sample: Sample) -> None:
        self.family, self.sample = family, sample
        self.y = sample.y.floats()
        self.weights = None if sample.weights is None else sample.weights.floats()

    def at(self, index: Floats) -> float:
        try:
            return log_likelihood(self.family, self.y, index, self.weights)
        except OverflowError:  # the sum is below the range of floats
            return -math.inf

    @cached_property
    def start(self) -> Floats:
        """An index that the model can give: the null model's, if it has an intercept."""
        if ONE in self.sample.X or self.sample.absorbed:
            return null_index(self.family, self.y, self.weights)
        return [0.0] * self.sample.n

    def steps(self) -> Iterator[Step]:
        """Newton's, each halved for as long as it would lower the likelihood."""
        index, height = self.start, None
        for _ in range(MOST_STEPS):
            rows = self.regression_at(index, *self.family.scores_and_curvatures(self.y, index))
            target, share = rows.fitted.floats(), 1.0
            size, new_height = _step_size(index, target), None
            while size * share > SAFE_STEP:
                height = self.at(index) if height is None else height
                new_height = self.at(target)
                if new_height >= height - LIKELIHOOD_ROUNDING * abs(height):
                    break
                target, share = [(a + b) / 2 for a, b in zip(index, target)], share / 2
                new_height = None
            index, height = target, new_height
            yield Step(rows.regression.b, index, share, size)
            if size < SETTLED_STEP:
                return

    def top(self) -> Top:
        """Raises `Separation`, `FlatTop` or `NoConvergence` if there is none to be found.

        Under separation some row's index moves on at every step, by about its r/w. So a climb that
        settles quickly has shown that there is a top, and most data need no other check.
        """
        for count, step in enumerate(self.steps(), 1):
            if step.size < SETTLED_STEP:
                return self._top_at(step.indices, count)
            if count == _USUAL_STEPS:
                self._require_overlap()
        raise NoConvergence

    def _top_at(self, index: Floats, steps: int) -> Top:
        scores, information = self.family.scores_and_information(self.y, index)
        rows = self.regression_at(index, scores, information)
        if flat := _rows_leaned_on(rows, information):
            self._require_overlap()
            raise FlatTop(flat)
        return Top(self, index, rows, steps)

    def regression_at(self, index: Floats, scores: Floats, curvatures: Floats) -> FittedSample:
        """That of z on X. Raising a tiny weight leaves wz − wη = r, and so the top, as it is."""
        least = LEAST_WEIGHT * max(curvatures)
        w = [
            max(curvature, least, abs(score) / LONGEST_WORKING_RESIDUAL)
            for score, curvature in zip(scores, curvatures)
        ]
        z = working_response(index, scores, w)
        if self.weights is not None:
            w = list(map(mul, w, self.weights))
        X = {key: x.as_exact() for key, x in self.sample.X.items()}
        working = self.sample._replace(y=Column.from_floats(z), X=X, weights=Column.from_floats(w))
        return FittedSample(Regression(SampleSums.of(working), list(X)), working)

    def _require_overlap(self) -> None:
        from .separation import Separation, SeparationSearch

        search = SeparationSearch(self.sample, list(map(self.family.best_direction, self.y)))
        if search.combination(list(search.columns)):
            raise Separation(search)


class Top(NamedTuple):
    """The index at the maximum, and the regression there that is weighted by the information.

    That regression returns b itself. Its bread is Var(b), and its scores are the likelihood's.
    """

    likelihood: Likelihood
    indices: Floats
    rows: FittedSample
    steps: int


def _step_size(old: Floats, new: Floats) -> float:
    """The largest move of any index. A large index has few decimals, so its move is a share."""
    return max(abs(after - before) / (1 + abs(before) / 100) for before, after in zip(old, new))


def _rows_leaned_on(rows: FittedSample, information: Floats) -> list[int]:
    """Those whose weight had to be raised from next to nothing, and which still bear on b."""
    least = LEAST_WEIGHT * max(information)
    if min(information) >= least:
        return []
    pairs = enumerate(zip(information, rows.unrounded_leverages.floats()))
    return [row for row, (w, h) in pairs if w < least and h > NEGLIGIBLE_LEVERAGE]
