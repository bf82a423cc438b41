"""Fixed effects or random? Hausman's test of whether the two estimates differ."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from ..distributions import ChiSquared
from ..elimination import diagonal_pivot, eliminate
from ..errors import PyregError, SingularMatrixError, listing, quote
from ..estimators.gls_fit import regress_transformed
from ..estimators.random_effects import RandomEffectsFit
from ..exact import rounded
from ..guard_digits import working_digits
from ..hypotheses.test import Test
from ..inference import Outcome
from ..matrix import Matrix, Vector
from ..methods.panels import group_means
from ..methods.random_effects import hausman_statistic
from ..models.fit import Fit
from ..models.linear_fit import LinearFit
from ..models.summary import in_brief
from ..numeric.column import Column
from ..numeric.pivots import to_decimal
from ..numeric.products import ONE, RESPONSE, Key
from ..numeric.tolerances import SAME_DATA, Rounding
from ..output.numbers import number
from ..regression.linear import independent_keys
from ..regression.robust import inference_on
from ..regression.sums import SampleSums

_BY_MEANS = "the test of the units' means as further regressors (Mundlak's)"


def hausman(fixed: Fit, random: Fit, alpha: float = 0.05) -> Test:
    """Whether the effects are correlated with the regressors, by the slopes that both fits have.

    If either fit has robust errors, the test takes a form that allows for them.
    """
    fixed, random = _require_a_pair(fixed, random)
    own = {x.key for x in random.regressors}
    shared = {x.key: x.name for x in fixed.regressors if x.key in own and x.key != ONE}
    if not shared:
        raise PyregError("The two fits share no slope. Give both the same time-varying regressors.")
    outcome, notes = _outcome(fixed, random, list(shared))
    null = f"the effects of {random.design.entity} are uncorrelated with the regressors"
    denial = "they are correlated, so only fixed effects are consistent"
    notes.insert(0, f"It compares the coefficients of {listing(shared.values())}.")
    return Test("Hausman test", null, denial, outcome, alpha, notes=notes)


def _outcome(
    fixed: LinearFit, random: RandomEffectsFit, keys: Sequence[Key]
) -> tuple[Outcome, list[str]]:
    robust = next((fit for fit in (random, fixed) if not fit.covariance.is_classical), None)
    by_means = _test_of_means(random, keys, robust or random)
    if robust:
        errors = f"The errors are {robust.covariance.description}, so GLS need not be the best."
        return by_means, [f"{errors} This is therefore {_BY_MEANS}, which allows for that."]
    with working_digits(random.inference.digits):
        (b_fixed, V_fixed), (b_random, V_random) = _part(fixed, keys), _part(random, keys)
        try:
            statistic = Fraction(hausman_statistic(b_fixed, b_random, V_fixed, V_random))
        except SingularMatrixError:
            return by_means, [
                f"The difference of the covariances is singular, so this is {_BY_MEANS}."
            ]
        steps = eliminate(V_fixed - V_random, choose_pivot=diagonal_pivot).steps
    notes = []
    if sum(step.pivot > 0 for step in steps) < len(keys):
        notes.append(
            "The difference of the two covariance matrices is not positive definite, as in theory "
            "it is, so the statistic need not follow χ²."
        )
        if statistic < 0:
            notes.append(f"It is negative, {number(rounded(statistic))}, and its size is used.")
    elif by_means.distribution.df[0] < len(keys):
        notes.append(
            "Some terms, such as the dummies of periods, do not vary between units. They cannot "
            "tell the two fits apart, and yet count among the degrees of freedom."
        )
    if notes:
        notes.append(f"A form without this fault is {_BY_MEANS}: {in_brief(by_means)}.")
    return Outcome(rounded(abs(statistic)), ChiSquared(len(keys))), notes


def _part(fit: Fit, keys: Sequence[Key]) -> tuple[Vector, Matrix]:
    """Some of a fit's coefficients, and their covariance, in Decimals."""
    place_of = {x.key: place for place, x in enumerate(fit.regressors)}
    places, V = [place_of[key] for key in keys], fit.inference.V
    b = [to_decimal(fit.inference.b[i]) for i in places]
    return b, Matrix([V[i, j] for j in places] for i in places)


def _test_of_means(random: RandomEffectsFit, keys: Sequence[Key], errors_like: Fit) -> Outcome:
    """An effect that is correlated with x is foretold by the unit's mean of x."""
    groups, sizes = random.components.groups, random.components.sizes
    one_over_size = Column.constant(1, len(groups)).divided_by(sizes, math.inf)
    sample, means = errors_like.sample._replace(X=random.sample.X, absorbed={}), {}
    for key in keys:
        x = sample.X[key]
        mean = groups.by_row(group_means(groups.totals(x), one_over_size))
        means["mean", key] = Column(
            mean.numerators, mean.denominator, Rounding({}, x.largest_error())
        )
    widest = sample.with_regressors(means)
    kept = independent_keys(SampleSums.of(widest), list(widest.X))
    added = [key for key in kept if key in means]
    if not added:
        raise PyregError(
            "The units' means of the shared regressors add nothing to the random-effects model, so "
            "it estimates their slopes just as fixed effects do, and there is nothing to test."
        )
    wider = sample._replace(X={key: widest.X[key] for key in kept})
    rows = regress_transformed(wider, random.components.transform)
    inference = inference_on(rows, errors_like.covariance)
    outcome = inference.wald_test(Matrix([int(x == key) for x in kept] for key in added))
    if outcome is None:
        raise PyregError(
            f"The covariance, {errors_like.covariance.description}, cannot judge {len(added)} "
            "slopes together. Use fewer regressors, or the classical covariance."
        )
    return outcome


def _require_a_pair(fixed: object, random: object) -> tuple[LinearFit, RandomEffectsFit]:
    if isinstance(fixed, RandomEffectsFit):
        fixed, random = random, fixed
    if not (isinstance(fixed, LinearFit) and isinstance(random, RandomEffectsFit)):
        raise PyregError("hausman compares a fit of ols with absorb= and a fit of random_effects.")
    entity = random.design.entity
    as_dummies = [
        part.value
        for x in fixed.regressors
        if x.levels and len(x.term.factors) == 1
        for part in x.term.factors[0].walk()
    ]
    if entity not in (*fixed.design.absorb, *as_dummies):
        raise PyregError(f"The first fit has no fixed effects. Give it absorb={quote(entity)}.")
    if fixed.n != random.n or fixed.dropped != random.dropped:
        raise PyregError(
            f"The fits use different rows ({fixed.n:,} and {random.n:,} of them). "
            "Use where= to give both the same."
        )
    mine, theirs = (fit.model.sums.products[RESPONSE, RESPONSE] for fit in (fixed, random))
    if fixed.design.weights or abs(mine - theirs) > SAME_DATA * mine:
        raise PyregError("The fits differ in their response, weights or data. Fit both alike.")
    return fixed, random
