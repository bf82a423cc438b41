"""The F test of a model against a larger one that contains it."""

from __future__ import annotations

from fractions import Fraction

from ..elimination import null_space
from ..errors import PyregError, counted, listing, quote
from ..exact import rounded
from ..hypotheses.linear import DENIAL, joint_test, require_residuals
from ..hypotheses.test import Test
from ..matrix import Matrix
from ..numeric.products import ONE, RESPONSE
from ..numeric.tolerances import SAME_DATA
from ..output.numbers import number
from ..regression.inference import nested_f
from ..regression.linear import Regression
from ..regression.sums import SampleSums
from .linear_fit import LinearFit, require_linear


def f_test(smaller: LinearFit, larger: LinearFit, alpha: float = 0.05) -> Test:
    """Whether the larger model's extra terms matter, by the covariance that the two fits use."""
    _require_comparable(require_linear(smaller), require_linear(larger))
    q = smaller.df_residual - larger.df_residual
    if q <= 0:
        raise PyregError(
            "The second model must have more parameters than the first, and contain it: "
            "f_test(smaller, larger)."
        )
    embedding = _by_name(smaller, larger) or _by_rows(smaller, larger)
    require_residuals(larger.inference)
    extra = [name for name in larger.coef if name not in smaller.coef]
    effects = [n for n in larger.design.absorb if n not in smaller.design.absorb]
    null = f"the smaller model holds: {smaller.formula}"
    denial = "it does not"
    if len(extra) == q and not effects:
        denial = DENIAL
        null = ", ".join(f"{name} = 0" for name in extra)
    if not larger.covariance.is_classical:
        if effects:
            raise PyregError("Absorbed effects can be tested only with the classical covariance.")
        R = null_space(Matrix(embedding))
        return joint_test(larger.inference, R, None, null, alpha)
    outcome, df = nested_f(smaller.regression, larger.regression), larger.df_residual
    restricted, full = smaller.regression.residual_ss, larger.regression.residual_ss
    working = ""
    if 1e-300 < full < 1e300 and restricted < 1e300:
        high, low = number(rounded(restricted), 6), number(rounded(full), 6)
        working = f"(({high} - {low}) / {q}) / ({low} / {df})"
    return Test(f"F test of {counted(q, 'restriction')}", null, denial, outcome, alpha, working)


def _require_comparable(smaller: LinearFit, larger: LinearFit) -> None:
    if smaller.n != larger.n or (
        smaller.model.census.rows == larger.model.census.rows and smaller.dropped != larger.dropped
    ):
        raise PyregError(
            f"The models use different rows ({smaller.n:,} and {larger.n:,} of them), so their "
            "sums of squares cannot be compared. Use larger.test(...), or fit both on the same "
            "rows."
        )
    mine, theirs = (fit.regression.products.raw for fit in (smaller, larger))
    for pair in (ONE, ONE), (RESPONSE, RESPONSE):
        if abs(mine[pair] - theirs[pair]) > SAME_DATA * mine[pair]:
            raise PyregError(
                f"The models are not nested: they differ in their rows, weights or response "
                f"({quote(smaller.response)} and {quote(larger.response)}). Fit both alike."
            )
    if smaller.covariance.description != larger.covariance.description:
        raise PyregError(
            f"The models use different covariances: {smaller.covariance.description}, and "
            f"{larger.covariance.description}. Give both the same."
        )
    lost = set(smaller.design.absorb) - set(larger.design.absorb)
    if lost:
        raise PyregError(
            f"Only the smaller model absorbs {listing(sorted(lost))}, so the two cannot be "
            "compared as nested. Absorb it in both."
        )


def _by_name(smaller: LinearFit, larger: LinearFit) -> list[list[Fraction]] | None:
    """The smaller model's columns in terms of the larger's, if they are simply among them."""
    mine, theirs = ([column.key for column in fit.regressors] for fit in (smaller, larger))
    keys = [*mine, RESPONSE]
    if set(mine) <= {*theirs, *([ONE] if larger.design.absorb else [])} and (
        smaller.regression.products.raw.matrix(keys) == larger.regression.products.raw.matrix(keys)
    ):
        return [[Fraction(key == other) for other in theirs] for key in mine]
    return None


def _by_rows(smaller: LinearFit, larger: LinearFit) -> list[list[Fraction]]:
    """The same, found by regressing each on the larger's: y ~ I(a + b) is nested in y ~ a + b."""
    small, large = smaller.sample, larger.sample
    if (small.y - large.y).largest() > SAME_DATA * large.y.largest():
        raise PyregError("The models use different rows or responses. Fit both on the same data.")
    added = {("smaller", x.name): small.X[x.key] for x in smaller.regressors}
    sums = SampleSums.of(large.with_regressors(added))
    embedding = []
    for name in smaller.coef:
        regression = Regression(sums, larger.regression.keys, response=("smaller", name))
        if regression.residual_ss:
            raise PyregError(
                f"The models are not nested: {quote(name)} is in the first but not in the second. "
                "An F test needs the larger model to contain the smaller."
            )
        embedding.append(list(regression.b))
    return embedding
