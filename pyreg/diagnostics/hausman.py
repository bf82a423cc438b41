"""Fixed effects or random? Hausman's test of whether the two estimates differ."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..distributions import ChiSquared
from ..elimination import diagonal_pivot, eliminate
from ..errors import PyregError, SingularMatrixError, listing, quote, require_choice
from ..estimators.gls import regress_transformed
from ..estimators.ols.ols import OlsFit
from ..estimators.random_effects import RandomEffectsFit
from ..exact import rounded
from ..fitting.estimates import Inference, inference_of
from ..fitting.fit import Fit
from ..fitting.on_sums import independent_keys
from ..fitting.printout import in_brief
from ..fitting.sums import SampleSums
from ..fitting.test import Test
from ..guard_digits import working_digits
from ..inference import Outcome
from ..matrix import Matrix, Vector
from ..methods.panels import group_means
from ..methods.random_effects import hausman_statistic
from ..numeric.column import Column
from ..numeric.groups import is_constant_within
from ..numeric.pivots import to_decimal
from ..numeric.products import ONE, RESPONSE, Key
from ..numeric.tolerances import SAME_DATA, Rounding
from ..output.numbers import number

_BY_MEANS = "the test of the units' means as further regressors (Mundlak's)"


class _Slopes(NamedTuple):
    """Those of fixed effects. There is no inference if they cannot all be estimated."""

    keys: Sequence[Key]
    inference: Inference | None


def hausman(
    fixed: Fit, random: Fit | None = None, alpha: float = 0.05, form: str = "contrast"
) -> Test:
    """Whether the effects are correlated with the regressors, by the slopes that both fits have.

    A fit of random effects may come alone, since it rests on one of fixed effects. With robust
    errors in either fit, or form="means", it tests the units' means as further regressors.
    """
    require_choice("form", form, ("contrast", "means"))
    errors_like: Fit
    if random is None and isinstance(fixed, RandomEffectsFit):
        random = errors_like = fixed
        within = _own_fixed_effects(random)
    else:
        fixed, random = _require_a_pair(fixed, random)
        within = _Slopes(fixed.model.keys, fixed.inference)
        errors_like = fixed if random.covariance.is_classical else random
    shared = {x.key: x.name for x in random.regressors if x.key in within.keys and x.key != ONE}
    if not shared:
        raise PyregError(
            "Fixed and random effects share no slope. Give both a regressor that varies over time."
        )
    outcome, notes = _outcome(within, random, errors_like, list(shared), form)
    null = f"the effects of {random.design.entity} are uncorrelated with the regressors"
    denial = "they are correlated, so only fixed effects are consistent"
    notes.insert(0, f"It compares the coefficients of {listing(shared.values())}.")
    return Test("Hausman test", null, denial, outcome, alpha, notes=notes)


def _own_fixed_effects(random: RandomEffectsFit) -> _Slopes:
    """The regression within units, which leaves out the terms that it cannot estimate."""
    within, units = random.components.within, random.components.groups
    name_of = {x.key: x.name for x in random.regressors}
    varying = [
        key
        for key, x in random.sample.X.items()
        if not is_constant_within(units.numbers, x.numerators)
    ]
    if not within.keys or len(varying) > len(within.keys):
        return _Slopes(varying, None)
    return _Slopes(within.keys, inference_of(within, [name_of[key] for key in within.keys]))


def _outcome(
    fixed: _Slopes, random: RandomEffectsFit, errors_like: Fit, keys: Sequence[Key], form: str
) -> tuple[Outcome, list[str]]:
    covariance = errors_like.covariance
    by_means = _test_of_means(random, keys, random if covariance.is_classical else errors_like)
    if not covariance.is_classical:
        errors = f"The errors are {covariance.description}, so GLS need not be the best."
        return by_means, [f"{errors} This is therefore {_BY_MEANS}, which allows for that."]
    if form == "means":
        return by_means, [f"This is {_BY_MEANS}."]
    if fixed.inference is None:
        raise PyregError(
            "Within a unit some terms move together, so fixed effects cannot part them. "
            f'Use form="means", {_BY_MEANS}.'
        )
    with working_digits(random.inference.digits):
        b_fixed, V_fixed = _part(fixed.inference, fixed.keys, keys)
        b_random, V_random = _part(random.inference, random.model.keys, keys)
        try:
            statistic = Fraction(hausman_statistic(b_fixed, b_random, V_fixed, V_random))
        except SingularMatrixError:
            raise PyregError(
                f'The difference of the covariances is singular. Use form="means", {_BY_MEANS}.'
            ) from None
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


def _part(inference: Inference, own: Sequence[Key], keys: Sequence[Key]) -> tuple[Vector, Matrix]:
    """Some of a fit's coefficients, and their covariance, in Decimals."""
    places, V = [own.index(key) for key in keys], inference.V
    b = [to_decimal(inference.b[i]) for i in places]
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
    inference = rows.inference(errors_like.covariance)
    outcome = inference.wald_test(Matrix([int(x == key) for x in kept] for key in added))
    if outcome is None:
        raise PyregError(
            f"The covariance, {errors_like.covariance.description}, cannot judge {len(added)} "
            "slopes together. Use fewer regressors, or the classical covariance."
        )
    return outcome


def _require_a_pair(fixed: object, random: object) -> tuple[OlsFit, RandomEffectsFit]:
    if isinstance(fixed, RandomEffectsFit):
        fixed, random = random, fixed
    if not (isinstance(fixed, OlsFit) and isinstance(random, RandomEffectsFit)):
        raise PyregError(
            "hausman takes a fit of random_effects, alone or beside a fit of ols with absorb=."
        )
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
    mine, theirs = (fit.sums[RESPONSE, RESPONSE] for fit in (fixed, random))
    if fixed.design.weights or abs(mine - theirs) > SAME_DATA * mine:
        raise PyregError("The fits differ in their response, weights or data. Fit both alike.")
    return fixed, random
