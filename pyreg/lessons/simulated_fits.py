"""The fits of a simulation: one sample after another, and what each gave."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from ..errors import CollinearityError, PyregError, listing, shorten
from ..estimators.iv.two_stage import TwoStageRegression
from ..exact import square_root
from ..fitting.absorbed import effect_dummies
from ..fitting.estimates import ByTerm, Covariance
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums, SampleSums
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..inference import critical_t
from ..least_squares import least_squares_again
from ..numeric.column import Column
from ..numeric.groups import Groups, GroupTotals
from ..numeric.kernels import products_with
from ..numeric.products import ONE, RESPONSE, Products
from ..numeric.solver import Dependence, Solved, decimal_sums
from ..numeric.tolerances import FLOAT_MARGIN, SURE
from .simulated_population import Chance, Population


class Plan(NamedTuple):
    """What every kind of simulation needs to know."""

    samples: int
    covariance: Covariance
    level: float
    chance: Chance


class Trials:
    """One estimator's coefficients and standard errors, by term, in each sample so far."""

    def __init__(self, population: Population, plan: Plan) -> None:
        self.truth, self.covariance, self.level = population.truth, plan.covariance, plan.level
        self.estimates = ByTerm(self.truth, (list[float]() for _ in self.truth))
        self.standard_errors = ByTerm(self.truth, (list[float]() for _ in self.truth))
        self.count, self.skipped, self.n, self.df = 0, 0, 0, math.inf

    def add(self, rows: RegressionOnRows) -> None:
        inference = rows.inference(self.covariance, list(self.truth))
        for name in self.truth:
            self.estimates[name].append(inference.coef[name])
            self.standard_errors[name].append(inference.se[name])
        self.count += 1
        # These are the same in every sample. The covariance now has Newey-West's lags filled in.
        self.n, self.df, self.covariance = rows.sample.n, inference.df, inference.covariance

    def coverage(self) -> ByTerm[float]:
        """The share of the intervals that hold the truth."""
        c, shares = float(critical_t(self.df, self.level)), []
        for name, beta in self.truth.items():
            pairs = zip(self.estimates[name], self.standard_errors[name])
            shares.append(sum(abs(b - beta) <= c * se for b, se in pairs) / self.count)
        return ByTerm(self.truth, shares)


def on_rows_of_table(table: Population, n: int, plan: Plan) -> Trials:
    """A sample that cannot be fitted, as when it leaves a regressor constant, is skipped."""
    trials = Trials(table, plan)
    for _ in range(plan.samples):
        sample = table.rows.take(plan.chance.rows(n, among=table.rows.n))
        try:
            with refusals_by_name(table):
                trials.add(regress_sample(sample))
        except PyregError as problem:
            trials.skipped += 1
            if 2 * trials.skipped >= plan.samples:
                raise PyregError(
                    f"Half the samples cannot be fitted; raise n=. {problem}"
                ) from None
    return trials


def by_both_estimators(
    population: Population, endogenous: str, samples: Iterable[Sample], plan: Plan
) -> tuple[Trials, Trials, list[float]]:
    """Least squares and two stages on the same samples, and the first stage's F in each."""
    by_ols, by_iv = Trials(population, plan), Trials(population, plan)
    x, first_stage_f = population.keys[endogenous], []
    for sample in samples:
        sums = SampleSums.of(sample, with_likelihood=False)
        Z = [key for key in (*sample.X, *sample.instruments) if key != x]
        with refusals_by_name(population):
            one_stage = RegressionOnSums(sums, list(sample.X))
            two_stages = TwoStageRegression(sums, list(sample.X), Z)
        by_ols.add(RegressionOnRows(one_stage, sample))
        by_iv.add(RegressionOnRows(two_stages, sample))
        first_stage_f.append(two_stages.first_stage_f(x, plan.covariance, sample).statistic)
    return by_ols, by_iv, first_stage_f


@contextmanager
def refusals_by_name(population: Population) -> Iterator[None]:
    """A regression knows only keys. This names the columns that it finds collinear."""
    try:
        yield
    except Dependence as dependence:
        names = {key: name for name, key in population.keys.items()}
        name = shorten(names.get(dependence.key, "the instrument"))
        others = [names.get(key, "the instrument") for key in dependence.combination if key != ONE]
        fault = f"is a combination of {listing(others)}" if others else "does not vary"
        raise CollinearityError(
            f"In a sample, {name} {fault}, so its coefficient has no estimate. Drop that term, or "
            "use more rows."
        ) from None


class FixedRegressors:
    """Many responses on the same regressors: X'X is summed, and eliminated, only once.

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
