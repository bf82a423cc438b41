"""Robust standard errors at work: a pass over the rows for the sandwich chapter's fillings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from itertools import pairwise
from operator import add
from typing import Any, NamedTuple, Protocol, TypeAlias

from ..errors import PyregError, counted, listing, quote, shorten
from ..exact import Number
from ..formula.sample import Blocks, Sample, Stamp
from ..guard_digits import working_digits
from ..inference import mean_variances
from ..matrix import Matrix
from ..methods.sandwich import (
    cluster_factor,
    cluster_totals,
    clustered_filling,
    hc1_factor,
    newey_west_filling,
    sandwich,
    scores,
    usual_lags,
    white_filling,
    white_variances,
)
from ..numeric.column import Column
from ..numeric.groups import Groups, GroupTotals
from ..numeric.solver import decimals
from .estimates import Covariance, Inference, classical_inference
from .on_rows import FittedSample
from .on_sums import Regression


class Scored(Protocol):
    """What an estimator must say of some rows for a sandwich to be made. See `FittedSample`."""

    @property
    def score_columns(self) -> Sequence[Column]: ...
    @property
    def score_residuals(self) -> Column: ...
    @property
    def leverages(self) -> Column: ...


Scorer: TypeAlias = Callable[[Sample], Scored]


class Filling(NamedTuple):
    matrix: Matrix
    covariance: Covariance  # with its lags or its number of clusters filled in
    nested: Sequence[str] = ()  # the absorbed factors each of whose groups lies in one cluster


def robust_inference(
    regression: Regression, classical: Inference, covariance: Covariance, blocks: Blocks
) -> Inference:
    """For least squares in one stage or two, with the factors that make up for small residuals."""
    if covariance.is_classical:
        return classical
    filling = filling_of(covariance, partial(FittedSample, regression), blocks)
    n, df, factor = regression.n, regression.df_residual, 1
    if covariance.name == "HC1":
        factor = hc1_factor(n, df)
    elif covariance.name == "cluster":
        if regression.absorbed and filling.nested:
            # Effects that are nested in the clusters count as one parameter, like an intercept.
            df += regression.absorbed.count_of(filling.nested) - 1
        factor = cluster_factor(n, df)
    filling = filling._replace(matrix=filling.matrix * factor)
    clusters = filling.covariance.cluster_count
    bread = regression.estimate.XtX_inverse
    return with_sandwich(classical, bread, filling, clusters - 1 if clusters else classical.df)


def inference_on(
    rows: FittedSample, covariance: Covariance, names: Sequence[str] = ()
) -> Inference:
    """For a regression on columns. Without names, coefficients are called by their keys."""
    classical = classical_inference(rows.regression, names)
    return robust_inference(rows.regression, classical, covariance, rows.sample)


class _SandwichInference(Inference):
    """All of V takes k³ products, but its diagonal far fewer if the filling is that of dummies.

    So a wide V is multiplied out only when a wide test or an interval for a mean asks for it.
    """

    def __init__(self, classical: Inference, bread: Matrix, filling: Filling, df: float) -> None:
        self._bread, self._filling = bread, filling.matrix
        names, b, digits = classical.names, classical.b, classical.digits
        super().__init__(names, b, classical.V, df, digits, filling.covariance)

    @cached_property
    def V(self) -> Matrix:
        with working_digits(self.digits):
            return sandwich(self._bread, decimals(self._filling))

    def _V_as_needed_by(self, R: Matrix) -> Matrix:
        """A test of a few coefficients needs only their rows of the bread. Zeros cost nothing."""
        is_tested = list(map(any, R.T))
        if 2 * sum(is_tested) > len(is_tested):
            return self.V
        zeros = [0] * len(is_tested)
        bread = Matrix(row if tested else zeros for row, tested in zip(self._bread, is_tested))
        return sandwich(bread, decimals(self._filling))

    def _diagonal(self) -> Sequence[Number]:
        zeros = sum(row.count(0) for row in self._filling)
        if 2 * zeros <= len(self._filling) ** 2:
            return self.V.diagonal
        return list(mean_variances(self._filling, self._bread))


def with_sandwich(classical: Inference, bread: Matrix, filling: Filling, df: float) -> Inference:
    """The same estimates with a robust V. The bread is in Decimals."""
    robust, covariance = _SandwichInference(classical, bread, filling, df), filling.covariance
    lost = robust.without_variance()
    if lost and not robust.is_exact:
        where = "in every row that bears on it"
        if covariance.name == "cluster":
            where = f"in every cluster of {shorten(covariance.cluster)}"
        raise PyregError(
            f"The {covariance.name} variance of {listing(lost)} is zero, because the fit forces "
            f"its score (regressor times residual) to zero {where}. This happens with a dummy for "
            "a single row or cluster. Drop the term, or use another covariance."
        )
    return robust


def filling_of(covariance: Covariance, scorer: Scorer, blocks: Blocks) -> Filling:
    if covariance.name == "HAC":
        return _newey_west(covariance, scorer, blocks.whole())
    if covariance.name == "cluster":
        return _clustered(covariance, scorer, blocks)
    parts = blocks.each_block(partial(_white_block, covariance.name, scorer))
    return Filling(reduce(add, parts), covariance)


def _white_block(kind: str, scorer: Scorer, sample: Sample) -> Matrix:
    rows = scorer(sample)
    h = rows.leverages if kind in ("HC2", "HC3") else Column([])
    if h and max(h.numerators) >= h.denominator:
        raise PyregError(
            f"{kind} is undefined: {sample.place(h.numerators.index(max(h.numerators)))} has "
            "leverage 1. The fit passes through it whatever its value, as when a dummy or an "
            'effect marks that row alone. Leave the row out, or use cov="HC1".'
        )
    return white_filling(rows.score_columns, white_variances(kind, rows.score_residuals, h))


def _clustered(covariance: Covariance, scorer: Scorer, blocks: Blocks) -> Filling:
    totals = GroupTotals()
    meetings: dict[str, set[tuple[Any, Any]]] = {}
    for more_totals, more_meetings in blocks.each_block(partial(_clustered_block, scorer)):
        totals.include(more_totals)
        for factor, pairs in more_meetings.items():
            meetings.setdefault(factor, set()).update(pairs)
    if len(totals) < 2:
        raise PyregError(
            f"{quote(covariance.cluster)} has a single cluster in the rows used, and clustered "
            "errors need at least two. Cluster by another column."
        )
    nested = [
        factor
        for factor, pairs in meetings.items()
        if len({level for level, _ in pairs}) == len(pairs)
    ]
    matrix = clustered_filling(list(totals.columns.values()))
    return Filling(matrix, covariance._replace(cluster_count=len(totals)), nested)


def _clustered_block(
    scorer: Scorer, sample: Sample
) -> tuple[GroupTotals, dict[str, set[tuple[Any, Any]]]]:
    """The scores by cluster, and for each absorbed factor the (level, cluster) pairs that occur."""
    rows, clusters = scorer(sample), Groups(sample.clusters)
    totals = cluster_totals(scores(rows.score_columns, rows.score_residuals), clusters)
    pairs = {name: set(zip(levels, sample.clusters)) for name, levels in sample.absorbed.items()}
    return GroupTotals(clusters.labels, dict(enumerate(totals))), pairs


def _newey_west(covariance: Covariance, scorer: Scorer, sample: Sample) -> Filling:
    stamps = sample.stamps or [("", period) for period in range(sample.n)]
    lags = covariance.lags
    if lags is None:
        lags = usual_lags(max(Counter(entity for entity, _ in stamps).values()))
        covariance = covariance._replace(lags=lags, lags_are_by_rule=True)
    periods = _end_to_end(stamps, gap=lags + 1)
    if lags and all(later - earlier > lags for earlier, later in pairwise(sorted(periods))):
        length = f" of {covariance.period}" if covariance.period else ""
        raise PyregError(
            f"No two rows of a series lie within {counted(lags, 'period')}{length}, so Newey-West "
            "has nothing to pair. If each row is the next period, pass consecutive=True."
        )
    rows = scorer(sample)
    matrix = newey_west_filling(scores(rows.score_columns, rows.score_residuals), periods, lags)
    return Filling(matrix, covariance)


def _end_to_end(stamps: Sequence[Stamp], gap: int) -> list[int]:
    """The entities' series one after another on one line of time, too far apart to be paired."""
    entities, periods = zip(*stamps)
    if len(set(entities)) == 1:
        return list(periods)
    length = max(periods) - min(periods) + gap
    return [length * number + period for number, period in zip(Groups(entities).numbers, periods)]
