"""Two-stage least squares on a sample's sums: the instruments chapter at work."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from ..exact import square_root
from ..matrix import Matrix
from ..methods.instruments import second_stage_sums, two_stage_estimate
from ..numeric.products import RESPONSE, Combination, Key, Products
from ..numeric.solver import Solved
from ..numeric.tolerances import EXACT, ZERO_SHARE, Rounding
from .linear import Regression
from .sums import SampleSums


class TwoStageRegression(Regression):
    """`instruments` names every column of Z. A regressor that is not among them is endogenous.

    `Dependence` is raised by a first stage if Z is collinear, and by the second if X̂ is.
    """

    minimises_squares = False

    def __init__(
        self,
        sums: SampleSums,
        keys: Sequence[Key],
        instruments: Sequence[Key],
        exactly: bool = False,
    ) -> None:
        self.instruments = tuple(instruments)
        self.first_stages = {
            key: Regression(sums, instruments, key, exactly)
            for key in keys
            if key not in instruments
        }
        super().__init__(sums, keys, RESPONSE, exactly)

    def in_fractions(self) -> TwoStageRegression:
        return TwoStageRegression(self.sums, self.keys, self.instruments, exactly=True)

    def _solved(self) -> Solved:
        Z = [key for key in self.all_keys if key not in self.keys] + list(self.instruments)
        fitted = [self._first_stage_fit(key) for key in self.all_keys]
        Pi = Matrix([combination.get(z, 0) for combination in fitted] for z in Z)
        sums = second_stage_sums(self.products.sums(Z), Pi)
        second = self.solve(Products(self.all_keys, sums, {}, self._raw_sums()), self.all_keys)
        y_on_X = self.products.sums(self.all_keys)
        if self.exactly:
            return second._replace(estimate=two_stage_estimate(second.estimate, y_on_X))
        # X̂ is known only to the first stages' digits, so what should be zero is merely tiny.
        negligible = ZERO_SHARE * square_root(sums.yty)
        b = [
            value if value**2 > negligible**2 * Fraction(variance) else Fraction(0)
            for value, variance in zip(second.estimate.b, second.estimate.XtX_inverse.diagonal)
        ]
        estimate = two_stage_estimate(second.estimate._replace(b=b), y_on_X)
        residual = dict(zip(self.all_keys, b)) | {RESPONSE: Fraction(-1)}
        if estimate.residual_ss <= (self.products.input_rounding(residual) + negligible) ** 2:
            estimate = estimate._replace(residual_ss=Fraction(0))
        return second._replace(estimate=estimate)

    def _first_stage_fit(self, key: Key) -> Combination:
        """x̂ as a combination of the instruments. An exogenous column is its own fit."""
        if key in self.first_stages:
            return self.first_stages[key].fitted_combination
        return {key: Fraction(1)}

    def _raw_sums(self) -> Products:
        """The sums that input rounding is judged by, with a first stage's error added to its x."""
        raw = self.products.raw
        rounding = dict(raw.rounding)
        for key, stage in self.first_stages.items():
            sources, absolute = rounding.get(key, EXACT)
            per_row = stage.solved.solver_error / square_root(raw.total_weight)
            rounding[key] = Rounding(sources, absolute + per_row)
        return Products(raw.keys, raw.all_sums, rounding)

    def _total_and_residual_ss(self) -> tuple[Fraction, Fraction]:
        """b does not minimise e'e, so the residual can exceed the total, and R² be negative."""
        if self.all_keys == self.keys:
            return self._baseline_ss, self.residual_ss
        return Regression(self.sums, (), RESPONSE, self.exactly).residual_ss, self.residual_ss

    @cached_property
    def partialled_regressors(self) -> list[Combination]:
        """As for least squares, with each endogenous regressor replaced by its x̂."""
        replaced: list[Combination] = []
        for column in super().partialled_regressors:
            parts: dict[Key, Fraction] = {}
            for key, factor in column.items():
                for z, pi in self._first_stage_fit(key).items():
                    parts[z] = parts.get(z, 0) + factor * pi
            replaced.append(parts)
        return replaced
