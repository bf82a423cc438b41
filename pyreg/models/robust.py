"""What are the standard errors when the errors have unequal variances, or are correlated?

Whatever the errors u are like, b − β = (X'X)⁻¹X'u, and so

    Var(b) = (X'X)⁻¹ Var(X'u) (X'X)⁻¹.

The estimators of this "sandwich" differ only in the filling. X'u is the sum of the rows' scores
xᵢuᵢ. Put residuals for errors, add up the scores that may be correlated with one another, and take
the sums of products of what results:

    White (HC)    each row on its own;
    clustered     the total of each cluster;
    Newey–West    the total of each window of L + 1 consecutive periods.

So each filling is one more exact X'X. With weights, a score is wᵢxᵢeᵢ and the bread (X'WX)⁻¹.

Theory: proofs/test_sandwich.py.
"""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from operator import sub

from ..errors import PyregError, counted, listing, quote, shorten
from ..guard_digits import working_digits
from ..matrix import Matrix
from ..numeric.column import Column, binary_exponent
from ..numeric.groups import GroupSums
from ..numeric.pivots import to_decimal
from ..numeric.products import ONE, Key, Products
from ..numeric.solver import decimals, independent
from ..tables.source import Piece, Source
from .covariance import Covariance, classical_covariance
from .options import Options
from .passes import each_piece
from .sample import Sample, samples
from .solution import Solution, effect_dummies

_RESIDUAL_BITS = 96  # kept below the typical residual: ample, and the integers stay short


def robust_covariance(solution: Solution, source: Source, options: Options) -> Covariance:
    if options.cov == "HAC":
        covariance = _newey_west(solution, source, options.lags)
    elif options.cov:
        covariance = _white(solution, source, options.cov, options.workers)
    else:
        covariance = _clustered(solution, source, options.workers)
    lost = [solution.names[j] for j in covariance.vanishing()]
    if lost and not solution.is_exact:
        where = "in every cluster" if options.cluster else "in every row that bears on it"
        raise PyregError(
            f"The {covariance.name} variance of {listing(lost)} is zero, because the fit forces "
            f"its score (regressor times residual) to zero {where}. This happens with a dummy for "
            "a single row or cluster. Drop the term, or use another covariance."
        )
    return covariance


def sandwich(
    solution: Solution, filling: Products, factor: Fraction, name: str, description: str
) -> Covariance:
    usual = classical_covariance(solution)
    bread = Matrix(solution.regression.inverse.rows[len(solution.hidden) :])  # the rows reported
    with working_digits(usual.digits):
        middle = decimals(filling.matrix(solution.regression.keys)) * to_decimal(factor)
        V = bread @ middle @ bread.T
    return usual._replace(name=name, description=description, matrix=V)


def _white(solution: Solution, source: Source, kind: str, workers: int | None) -> Covariance:
    """HC0 takes e² for u². Residuals run small, so HC1 scales them up by n/(n − k − 1); and since
    E(e²) = σ²(1 − h) for a row of leverage h, HC2 divides by 1 − h and HC3 by its square.
    """
    pieces = source.pieces(solution.design.uses_order)
    filling = sum(each_piece(partial(_white_filling, solution, kind), pieces, workers), Products())
    factor = Fraction(solution.n, solution.variation.df_residual if kind == "HC1" else solution.n)
    return sandwich(solution, filling, factor, kind, f"robust to heteroskedasticity ({kind})")


def _white_filling(solution: Solution, kind: str, piece: Piece) -> Products:
    sample = Sample.of(solution, piece)
    squares = _weighted_residuals(sample) ** 2
    if kind in ("HC2", "HC3"):
        shares = (Column.constant(1, len(sample)) - sample.leverages).floats()
        if min(shares, default=1) <= 0:
            raise PyregError(
                f"{kind} is undefined: {sample.place(shares.index(min(shares)))} has leverage 1. "
                "The fit passes through it whatever its value, as when a dummy or an effect marks "
                'that row alone. Leave the row out, or use cov="HC1".'
            )
        squares *= Column.from_floats([share ** (-1 if kind == "HC2" else -2) for share in shares])
    return Products.of(sample.solved_columns, squares)


def _clustered(solution: Solution, source: Source, workers: int | None) -> Covariance:
    """G cluster totals are all the evidence there is, so tests have G − 1 degrees of freedom."""
    design, totals = solution.design, GroupSums()
    pairs: dict[str, set[tuple[str, str]]] = {name: set() for name in design.absorb}
    pieces = source.pieces(design.uses_order)
    for part, more in each_piece(partial(_cluster_totals, solution), pieces, workers):
        totals.merge(part)
        for name in pairs:
            pairs[name] |= more[name]
    n, G = solution.n, len(totals.index)
    if G < 2:
        raise PyregError(
            f"{quote(design.cluster)} has a single cluster in the rows used, and clustered errors "
            "need at least two. Cluster by another column."
        )
    nested = tuple(name for name, found in pairs.items() if len(dict(found)) == len(found))
    df = solution.variation.df_residual + max(0, _rank_of_effects(solution, nested) - 1)
    factor = Fraction(G, G - 1) * Fraction(n - 1, df)
    description = f"clustered by {shorten(design.cluster)} ({G:,} clusters)"
    filling = Products.of(totals.columns)
    return sandwich(solution, filling, factor, "cluster", description)._replace(df=G - 1)


def _cluster_totals(
    solution: Solution, piece: Piece
) -> tuple[GroupSums, dict[str, set[tuple[str, str]]]]:
    """The scores by cluster, and for each absorbed factor the (level, cluster) pairs that occur."""
    sample, design = Sample.of(solution, piece), solution.design
    groups = sample.batch.groups
    clusters = groups[str(design.cluster)]
    pairs = {name: set(zip(groups[name], clusters)) for name in design.absorb}
    return GroupSums().add(clusters, _scores(sample)), pairs


def _rank_of_effects(solution: Solution, factors: tuple[str, ...]) -> int:
    """How many parameters these absorbed factors would stand for on their own."""
    tally = solution.tally
    if tally.groups and factors[:1] == solution.design.absorb[:1]:
        others = effect_dummies(tally.levels, factors[1:])
        return len(tally.groups.index) + len(independent(solution.products, others))
    return len(independent(tally.products, effect_dummies(tally.levels, factors)))


def _newey_west(solution: Solution, source: Source, lags: int | None) -> Covariance:
    """Two rows j periods apart share L + 1 − j windows, hence Bartlett's weight 1 − j/(L + 1).

    A window's total changes only when a row enters or leaves it, so gaps in time cost nothing.
    """
    [sample] = samples(solution, source, whole=True)
    rule = ""
    if lags is None:
        periods = max(Counter(entity for entity, _ in sample.stamps).values())
        lags, rule = math.floor(4 * (periods / 100) ** (2 / 9)), ", by the rule 4(T/100)^(2/9)"
    scores, width = _scores(sample), int(lags) + 1
    if lags and not any(
        a == b and t - s <= lags for (a, s), (b, t) in pairwise(sorted(sample.stamps))
    ):
        calendar = solution.design.calendar
        step = f" of {calendar.period}" if calendar else ""
        raise PyregError(
            f"No two rows of a series lie within {counted(lags, 'period')}{step}, so Newey-West "
            "has nothing to pair. Give time= a column that numbers the periods 1, 2, 3."
        )
    changes = GroupSums().add(sample.stamps, scores)
    leaving = [(entity, period + width) for entity, period in sample.stamps]
    changes.add(leaving, {key: -column for key, column in scores.items()})
    moments = sorted(changes.index)
    order = [changes.index[moment] for moment in moments]
    windows = {
        key: Column(list(accumulate(column.take(order).numerators)), column.denominator)
        for key, column in changes.columns.items()
    }
    # After an entity's last change its window is empty, so the step to the next has no effect.
    times = [period for _, period in moments]
    durations = Column([*map(sub, times[1:], times), 0])
    description = f"Newey-West (HAC) with {counted(lags, 'lag')}{rule}"
    filling = Products.of(windows, durations)
    return sandwich(solution, filling, Fraction(1, width), "HAC", description)._replace(lags=lags)


def _scores(sample: Sample) -> dict[Key, Column]:
    e = _weighted_residuals(sample)
    return {key: x.as_exact() * e for key, x in sample.solved_columns.items()}


def _weighted_residuals(sample: Sample) -> Column:
    solution = sample.solution
    mean_square = solution.regression.residual_ss / solution.products.raw[ONE, ONE]
    e = sample.residuals.to_nearest(binary_exponent(mean_square) // 2 - _RESIDUAL_BITS)
    return e * sample.weights if sample.weights else e
