"""Two-stage least squares on a sample's sums: the instruments chapter at work."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from ...exact import square_root
from ...fitting.on_sums import RegressionOnSums
from ...fitting.sums import SampleSums
from ...matrix import Matrix
from ...methods.instruments import second_stage_sums, two_stage_estimate
from ...numeric.products import RESPONSE, Combination, Key, Products
from ...numeric.solver import Solved
from ...numeric.tolerances import EXACT, ZERO_SHARE, Rounding


class TwoStageRegression(RegressionOnSums):
    """`instruments` names every column of Z. A regressor that is not among them is endogenous.

    `Dependence` is raised by a first stage if Z is collinear, and by the second if X̂ is.
    """

    minimises_squares = False

    def __init__(
        self,
        sums: SampleSums,
        keys: Sequence[Key],
        instruments: Sequence[Key],
        response: Key = RESPONSE,
        exactly: bool = False,
    ) -> None:
        self.instruments = tuple(instruments)
        self.excluded = [key for key in instruments if key not in keys]
        self.first_stages = {
            key: RegressionOnSums(sums, instruments, key, exactly)
            for key in keys
            if key not in instruments
        }
        super().__init__(sums, keys, response, exactly)

    def in_fractions(self) -> TwoStageRegression:
        return TwoStageRegression(
            self.sums, self.keys, self.instruments, self.response, exactly=True
        )

    def _solved(self) -> Solved:
        fitted_X = self.second_stage
        second = self.solve(fitted_X, self.all_keys, unreported=self.unreported)
        y_on_X = self.products.sums(self.all_keys, self.response)
        if self.exactly:
            return second._replace(estimate=two_stage_estimate(second.estimate, y_on_X))
        # X̂ is known only to the first stages' digits, so what should be zero is merely tiny.
        negligible = ZERO_SHARE * square_root(y_on_X.yty)
        b = [
            value if value**2 * fitted_X[key, key] > negligible**2 else Fraction(0)
            for key, value in zip(self.all_keys, second.estimate.b)
        ]
        estimate = two_stage_estimate(second.estimate._replace(b=b), y_on_X)
        residual = dict(zip(self.all_keys, b)) | {self.response: Fraction(-1)}
        if estimate.residual_ss <= (self.products.input_rounding(residual) + negligible) ** 2:
            estimate = estimate._replace(residual_ss=Fraction(0))
        return second._replace(estimate=estimate)

    @cached_property
    def whole_inverse(self) -> Matrix:
        return self.solve(self.second_stage, self.all_keys).estimate.XtX_inverse

    @cached_property
    def second_stage(self) -> Products:
        """The sums of y on X̂, in which each x̂ has the key of its x."""
        Z = [*self.all_keys[: self.unreported], *self.instruments]
        fitted = [self._first_stage_fit(key) for key in self.all_keys]
        Pi = factors_matrix(fitted, Z)
        sums = second_stage_sums(self.products.sums(Z, self.response), Pi)
        return Products(self.all_keys, sums, {}, self._raw_sums())

    def _first_stage_fit(self, key: Key) -> Combination:
        """x̂ as a combination of the instruments. An exogenous column is its own fit."""
        if key in self.first_stages:
            return self.first_stages[key].fitted_combination
        return {key: Fraction(1)}

    def _raw_sums(self) -> Products:
        """The sums that input rounding is judged by, with a first stage's error added to its x.

        That error is the solver's, and the instruments' own rounding. An instrument that is off by
        some share of its length takes up as large a share of x, even if it is truly irrelevant.
        """
        raw = self.products.raw
        rounding = dict(raw.rounding)
        for key, stage in self.first_stages.items():
            # The inverse's diagonal is one over the squared length of what is new in each column.
            inverse = dict(zip(stage.keys, stage.estimate.XtX_inverse.diagonal))
            share = sum(
                self.products.input_rounding({z: square_root(inverse[z])}) for z in self.excluded
            )
            error = stage.solved.solver_error + share * square_root(stage.residual_ss)
            sources, absolute = rounding.get(key, EXACT)
            rounding[key] = Rounding(sources, absolute + error / square_root(raw.total_weight))
        return Products(raw.keys, raw.all_sums, rounding)

    def _total_and_residual_ss(self) -> tuple[Fraction, Fraction]:
        """b does not minimise e'e, so the residual can exceed the total, and R² be negative."""
        if not self.unreported:
            return self._baseline_ss, self.residual_ss
        return RegressionOnSums(
            self.sums, (), self.response, self.exactly
        ).residual_ss, self.residual_ss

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


def factors_matrix(combinations: Iterable[Combination], keys: Sequence[Key]) -> Matrix:
    """A column for each combination and a row for each key.

    Most factors are 0 or 1. They are given as integers, which multiply far faster than Fractions.
    """
    columns = [{key: 1 if c == 1 else c for key, c in parts.items()} for parts in combinations]
    return Matrix([column.get(key, 0) for column in columns] for key in keys)
