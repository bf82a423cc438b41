"""Whether a model lies inside a larger one, and the F and likelihood-ratio tests of the two."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

from ..elimination import null_space
from ..errors import PyregError, counted, listing, quote
from ..estimators.ols.ols import OlsFit, require_ols
from ..exact import rounded
from ..fitting.estimates import nested_f, require_residuals
from ..fitting.fit import Fit, described, require_fit
from ..fitting.hypotheses import DENIAL, joint_test
from ..fitting.on_sums import RegressionOnSums, SampleSums
from ..fitting.test import Test
from ..fitting.unit_root import require_no_unit_root
from ..inference import f_outcome, nested_f_statistic
from ..matrix import Matrix
from ..methods.likelihood import likelihood_ratio_test
from ..numeric.products import ONE, RESPONSE
from ..numeric.tolerances import SAME_DATA
from ..output.numbers import number


class Nesting(NamedTuple):
    """How a model lies inside a larger one, which has `q` more parameters."""

    q: int
    embedding: list[list[Fraction]]  # each of its columns, as a combination of the larger's
    null: str  # in words: that the smaller model holds,
    denial: str  # and that it does not


def f_test(smaller: OlsFit, larger: OlsFit, alpha: float = 0.05) -> Test:
    """Whether the larger model's extra terms matter, by an F test with the fits' kind of errors."""
    q, embedding, null, denial = nesting(require_ols(smaller), require_ols(larger), "f_test")
    require_residuals(larger.inference)
    if larger.lagged_response:
        require_no_unit_root(larger, null_space(Matrix(embedding)), None)
    if not larger.covariance.is_classical:
        if set(larger.design.absorb) != set(smaller.design.absorb):
            raise PyregError("Absorbed effects can be tested only with the classical covariance.")
        return joint_test(larger.inference, null_space(Matrix(embedding)), None, null, alpha)
    df, working = larger.df_residual, ""
    if smaller.has_sums and larger.has_sums:
        outcome = nested_f(smaller.regression, larger.regression)
        restricted, full = smaller.regression.residual_ss, larger.regression.residual_ss
    else:
        restricted, full = _unexplained(smaller, larger)
        outcome = f_outcome(nested_f_statistic(restricted, full, q, df), q, df)
    if 1e-300 < full < 1e300 and restricted < 1e300:
        high, low = number(rounded(restricted), 6), number(rounded(full), 6)
        working = f"(({high} - {low}) / {q}) / ({low} / {df})"
    return Test(f"F test of {counted(q, 'restriction')}", null, denial, outcome, alpha, working)


def _unexplained(smaller: OlsFit, larger: OlsFit) -> tuple[Fraction, Fraction]:
    """Of typed fits: both residual sums of squares, or else 1 − R² of each, in the same ratio."""
    fits = smaller, larger
    if all("residual_ss" in fit.scalars for fit in fits) or smaller.is_centred != larger.is_centred:
        restricted, full = (fit.error_variance * fit.df_residual for fit in fits)
    else:
        restricted, full = (1 - Fraction(str(fit.r2)) for fit in fits)
    if restricted < full:
        raise PyregError("More terms cannot fit worse, as these numbers say. Are they swapped?")
    return restricted, full


def nesting(smaller: Fit, larger: Fit, function: str) -> Nesting:
    """Refuses fits that differ in more than their terms, or of which neither holds the other."""
    _require_comparable(smaller, larger)
    q = smaller.df_residual - larger.df_residual
    if q <= 0:
        raise PyregError(
            "The second model must have more parameters than the first, and contain it: "
            f"{function}(smaller, larger)."
        )
    embedding = _by_name(smaller, larger) or _by_rows(smaller, larger)
    extra = [name for name in larger.coef if name not in smaller.coef]
    if len(extra) == q and set(larger.design.absorb) == set(smaller.design.absorb):
        return Nesting(q, embedding, ", ".join(f"{name} = 0" for name in extra), DENIAL)
    return Nesting(q, embedding, f"the smaller model holds: {smaller.formula}", "it does not")


def _require_comparable(smaller: Fit, larger: Fit) -> None:
    if smaller.n != larger.n or (
        smaller.model.census.rows == larger.model.census.rows and smaller.dropped != larger.dropped
    ):
        raise PyregError(
            f"The models use different rows ({smaller.n:,} and {larger.n:,} of them), so their "
            "fits cannot be compared. Use larger.test(...), or fit both on the same rows, as with "
            'where="not missing(x)".'
        )
    if smaller.has_sums and larger.has_sums:
        mine, theirs, pairs = smaller.sums, larger.sums, [(ONE, ONE), (RESPONSE, RESPONSE)]
        differ = any(abs(mine[pair] - theirs[pair]) > SAME_DATA * mine[pair] for pair in pairs)
    else:
        responses = {fit.design.formula.response.key for fit in (smaller, larger)}
        differ = len(responses) > 1 or smaller.design.weights != larger.design.weights
    if differ:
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


def _by_name(smaller: Fit, larger: Fit) -> list[list[Fraction]] | None:
    """The smaller model's columns in terms of the larger's, if they are simply among them."""
    mine, theirs = ([column.key for column in fit.regressors] for fit in (smaller, larger))
    if not set(mine) <= {*theirs, *([ONE] if larger.design.absorb else [])}:
        return None
    known = [fit.model.sums.products for fit in (smaller, larger) if fit.function != "reported"]
    sums = [products.matrix([*mine, RESPONSE]) for products in known]
    if sums and sums[0] != sums[-1]:
        return None
    return [[Fraction(key == other) for other in theirs] for key in mine]


def _by_rows(smaller: Fit, larger: Fit) -> list[list[Fraction]]:
    """The same, found by regressing each on the larger's: y ~ I(a + b) is nested in y ~ a + b."""
    if not (smaller.has_rows and larger.has_rows):
        raise PyregError(
            "Without the rows, the larger model must have each term of the smaller, and agree with "
            "it on their sums. Check both, or use larger.test(...)."
        )
    small, large = smaller.sample, larger.sample
    if (small.y - large.y).largest() > SAME_DATA * large.y.largest():
        raise PyregError("The models use different rows or responses. Fit both on the same data.")
    added = {("smaller", x.name): small.X[x.key] for x in smaller.regressors}
    sums = SampleSums.of(large.with_regressors(added))
    embedding = []
    for name in smaller.coef:
        regression = RegressionOnSums(sums, larger.model.keys, response=("smaller", name))
        if regression.residual_ss:
            raise PyregError(
                f"The models are not nested: {quote(name)} is in the first but not in the second. "
                "The test needs the larger model to contain the smaller."
            )
        embedding.append(list(regression.b))
    return embedding


def lr_test(smaller: Any, larger: Any, alpha: float = 0.05) -> Test:
    """Whether the larger model's extra terms matter, by how far they raise the log-likelihood."""
    for fit in smaller, larger:
        if not require_fit(fit, "lr_test").law:
            raise PyregError(
                f"lr_test takes two fits of ols or by maximum likelihood, not {described(fit)}."
            )
        if not fit.covariance.is_classical:
            raise PyregError(
                "A likelihood ratio needs the likelihood to be right, and standard errors that are "
                f"{fit.covariance.description} suppose that it may not be. Use larger.test(...), "
                "or fit both with the classical covariance."
            )
    if smaller.law != larger.law:
        raise PyregError(
            f"The models are not nested: the first is {smaller.law} and the second {larger.law}. "
            "Fit both alike."
        )
    nest = nesting(smaller, larger, "lr_test")
    low, high = smaller.log_likelihood, larger.log_likelihood
    if math.isinf(high):
        raise PyregError("The larger fit is exact, so its likelihood is infinite. Nothing to test.")
    outcome = likelihood_ratio_test(low, high, nest.q)
    working = f"2 × ({number(high, 7)} - ({number(low, 7)}))"
    title = f"Likelihood-ratio test of {counted(nest.q, 'restriction')}"
    return Test(title, nest.null, nest.denial, outcome, alpha, working)
