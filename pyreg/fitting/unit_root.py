"""The one hypothesis that t and F must not judge: that a series has a unit root.

Only the formula is read. In y ~ lag(y) + lag(y, 2), a unit root means that the two slopes add up
to 1. In diff(y) ~ lag(y), it means a slope of 0. Both follow from one rule: write each side in lags
of y, and ask that the weights on those lags have the same total on the left as on the right.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, permutations
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from ..elimination import rank
from ..errors import PyregError, listing, shorten
from ..formula.coding import INTERCEPT
from ..formula.constants import constant, lag_length
from ..formula.expression import LAGS, Node
from ..formula.variables import RESIDUALS
from ..inference import Outcome
from ..matrix import Matrix, dot
from ..methods.unit_roots import CASES, DickeyFuller, Tau
from ..numeric.tolerances import Rounding
from ..output.numbers import p_value
from .test import Test

if TYPE_CHECKING:
    from .fit import Fit

Weights: TypeAlias = dict[int, Fraction]  # on a series, by lag
Of = TypeVar("Of")


class UnitRoot(NamedTuple):
    """a'β = total, with the `law` of its t statistic, or else the `obstacle` to there being one."""

    a: Sequence[Fraction]
    total: Fraction
    law: DickeyFuller | None
    obstacle: str

    def follows_from(self, R: Matrix, r: Sequence[Fraction] | None = None) -> bool:
        """Whether Rβ = r implies it, alone or among other things. By default r is zero."""
        nulls = [0] * len(R) if r is None else r
        restrictions = [[*row, null] for row, null in zip(R, nulls)]
        return rank(Matrix([*restrictions, [*self.a, self.total]])) == rank(Matrix(restrictions))


def unit_root_of(fit: Fit) -> UnitRoot | None:
    """None unless the fit is of one series, and its formula writes a lag of the response."""
    design = fit.design
    if not design.lags_of_response or design.entity or design.cluster:
        return None
    series, left = in_lags(design.formula.response)
    if not left:
        return None
    now = min(left)
    right: dict[str, Weights] = {}  # for each coefficient, its weights on the lags
    for name, number, part in fit.linear_terms():
        of, weights = in_lags(part)
        if of != series or min(weights, default=now) <= now:
            continue
        if name:
            right[name] = plus(right.get(name, {}), number, weights)
        else:  # as in the nonlinear (1 − k)*lag(y), whose 1*lag(y) can go to the left
            left = plus(left, -number, weights)
    right = {name: weights for name, weights in right.items() if weights}
    if not right:
        return None
    # A model that is all in changes, as diff(y) ~ lag(diff(y)) is, asks the same of the changes.
    while not any(sum(weights.values()) for weights in (left, *right.values())):
        left, right = _in_changes(left), {name: _in_changes(w) for name, w in right.items()}
    a = [Fraction(sum(right.get(name, {}).values()), left[now]) for name in fit.inference.names]
    if not any(a):
        return None

    powers = {name: power_of_time(fit, name) for name in fit.inference.names if name not in right}
    obstacle = _obstacle(fit, powers)
    total = Fraction(sum(left.values()), left[now])
    is_level_or_change = len(left) == 1 or (max(left) == now + 1 and not total)
    if not is_level_or_change or all(now + 1 not in weights for weights in right.values()):
        obstacle = obstacle or "is not of the series or its change on its first lag"
    law = None if obstacle else DickeyFuller(CASES[len(powers)], fit.n)
    return UnitRoot(a, total, law, obstacle)


def in_lags(part: Node) -> tuple[object, Weights]:
    """The series in an expression, and its weight at each lag: 2*diff(y) has {0: 2, 1: −2}."""
    part = part.bare()
    if part.op in LAGS:
        series, weights = in_lags(part.args[0])
        earlier = {lag + lag_length(part): weight for lag, weight in weights.items()}
        return series, earlier if part.op == "lag" else plus(weights, -1, earlier)

    totals: dict[object, Weights] = {}
    for times, inner in multiples_in(part):
        series, weights = in_lags(inner)
        totals[series] = plus(totals.get(series, {}), times, weights)
    if len(totals) == 1:
        return totals.popitem()

    # Anything else is a series of its own, in which log(lag(y)) is a lag of log(y).
    steps = list(_without_lags(part, 0))
    latest = min((lag for op, _, lag in steps if op == "name"), default=0)
    shape = tuple((op, value, lag - latest if op == "name" else 0) for op, value, lag in steps)
    return shape, {latest: Fraction(1)}


def multiples_in(part: Node) -> list[tuple[Fraction | int, Node]]:
    """The terms of a sum, or the one of a multiple, each with its number. Others have none."""
    if part.op in ("+", "()", "neg"):
        return [(-1 if part.op == "neg" else 1, arg) for arg in part.args]
    if part.op == "*":
        for number, other in permutations(part.args):
            if (factor := constant(number)) is not None:
                return [(factor, other)]
    if part.op == "/" and (divisor := constant(part.args[1])):
        return [(1 / divisor, part.args[0])]
    return []


def plus(
    form: dict[Of, Fraction], times: Fraction | int, more: dict[Of, Fraction]
) -> dict[Of, Fraction]:
    """One weighted sum and a multiple of another. Weights that cancel are left out."""
    totals = {of: form.get(of, 0) + times * more.get(of, 0) for of in form | more}
    return {of: Fraction(total) for of, total in totals.items() if total}


def _without_lags(part: Node, lag: int) -> Iterator[tuple[str, object, int]]:
    """Each operation and value in an expression, with the lag at which it is read."""
    part = part.bare()
    if part.op == "lag":
        yield from _without_lags(part.args[0], lag + lag_length(part))
    else:
        yield part.op, part.value, lag
        for arg in part.args:
            yield from _without_lags(arg, lag)


def _in_changes(weights: Weights) -> Weights:
    """Weights on y that add up to zero, as weights on Δy: y − lag(y, 2) is Δy + lag(Δy)."""
    lags = range(min(weights), max(weights))
    totals = accumulate(weights.get(lag, Fraction(0)) for lag in lags)
    return {lag: total for lag, total in zip(lags, totals) if total}


def power_of_time(fit: Fit, name: str) -> int | None:
    """0 for the intercept, 1 for trend() or the column in time=, 2 for its square; else None."""
    part, power = next((part for of, _, part in fit.linear_terms() if of == name), None), 1
    if part is None:
        return 0 if name == INTERCEPT else None
    part = part.bare()
    if part.op == "^" and constant(part.args[1]) == 2:
        part, power = part.args[0].bare(), 2
    is_time = part.op == "trend" or (part.op == "name" and part.value == fit.design.time)
    return power if is_time else None


def _obstacle(fit: Fit, powers: dict[str, int | None]) -> str:
    """White's standard errors are none: in a long series they leave τ as it is."""
    if not fit.tau_is_tabulated:
        return f"is by {fit.function}"
    if fit.design.absorb or fit.design.weights:
        return "has absorbed effects" if fit.design.absorb else "has weights"
    if fit.inference.covariance.follows_time:
        return "has Newey-West standard errors"
    if others := [name for name, power in powers.items() if power is None]:
        return f"also has {listing(others, 3)}"
    if set(powers.values()) != set(range(len(powers))):
        return "has a trend without the lower powers of time"
    if has_residuals(fit.sums.rounding.values()):
        return "is of residuals, which engle_granger tests"
    return ""


def has_residuals(columns: Iterable[Rounding]) -> bool:
    """Whether any of these came from the residuals that `augment` made."""
    return any(source.startswith(RESIDUALS) for column in columns for source in column.sources)


def under_the_right_law(fit: Fit, by_t: Test, a: Sequence[Fraction], null: Fraction) -> Test:
    """The t test of a'β = null, unless that is a unit root: then Dickey and Fuller's, or none."""
    root = unit_root_of(fit)
    if not (root and root.follows_from(Matrix([a]), [null])):
        return by_t
    if root.law is None:
        raise PyregError(
            f"{by_t.null} says that the series has a unit root, and under that hypothesis the "
            "statistic does not follow Student's t. Nor does it follow Dickey and Fuller's law, "
            f"as this fit {root.obstacle}. To test one series, use dickey_fuller."
        )
    tau, side, working = by_t.statistic, by_t.outcome.alternative, by_t.working
    if dot(a, root.a) < 0:  # it was written the other way round, as in 1 = lag(y)
        tau, working = -tau, f"-{working}"
        side = {"less": "greater", "greater": "less"}.get(side, side)
    outcome, stated = Tau(tau, root.law, side), f"{by_t.null}, a unit root"
    notes = [*notes_on_tau(outcome, by_t.alpha), *by_t.notes]
    return Test("Dickey-Fuller test", stated, by_t.alternative, outcome, by_t.alpha, working, notes)


def notes_on_tau(outcome: Outcome, alpha: float) -> Iterator[str]:
    law = outcome.distribution
    assert isinstance(law, DickeyFuller)
    whose = "Dickey and Fuller's" if law.series == 1 else f"MacKinnon's, of {law.series} series,"
    yield (
        "Under a unit root the t statistic, here called τ, does not follow Student's t. Its "
        f"distribution is {whose} for a regression with {law.case}."
    )
    if outcome.alternative != "less":
        yield (
            "The usual test, which dickey_fuller makes, is one-sided, against a coefficient that "
            f"is less. Its p is {p_value(law.cdf(outcome.statistic))}."
        )
    if outcome.rejects(alpha) != (outcome.p < alpha):
        yield (
            f"The decision follows the critical value, which allows for the {law.n:,} rows. "
            "The p-value is that of a long series."
        )


def require_no_unit_root(fit: Fit, R: Matrix, r: Sequence[Fraction] | None) -> None:
    """For any other statistic than that of a single `test`."""
    if (root := unit_root_of(fit)) and root.follows_from(R, r):
        raise PyregError(
            "This hypothesis implies that the series has a unit root, and under it the statistic "
            "follows neither t nor F. Test the root on its own, with fit.test or dickey_fuller."
        )


def unit_root_notes(fit: Fit) -> Iterator[str]:
    """One line, if a p-value in the fit's table would pass for a test of a unit root."""
    root = unit_root_of(fit)
    if root is None or root.total or fit.inference.is_exact:
        return
    levels = {name: weight for name, weight in zip(fit.inference.names, root.a) if weight}
    if len(levels) > 1:
        yield "The overall F is no test of a unit root. For that, use dickey_fuller."
        return
    [(name, weight)] = levels.items()
    opening = f"The p of {shorten(name)} is Student's, and is no test of a unit root"
    if root.law:
        t = fit.inference.t[name]
        p = p_value(root.law.cdf(t if weight > 0 else -t))
        yield f"{opening}: Dickey and Fuller's one-sided p is {p}."
    else:
        yield f"{opening}. For that, use dickey_fuller."
