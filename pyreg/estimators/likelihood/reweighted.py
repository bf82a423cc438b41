"""Iteratively reweighted least squares at work: the climb to the top of a likelihood.

A step need only point uphill, since the next one mends its errors. So the steps are taken in floats
where those will do. The regression at the top, which gives b and its variance, is always exact.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import add, mul, sub
from typing import NamedTuple

from ...errors import ConvergenceError
from ...fitting.on_rows import RegressionOnRows
from ...fitting.on_sums import RegressionOnSums
from ...fitting.sums import SampleSums
from ...formula.sample import Sample
from ...matrix import Vector
from ...methods.families import Binary, Family, Floats
from ...methods.likelihood import first_guess, log_likelihood, null_index, working_residuals
from ...numeric.column import Column
from ...numeric.products import ONE, RESPONSE, Key
from ...numeric.rough import RoughDesign
from ...numeric.tolerances import (
    LEAST_WEIGHT,
    LIKELIHOOD_ROUNDING,
    LONGEST_WORKING_RESIDUAL,
    MOST_FLATNESS,
    SAFE_STEP,
    SETTLED_STEP,
)

MOST_STEPS = 300  # enough to bring a weight down to the least, by a factor of e each time
_USUAL_STEPS = 10  # a climb that takes more is stopped to see that there is a top
_MOST_ROUGH_STEPS = 30  # after which rounding may be what keeps it from settling
_WILD_INDEX = 15  # a first guess that is this sure of some row is worse than none


class NoConvergence(ConvergenceError):
    """The top was not reached. The likelihood is all but flat in the coefficients of `flat`."""

    def __init__(self, flat: Sequence[Key]) -> None:
        super().__init__("The maximum of the likelihood was not reached.")
        self.flat = flat


class KnownVarianceRegression(RegressionOnSums):
    """The family gives the variance, so a table of counts may have a parameter for each cell."""

    spare_rows = 0


class Iterate(NamedTuple):
    """Coefficients and the index that they give each row, or a change in both."""

    b: Vector
    indices: Floats

    def plus(self, move: Iterate) -> Iterate:
        return Iterate(list(map(add, self.b, move.b)), list(map(add, self.indices, move.indices)))

    def halved(self) -> Iterate:
        return Iterate([value / 2 for value in self.b], [value / 2 for value in self.indices])


class Step(NamedTuple):
    point: Iterate  # where it led
    share: float  # of Newton's step that was taken


class Top(NamedTuple):
    """The index at the maximum, and the regression there that is weighted by the information.

    That regression returns b itself. Its bread is Var(b), and its scores are the likelihood's.
    """

    likelihood: Likelihood
    indices: Floats
    rows: RegressionOnRows
    steps: int


class Likelihood:
    """That of a sample under a family. `linear` is least squares on the same columns."""

    def __init__(self, family: Family, sample: Sample, linear: RegressionOnSums) -> None:
        self.family, self.sample, self.linear = family, sample, linear
        self.y = sample.y.floats()
        self.weights = None if sample.weights is None else sample.weights.floats()

    def at(self, index: Floats) -> float:
        try:
            return log_likelihood(self.family, self.y, index, self.weights)
        except OverflowError:  # the sum is below the range of floats
            return -math.inf

    def top(self) -> Top:
        """Raises `Separation` or `NoConvergence` if there is none to be found.

        Under separation some row's index moves on at every step, by r/w or more. So a climb that
        settles quickly has shown that there is a top, and most data need no other check.
        """
        for count, step in enumerate(self.steps()):
            index = step.point.indices
            if count == _USUAL_STEPS:
                self._require_overlap()
        scores, information = self.family.scores_and_information(self.y, index)
        e, w = self._residuals_and_weights(scores, information)
        rows = self._regression(index, e, w)
        flat = self._flat_coefficients(rows.regression)
        if flat or count == MOST_STEPS:
            self._require_overlap()
            raise NoConvergence(flat)
        return Top(self, index, rows, count)

    def steps(self) -> Iterator[Step]:
        """The start, and then Newton's steps until one moves no index, or there are too many."""
        rough = None if self.sample.absorbed else RoughDesign(self.sample.X.values())
        point = self._start(rough)
        yield Step(point, 1.0)
        for count in range(MOST_STEPS):
            scores, curvatures = self.family.scores_and_curvatures(self.y, point.indices)
            e, w = self._residuals_and_weights(scores, curvatures)
            fit = rough.fit(e, w) if rough and count < _MOST_ROUGH_STEPS else None
            if fit is None:
                rough = None
            move = Iterate(*fit) if fit else self._exact_move(point, e, w)
            size = _size(move, point)
            step = self._uphill(point, move, size)
            yield step
            if size < SETTLED_STEP:
                return
            point = step.point

    def _start(self, rough: RoughDesign | None) -> Iterate:
        """A guess from least squares if that is sensible, and otherwise the null model."""
        linear, zeros = self.linear, [0] * len(self.sample.X)
        if not linear.is_centred:
            return Iterate(zeros, [0.0] * self.sample.n)
        constant: Vector = linear.constant or zeros  # the b that adds 1 to every index
        if rough and isinstance(self.family, Binary) and linear.r2 < 1:
            share = linear.products[ONE, RESPONSE] / linear.products.total_weight
            shift, stretch = first_guess(self.family, float(share), linear.r2)
            b = [shift * c + stretch * slope for c, slope in zip(constant, linear.b)]
            index = rough.combination(b)
            if index and max(map(abs, index)) < _WILD_INDEX:
                return Iterate(b, index)
        index = null_index(self.family, self.y, self.weights)
        return Iterate([index[0] * c for c in constant], index)

    def _exact_move(self, point: Iterate, e: Floats, w: Floats) -> Iterate:
        """Fitting η + e, and not e, also undoes any rounding that has taken η away from Xb."""
        rows = self._regression(point.indices, e, w)
        b, index = rows.regression.b, rows.fitted.floats()
        return Iterate(list(map(sub, b, point.b)), list(map(sub, index, point.indices)))

    def _uphill(self, point: Iterate, move: Iterate, size: float) -> Step:
        """A long move is halved for as long as it would lower the likelihood."""
        share = 1.0
        if size > SAFE_STEP:
            height = self.at(point.indices)
            lowest = height - LIKELIHOOD_ROUNDING * abs(height)
            while size * share > SAFE_STEP and not self.at(point.plus(move).indices) >= lowest:
                move, share = move.halved(), share / 2
        return Step(point.plus(move), share)

    def _residuals_and_weights(self, scores: Floats, w: Floats) -> tuple[Floats, Floats]:
        """e and w. Raising a tiny weight leaves we = r, and so the top, as it is."""
        largest = max(w)
        if min(w) <= largest / LONGEST_WORKING_RESIDUAL:  # seldom, so most fits skip this pass
            least = LEAST_WEIGHT * largest
            w = [max(v, least, abs(r) / LONGEST_WORKING_RESIDUAL) for r, v in zip(scores, w)]
        e = working_residuals(scores, w)
        return e, w if self.weights is None else list(map(mul, w, self.weights))

    def _regression(self, index: Floats, e: Floats, w: Floats) -> RegressionOnRows:
        z = Column.from_floats(list(map(add, index, e)))
        X = {key: x.as_exact() for key, x in self.sample.X.items()}
        sample = self.sample._replace(y=z, X=X, weights=Column.from_floats(w))
        sums = SampleSums.of(sample, with_likelihood=False)
        return RegressionOnRows(KnownVarianceRegression(sums, list(X)), sample)

    def _flat_coefficients(self, weighted: RegressionOnSums) -> list[Key]:
        """Those that rest on rows whose weights are next to nothing, and may have been raised."""
        mean_weight = weighted.products.total_weight / self.linear.products.total_weight
        mine, plain = (fit.estimate.XtX_inverse.diagonal for fit in (weighted, self.linear))
        return [
            key
            for key, variance, usual in zip(weighted.keys, mine, plain)
            if Fraction(variance) * mean_weight > MOST_FLATNESS * Fraction(usual)
        ]

    def _require_overlap(self) -> None:
        from .separation import Separation, SeparationSearch

        search = SeparationSearch(self.sample, list(map(self.family.best_direction, self.y)))
        if search.combination(list(search.columns)):
            raise Separation(search)


def _size(move: Iterate, point: Iterate) -> float:
    """The largest move of any index. A huge index has few decimals, so its move is a share."""
    if max(map(abs, point.indices)) < 100:
        return max(map(abs, move.indices))
    pairs = zip(move.indices, point.indices)
    return max(abs(change) / max(1, abs(value) / 100) for change, value in pairs)
