"""The tests of a panel: Hausman's, of fixed effects against random, and Wooldridge's."""

from __future__ import annotations

from collections.abc import Sequence

from ..elimination import diagonal_pivot, eliminate
from ..errors import PyregError, SingularMatrixError, listing, quote, require_choice, shorten
from ..exact import exact
from ..fitting.estimates import require_residuals
from ..fitting.fit import Fit, described
from ..fitting.on_rows import regress_like
from ..fitting.on_sums import SampleSums, TooFewRows, independent_keys
from ..fitting.printout import in_brief
from ..fitting.test import Test
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..inference import Outcome
from ..matrix import Matrix, Vector
from ..methods.panels import sizes_and_reciprocals, wooldridge_test
from ..methods.random_effects import hausman_test, mundlak_test
from ..numeric.column import Column
from ..numeric.groups import Timeline, is_constant_within, split_by_label
from ..numeric.products import ONE, RESPONSE, Key
from ..numeric.solver import to_decimal
from ..numeric.tolerances import SAME_DATA, ZERO_SHARE
from ..output.numbers import number
from .ols.ols import OlsFit
from .random_effects import RandomEffectsFit, as_rough_as

_BY_MEANS = "the test of the units' means as further regressors (Mundlak's)"


def hausman(
    fixed: Fit, random: Fit | None = None, alpha: float = 0.05, form: str | None = None
) -> Test:
    """Whether random effects will do, or the effects are correlated with the regressors.

    A fit of random effects may come alone, since it rests on one of fixed effects. The form
    "contrast" needs classical errors in both, and is then the default. The form "means" tests the
    units' means as further regressors.
    """
    fixed, random = _require_fits(fixed, random)
    errors_like = fixed if random.covariance.is_classical else random
    covariance = errors_like.covariance
    form = form or ("contrast" if covariance.is_classical else "means")
    require_choice("form", form, ("contrast", "means"))
    varying = _varying_keys(random) if fixed is random else fixed.model.keys
    shared = {x.key: x.name for x in random.regressors if x.key in varying and x.key != ONE}
    if not shared:
        raise PyregError(
            "Fixed and random effects share no slope. Give both a regressor that varies over time."
        )
    suspects = _with_means_of_their_own(random, list(shared))

    notes = [f"It compares the coefficients of {listing(shared.values())}."]
    if not covariance.is_classical:
        notes.append(f"The errors are {covariance.description}, so GLS need not be the best.")
        if form == "contrast":
            raise PyregError(f'{notes[-1]} Use form="means", {_BY_MEANS}.')
    if form == "means":
        regress = regress_like(errors_like.sample._replace(absorbed={}), covariance)
        outcome = mundlak_test(random.stages, suspects, regress)
        notes.append(f"This is {_BY_MEANS}.")
    else:
        outcome, faults = _contrast(fixed, random, list(shared), suspects)
        notes += faults
    null = f"the effects of {random.entity} are uncorrelated with the regressors"
    denial = "they are correlated, so only fixed effects are consistent"
    return Test("Hausman test", null, denial, outcome, alpha, notes=notes)


def _varying_keys(fit: RandomEffectsFit) -> list[Key]:
    units, X = fit.stages.groups.numbers, fit.sample.X
    return [key for key, x in X.items() if not is_constant_within(units, x.numerators)]


def _with_means_of_their_own(fit: RandomEffectsFit, keys: Sequence[Key]) -> list[Column]:
    """The regressors whose units' means are no combination of the model's columns."""
    groups, X, means = fit.stages.groups, fit.sample.X, {}
    _, one_over_size = sizes_and_reciprocals(groups)
    for key in keys:
        mean = groups.by_row(groups.totals(X[key]) * one_over_size)
        means["mean", key] = as_rough_as(mean, X[key])
    wider = fit.sample.with_regressors(means)
    kept = independent_keys(SampleSums.of(wider), list(wider.X))
    suspects = [X[key] for key in keys if ("mean", key) in kept]
    if not suspects:
        raise PyregError(
            "The units' means of the shared regressors add nothing to the random-effects model, so "
            "it estimates their slopes just as fixed effects do, and there is nothing to test."
        )
    return suspects


def _contrast(
    fixed: Fit, random: RandomEffectsFit, keys: Sequence[Key], suspects: Sequence[Column]
) -> tuple[Outcome, list[str]]:
    """Hausman's own form, and any reasons to distrust it."""
    with working_digits(random.inference.digits):
        b_fixed, V_fixed = _slopes_within(random, keys) if fixed is random else _slopes(fixed, keys)
        b_random, V_random = _slopes(random, keys)
        try:
            outcome = hausman_test(b_fixed, b_random, V_fixed, V_random)
        except SingularMatrixError:
            raise PyregError(
                f'The difference of the covariances is singular. Use form="means", {_BY_MEANS}.'
            ) from None
        steps = eliminate(V_fixed - V_random, choose_pivot=diagonal_pivot).steps
    if sum(step.pivot > 0 for step in steps) < len(keys):
        fault = (
            "The difference of the two covariance matrices is not positive definite, as in theory "
            "it is, so the statistic need not follow χ²."
        )
    elif len(suspects) < len(keys):
        fault = (
            "Some terms, such as the dummies of periods, do not vary between units. They cannot "
            "tell the two fits apart, and yet count among the degrees of freedom."
        )
    else:
        return outcome, []
    if outcome.statistic < 0:
        fault += f" It is negative, {number(outcome.statistic)}, and its size is used."
    by_means = mundlak_test(random.stages, suspects, regress_like(random.sample))
    remedy = f"A form without this fault is {_BY_MEANS}: {in_brief(by_means)}."
    return outcome._replace(statistic=abs(outcome.statistic)), [fault, remedy]


def _slopes(fit: Fit, keys: Sequence[Key]) -> tuple[Vector, Matrix]:
    return _part(fit.inference.b, fit.inference.V, list(map(fit.model.keys.index, keys)))


def _slopes_within(fit: RandomEffectsFit, keys: Sequence[Key]) -> tuple[Vector, Matrix]:
    """Those of the fixed-effects fit that gave it σ̂²."""
    if len(fit.within_keys) < len(_varying_keys(fit)):
        raise PyregError(
            "Within a unit some terms move together, so fixed effects cannot part them. "
            f'Use form="means", {_BY_MEANS}.'
        )
    within = fit.stages.within
    V = fit.stages.error_variance * Matrix(map(exact, within.XtX_inverse))
    return _part(within.b, V, list(map(fit.within_keys.index, keys)))


def _part(b: Vector, V: Matrix, places: Sequence[int]) -> tuple[Vector, Matrix]:
    """Some coefficients and their covariance, in Decimals."""
    part = Matrix(map(to_decimal, exact([V[i, j] for j in places])) for i in places)
    return [to_decimal(b[i]) for i in places], part


def _require_fits(fixed: object, random: object) -> tuple[Fit, RandomEffectsFit]:
    """The two in their order. One of random effects that comes alone stands for both."""
    if isinstance(fixed, RandomEffectsFit):
        if random is None:
            return fixed, fixed
        fixed, random = random, fixed
    if not (isinstance(fixed, OlsFit) and isinstance(random, RandomEffectsFit)):
        raise PyregError(
            "hausman takes a fit of random_effects, alone or beside a fit of ols with absorb=."
        )
    entity = random.entity
    if not fixed.model.has_effects(entity):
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


def wooldridge(fit: Fit, alpha: float = 0.05) -> Test:
    """Whether a panel's errors are autocorrelated, apart from the units' effects.

    >>> from pyreg import ols
    >>> fit = ols("invest ~ value + capital", "example:grunfeld", entity="firm", time="year")
    >>> round(wooldridge(fit).statistic, 2)
    266.05
    """
    if not isinstance(fit, OlsFit | RandomEffectsFit):
        raise PyregError(f"wooldridge takes a fit of ols or random_effects, not {described(fit)}.")
    require_residuals(fit.inference)
    entity, sample = fit.design.entity, fit.sample
    if not entity or fit.design.weights or fit.lagged_response:
        raise PyregError(
            "Wooldridge's test needs a panel whose unit is named by entity=, with no weights and "
            "no lag of the response."
        )
    X, units = list(sample.X.values()), [unit for unit, _ in sample.stamps]
    for labels in sample.absorbed.values():
        if not is_constant_within(units, labels):  # such as the periods, which do not drop out
            X += split_by_label(Column.constant(1, sample.n), labels).values()
    pairs = Timeline(sample.stamps).pairs
    try:
        regress = regress_like(Sample(sample.y, {}))
        slope, variance, outcome = wooldridge_test(X, sample.y, units, pairs, regress)
    except TooFewRows:
        raise PyregError("There are too few changes for Wooldridge's test to fit.") from None
    if variance < ZERO_SHARE:
        raise PyregError("The residuals are too regular for Wooldridge's test to judge.")

    notes = [
        "The model was fitted in changes. The slope of its residual on the one before is "
        f"{number(float(slope))}, and is set against -0.5 with errors clustered by "
        f"{shorten(entity)}."
    ]
    if not fit.design.has_order:
        notes.append("The rows were taken as consecutive periods, without which it means nothing.")
    null, denial = "the errors are not autocorrelated", "they are, within an entity"
    return Test("Wooldridge test", null, denial, outcome, alpha, notes=notes)
