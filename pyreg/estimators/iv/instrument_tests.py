"""The three tests of a two-stage regression, each with any covariance.

Each regresses combinations of the sample's columns. The sums of those follow from the sample's
own, so only a robust covariance has to go through the rows again.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ...distributions import ChiSquared, FisherF
from ...errors import PyregError, SingularMatrixError
from ...exact import rounded
from ...fitting.estimates import Covariance, inference_of
from ...fitting.on_rows import RegressionOnRows
from ...fitting.on_sums import RegressionOnSums, independent_keys
from ...fitting.sums import SampleSums
from ...formula.sample import Blocks, Result, Sample
from ...guard_digits import working_digits
from ...inference import Outcome
from ...matrix import Matrix
from ...methods.instruments import (
    conditional_f,
    hansen_statistic,
    sargan_statistic,
    second_stage_sums,
)
from ...numeric.column import Column
from ...numeric.groups import GroupTotals
from ...numeric.kernels import combination
from ...numeric.pivots import to_decimal
from ...numeric.products import RESPONSE, Combination, Key, Products
from ...numeric.solver import decimals
from ...numeric.tolerances import ZERO_SHARE
from .two_stage import TwoStageRegression, factors_matrix

_RESIDUAL: Key = "residual"


class InstrumentTests:
    """A test that cannot be made raises a PyregError that says why.

    `dummies` counts the parameters that mark groups, whether they are absorbed or not.
    """

    def __init__(
        self,
        regression: TwoStageRegression,
        covariance: Covariance,
        blocks: Blocks,
        names: Mapping[Key, str],
        dummies: int,
    ) -> None:
        self._names = names
        self._regression, self._covariance, self._blocks = regression, covariance, blocks
        # Residuals sum to zero in each group, so in short groups nR² is too large to trust.
        self.has_short_groups = 10 * dummies > regression.n

    def first_stage(self, key: Key) -> Outcome:
        """That the excluded instruments do not matter to this endogenous regressor."""
        stage = self._regression.first_stages[key]
        return self._that_none_matter(stage, self._regression.excluded, self._blocks)

    def conditional_first_stage(self, key: Key) -> float:
        """The F of what they do for it, beyond what they do for the other endogenous ones."""
        main = self._regression
        others = [other for other in main.keys if other != key]
        on_others = TwoStageRegression(main.sums, others, main.instruments, response=key)
        f = self._that_none_matter(*self._residual_on_instruments(on_others)).statistic
        return float(conditional_f(f, len(main.excluded), len(main.first_stages)))

    def wu_hausman(self) -> Outcome:
        """Beside X, a first stage's residual adds the same column as its instruments' part does."""
        main = self._regression
        independent = independent_keys(main.sums, [*main.instruments, *main.first_stages])
        parts = self._instruments_parts(key for key in main.first_stages if key in independent)
        if not parts:
            raise PyregError(
                "The instruments give the endogenous regressors exactly, so two stages are just "
                "least squares, and there is no difference to test."
            )
        sums, blocks = self._with_columns(parts)
        if main.df_residual <= len(parts):
            raise PyregError("There are too few rows to add the first stage's residuals.")
        return self._that_none_matter(
            RegressionOnSums(sums, [*main.keys, *parts]), list(parts), blocks
        )

    def overidentification(self) -> Outcome:
        """Sargan's test or, if the covariance is robust, Hansen's."""
        main = self._regression
        spare = len(main.instruments) - len(main.keys)
        if not spare:
            raise PyregError(
                "There are just as many instruments as endogenous regressors, so the residuals are "
                "unrelated to them by construction. The test needs at least one more instrument."
            )
        if self._covariance.is_classical:
            left = self._residual_on_instruments(main)[0].residual_ss
            statistic = sargan_statistic(main.n, main.residual_ss, left)
        else:
            statistic = self._hansen(spare)
        return Outcome(rounded(statistic) if statistic > ZERO_SHARE else 0.0, ChiSquared(spare))

    def _hansen(self, count: int) -> Fraction:
        main = self._regression
        parts = self._instruments_parts(main.first_stages)
        sums, blocks = self._with_columns(parts)
        fitted_X = [key for key in main.keys if key not in main.first_stages] + list(parts)
        spare = independent_keys(sums, [*fitted_X, *main.excluded])[-count:]
        on_fitted_X = [RegressionOnSums(sums, fitted_X, response=z) for z in spare]
        filling = self._covariance.filling(partial(_SpareScores, main, on_fitted_X), blocks)
        matrix, clusters = filling.matrix, filling.covariance.cluster_count
        if 0 < clusters <= count:
            raise self._singular()
        if clusters:  # J has none of the G/(G − 1) that standard errors have
            matrix *= Fraction(clusters - 1, clusters)
        # As X̂'e = 0, r'e is just z'e.
        e = main.residual_combination
        totals = [Fraction(sum(c * main.products[z, key] for key, c in e.items())) for z in spare]
        try:
            with working_digits(main.digits):
                return Fraction(hansen_statistic(list(map(to_decimal, totals)), decimals(matrix)))
        except SingularMatrixError:
            raise self._singular() from None

    def _that_none_matter(
        self, regression: RegressionOnSums, keys: Sequence[Key], blocks: Blocks
    ) -> Outcome:
        if regression.is_exact:
            return Outcome(math.inf, FisherF(len(keys), regression.df_residual))
        names = [self._names.get(key, "a first stage's residual") for key in regression.keys]
        inference = inference_of(regression, names, self._covariance, blocks)
        outcome = inference.wald_test(
            Matrix([int(x == key) for x in regression.keys] for key in keys)
        )
        if outcome is None:
            raise self._singular()
        return outcome

    def _singular(self) -> PyregError:
        return PyregError(
            f"The covariance, {self._covariance.description}, is too nearly singular to judge so "
            "many instruments together. Use fewer instruments, or another covariance."
        )

    def _residual_on_instruments(
        self, two_stages: TwoStageRegression
    ) -> tuple[RegressionOnSums, Sequence[Key], Blocks]:
        """That regression, the keys of its excluded instruments, and its rows."""
        main = self._regression
        residual = {key: -b for key, b in zip(two_stages.keys, two_stages.b)}
        sums, blocks = self._with_columns(
            {_RESIDUAL: residual | {two_stages.response: Fraction(1)}}
        )
        return RegressionOnSums(sums, main.instruments, _RESIDUAL), main.excluded, blocks

    def _instruments_parts(self, endogenous: Iterable[Key]) -> dict[Key, Combination]:
        """For each of these regressors, what the excluded instruments contribute to its x̂."""
        main = self._regression
        fits = {key: main.first_stages[key].fitted_combination for key in endogenous}
        return {("fitted", key): {z: fit[z] for z in main.excluded} for key, fit in fits.items()}

    def _with_columns(self, added: Mapping[Key, Combination]) -> tuple[SampleSums, Blocks]:
        return _sums_with(self._regression.sums, added), _BlocksWith(self._blocks, added)


class _SpareScores(RegressionOnRows):
    """The scores of Hansen's test: the two stages' residuals, times each spare instrument's r."""

    def __init__(
        self, two_stages: RegressionOnSums, on_fitted_X: Sequence[RegressionOnSums], sample: Sample
    ) -> None:
        super().__init__(two_stages, sample)
        self.score_columns = [RegressionOnRows(spare, sample).residuals for spare in on_fitted_X]


def _sums_with(sums: SampleSums, added: Mapping[Key, Combination]) -> SampleSums:
    """The sums as they would be if the sample had these combinations as further columns."""
    raw = sums.products
    columns = {key: {key: Fraction(1)} for key in raw.keys} | dict(added)
    old_keys = [*raw.keys, RESPONSE]
    Pi = factors_matrix(columns.values(), old_keys)
    products = Products(list(columns), second_stage_sums(raw.sums(old_keys), Pi), raw.rounding)
    totals = sums.totals
    if totals is not None:
        more = _combined(added, totals.columns.__getitem__)
        totals = GroupTotals(list(totals.index), totals.columns | more)
    return SampleSums(products, factors=sums.factors, totals=totals)


class _BlocksWith(NamedTuple):
    """The same for the rows."""

    blocks: Blocks
    added: Mapping[Key, Combination]

    def each_block(self, job: Callable[[Sample], Result]) -> Iterable[Result]:
        return self.blocks.each_block(partial(_on_wider_sample, job, self.added))

    def whole(self) -> Sample:
        return _widened(self.blocks.whole(), self.added)


def _on_wider_sample(
    job: Callable[[Sample], Result], added: Mapping[Key, Combination], sample: Sample
) -> Result:
    return job(_widened(sample, added))


def _widened(sample: Sample, added: Mapping[Key, Combination]) -> Sample:
    return sample.with_regressors(_combined(added, sample.column))


def _combined(
    combinations: Mapping[Key, Combination], column: Callable[[Key], Column]
) -> dict[Key, Column]:
    return {
        key: combination(list(map(column, parts)), list(parts.values()))
        for key, parts in combinations.items()
    }
