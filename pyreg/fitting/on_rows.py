"""A second look at the rows, now that b is known: fitted values, residuals and leverage."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from ..exact import Number
from ..formula.sample import Sample
from ..inference import Outcome, mean_variances
from ..least_squares import fitted_values, residuals
from ..matrix import Matrix
from ..methods.panels import group_means, leverages_of_groups, within
from ..methods.regression import Regress, Regression, leverages
from ..numeric.column import Column, Values, Variables, binary_exponent, column_of, columns_of
from ..numeric.groups import Groups
from ..numeric.kernels import Deviations, combination
from ..numeric.products import ONE, RESPONSE, Combination, Key
from ..numeric.solver import Dependence
from ..numeric.tolerances import RESIDUAL_BITS, leverage_bits
from .absorbed import effect_dummies
from .estimates import CLASSICAL, Covariance, Inference, inference_of, test_of_last
from .on_sums import RegressionOnSums, SampleSums, TooFewRows, independent_keys

_A_FEW_COLUMNS = 10  # more than these are likely to be dummies
_LONG_BITS = 200  # of a denominator, from which shortening a column saves more than it costs


class RegressionOnRows(Regression):
    """The chapter's `Regression` as fits run it: solved in Decimals, beside any absorbed effects.

    The rows may be old or new. Each column is computed when first needed.
    """

    def __init__(
        self, regression: RegressionOnSums, sample: Sample, covariance: Covariance = CLASSICAL
    ) -> None:
        self.regression, self.sample, self.covariance = regression, sample, covariance
        X, y = list(map(self._column, regression.keys)), self._column(regression.response)
        super().__init__(X, y, sample.weights)
        self.estimate = regression.estimate

    @cached_property
    def r2(self) -> Number:
        return self.regression.variation.r2

    @cached_property
    def V(self) -> Matrix:
        return self.inference(self.covariance).V

    def inference(self, covariance: Covariance, names: Sequence[str] = ()) -> Inference:
        return inference_of(self.regression, names, covariance, self.sample)

    def test_of_last(self, q: int) -> Outcome:
        return test_of_last(self.regression, self.covariance, self.sample, q)

    @cached_property
    def fitted(self) -> Column:
        return self._to_known_digits(self._unrounded_fit)

    @cached_property
    def residuals(self) -> Column:
        if self.regression.is_exact and not self.regression.exactly:
            return Column.constant(0, self.sample.n)
        return self._to_known_digits(residuals(self.y, self._unrounded_fit))

    @cached_property
    def mean_variances(self) -> Column:
        """Var(ŷ)/σ² in each row. An absorbed effect is a mean, and adds one over its size."""
        inverse = self.regression.whole_inverse
        variances = mean_variances(inverse, self._solved_columns)
        return variances + self._one_over_size if self.regression.absorbed else variances

    @cached_property
    def unrounded_leverages(self) -> Column:
        inverse, w = self.regression.whole_inverse, self.sample.weights
        weights = 1 if w is None else w.as_exact()
        h = leverages(self._solved_columns, inverse, weights)
        if not self.regression.absorbed:
            return h
        return h + leverages_of_groups(self._one_over_size, weights)

    @cached_property
    def leverages(self) -> Column:
        return self.unrounded_leverages.to_nearest(-leverage_bits(self.regression.digits))

    @cached_property
    def score_columns(self) -> list[Column]:
        """These times `score_residuals` are the scores, which go with the estimate's bread."""
        regression, columns = self.regression, []
        bread = regression.estimate.XtX_inverse
        for parts, entry in zip(regression.partialled_regressors, bread.diagonal):
            if len(parts) == 1 and set(parts.values()) == {1}:
                columns.append(self.within(*parts))
                continue
            # Its factors have the solver's many digits. Keep as few as the residuals have.
            exponent = self._exponent(1 / Fraction(entry)) - RESIDUAL_BITS
            columns.append(self._deviations(parts, exponent).to_nearest(exponent))
        return columns

    @cached_property
    def score_residuals(self) -> Column:
        """we, with e shortened so that the sums of a sandwich are quick."""
        exponent = self._exponent(self.regression.residual_ss) - RESIDUAL_BITS
        e, w = self.residuals.to_nearest(exponent), self.sample.weights
        return e if w is None else e * w.as_exact()

    def within(self, key: Key) -> Column:
        """A column as it enters the normal equations: less its group means, if any are absorbed."""
        if not self.regression.absorbed:
            return self._column(key).as_exact()
        return within(self._column(key), self._means_of(key), self._groups)

    def _means_of(self, key: Key) -> Column:
        exponent = self._exponent(self.regression.products[key, key]) - 4 * self.regression.digits
        return self._means({key: Fraction(1)}, exponent)

    def _deviations(self, parts: Combination, exponent: int) -> Column:
        values = combination(list(map(self._column, parts)), list(parts.values()))
        if not self.regression.absorbed:
            return values
        return within(values, self._means(parts, exponent), self._groups)

    @cached_property
    def _solved_columns(self) -> Sequence[Column]:
        keys = self.regression.all_keys
        if self.regression.absorbed and len(keys) > _A_FEW_COLUMNS:
            X, means = (list(map(part, keys)) for part in (self._column, self._means_of))
            return Deviations(X, means, self._groups)
        return list(map(self.within, keys))

    @cached_property
    def _unrounded_fit(self) -> Column:
        """Xb, plus each group's effect, which is its mean of y − Xb."""
        regression = self.regression
        X = list(map(self._column, regression.all_keys))
        Xb = Column.constant(0, self.sample.n)
        if X:
            Xb = fitted_values(X, regression.solved.estimate.b)
        if not regression.absorbed:
            return Xb
        exponent = self._exponent(self._squared_error) - 4 * regression.digits
        return Xb + self._groups.by_row(self._means(regression.residual_combination, exponent))

    def _means(self, parts: Combination, exponent: int) -> Column:
        """The mean of a combination of the columns, in each group that these rows belong to.

        An exact mean can have thousands of digits. It is then rounded to this power of two, which
        lies far below the precision of b, where no result can change.
        """
        absorbed = self.regression.absorbed
        assert absorbed
        totals = [absorbed.totals.columns[key].take(self._group_places) for key in parts]
        one_over_size = absorbed.one_over_size.take(self._group_places)
        means = group_means(combination(totals, list(parts.values())), one_over_size)
        if self.regression.exactly or one_over_size.denominator.bit_length() < _LONG_BITS:
            return means
        return means.to_nearest(exponent)

    @property
    def _one_over_size(self) -> Column:
        absorbed = self.regression.absorbed
        assert absorbed
        per_group = absorbed.one_over_size.take(self._group_places)
        if per_group.denominator.bit_length() >= _LONG_BITS:
            smallest = -binary_exponent(self.regression.products.total_weight)
            per_group = per_group.to_nearest(smallest - 4 * self.regression.digits)
        return self._groups.by_row(per_group)

    @cached_property
    def _groups(self) -> Groups:
        return Groups(next(iter(self.sample.absorbed.values())))

    @cached_property
    def _group_places(self) -> list[int]:
        """Where the groups of these rows stand among those of the whole sample."""
        assert self.regression.absorbed
        return list(map(self.regression.absorbed.totals.index.__getitem__, self._groups.labels))

    @cached_property
    def _with_dummies(self) -> Sample:
        return self.sample.with_regressors(effect_dummies(self.sample))

    def _column(self, key: Key) -> Column:
        return self.sample.y if key == RESPONSE else self._with_dummies.column(key)

    def _exponent(self, sum_of_squares: Fraction) -> int:
        """log₂ of the typical value in a column that has this weighted sum of squares."""
        return binary_exponent(sum_of_squares / self.regression.products.total_weight) // 2

    @property
    def _squared_error(self) -> Fraction:
        """The sum of squares of a column that has all of Xb's solver error in every row."""
        return self.regression.solved.solver_error**2 * self.regression.n

    def _to_known_digits(self, column: Column) -> Column:
        """Rounded just above the solver error, so that a true zero is zero."""
        if not self._squared_error:
            return column
        return column.to_nearest(self._exponent(self._squared_error) + 2)


def regress_sample(sample: Sample, drop_redundant: bool = False) -> RegressionOnRows:
    """Least squares on columns, as an auxiliary regression or a step of an iteration needs it.

    With `drop_redundant`, a regressor that repeats earlier ones is left out, and not refused.

    >>> X = {"one": Column([1, 1, 1]), "x": Column([0, 1, 2])}
    >>> regress_sample(Sample(y=Column([1, 2, 4]), X=X)).residuals.floats()[1]
    -0.3333333333333333
    """
    sums, keys = SampleSums.of(sample), list(sample.X)
    try:
        return RegressionOnRows(RegressionOnSums(sums, keys), sample)
    except (Dependence, TooFewRows):
        if not drop_redundant:
            raise
    return RegressionOnRows(RegressionOnSums(sums, independent_keys(sums, keys)), sample)


def regress_like(sample: Sample, covariance: Covariance = CLASSICAL) -> Regress:
    """The `regress` that a fit passes to a chapter.

    It brings the sample's effects, clusters and periods, and its weights unless given others.
    """

    def regress(X: Variables, y: Values, weights: Values | None = None) -> RegressionOnRows:
        columns = {ONE if x.is_ones() else j: x for j, x in enumerate(columns_of(X))}
        w = sample.weights if weights is None else column_of(weights)
        rows = sample._replace(y=column_of(y), X=columns, weights=w, instruments={})
        return RegressionOnRows(regress_sample(rows, True).regression, rows, covariance)

    return regress
