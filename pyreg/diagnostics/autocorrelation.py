"""Does one period's error carry over into the next?

If it does, residuals that are neighbours in time are alike. Durbin and Watson measure how little
they change from one period to the next; Breusch and Godfrey ask whether earlier residuals help to
predict this one. Neighbours are found as `lag` finds them: inside an entity, by `time`, and never
across a gap. Without `time`, the rows used count as consecutive periods.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from ..distributions import ChiSquared
from ..errors import PyregError, counted, listing, quote
from ..formula.design import columns_in
from ..formula.expression import LAGS
from ..formula.timeline import earlier_rows
from ..guard_digits import working_digits
from ..hypotheses.linear import hypothesis_test
from ..hypotheses.test import Lopsided, Test
from ..inference import Outcome
from ..matrix import Matrix, dot
from ..methods.weights import equalised
from ..models.linear_fit import LinearFit, require_linear
from ..models.options import require_whole
from ..numeric.column import Column
from ..numeric.kernels import cross_products
from ..numeric.solver import decimals
from ..output.numbers import number
from ..regression.fitted import regress
from ..regression.inference import Covariance
from ..regression.linear import nested_residual_ss
from ..regression.robust import inference_on
from ..regression.sample import Sample
from .auxiliary import once_per_fit, require_spare_rows, scaled_residuals, with_added
from .bounded import Bounded
from .quadratic_forms import BetaRatio, ExactRatio, eigenvalues

MOST_EXACT_ROWS = 100
MOST_ORDER = 200
_NULL = "the errors are not autocorrelated"
Pairs = Sequence[tuple[int, int]]  # a row, and the one a period before it


def durbin_watson(fit: LinearFit, alpha: float = 0.05) -> Test:
    """d = Σ(eₜ − eₜ₋₁)² / Σe², which is about 2(1 − ρ). The p-value is two-sided.

    >>> from pyreg import ols
    >>> durbin_watson(ols("y ~ 1", {"y": [0, 0, 2, 2]})).statistic
    1.0
    """
    e, pairs = _free_residuals(fit), neighbours(fit)
    if lagged := lagged_response(fit):
        raise PyregError(
            f"Durbin-Watson does not suit a lag of the response, here {quote(lagged)}, "
            "which pulls d towards 2. Breusch-Godfrey allows for that."
        )
    require_spare_rows(fit, 1, "Durbin-Watson")
    d = float((_changes(e, pairs) ** 2).total() / (e * e).total())
    notes = [
        "A small d points to positive autocorrelation, and a large one to negative. The p-value "
        + (
            "is exact for these regressors, given normal errors of equal variance."
            if fit.n <= MOST_EXACT_ROWS
            else "is approximate, from the beta distribution with d's exact mean and variance."
        ),
        *_order_notes(fit),
    ]
    if len(pairs) < fit.n - 1:
        centre = number(2 * len(pairs) / fit.n, 3)
        notes.append(f"With only {len(pairs):,} pairs of neighbours, d centres near {centre}.")
    outcome = Lopsided(d, _null_distribution(fit, pairs), "two-sided")
    alternative = "each is correlated with the one before"
    return Test("Durbin-Watson test", _NULL, alternative, outcome, alpha, notes=notes)


def breusch_godfrey(fit: LinearFit, order: int = 1, alpha: float = 0.05) -> Test:
    """nR² from the residuals on the regressors and on `order` lags of themselves.

    A lag that does not exist counts as 0, its mean. Lags of y may be among the regressors.
    """
    require_whole("order", 0 if order is None else order, 1, MOST_ORDER)
    e = _free_residuals(fit)
    require_spare_rows(fit, order, f"Breusch-Godfrey of order {order}")
    padded, weights = Column([*e.numerators, 0], e.denominator, e.rounding), fit.sample.weights
    lags = {
        lag: padded.take(-1 if row is None else row for row in earlier_rows(fit.sample.stamps, lag))
        for lag in range(1, order + 1)
    }
    if weights:  # the regression will multiply each row by its own √w
        undo = Column.from_floats([1 / root for root in weights.roots().floats()])
        lags = {lag: column * undo for lag, column in lags.items()}
    larger = with_added(fit, lags, "Breusch-Godfrey").regression
    kept = larger.keys[len(fit.coef) :]
    if not kept:
        neighbours(fit)
        raise PyregError("The lagged residuals repeat the regressors, so there is nothing to test.")
    restricted_ss, residual_ss = nested_residual_ss(fit.regression, larger)
    r2 = 1 - residual_ss / restricted_ss
    notes = _order_notes(fit)
    if len(kept) < order:
        notes.append(f"The rows can show only lags {listing(kept)}.")
    if not fit.covariance.is_classical:
        notes.append("The test takes the errors' variances as equal, whatever the standard errors.")
    outcome = Outcome(float(fit.n * r2), ChiSquared(len(kept)))
    alternative = f"they are, at up to {counted(order, 'lag')}"
    working = f"nR² = {fit.n} × {number(float(r2))}"
    return Test("Breusch-Godfrey test", _NULL, alternative, outcome, alpha, working, notes)


def wooldridge(fit: LinearFit, alpha: float = 0.05) -> Test:
    """The test for a panel with absorbed entities, whose effects drop out of a change.

    Two changes in a row, uₜ − uₜ₋₁ and uₜ₋₁ − uₜ₋₂, share one error. If the errors are
    uncorrelated, the slope of the one change on the other is therefore −1/2.
    """
    design = require_linear(fit).design
    if design.entity not in design.absorb or design.weights:
        raise PyregError(
            "Wooldridge's test needs an unweighted panel whose absorbed unit is named by entity=, "
            "and its period by time=."
        )
    e, before, stamps = scaled_residuals(fit), dict(neighbours(fit)), fit.sample.stamps
    pairs = [(row, earlier) for row, earlier in before.items() if earlier in before]
    entities = [stamps[row][0] for row, _ in pairs]
    if len(set(entities)) < 3:
        raise PyregError("Wooldridge's test needs three entities with three periods in a row.")
    previous = _changes(e, [(earlier, before[earlier]) for _, earlier in pairs])
    changes = regress(Sample(_changes(e, pairs), {"previous": previous}, clusters=entities))
    inference = inference_on(changes, Covariance("cluster", cluster=design.entity))
    slope = hypothesis_test(inference, "previous = -0.5", "two-sided", alpha, {})
    notes = ["The slope of a residual's change on its previous change is set against -0.5."]
    alternative, notes = "they are, within an entity", notes + _order_notes(fit)
    return Test("Wooldridge test", _NULL, alternative, slope.outcome, alpha, slope.working, notes)


def _free_residuals(fit: LinearFit) -> Column:
    if require_linear(fit).design.absorb:
        raise PyregError(
            "Durbin-Watson and Breusch-Godfrey do not suit absorbed effects: a group's residuals "
            "sum to zero, so they are negatively correlated by construction. Name the absorbed "
            "unit as the entity and the period as the time, and check runs Wooldridge's test."
        )
    return scaled_residuals(fit)


@once_per_fit
def neighbours(fit: LinearFit) -> Pairs:
    earlier = earlier_rows(fit.sample.stamps, 1)
    pairs = [(row, before) for row, before in enumerate(earlier) if before is not None]
    if not pairs:
        raise PyregError(
            "No row used has another a period before it, so no residuals can be paired. "
            "A test of autocorrelation needs more periods."
        )
    return pairs


def _changes(column: Column, pairs: Pairs) -> Column:
    values = column.numerators
    return Column([values[row] - values[before] for row, before in pairs], column.denominator)


def lagged_response(fit: LinearFit) -> str:
    """A regressor that holds an earlier y, by its formula or by its values; or nothing."""
    formula, y = fit.design.formula, fit.sample.y
    in_response = set(columns_in(formula.response.walk()))
    for part in (part for factor in formula.factors for part in factor.walk()):
        if part.op in LAGS and in_response <= set(columns_in(part.walk())):
            return part.typed
    pairs = neighbours(fit)
    columns = zip(fit.coef, fit.sample.X.values())
    copies = (name for name, x in columns if all(x[t] == y[s] for t, s in pairs))
    return next(copies, "") if len({y.numerators[s] for _, s in pairs}) > 2 else ""


def _order_notes(fit: LinearFit) -> list[str]:
    if fit.design.time:
        return []
    return ["The rows were taken as consecutive periods. If they are not, the test means nothing."]


def _null_distribution(fit: LinearFit, pairs: Pairs) -> Bounded:
    """With D the matrix that takes changes, A = D'D, and MAM has the eigenvalues of DMD'."""
    regression, weights, df = fit.regression, fit.sample.weights, fit.df_residual
    X = [x.as_exact() for x in fit.sample.X.values()]
    if weights:
        X = [equalised(x, weights) for x in X]
    DX = [_changes(x, pairs) for x in X]
    with working_digits(2 * regression.digits):
        mean, variance = _moments(DX, pairs, regression.estimate.XtX_inverse, fit.n)
        if variance < 1e-13:
            raise PyregError("These regressors give d the same value whatever the errors are.")
        if fit.n > MOST_EXACT_ROWS:
            # A's greatest eigenvalue, were there no gaps in the entity with the most rows.
            longest = max(Counter(entity for entity, _ in fit.sample.stamps).values())
            return BetaRatio(mean, variance, 2 + 2 * math.cos(math.pi / longest))
        rows = decimals(Matrix.from_columns(x.fractions() for x in DX))
        explained = rows @ regression.estimate.XtX_inverse @ rows.T
    DMD = [
        [2 * (p == q) - (p[0] == q[1]) - (p[1] == q[0]) - float(v) for q, v in zip(pairs, row)]
        for p, row in zip(pairs, explained)
    ]
    return ExactRatio(([0.0] * df + eigenvalues(DMD, 4))[-df:])


def _moments(DX: Sequence[Column], pairs: Pairs, inverse: Matrix, n: int) -> tuple[float, float]:
    """The mean and variance of d. They need only Σλ and Σλ², the traces of MA and its square."""
    AX = []
    for changes in DX:
        column = [0] * n
        for (row, before), change in zip(pairs, changes.numerators):
            column[row] += change
            column[before] -= change
        AX.append(Column(column, changes.denominator))
    S, T = (inverse @ decimals(cross_products(Z)) for Z in (DX, AX))
    middles = len({row for row, _ in pairs} & {before for _, before in pairs})
    total = 2 * len(pairs) - sum(S.diagonal)
    squares = 4 * len(pairs) + 2 * middles - 2 * sum(T.diagonal) + sum(map(dot, S, S.T))
    df = n - len(DX)
    return float(total / df), float(2 * (squares - total * total / df) / (df * (df + 2)))
