"""The `regress` that a fit passes to the chapters' tests, and the robust LM test's filling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from ..distributions import ChiSquared, FisherF
from ..errors import PyregError, SingularMatrixError, counted, shorten
from ..fitting.estimates import nested_f, require_residuals
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums, TooFewRows, nested_residual_ss
from ..fitting.working_regression import WorkingRegression, handy_unit
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..inference import Outcome, squared_distance
from ..methods.regression import Regress
from ..methods.sandwich import cluster_totals, hc1_factor
from ..methods.specification import LMTest, f_from_lm, robust_lm_test, white_distance
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.groups import Groups, is_constant_within
from ..numeric.products import RESPONSE, Key
from ..numeric.solver import Dependence, decimals, to_decimal
from ..numeric.tolerances import DIGITS, TESTED_BITS, ZERO_SHARE
from ..output.numbers import number

_CLUSTERS_TO_A_TERM = 3  # with fewer, a test could find next to nothing


class Refit:
    """A `regress` that runs the working regression again with other regressors.

    It solves nothing twice: the fit's own regression is handed back, and any other on the same
    columns is solved from their sums. `if_nothing_new` is the refusal when no column adds anything.
    """

    def __init__(self, subject: WorkingRegression, test: str, if_nothing_new: str = "") -> None:
        require_residuals(subject.fit.inference)
        self.subject, self.test, self.if_nothing_new = subject, test, if_nothing_new
        self.X, self.y = list(subject.X.values()), subject.sample.y
        self.own = copy(subject.rows)
        self.largest = subject.rows  # of the regressions so far, which holds all their columns
        # Two columns may be equal, so each is known by its identity.
        self._keys: dict[int, Key] = {id(x): key for key, x in subject.X.items()}
        self._keys[id(self.y)] = RESPONSE

    def __call__(self, X: Variables, y: Values, weights: Values | None = None) -> RegressionOnRows:
        columns = columns_of(X)
        if not all(id(x) in self._keys for x in (*columns, y)):
            return self._with_new_columns(columns, column_of(y))
        keys, response = tuple(self._keys[id(x)] for x in columns), self._keys[id(y)]
        if keys == self.own.regression.keys and response == RESPONSE:
            return self.own
        sums = self.largest.regression.sums
        return RegressionOnRows(RegressionOnSums(sums, keys, response), self.largest.sample)

    def _with_new_columns(self, columns: Sequence[Column], y: Column) -> RegressionOnRows:
        subject = self.subject
        X = {self._keys.get(id(x), j): self._as_regressor(x) for j, x in enumerate(columns)}
        try:
            rows = regress_sample(subject.sample._replace(X=X, y=y), drop_redundant=True)
        except TooFewRows:
            subject.require_spare_rows(len(X) - len(self.X), self.test)
            raise
        if self.if_nothing_new and rows.df_residual >= subject.df_residual:
            raise PyregError(self.if_nothing_new)
        self.largest = _Larger(rows, subject)
        self._keys |= {id(x): key for key, x in X.items()}
        return self.largest

    def _as_regressor(self, x: Column) -> Column:
        if id(x) in self._keys:
            return self.subject.sample.X[self._keys[id(x)]]
        return self.subject.transformed(x)


class _Larger(RegressionOnRows):
    """The working regression with terms added, which it tests by the fit's own covariance."""

    def __init__(self, rows: RegressionOnRows, subject: WorkingRegression) -> None:
        super().__init__(rows.regression, rows.sample, subject.covariance)
        self._subject = subject

    def test_of_last(self, q: int) -> Outcome:
        smaller = self._subject.regression
        if not self.covariance.is_classical:
            return super().test_of_last(q)
        if not self._subject.has_unit_variance:
            return nested_f(smaller, self.regression)
        # With σ² known to be 1, the fall in the sum of squares is itself χ²: the score test.
        restricted_ss, residual_ss = nested_residual_ss(smaller, self.regression)
        return Outcome(float(restricted_ss - residual_ss), ChiSquared(q))


def worked(test: LMTest) -> tuple[Outcome, str]:
    """The outcome, and its working. An R² within solver error of zero is zero."""
    test = test if test.r2 > ZERO_SHARE else test._replace(r2=0)
    return test.outcome, f"nR² = {test.n} × {number(float(test.r2))}"


class _Scores(NamedTuple):
    score_columns: Sequence[Column]
    score_residuals: Column
    leverages: Any = None  # Newey-West needs none


def robust_distance(subject: WorkingRegression, df: int, scores: Sequence[Column]) -> Fraction:
    """How far the scores' totals are from zero, by the filling of the fit's covariance.

    `df` is that of the residuals in the scores.
    """
    sample, covariance = subject.sample, subject.covariance
    if sample.weights:
        scores = [score * sample.weights.as_exact() for score in scores]
    scores = [(s / handy_unit(s)).to_nearest(-2 * TESTED_BITS) for s in scores]
    if sample.clusters:
        if covariance.cluster_count <= _CLUSTERS_TO_A_TERM * len(scores):
            raise PyregError(
                f"There are too few groups of {shorten(subject.design.cluster or '')}, "
                f"{covariance.cluster_count}, to test {counted(len(scores), 'term')}: that takes "
                f"over {_CLUSTERS_TO_A_TERM} groups to a term."
            )
        scores = cluster_totals(scores, Groups(sample.clusters))
    try:
        if covariance.follows_time:
            distance = _newey_west_distance(subject, scores)
        else:
            distance = white_distance(scores, _regress_on_all)
    except (SingularMatrixError, Dependence):
        raise PyregError("Too few rows or clusters bear on the terms to be tested.") from None
    # Effects take up a share of each residual, unless whole clusters hold them and are totalled.
    effects = next(iter(sample.absorbed.values()), None)
    if effects and not (sample.clusters and is_constant_within(effects, sample.clusters)):
        distance /= hc1_factor(subject.n, df)
    return Fraction(distance if distance > ZERO_SHARE else 0)


def _regress_on_all(X: Variables, y: Values, weights: Values | None = None) -> RegressionOnRows:
    """It drops no column, as the test counts a degree of freedom for each."""
    return regress_sample(Sample(column_of(y), dict(enumerate(columns_of(X)))))


def _newey_west_distance(subject: WorkingRegression, scores: Sequence[Column]) -> Fraction:
    rows = _Scores(scores, Column.constant(1, subject.n))
    filling = subject.covariance.filling(lambda _: rows, subject.sample).matrix
    with working_digits(2 * DIGITS):
        totals = [to_decimal(score.total()) for score in scores]
        return Fraction(squared_distance(totals, decimals(filling)))


def robust_lm_as_f(
    subject: WorkingRegression, X: Variables, added: Variables, y: Values, regress: Regress
) -> Outcome:
    distance = partial(robust_distance, subject, subject.df_residual)
    outcome = robust_lm_test(X, added, y, distance, regress)
    q, count = int(outcome.distribution.df[0]), subject.covariance.cluster_count or subject.n
    if outcome.statistic >= count:  # every row or cluster has the very same score
        return Outcome(math.inf, FisherF(q, count - q))
    return f_from_lm(outcome.statistic, count, q)


def robust_note(subject: WorkingRegression) -> str:
    allowed = subject.covariance.allows_for or "unequal variances"
    return f"This is the robust LM form of the test, which allows for {allowed}."
