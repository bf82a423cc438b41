"""The robust covariances: each makes its own filling, factor and degrees of freedom.

The formulas are those of methods/sandwich.py. Here they meet the rows, a block at a time.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import pairwise
from operator import add
from typing import Any, NamedTuple, Protocol, TypeAlias

from ..elimination import diagonal_pivot, eliminate
from ..errors import PyregError, counted, listing, quote, shorten
from ..exact import Number
from ..formula.sample import Blocks, Sample
from ..guard_digits import working_digits
from ..inference import Outcome, f_outcome
from ..matrix import Matrix, dot
from ..methods import sandwich as chapter
from ..numeric.column import Column
from ..numeric.groups import Groups, GroupTotals, Stamp
from ..numeric.solver import decimals, to_decimal
from ..numeric.tolerances import SPREAD_OF_FILLING, ZERO_SHARE
from .estimates import Covariance, Inference
from .on_rows import RegressionOnRows
from .on_sums import RegressionOnSums


class Scored(Protocol):
    """What an estimator must say of some rows for a sandwich to be made. See `RegressionOnRows`."""

    @property
    def score_columns(self) -> Sequence[Column]: ...
    @property
    def score_residuals(self) -> Column: ...
    @property
    def leverages(self) -> Column: ...


Scorer: TypeAlias = Callable[[Sample], Scored]


class Filling(NamedTuple):
    matrix: Matrix
    covariance: Sandwich  # with its lags or its number of clusters filled in
    nested: Sequence[str] = ()  # the absorbed factors each of whose groups lies in one cluster


class Sandwich(Covariance):
    is_classical = False
    _where_scores_vanish = "in every row that bears on it"

    def factor(self, regression: RegressionOnSums, filling: Filling, df: float) -> Number:
        """What makes up for residuals that are smaller than the errors."""
        return 1

    def degrees_of_freedom(self, df: float) -> float:
        return df

    def applied_to(
        self,
        classical: Inference,
        regression: RegressionOnSums,
        blocks: Blocks,
        scorer: Scorer | None = None,
    ) -> Inference:
        if not regression.df_residual:
            raise PyregError(
                "The model has a parameter for each row, which leaves no residual for robust "
                "standard errors to use. Use the classical ones, or drop terms."
            )
        filling = self.filling(scorer or partial(RegressionOnRows, regression), blocks)
        factor = self.factor(regression, filling, classical.df)
        filling = filling._replace(matrix=filling.matrix * factor)
        df = filling.covariance.degrees_of_freedom(classical.df)
        robust = _SandwichInference(classical, regression, filling, df)
        if not robust.is_exact and (lost := robust.without_variance()):
            raise PyregError(
                f"With errors that are {robust.covariance.description}, the variance of "
                f"{listing(lost)} is zero, because the fit forces its score (regressor times "
                f"residual) to zero {self._where_scores_vanish}. This happens with a dummy for a "
                "single row or cluster. Drop the term, or use another covariance."
            )
        return robust


class HC0(Sandwich):
    """White's, for independent errors of any variances. The other three are kinds of it."""

    allows_for = "unequal variances"
    filling_in_words = "Σe²xx'"

    def __init__(self) -> None:
        self.label = type(self).__name__
        self.description = f"robust to heteroskedasticity ({self.label})"
        self.options = {"cov": self.label}

    def filling(self, scorer: Scorer, blocks: Blocks) -> Filling:
        return Filling(reduce(add, blocks.each_block(partial(self._of_block, scorer))), self)

    def _of_block(self, scorer: Scorer, sample: Sample) -> Matrix:
        rows = scorer(sample)
        if self.uses_leverage:
            h = rows.leverages
            if h and max(h.numerators) >= h.denominator:
                place = sample.place(h.numerators.index(max(h.numerators)))
                raise PyregError(
                    f"{self.label} is undefined: {place} has leverage 1. The fit passes through it "
                    "whatever its value, as when a dummy or an effect marks that row alone. Leave "
                    'the row out, or use cov="HC1".'
                )
        return chapter.white_filling(rows.score_columns, self._variances(rows))

    def _variances(self, rows: Scored) -> Column:
        return chapter.hc0_variances(rows.score_residuals)


class HC1(HC0):
    filling_in_words = "Σe²xx' × n / df"

    def factor(self, regression: RegressionOnSums, filling: Filling, df: float) -> Number:
        return chapter.hc1_factor(regression.n, regression.df_residual)


class HC2(HC0):
    filling_in_words = "Σe²xx' / (1 − h), and h is a row's leverage"
    uses_leverage = True

    def _variances(self, rows: Scored) -> Column:
        return chapter.hc2_variances(rows.score_residuals, rows.leverages)


class HC3(HC0):
    filling_in_words = "Σe²xx' / (1 − h)², and h is a row's leverage"
    uses_leverage = True

    def _variances(self, rows: Scored) -> Column:
        return chapter.hc3_variances(rows.score_residuals, rows.leverages)


class Clustered(Sandwich):
    """`column` names the clusters."""

    filling_in_words = (
        "Σss' over the clusters, times a small-sample factor, and s is a cluster's Σxe"
    )
    allows_correlation = True

    def __init__(self, column: str, cluster_count: int = 0) -> None:
        self.column, self.cluster_count, name = column, cluster_count, shorten(column)
        self.label = f"cluster: {column}"
        self.description = f"clustered by {name} ({cluster_count:,} clusters)"
        self.allows_for = f"any dependence within one {name}"
        self._where_scores_vanish = f"in every cluster of {name}"
        self.options = {"cluster": column}

    def filling(self, scorer: Scorer, blocks: Blocks) -> Filling:
        totals = GroupTotals()
        meetings: dict[str, set[tuple[Any, Any]]] = {}
        for more_totals, more_meetings in blocks.each_block(partial(_clustered_block, scorer)):
            totals.include(more_totals)
            for factor, pairs in more_meetings.items():
                meetings.setdefault(factor, set()).update(pairs)
        if len(totals) < 2:
            raise PyregError(
                f"{quote(self.column)} has a single cluster in the rows used, and clustered "
                "errors need at least two. Cluster by another column."
            )
        nested = [
            factor
            for factor, pairs in meetings.items()
            if len({level for level, _ in pairs}) == len(pairs)
        ]
        matrix = chapter.clustered_filling(list(totals.columns.values()))
        return Filling(matrix, Clustered(self.column, len(totals)), nested)

    def factor(self, regression: RegressionOnSums, filling: Filling, df: float) -> Number:
        if df == math.inf:  # an estimator that is known only in large samples takes none
            return 1
        df_residual = regression.df_residual
        if regression.absorbed and filling.nested:
            # Effects that are nested in the clusters count as one parameter, like an intercept.
            df_residual += regression.absorbed.count_of(filling.nested) - 1
        return chapter.cluster_factor(regression.n, df_residual)

    def degrees_of_freedom(self, df: float) -> float:
        return df if df == math.inf else self.cluster_count - 1


class NeweyWest(Sandwich):
    """With `lags` of None, the usual rule chooses them. `period` is the length of one, in words."""

    allows_for = "unequal variances and autocorrelation"
    filling_in_words = (
        "Σe²xx' plus the like products of rows j ≤ L periods apart, each times a weight"
    )
    allows_correlation = follows_time = True

    def __init__(self, lags: int | None, period: str = "", is_by_rule: bool = False) -> None:
        self.lags, self._period, window = lags, period, counted(lags or 0, "lag")
        rule = ", by the rule 4(T/100)^(2/9)" if is_by_rule else ""
        self.label = f"HAC, {window}"
        self.description = f"Newey-West (HAC) with {window}{rule}"
        self.options = {"cov": "HAC", "lags": lags}

    def filling(self, scorer: Scorer, blocks: Blocks) -> Filling:
        sample = blocks.whole()
        stamps = sample.stamps or [("", period) for period in range(sample.n)]
        if self.lags is None:
            longest = max(Counter(entity for entity, _ in stamps).values())
            by_rule = NeweyWest(chapter.usual_lags(longest), self._period, is_by_rule=True)
            return by_rule.filling(scorer, sample)
        lags, periods = self.lags, _end_to_end(stamps, gap=self.lags + 1)
        if lags and all(later - earlier > lags for earlier, later in pairwise(sorted(periods))):
            length = f" of {self._period}" if self._period else ""
            raise PyregError(
                f"No two rows of a series lie within {counted(lags, 'period')}{length}, so "
                "Newey-West has nothing to pair. Give time= a column that numbers the periods "
                "1, 2, 3."
            )
        rows = scorer(sample)
        scores = chapter.scores(rows.score_columns, rows.score_residuals)
        return Filling(chapter.newey_west_filling(scores, periods, lags), self)


WHITES: dict[str, type[HC0]] = {"HC0": HC0, "HC1": HC1, "HC2": HC2, "HC3": HC3}


class _SandwichInference(Inference):
    """All of V takes k³ products, but the filling of a model of dummies is nearly all zeros.

    So what a printout needs is found from the filling, and V is multiplied out only on demand.
    """

    def __init__(
        self, classical: Inference, regression: RegressionOnSums, filling: Filling, df: float
    ) -> None:
        self._regression, self._bread = regression, regression.estimate.XtX_inverse
        with working_digits(classical.digits):
            self._filling = decimals(filling.matrix)
        self._is_sparse = 2 * sum(row.count(0) for row in filling.matrix) > len(filling.matrix) ** 2
        names, b, digits = classical.names, classical.b, classical.digits
        super().__init__(names, b, classical.V, df, digits, filling.covariance)

    @cached_property
    def V(self) -> Matrix:
        with working_digits(self.digits):
            return chapter.sandwich(self._bread, self._filling)

    def _V_as_needed_by(self, R: Matrix) -> Matrix:
        """A test of a few coefficients needs only their rows of the bread. Zeros cost nothing."""
        is_tested = list(map(any, R.T))
        if 2 * sum(is_tested) > len(is_tested):
            return self.V
        zeros = [0] * len(is_tested)
        bread = Matrix(row if tested else zeros for row, tested in zip(self._bread, is_tested))
        return chapter.sandwich(bread, self._filling)

    def _diagonal(self) -> Sequence[Number]:
        with working_digits(self.digits):
            return list(map(dot, self._bread, (self._filling @ self._bread.T).T))

    def slopes_test(self, constant: Sequence[Fraction] | None) -> Outcome | None:
        """The covariance of X'Xb is the filling itself, so a sparse one need only be solved.

        Wald's statistic is then the least distance from X'Xb to a multiple of X'Xc.
        """
        regression, M = self._regression, self._filling
        if not self._is_sparse or regression.unreported or not regression.minimises_squares:
            return super().slopes_test(constant)
        order = sorted(range(len(M)), key=lambda j: -M[j].count(0))  # dummies first, as in solving
        with working_digits(self.digits):
            XtX = decimals(regression.products.matrix(regression.keys))
            sides = [XtX @ list(map(to_decimal, v)) for v in filter(None, (constant, self.b))]
            A = Matrix([*(M[i, j] for j in order), *(side[i] for side in sides)] for i in order)
            reduced, steps = eliminate(A, len(M), diagonal_pivot)
            pivots = [step.pivot / XtX[j, j] for step, j in zip(steps, order)]
            if len(steps) < len(M) or min(pivots) < max(pivots) * SPREAD_OF_FILLING:
                return super().slopes_test(constant)
            distances = Matrix(A.T.rows[len(M) :]) @ Matrix(row[len(M) :] for row in reduced)
            statistic = distances[-1, -1]
            if constant:
                statistic -= distances[0, 1] ** 2 / distances[0, 0]
        q = len(M) - bool(constant)
        return f_outcome(Fraction(statistic) / q if statistic > ZERO_SHARE else 0, q, self.df)


def _clustered_block(
    scorer: Scorer, sample: Sample
) -> tuple[GroupTotals, dict[str, set[tuple[Any, Any]]]]:
    """The scores by cluster, and for each absorbed factor the (level, cluster) pairs that occur."""
    rows, clusters = scorer(sample), Groups(sample.clusters)
    scores = chapter.scores(rows.score_columns, rows.score_residuals)
    totals = chapter.cluster_totals(scores, clusters)
    pairs = {name: set(zip(levels, sample.clusters)) for name, levels in sample.absorbed.items()}
    return GroupTotals(clusters.labels, dict(enumerate(totals))), pairs


def _end_to_end(stamps: Sequence[Stamp], gap: int) -> list[int]:
    """The entities' series one after another on one line of time, too far apart to be paired."""
    entities, periods = zip(*stamps)
    if len(set(entities)) == 1:
        return list(periods)
    length = max(periods) - min(periods) + gap
    return [length * number + period for number, period in zip(Groups(entities).numbers, periods)]
