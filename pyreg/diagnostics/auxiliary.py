"""Auxiliary regressions at work: the fit with more regressors, and the robust test of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..distributions import ChiSquared
from ..errors import PyregError, SingularMatrixError, counted, shorten
from ..guard_digits import working_digits
from ..inference import Outcome
from ..methods.sandwich import hc1_factor, scores
from ..methods.specification import robust_lm_statistic, score_statistic
from ..numeric.column import Column
from ..numeric.pivots import to_decimal
from ..numeric.solver import decimals
from ..numeric.tolerances import DIGITS, TESTED_BITS
from ..regression.fitted import FittedSample, regress
from ..regression.inference import Covariance, nested_f
from ..regression.linear import Regression, TooFewRows, nested_residual_ss
from ..regression.robust import filling_of
from ..regression.sample import Sample
from .examined import Examined, carried_through

WHITE = Covariance("HC0")
_CLUSTERS_TO_A_TERM = 3  # the statistic cannot exceed their number, so fewer could never reject


class TooManyTerms(PyregError):
    """An auxiliary regression that the rows or the clusters cannot support."""


class _Scores(NamedTuple):
    score_columns: Sequence[Column]
    score_residuals: Column
    leverages: Column = Column([])  # no filling that is used here needs them


def with_added(subject: Examined, added: Mapping[Any, Column], test: str) -> FittedSample:
    """The fit with more regressors, less those of them that repeat earlier ones."""
    if subject.transform:
        added = {key: carried_through(subject.transform, x) for key, x in added.items()}
    try:
        return regress(subject.sample.with_regressors(added), drop_redundant=True)
    except TooFewRows:
        raise _too_few_rows(subject, len(added), test) from None


def added_keys(subject: Examined, larger: FittedSample) -> Sequence[Any]:
    return larger.regression.keys[len(subject.regression.keys) :]


def require_spare_rows(subject: Examined, added: int, test: str) -> None:
    if subject.df_residual <= added:
        raise _too_few_rows(subject, added, test)


def _too_few_rows(subject: Examined, added: int, test: str) -> PyregError:
    return PyregError(
        f"{test} needs more than {added} residual degrees of freedom, and the fit has "
        f"{subject.df_residual}. Add rows or drop terms."
    )


def outcome_of_added(subject: Examined, larger: FittedSample) -> Outcome:
    """Whether the added regressors help, by the test that suits the fit's standard errors."""
    if not (subject.covariance.is_classical or larger.regression.is_exact):
        return robust_test_of_added(subject, larger, subject.covariance)
    if not subject.has_unit_variance:
        return nested_f(subject.regression, larger.regression)
    restricted_ss, residual_ss = nested_residual_ss(subject.regression, larger.regression)
    q = len(added_keys(subject, larger))
    return Outcome(float(score_statistic(restricted_ss, residual_ss)), ChiSquared(q))


def robust_test_of_added(
    subject: Examined, larger: FittedSample, covariance: Covariance
) -> Outcome:
    """Whether the added regressors explain the fit's own residuals, by the robust LM test."""
    sums, keys = larger.regression.sums, subject.regression.keys
    unexplained = []
    for key in added_keys(subject, larger):
        r = FittedSample(Regression(sums, keys, response=key), larger.sample).residuals
        unexplained.append((r / r.largest()).to_nearest(-TESTED_BITS))
    e, effects = subject.rows.score_residuals, subject.effects
    outcome = robust_test(unexplained, e, covariance, subject.sample)
    if covariance.name == "cluster":
        clusters = subject.sample.clusters
        if not effects or len(set(zip(effects.labels, clusters))) == len(set(effects.labels)):
            return outcome  # a cluster's total has lost nothing to the effects inside it
    factor = hc1_factor(subject.n, subject.df_residual)
    return outcome._replace(statistic=outcome.statistic / factor)


def robust_test(
    columns: Sequence[Column], e: Column, covariance: Covariance, sample: Sample
) -> Outcome:
    """That each column times e has a mean of zero. The sample gives the clusters or the periods."""
    if covariance.name not in ("cluster", "HAC"):
        covariance = WHITE
    if covariance.name == "cluster":
        require_clusters(len(set(sample.clusters)), covariance.cluster, len(columns))
    filling = filling_of(covariance, lambda _: _Scores(columns, e), sample).matrix
    with working_digits(2 * DIGITS):
        totals = [to_decimal(score.total()) for score in scores(columns, e)]
        try:
            statistic = robust_lm_statistic(totals, decimals(filling))
        except SingularMatrixError:
            raise TooManyTerms("Too few rows or clusters bear on the terms to be tested.") from None
    return Outcome(float(statistic), ChiSquared(len(columns)))


def require_clusters(count: int, name: str, terms: int) -> None:
    if count <= _CLUSTERS_TO_A_TERM * terms:
        raise TooManyTerms(
            f"There are too few groups of {shorten(name)}, {count}, to test "
            f"{counted(terms, 'term')}: that takes over {_CLUSTERS_TO_A_TERM} groups to a term."
        )


def robust_note(covariance: Covariance) -> str:
    allowed = {
        "cluster": f"any dependence within one {shorten(covariance.cluster)}",
        "HAC": "unequal variances and autocorrelation",
    }.get(covariance.name, "unequal variances")
    return f"This is the robust LM form of the test, which allows for {allowed}."
