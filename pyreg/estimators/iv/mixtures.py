"""A `regress` that needs no rows, so that two stages can be run on a file of any length.

Every column that the instruments chapter makes is a mixture of the sample's own: fitted values,
residuals, sums and multiples. The sums of such a column follow from the sample's sums, and only a
robust covariance has to go through the rows again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

from ...exact import square_root
from ...fitting.absorbed import effect_dummies
from ...fitting.estimates import CLASSICAL, Covariance, test_of_last
from ...fitting.on_sums import RegressionOnSums, SampleSums, independent_keys
from ...formula.sample import Blocks, Result, Sample
from ...inference import Outcome
from ...matrix import Matrix
from ...methods.regression import Regression
from ...moments import Sums
from ...numeric.column import Column
from ...numeric.groups import GroupTotals
from ...numeric.kernels import combination
from ...numeric.products import RESPONSE, Combination, Key, Products
from ...numeric.solver import Dependence
from ...numeric.tolerances import EXACT, Rounding


class Made(NamedTuple):
    """The key of a column that the sample lacks, such as the fitted values of one that it has."""

    kind: str
    source: Key = None


class Mixture(Column):
    """A column that is known only by its `parts`: a factor for each key of the sample."""

    def __init__(self, key: Key, parts: Combination, n: int, rounding: Rounding = EXACT) -> None:
        self.key, self.parts, self.n, self.rounding = key, parts, n, rounding

    def __len__(self) -> int:
        return self.n

    def __eq__(self, other: Any) -> bool:
        return bool(self.parts == other.parts)

    def __add__(self, other: Any) -> Mixture:
        added = other.parts if other else {}  # a sum starts from 0
        sums = {key: self.parts[key] + c if key in self.parts else c for key, c in added.items()}
        return Mixture(Made("sum"), {**self.parts, **sums}, self.n)

    def __mul__(self, factor: Any) -> Mixture:
        return Mixture(Made("sum"), {key: c * factor for key, c in self.parts.items()}, self.n)

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    __radd__ = __add__


class MixtureRegression(Regression):
    """The sums of its `regression`, and its `blocks`, have the mixtures as further columns."""

    def __init__(
        self,
        X: Sequence[Mixture],
        y: Mixture,
        regression: RegressionOnSums,
        covariance: Covariance,
        blocks: Blocks | None,
    ) -> None:
        self.X, self.y, self.estimate = list(X), y, regression.estimate
        self.regression, self._covariance = regression, covariance
        self._response, self._made = y, _made([*X, y])
        self.blocks = _WiderBlocks(blocks, self._made)

    def test_of_last(self, q: int) -> Outcome:
        return test_of_last(self.regression, self._covariance, self.blocks, q)

    @cached_property
    def fitted(self) -> Mixture:
        parts = self.in_sample_keys(self.regression.fitted_combination)
        return Mixture(Made("fitted", self._response.key), parts, len(self.y), self._rounding)

    @cached_property
    def residuals(self) -> Mixture:
        e = self._response * 0 if self.regression.is_exact else self._response - self.fitted
        return Mixture(Made("residuals", self._response.key), e.parts, len(e), self._rounding)

    def in_sample_keys(self, factors: Combination) -> Combination:
        """A combination of this regression's columns, as one of the sample's own."""
        parts = {key: c for key, c in factors.items() if key not in self._made}
        for key in factors.keys() & self._made.keys():
            for own, c in self._made[key].parts.items():
                parts[own] = parts.get(own, 0) + factors[key] * c
        return parts

    @cached_property
    def _rounding(self) -> Rounding:
        """Of the fitted values and residuals, from the solver's error and the input's rounding.

        A regressor that is off by some share of its length takes up as large a share of the
        residuals, even if it is truly irrelevant.
        """
        fit, products = self.regression, self.regression.products
        error = fit.solved.solver_error
        if any(column.relative or column.absolute for column in products.rounding.values()):
            # The inverse's diagonal is one over the squared length of what is new in each column.
            factors = fit.residual_combination
            for key, entry in zip(fit.keys, fit.estimate.XtX_inverse.diagonal):
                share = square_root(fit.residual_ss * Fraction(entry))
                factors[key] += share if factors[key] > 0 else -share
            error += products.input_rounding(factors)
        return Rounding({}, error / square_root(products.total_weight))


class Regressions:
    """Those on one sample's sums. One among the sample's own columns is solved only once."""

    def __init__(self, sums: SampleSums, exactly: bool = False) -> None:
        self._sums, self._exactly = sums, exactly
        self._solved: dict[tuple[Key, ...], RegressionOnSums] = {}

    def column(self, key: Key) -> Mixture:
        return Mixture(key, {key: Fraction(1)}, self._sums.n)

    def regress(
        self,
        X: Any,
        y: Any,
        weights: None = None,
        covariance: Covariance = CLASSICAL,
        blocks: Blocks | None = None,
        may_drop: bool = True,
    ) -> MixtureRegression:
        """The sums bring the weights and effects. Unless it `may_drop`, it raises `Dependence`."""
        keys, made = [x.key for x in X], _made([*X, y])
        sums = _wider_sums(self._sums, made) if made else self._sums
        try:
            fit = self._solved.get((*keys, y.key))
            fit = fit or RegressionOnSums(sums, keys, y.key, self._exactly)
        except Dependence:
            if not may_drop:
                raise
            fit = RegressionOnSums(sums, independent_keys(sums, keys), y.key)
        if not made:
            self._solved[(*fit.keys, y.key)] = fit
        kept = set(fit.keys)
        return MixtureRegression([x for x in X if x.key in kept], y, fit, covariance, blocks)


def _made(columns: Iterable[Mixture]) -> dict[Key, Mixture]:
    return {x.key: x for x in columns if isinstance(x.key, Made)}


def _wider_sums(sums: SampleSums, made: Mapping[Key, Mixture]) -> SampleSums:
    """The sums as they would be if the sample had these columns too."""
    wider = SampleSums(_wider_products(sums.products, made), factors=sums.factors)
    if sums.absorbed:  # the effects are the same, and need not be absorbed again
        totals = sums.absorbed.totals
        more = _written_out(made, totals.columns.__getitem__)
        wider.absorbed = absorbed = copy(sums.absorbed)
        wider.totals = absorbed.totals = GroupTotals(list(totals.index), totals.columns | more)
        absorbed.within = _wider_products(absorbed.within, made, raw=wider.products)
    return wider


def _wider_products(
    old: Products, made: Mapping[Key, Mixture], raw: Products | None = None
) -> Products:
    """If m = Xc, then m'v = c'X'v for any column v, be it the sample's or another mixture."""
    keys, new_rows = [*old.keys, *made], []
    for mixture in made.values():
        row: dict[Key, Fraction] = defaultdict(Fraction)
        for key, c in mixture.parts.items():
            for other in old.partners(key):
                row[other] += c * old[key, other]
        for key, second in made.items():
            row[key] = sum((c * row[own] for own, c in second.parts.items()), Fraction(0))
        new_rows.append(row)
    n, XtX, Xty, yty = old.all_sums
    top = [(*row, *(new[key] for new in new_rows)) for key, row in zip(old.keys, XtX)]
    XtX = Matrix([*top, *([new[key] for key in keys] for new in new_rows)])
    Xty = [*Xty, *(new[RESPONSE] for new in new_rows)]
    rounding = {**old.rounding, **{key: mixture.rounding for key, mixture in made.items()}}
    return Products(keys, Sums(n, XtX, Xty, yty), rounding, raw)


class _WiderBlocks(NamedTuple):
    """The same for the rows."""

    blocks: Any
    made: Mapping[Key, Mixture]

    def each_block(self, job: Callable[[Sample], Result]) -> Iterable[Result]:
        blocks: Blocks = self.blocks
        return blocks.each_block(partial(_on_wider_rows, job, self.made))

    def whole(self) -> Sample:
        return _on_wider_rows(Sample.whole, self.made, self.blocks.whole())


def _on_wider_rows(
    job: Callable[[Sample], Result], made: Mapping[Key, Mixture], sample: Sample
) -> Result:
    wide = sample.with_regressors({RESPONSE: sample.y, **effect_dummies(sample)})
    return job(sample.with_regressors(_written_out(made, wide.column)))


def _written_out(made: Mapping[Key, Mixture], column: Callable[[Key], Column]) -> dict[Key, Column]:
    return {
        key: combination(list(map(column, mixture.parts)), list(mixture.parts.values()))
        for key, mixture in made.items()
    }
