"""The F test of a model against a larger one that contains it."""

from __future__ import annotations

from fractions import Fraction

from ..elimination import null_space
from ..errors import PyregError, counted, listing, quote
from ..exact import rounded
from ..formula.design import RESPONSE
from ..hypotheses.linear import DENIAL, require_residuals, wald_test
from ..hypotheses.test import Test
from ..inference import f_outcome, nested_f_statistic
from ..matrix import Matrix
from ..numeric.products import ONE
from ..numeric.solver import nested_residual_ss, regress
from ..output.numbers import number
from .fit import Fit, require_fit

_AGREEMENT = Fraction(1, 10**12)  # the same data, read once as text and once as floats


def f_test(smaller: Fit, larger: Fit, alpha: float = 0.05) -> Test:
    """Whether the larger model's extra terms matter, by the covariance that the two fits use."""
    _require_comparable(require_fit(smaller), require_fit(larger))
    q = smaller.df_residual - larger.df_residual
    if q <= 0:
        raise PyregError(
            "The second model must have more parameters than the first, and contain it: "
            "f_test(smaller, larger)."
        )
    embedding = _by_name(smaller, larger) or _by_rows(smaller, larger)
    require_residuals(larger.covariance)
    extra = [name for name in larger.coef if name not in smaller.solution.names]
    effects = [n for n in larger.solution.design.absorb if n not in smaller.solution.design.absorb]
    null = f"the smaller model holds: {smaller.formula}"
    denial = "it does not"
    if len(extra) == q and not effects:
        denial = DENIAL
        null = ", ".join(f"{name} = 0" for name in extra)
    if not larger.covariance.is_classical:
        if effects:
            raise PyregError("Absorbed effects can be tested only with the classical covariance.")
        R = null_space(Matrix(embedding))
        return wald_test(larger.solution.b, larger.covariance, R, [Fraction(0)] * q, null, alpha)
    fits = ((fit.solution.products, fit.solution.regression) for fit in (smaller, larger))
    restricted, full = nested_residual_ss(RESPONSE, *fits)
    df = larger.df_residual
    outcome = f_outcome(nested_f_statistic(restricted, full, q, df), q, df)
    working = ""
    if 1e-300 < full <= restricted < 1e300:
        high, low = number(rounded(restricted), 6), number(rounded(full), 6)
        working = f"(({high} - {low}) / {q}) / ({low} / {df})"
    return Test(f"F test of {counted(q, 'restriction')}", null, denial, outcome, alpha, working)


def _require_comparable(smaller: Fit, larger: Fit) -> None:
    if smaller.n != larger.n or (
        smaller.solution.tally.rows == larger.solution.tally.rows
        and smaller.dropped != larger.dropped
    ):
        raise PyregError(
            f"The models use different rows ({smaller.n:,} and {larger.n:,} of them), so their "
            "sums of squares cannot be compared. Use larger.test(...), or fit both on the same "
            "rows."
        )
    mine, theirs = (fit.solution.products.raw for fit in (smaller, larger))
    for pair in (ONE, ONE), (RESPONSE, RESPONSE):
        if abs(mine[pair] - theirs[pair]) > _AGREEMENT * mine[pair]:
            raise PyregError(
                f"The models are not nested: they differ in their rows, weights or response "
                f"({quote(smaller.response)} and {quote(larger.response)}). Fit both alike."
            )
    if smaller.covariance.description != larger.covariance.description:
        raise PyregError(
            f"The models use different covariances: {smaller.covariance.description}, and "
            f"{larger.covariance.description}. Give both the same."
        )
    lost = set(smaller.solution.design.absorb) - set(larger.solution.design.absorb)
    if lost:
        raise PyregError(
            f"Only the smaller model absorbs {listing(sorted(lost))}, so the two cannot be "
            "compared as nested. Absorb it in both."
        )


def _by_name(smaller: Fit, larger: Fit) -> list[list[Fraction]] | None:
    """The smaller model's columns in terms of the larger's, if they are simply among them."""
    mine, theirs = ([column.key for column in fit.solution.regressors] for fit in (smaller, larger))
    keys = [*mine, RESPONSE]
    if set(mine) <= {*theirs, *([ONE] if larger.solution.design.absorb else [])} and (
        smaller.solution.products.raw.matrix(keys) == larger.solution.products.raw.matrix(keys)
    ):
        return [[Fraction(key == other) for other in theirs] for key in mine]
    return None


def _by_rows(smaller: Fit, larger: Fit) -> list[list[Fraction]]:
    """The same, found by regressing each on the larger's: y ~ I(a + b) is nested in y ~ a + b."""
    small, large, solution = smaller.sample, larger.sample, larger.solution
    if (small.y - large.y).largest() > _AGREEMENT * large.y.largest():
        raise PyregError("The models use different rows or responses. Fit both on the same data.")
    products = large.products_with({("smaller", name): x for name, x in small.X.items()})
    embedding = []
    for name in small.X:
        regression = regress(products, solution.regression.keys, ("smaller", name))
        if regression.residual_ss:
            raise PyregError(
                f"The models are not nested: {quote(name)} is in the first but not in the second. "
                "An F test needs the larger model to contain the smaller."
            )
        embedding.append(list(regression.b[len(solution.hidden) :]))
    return embedding
