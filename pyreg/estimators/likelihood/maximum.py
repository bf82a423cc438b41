"""Run the chapter's climb on a model's rows, or say in the user's names why it has no top.

The steps are taken in floats where those will do. The regression at the top, which gives b and its
variance, is always exact.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, count
from typing import Any

from ...errors import CollinearityError, ConvergenceError, PyregError, listing
from ...exact import rounded
from ...fitting.estimates import Covariance, Inference
from ...fitting.model import Model
from ...fitting.on_rows import RegressionOnRows
from ...fitting.on_sums import RegressionOnSums, SampleSums
from ...formula.sample import Sample
from ...matrix import Vector
from ...methods import likelihood as chapter
from ...methods.families import Binary, Family, Floats, Law
from ...methods.likelihood import Point, null_index
from ...numeric.column import Column, Variables
from ...numeric.products import ONE, RESPONSE
from ...numeric.rough import RoughDesign
from ...numeric.tolerances import INDEX_ROUNDING, MOST_FLATNESS
from .separation import require_mixed_levels, require_overlap

_MOST_STEPS = 300  # enough to bring a weight down to the least, by a factor of e each time
_USUAL_STEPS = 15  # a climb that takes more is stopped to see that there is a top
_MOST_ROUGH_STEPS = 30  # after which rounding may be what keeps it from settling
_LEVELS_PER_COLUMN = 10  # of further absorbed factors, above which sweeps beat an elimination
_WILD_INDEX = 15  # a first guess that is this sure of some row is worse than none


class _KnownVarianceRegression(RegressionOnSums):
    """The family gives the variance, so a table of counts may have a parameter for each cell."""

    spare_rows = 0


class Climb:
    """To the top of a likelihood: `indices` has each row's there, and `rows` the last regression.

    `linear` is least squares on the model's columns. `sample` has the rows that bear on b.
    """

    def __init__(self, law: Law, model: Model, linear: RegressionOnSums, sample: Sample) -> None:
        self.law, self.model, self.linear, self.sample = law, model, linear, sample
        self.X, self.y = list(sample.X.values()), sample.y.floats()
        self.weights = None if sample.weights is None else sample.weights.floats()
        path = self.path()
        self.indices, self.steps = path[-1].indices, len(path) - 1
        chapter.regression_at_top(
            law, self.X, self.y, self.indices, self.weights, sample.offset, self._exactly
        )
        self.rows = self._latest
        self._refuse_if_flat()

    def log_likelihood(self, index: Floats) -> float:
        return chapter.log_likelihood(self.law, self.y, index, self.weights)

    def path(self) -> list[Point]:
        """Under separation some row's index moves on at every step, by r/w or more.

        So a climb that settles quickly has shown that there is a top, and needs no other check.
        """
        others = [self.y] if self.weights is None else [self.y, self.weights]
        factors, steps = list(self.sample.absorbed.values()), count(1)
        in_floats = not factors or 0 < _LEVELS_PER_COLUMN * len(self.X) < self.linear.unreported
        rough = RoughDesign(self.X, others, factors) if in_floats else None

        def regress(X: Variables, y: Any, weights: Any = None) -> Any:
            nonlocal rough
            step = next(steps)
            fit: Any = rough and step <= _MOST_ROUGH_STEPS and rough.fit(y, weights)
            if not fit:
                rough, fit = None, self._exactly(X, y, weights)
            self._last_step: Vector = fit.b
            if step == _USUAL_STEPS:
                self._require_top()
            return fit

        try:
            return chapter.maximum_likelihood(
                self.law, self.X, self.y, self.weights, self._start(rough), _MOST_STEPS, regress
            ).path
        except OverflowError:
            raise PyregError(
                "The fit has left the range of floats. Look for extreme values, or measure the "
                "variables in other units."
            ) from None
        except ConvergenceError:
            self._refuse_if_flat()
            raise ConvergenceError(
                f"No convergence: the likelihood was still rising after {_MOST_STEPS} steps. Look "
                "for extreme values, and take logs of regressors that span many powers of ten."
            ) from None

    def _start(self, rough: RoughDesign | None) -> Point | None:
        raise NotImplementedError

    def _require_top(self) -> None:
        require_overlap(self.law, self.model, self.sample, self._last_step)

    def _refuse_if_flat(self) -> None:
        """No coefficient may rest on weights that are next to nothing, and may have been raised."""
        last, linear = self._latest.regression, self.linear
        mean_weight = last.products.total_weight / linear.products.total_weight
        mine, plain = (fit.estimate.XtX_inverse.diagonal for fit in (last, linear))
        flat = [
            name
            for name, variance, usual in zip(self.model.names, mine, plain)
            if Fraction(variance) * mean_weight > MOST_FLATNESS * Fraction(usual)
        ]
        if flat:
            self._require_top()
            raise ConvergenceError(
                f"No convergence: the likelihood is flat in {listing(flat)}. The data are all but "
                "separated: the only rows that bear on that are predicted with certainty. Look for "
                "extreme values, or drop a term."
            )

    def _exactly(self, X: Variables, y: Any, weights: Any = None) -> RegressionOnRows:
        """The regression on the sample's own X, beside its effects."""
        columns = {key: x.as_exact() for key, x in self.sample.X.items()}
        z, w = y if isinstance(y, Column) else Column.from_floats(y), Column.from_floats(weights)
        sample = self.sample._replace(y=z, X=columns, weights=w)
        try:
            with self.model.refusals_by_name():
                sums = SampleSums.of(sample, with_likelihood=False)
                regression = _KnownVarianceRegression(sums, list(columns))
        except CollinearityError as problem:
            if not sample.absorbed or sample.n == self.linear.n:
                raise
            raise CollinearityError(
                "Groups whose counts are all 0 have no bearing on the slopes. "
                f"In the others: {problem}"
            ) from None
        self._latest = RegressionOnRows(regression, sample)
        return self._latest


class Top(Climb):
    """That of a family's likelihood."""

    law: Family

    def __init__(self, family: Family, model: Model) -> None:
        # Least squares refuses collinearity, which does not depend on the weights. With a parameter
        # for each row, zeros and ones are always separated, and a lack of rows says more.
        is_binary = isinstance(family, Binary) and model.sample.y.is_dummy()
        kind = RegressionOnSums if is_binary else _KnownVarianceRegression
        with model.refusals_by_name():
            linear = kind(model.sums, model.keys)
        require_mixed_levels(family, model)
        sample = model.sample
        if sample.absorbed:
            sample = sample.take(rows_with_finite_effects(sample, sample))
        super().__init__(family, model, linear, sample)

    def _start(self, rough: RoughDesign | None) -> Point | None:
        """The null model or, for zeros and ones, a guess that saves a step or two.

        The guess is least squares, stretched and shifted into Fisher's discriminant. That estimates
        a logit if the regressors are normal among the ones and the zeros, and is usually near it.
        """
        linear, family, exposure = self.linear, self.law, self.sample.exposure
        if not linear.is_centred:
            return Point([0.0] * len(self.X), exposure.logs()) if exposure else None
        constant: Vector = linear.constant or [0] * len(self.X)  # adds 1 to every index
        null = null_index(family, self.sample.y, self.sample.weights, exposure)
        if rough and isinstance(family, Binary) and linear.r2 < 1:
            share = float(linear.products[ONE, RESPONSE] / linear.products.total_weight)
            stretch = 1 / (family.mean_derivatives(null[0])[0] * (1 - linear.r2))
            midpoint = share + linear.r2 * (1 / 2 - share)  # of ŷ's means among ones and zeros
            shift = null[0] - stretch * midpoint
            b = [shift * c + stretch * rounded(slope) for c, slope in zip(constant, linear.b)]
            if (guess := rough.times(b)) and max(map(abs, index := guess.floats())) < _WILD_INDEX:
                return Point(b, index)
        intercept = null[0] - (exposure.logs()[0] if exposure else 0)
        return Point([intercept * c for c in constant], null)

    def inference(self, covariance: Covariance) -> Inference:
        """V is the last regression's bread, or a sandwich of it. The tests are normal and χ².

        A coefficient whose term moves no row's index by more than its rounding is zero.
        """
        last = self.rows.regression
        b = [
            value if abs(value) * x.largest() >= INDEX_ROUNDING else Fraction(0)
            for x, value in zip(self.X, last.b)
        ]
        bread = last.estimate.XtX_inverse
        classical = Inference(self.model.names, b, bread, math.inf, 2 * last.digits)
        return covariance.applied_to(classical, last, self.rows.sample)


def rows_with_finite_effects(sample: Sample, levels_from: Sample) -> Sequence[int]:
    """The rows that lie in no absorbed group whose counts in `levels_from` are all zero.

    Such a group's effect is −∞ and its fit is perfect, whatever the slopes are.
    """
    rows: Sequence[int] = range(sample.n)
    for factor, labels in sample.absorbed.items():
        with_counts = set(compress(levels_from.absorbed[factor], levels_from.y.floats()))
        rows = [row for row in rows if labels[row] in with_counts]
    return rows
