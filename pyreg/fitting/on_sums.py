"""A least-squares regression on a sample's sums: the estimate, and the split of the variation.

On a first reading, suppose that no effects are absorbed. Then `all_keys` are the keys, nothing is
`unreported`, and two calls do all the work: `solve` runs the chapter's `least_squares`, in Decimals
or in Fractions, and `variation` passes its result to the chapter's `analysis_of_variance`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ..elimination import diagonal_pivot, solve_all
from ..errors import DataError, counted
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..inference import log_likelihood, squared_distance
from ..least_squares import Estimate
from ..matrix import Matrix
from ..numeric.column import Column
from ..numeric.products import ONE, RESPONSE, Combination, Key, Products
from ..numeric.solver import Solved, independent, solve_in_decimals, solve_in_fractions, to_decimal
from ..variation import Variation, analysis_of_variance

if TYPE_CHECKING:
    from ..numeric.groups import GroupTotals
    from .absorbed import Absorbed


class SampleSums:
    """All that a linear fit needs to know of its rows. Those of blocks add up to the sample's."""

    def __init__(
        self,
        products: Products,
        likelihood_of_weights: Fraction = Fraction(0),
        factors: Sequence[str] = (),
        totals: GroupTotals | None = None,
    ) -> None:
        self.products = products
        self.likelihood_of_weights = likelihood_of_weights
        self.factors = tuple(factors)  # the absorbed ones
        self.totals = totals  # of every column, in each group of the first factor

    @staticmethod
    def of(sample: Sample, with_likelihood: bool = True) -> SampleSums:
        """The column of ones is always among them: it gives n, the means and the groups' sizes.

        A regression whose log-likelihood nobody will ask for can spare the logs of its weights.
        """
        X = {ONE: Column.constant(1, sample.n), **sample.X, **sample.instruments}
        w, of_weights, totals = sample.weights, Fraction(0), None
        if w is not None and with_likelihood:
            from ..methods.weights import log_likelihood_of_weights

            of_weights = log_likelihood_of_weights(w)
        if sample.absorbed:
            from ..numeric.groups import Groups, GroupTotals
            from .absorbed import effect_dummies

            X |= effect_dummies(sample)
            groups, by_key = Groups(next(iter(sample.absorbed.values()))), {}
            for key, x in {**X, RESPONSE: sample.y}.items():
                by_key[key] = groups.totals(x if w is None else x.as_exact() * w.as_exact())
            totals = GroupTotals(groups.labels, by_key)
        return SampleSums(Products.of(sample.y, X, w), of_weights, list(sample.absorbed), totals)

    @property
    def n(self) -> int:
        return self.products.n

    def include(self, other: SampleSums) -> None:
        """Add the sums of further rows, which are left as they were."""
        self.products += other.products
        self.likelihood_of_weights += other.likelihood_of_weights
        if self.totals is not None and other.totals is not None:
            self.totals.include(other.totals)
        vars(self).pop("absorbed", None)

    def copy(self) -> SampleSums:
        totals = None
        if self.totals is not None:
            totals = type(self.totals)()
            totals.include(self.totals)
        return SampleSums(self.products, self.likelihood_of_weights, self.factors, totals)

    @cached_property
    def absorbed(self) -> Absorbed | None:
        """The fixed effects, if any, which all regressions on these sums share."""
        return self.absorb(exactly=False)

    def absorb(self, exactly: bool) -> Absorbed | None:
        if self.totals is None:
            return None
        from .absorbed import Absorbed

        return Absorbed(self.factors, self.products, self.totals, exactly)


class TooFewRows(DataError):
    def __init__(self, n: int, parameters: int, spare_rows: int = 1) -> None:
        super().__init__(n, parameters, spare_rows)
        self.n, self.parameters, self.least = n, parameters, parameters + spare_rows

    def __str__(self) -> str:
        return (
            f"Too few rows: {self.n} can be used, and a model with "
            f"{counted(self.parameters, 'parameter')} needs at least {self.least}. "
            "Add rows or drop terms."
        )


class RegressionOnSums:
    """The regression of one column on those that `keys` names, beside any absorbed effects.

    `estimate` has the coefficients of the keys alone. `solved` has those of `all_keys`, which puts
    the dummies of further absorbed factors before them. `products` are within groups, if effects
    are absorbed. With `exactly`, all is done in Fractions.

    Raises `Dependence` if the columns are collinear, and `TooFewRows`.
    """

    minimises_squares = True  # so that total = explained + residual, and F follows from those
    spare_rows = 1  # needed beyond one for each parameter, to estimate σ² from

    def __init__(
        self, sums: SampleSums, keys: Sequence[Key], response: Key = RESPONSE, exactly: bool = False
    ) -> None:
        self.sums, self.keys, self.response, self.exactly = sums, tuple(keys), response, exactly
        self.n = sums.n
        self.absorbed = sums.absorb(exactly=True) if exactly else sums.absorbed
        self.products = self.absorbed.within if self.absorbed else sums.products
        self.effect_count = self.absorbed.count if self.absorbed else 0
        self.all_keys = (*(self.absorbed.dummies if self.absorbed else ()), *keys)
        self.unreported = len(self.all_keys) - len(keys)
        self.solve = solve_in_fractions if exactly else solve_in_decimals
        parameters = self.effect_count + len(keys)
        # A regressor that the effects absorb says more than a lack of rows, so it is sought first.
        if self.n < (self.effect_count or parameters) + self.spare_rows:
            raise TooFewRows(self.n, parameters, self.spare_rows)
        self.solved = self._solved()
        if self.n < parameters + self.spare_rows:
            raise TooFewRows(self.n, parameters, self.spare_rows)
        b, inverse, residual_ss, df = self.solved.estimate
        bread = Matrix(inverse.rows[self.unreported :]) if self.unreported else inverse
        self.b: Sequence[Fraction] = tuple(b[self.unreported :])
        self.estimate = Estimate(self.b, bread, residual_ss, df)
        self.residual_ss = Fraction(residual_ss)
        self.is_exact = not residual_ss  # the residuals are no more than input rounding
        self.digits = self.solved.digits  # of the Decimals in the inverse

    def _solved(self) -> Solved:
        y, total_ss = self.response, self._baseline_ss
        return self.solve(self.products, self.all_keys, y, total_ss, self.unreported)

    @cached_property
    def whole_inverse(self) -> Matrix:
        """That of `all_keys`, which only leverages and the intervals of predictions need."""
        if not self.unreported:
            return self.estimate.XtX_inverse
        return self.solve(self.products, self.all_keys).estimate.XtX_inverse

    def in_fractions(self) -> RegressionOnSums:
        """The same regression with no rounding at all, which is slow if it is wide."""
        return RegressionOnSums(self.sums, self.keys, self.response, exactly=True)

    @property
    def df_residual(self) -> int:
        return int(self.estimate.df_residual)

    @property
    def fitted_combination(self) -> dict[Key, Fraction]:
        """Xb as a combination of the columns, the dummies of further effects included."""
        return dict(zip(self.all_keys, self.solved.estimate.b))

    @property
    def residual_combination(self) -> dict[Key, Fraction]:
        minus_fitted = {key: -b for key, b in self.fitted_combination.items()}
        return minus_fitted | {self.response: Fraction(1)}

    @cached_property
    def constant(self) -> Sequence[Fraction] | None:
        """The c with Xc = 1, if the regressors span a constant, as a full set of dummies does."""
        if self.absorbed or not self.keys:
            return None
        if ONE in self.keys:
            return [Fraction(key == ONE) for key in self.keys]
        ones = solve_in_decimals(self.products, self.keys, ONE).estimate
        return None if ones.residual_ss else ones.b

    @property
    def is_centred(self) -> bool:
        return bool(self.constant or self.absorbed)

    @cached_property
    def _baseline_ss(self) -> Fraction:
        """The response's sum of squares about its mean or its group means, if the fit has such."""
        products, y = self.products, self.response
        return products.centred(y, y) if self.constant else products[y, y]

    def _total_and_residual_ss(self) -> tuple[Fraction, Fraction]:
        total, residual, explained = self._baseline_ss, self.residual_ss, self.solved.explained_ss
        if self.unreported:
            # The total is what the effects alone leave. Dropping the regressors would raise e'e by
            # b's squared distance from zero, so that needs no second elimination.
            with working_digits(2 * self.digits):
                b = self.b if self.exactly else list(map(to_decimal, self.b))
                explained = Fraction(squared_distance(b, self.estimate.XtX_inverse, diagonal_pivot))
            return residual + explained, residual
        # Of the two parts, the smaller is the one that is known to more digits.
        return total, total - explained if explained < residual else residual

    @cached_property
    def variation(self) -> Variation:
        """With absorbed effects, the sums of squares are of what the effects leave."""
        total_ss, residual_ss = self._total_and_residual_ss()
        df_total = self.n - self.effect_count - bool(self.constant)
        fit = self.estimate._replace(residual_ss=residual_ss)
        return analysis_of_variance(fit, total_ss, df_total)

    @property
    def response_varies(self) -> bool:
        """Whether there is anything to explain, beyond the input rounding of y."""
        if not self.is_exact:
            return bool(self.variation.total_ss)
        rounding = self.products.input_rounding({self.response: Fraction(1)})
        return bool(self.variation.total_ss > rounding**2)

    @property
    def r2(self) -> float:
        return float(self.variation.r2) if self.response_varies else math.nan

    @property
    def log_likelihood(self) -> float:
        if self.is_exact:
            return math.inf
        of_weights = float(self.sums.likelihood_of_weights)
        return log_likelihood(self.n, self.variation.residual_ss) + of_weights

    @cached_property
    def partialled_regressors(self) -> list[Combination]:
        """For each coefficient, the column of its normal equation, as a combination of the data's.

        That is its regressor, less that regressor's fit on the dummies of further effects. By
        Frisch–Waugh–Lovell those columns alone have the same b and bread, so a sandwich can leave
        the dummies out. Their factors are the rows of the inverse, divided by the bread.
        """
        if not self.unreported:
            return [{key: Fraction(1)} for key in self.keys]
        rows = Matrix(self.solved.estimate.XtX_inverse.rows[: self.unreported]).T
        with working_digits(2 * self.digits):
            factors = solve_all(self.estimate.XtX_inverse, rows, diagonal_pivot)
        return [
            dict(zip(self.all_keys, map(Fraction, row))) | {key: Fraction(1)}
            for key, row in zip(self.keys, factors)
        ]


def independent_keys(sums: SampleSums, keys: Sequence[Key]) -> list[Key]:
    """Those that are not combinations of earlier ones and of the absorbed effects."""
    if not sums.absorbed:
        return independent(sums.products, keys)
    dummies = sums.absorbed.dummies
    return independent(sums.absorbed.within, [*dummies, *keys])[len(dummies) :]


def nested_residual_ss(
    smaller: RegressionOnSums, larger: RegressionOnSums
) -> tuple[Fraction, Fraction]:
    """Those of two nested regressions, with enough digits for their difference, even a zero one.

    Where the leading digits cancel, each is summed exactly at the b found. It then lies above its
    minimum by no more than the square of the solver error.
    """
    restricted, full = smaller.residual_ss, larger.residual_ss
    if restricted - full >= full / 1000:
        return restricted, full
    restricted, full = (fit.products.square(fit.residual_combination) for fit in (smaller, larger))
    if restricted - full <= smaller.solved.solver_error**2 + larger.solved.solver_error**2:
        return full, full
    return restricted, full
