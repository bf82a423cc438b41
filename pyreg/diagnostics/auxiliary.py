"""Auxiliary regressions at work: the fit with more regressors, and the tests of them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..distributions import ChiSquared, FisherF
from ..errors import PyregError, SingularMatrixError, counted, shorten
from ..exact import Number
from ..fitting.estimates import Covariance, nested_f
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums, TooFewRows, nested_residual_ss
from ..guard_digits import working_digits
from ..inference import Outcome, f_outcome
from ..matrix import Matrix
from ..methods.likelihood import score_statistic
from ..methods.sandwich import cluster_totals, hc1_factor, scores
from ..methods.specification import f_from_lm, lm_statistic, robust_lm_statistic
from ..numeric.column import Column
from ..numeric.groups import Groups, is_constant_within
from ..numeric.kernels import cross_products
from ..numeric.pivots import to_decimal
from ..numeric.solver import decimals
from ..numeric.tolerances import DIGITS, TESTED_BITS, ZERO_SHARE
from ..output.numbers import number
from ..variation import Variation
from .examined import Examined

_CLUSTERS_TO_A_TERM = 3  # with fewer, a test could find next to nothing


class _Scores(NamedTuple):
    score_columns: Sequence[Column]
    score_residuals: Column
    leverages: Column = Column([])  # Newey-West needs none


def with_added(subject: Examined, added: Mapping[Any, Column], test: str) -> RegressionOnRows:
    """The fit with more regressors, less those of them that repeat earlier ones."""
    try:
        return regress_sample(subject.sample.with_regressors(added), drop_redundant=True)
    except TooFewRows:
        raise _too_few_rows(subject, len(added), test) from None


def added_keys(subject: Examined, larger: RegressionOnRows) -> Sequence[Any]:
    return larger.regression.keys[len(subject.regression.keys) :]


def require_spare_rows(subject: Examined, added: int, test: str) -> None:
    if subject.df_residual <= added:
        raise _too_few_rows(subject, added, test)


def _too_few_rows(subject: Examined, added: int, test: str) -> PyregError:
    return PyregError(
        f"{test} needs more than {added} residual degrees of freedom, and the fit has "
        f"{subject.df_residual}. Add rows or drop terms."
    )


def wald_of_added(subject: Examined, larger: RegressionOnRows) -> Outcome:
    """Whether the added regressors help, as `test` would say in the larger fit."""
    covariance, added = subject.covariance, added_keys(subject, larger)
    if covariance.is_classical or larger.regression.is_exact:
        if not subject.has_unit_variance:
            return nested_f(subject.regression, larger.regression)
        restricted_ss, residual_ss = nested_residual_ss(subject.regression, larger.regression)
        return Outcome(float(score_statistic(restricted_ss, residual_ss)), ChiSquared(len(added)))
    R = Matrix([int(key == tested) for key in larger.regression.keys] for tested in added)
    outcome = larger.inference(covariance).wald_test(R)
    if outcome is None:
        raise PyregError(
            f"The covariance, {covariance.description}, cannot judge {counted(len(added), 'term')} "
            "together. Use another covariance."
        )
    return outcome


def r2_of_added(subject: Examined, larger: RegressionOnRows) -> Fraction:
    """That of the fit's residuals on all the regressors. What is left is the larger fit's."""
    restricted_ss, residual_ss = nested_residual_ss(subject.regression, larger.regression)
    q, df = len(added_keys(subject, larger)), larger.regression.df_residual
    return Fraction(Variation(restricted_ss, residual_ss, q, df).r2)


def lm_by_r2(n: int, r2: Number, q: int) -> tuple[Outcome, str]:
    """The LM test of q terms, and its working."""
    return Outcome(float(lm_statistic(n, r2)), ChiSquared(q)), f"nR² = {n} × {number(float(r2))}"


def robust_lm(subject: Examined, larger: RegressionOnRows) -> tuple[Fraction, int]:
    """The robust LM statistic of the added regressors, and its count of rows or clusters."""
    sums, keys = larger.regression.sums, subject.regression.keys
    unexplained = []
    for key in added_keys(subject, larger):
        r = RegressionOnRows(RegressionOnSums(sums, keys, response=key), larger.sample).residuals
        unexplained.append((r / r.largest()).to_nearest(-TESTED_BITS))
    e, sample, covariance = subject.rows.score_residuals, subject.sample, subject.covariance
    products, count = scores(unexplained, e), sample.n
    if sample.clusters:
        clusters = Groups(sample.clusters)
        count = len(clusters)
        _require_clusters(count, subject.design.cluster or "", len(products))
        filling = cross_products(cluster_totals(products, clusters))
    elif covariance.follows_time:
        filling = covariance.filling(lambda _: _Scores(unexplained, e), sample).matrix
    else:
        filling = cross_products(products)
    # Effects take up a share of each residual, unless whole clusters hold them and are totalled.
    effects = next(iter(sample.absorbed.values()), None)
    if effects and not (sample.clusters and is_constant_within(effects, sample.clusters)):
        filling *= hc1_factor(subject.n, subject.df_residual)
    with working_digits(2 * DIGITS):
        totals = [to_decimal(score.total()) for score in products]
        try:
            return Fraction(robust_lm_statistic(totals, decimals(filling))), count
        except SingularMatrixError:
            raise PyregError("Too few rows or clusters bear on the terms to be tested.") from None


def robust_lm_as_f(subject: Examined, larger: RegressionOnRows) -> Outcome:
    (statistic, count), q = robust_lm(subject, larger), len(added_keys(subject, larger))
    if count - statistic <= ZERO_SHARE:  # every row or cluster has the very same score
        return Outcome(math.inf, FisherF(q, count - q))
    return f_outcome(f_from_lm(statistic, count, q), q, count - q)


def _require_clusters(count: int, name: str, terms: int) -> None:
    if count <= _CLUSTERS_TO_A_TERM * terms:
        raise PyregError(
            f"There are too few groups of {shorten(name)}, {count}, to test "
            f"{counted(terms, 'term')}: that takes over {_CLUSTERS_TO_A_TERM} groups to a term."
        )


def robust_note(covariance: Covariance) -> str:
    return f"This is the robust LM form of the test, which allows for {covariance.allows_for}."
