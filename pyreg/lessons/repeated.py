"""Many responses on the same regressors: X'X is summed, and eliminated, only once."""

from __future__ import annotations

from fractions import Fraction

from ..exact import square_root
from ..fitting.absorbed import effect_dummies
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums
from ..fitting.sums import SampleSums
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..least_squares import least_squares_again
from ..numeric.column import Column
from ..numeric.groups import Groups, GroupTotals
from ..numeric.kernels import products_with
from ..numeric.products import ONE, RESPONSE, Products
from ..numeric.solver import Solved, decimal_sums
from ..numeric.tolerances import FLOAT_MARGIN, SURE


class FixedRegressors:
    """The regressors, weights and effects of a sample, ready for one response after another.

    Raises `Dependence` if the columns are collinear, and `TooFewRows`.

    >>> X = {"one": Column([1, 1, 1]), "x": Column([0, 1, 2])}
    >>> fixed = FixedRegressors(Sample(y=Column([0, 0, 0]), X=X))
    >>> [float(fixed.regress(Column(y)).regression.b[1]) for y in ([1, 2, 4], [5, 2, 1])]
    [1.5, -2.0]
    """

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._first = regress_sample(sample._replace(y=Column.constant(0, sample.n))).regression
        columns = {ONE: Column.constant(1, sample.n), **sample.X, **effect_dummies(sample)}
        self._X = [columns[key] for key in self._first.sums.products.keys]
        self._groups = Groups(next(iter(sample.absorbed.values()), ()))

    def regress(self, y: Column) -> RegressionOnRows:
        regression = _RegressionAgain(self._first, self._sums_with(y))
        return RegressionOnRows(regression, self._sample._replace(y=y))

    def _sums_with(self, y: Column) -> SampleSums:
        first, w = self._first.sums, self._sample.weights
        *Xty, yty = products_with([*self._X, y], y, w)
        sums = first.products.all_sums._replace(Xty=Xty, yty=yty)
        rounding = {**first.products.rounding, RESPONSE: y.rounding}
        products = Products(first.products.keys, sums, rounding)
        totals = first.totals
        if totals is not None:
            y_totals = self._groups.totals(y if w is None else y * w.as_exact())
            totals = GroupTotals(self._groups.labels, totals.columns | {RESPONSE: y_totals})
        return SampleSums(products, first.likelihood_of_weights, first.factors, totals)


class _RegressionAgain(RegressionOnSums):
    """It takes all that depends on X alone from the `first` regression on those columns."""

    def __init__(self, first: RegressionOnSums, sums: SampleSums) -> None:
        self._first = first
        self.whole_inverse, self.constant = first.whole_inverse, first.constant
        self.partialled_regressors = first.partialled_regressors
        super().__init__(sums, first.keys)

    def _solved(self) -> Solved:
        sums, first = self.products.sums(self.all_keys), self._first.solved
        with working_digits(first.digits):
            again = least_squares_again(self.whole_inverse, decimal_sums(sums))
        residual_ss = Fraction(again.residual_ss)
        if residual_ss <= Fraction(FLOAT_MARGIN) * SURE * sums.yty:
            return super()._solved()  # a nearly exact fit needs more digits than the inverse has
        b = tuple(map(Fraction, again.b))
        return first._replace(
            estimate=first.estimate._replace(b=b, residual_ss=residual_ss),
            explained_ss=self._baseline_ss - residual_ss,
            solver_error=SURE * square_root(sums.yty),
        )
