"""`pyreg.simulate`: what would other samples have given?

Real data are one sample from a population that we never see. Here the population is known, so we
can fit many samples and watch: do the estimates centre on the truth, do the standard errors match
their spread, and do 95% of the intervals hold the truth?
"""

from __future__ import annotations

import math
from itertools import islice
from typing import Any

from ..errors import PyregError, listing, quote, require_choice, require_level
from ..estimators.iv.iv import require_covariance_for_two_stages
from ..estimators.ols.ols import ols
from ..fitting.estimates import find_term
from ..fitting.fit import Fit, described
from ..fitting.on_rows import regress_sample
from ..fitting.options import Options, require_whole
from ..formula.expression import NEED_ORDER
from .simulated_fits import (
    FixedRegressors,
    Plan,
    Trials,
    by_both_estimators,
    on_rows_of_table,
    refusals_by_name,
)
from .simulated_population import Chance, Population, of_equation, of_fit
from .simulated_samples import (
    VIOLATIONS,
    Endogeneity,
    endogeneity_in_words,
    endogenous_samples,
    errors_in_words,
    of_first_regressor,
    of_two_stages,
    responses,
)
from .simulation_results import SideBySide, Simulation

USUAL_N = 50
USUAL_STRENGTH = 0.7
USUAL_RELEVANCE = 0.7
MOST_DRAWS = 10**6


def simulate(
    population: str | Fit,
    data: Any = None,
    *,
    n: int | None = None,
    sigma: float | None = None,
    samples: int = 1000,
    seed: int = 1,
    violation: str | None = None,
    strength: float = USUAL_STRENGTH,
    relevance: float | None = None,
    omit: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    level: float = 0.95,
) -> Any:
    """Fit many samples from an equation ("y = 1 + 0.5*x"), a table ("y ~ x", data) or a fit.

    From a table it draws as many rows as that has, which is the bootstrap, unless `n` is given.
    `violation` is "heteroskedasticity", "autocorrelation", "omitted variable" or "endogeneity".
    `omit` names a coefficient of the population that each sample is fitted without.

    The result is a `Simulation`. With endogeneity, or for a fit of `iv`, it is a `SideBySide` of
    OLS and IV; `relevance` is the correlation of the instrument with the regressor.
    """
    require_whole("n", n, 2, MOST_DRAWS)
    require_whole("samples", samples, 2, MOST_DRAWS, may_be_none=False)
    require_whole("seed", seed, 0, 2**64, may_be_none=False)
    require_level(level)
    if violation is not None:
        require_choice("violation", violation, VIOLATIONS)
    if sigma is not None:
        _require_positive("sigma", sigma)
    _require_positive("strength", strength, below=1)
    if relevance is not None:
        _require_positive("relevance", relevance, below=1)
        if violation != "endogeneity":
            raise PyregError(
                'relevance= is that of the instrument which violation="endogeneity" makes up. '
                "Pass both, or neither."
            )
    covariance = Options(cov=cov, lags=lags).checked().covariance()
    plan = Plan(samples, covariance, level, Chance(int(seed)))

    if isinstance(population, str) and "~" in population:
        table = "a table, which has errors of its own and is sampled in no order"
        _refuse(table, sigma=sigma, violation=violation, omit=omit)
        if covariance.follows_time:
            _refuse(table, cov=cov)
        return _from_table(population, data, n, plan)
    if isinstance(population, str):
        if data is not None:
            _refuse("data, which set the rows", n=n)
        truth = of_equation(population, data, n or USUAL_N, sigma or 1, plan.chance)
    else:
        truth = _population_of(population, sigma)
        _refuse("a fit, whose own rows are used", n=n, data=data)

    if not isinstance(population, str) and population.design.formula.endogenous:
        _refuse("a fit of iv, which has its own endogeneity", violation=violation, omit=omit)
        return _side_by_side(truth, of_two_stages(population, truth), plan)
    if violation and not truth.regressors:
        raise PyregError("violation= needs a regressor.")
    if violation == "endogeneity":
        _refuse("endogeneity", omit=omit)
        with refusals_by_name(truth):
            regress_sample(truth.rows)  # drawing x afresh would hide any fault in it
        made_up = of_first_regressor(truth, strength, relevance or USUAL_RELEVANCE, plan.chance)
        return _side_by_side(truth, made_up, plan)
    return _with_new_errors(truth, violation, strength, omit, plan)


def _population_of(fit: object, sigma: float | None) -> Population:
    if not isinstance(fit, Fit):
        raise PyregError(
            'simulate needs an equation such as "y = 1 + 0.5*x", a formula and a table, or a fit '
            f"of ols or iv, not {described(fit)}."
        )
    # A fit has an interval for one new y just where that is its mean plus an error of its own.
    has_plain_errors = not fit.obstacle_to_forecast or fit.design.formula.endogenous
    if not has_plain_errors or len(fit.regressors) != len(fit.coef):
        raise PyregError(
            "simulate adds independent normal errors to an equation that is linear in its "
            f"coefficients, which is not the model of {described(fit)}. Simulate a fit of ols or "
            'iv; violation="autocorrelation" gives errors that are correlated over time.'
        )
    if fit.lagged_response:
        raise PyregError(
            "A simulation holds the regressors fixed, which a lag of the response cannot be. "
            "Simulate a model without it."
        )
    if fit.inference.is_exact and sigma is None:
        raise PyregError("The fit is exact, so pass sigma=.")
    return of_fit(fit, sigma)


def _from_table(formula: str, data: Any, n: int | None, plan: Plan) -> Simulation:
    fit = ols(formula, data, consecutive=True)  # so that a lag meets the refusal below, no other
    if fit.design.uses_any(NEED_ORDER):
        raise PyregError(
            "Rows that are drawn at random have no order, and so no lags, differences or trend. "
            "Simulate the fit instead: simulate(ols(formula, data, time=...))."
        )
    table = of_fit(fit)._replace(rows=fit.sample)
    trials = on_rows_of_table(table, n or fit.n, plan)
    story = f"Each sample is drawn, with replacement, from the table's {fit.n:,} rows."
    if n in (None, fit.n):
        story += " This is the bootstrap: the spread estimates each coefficient's standard error."
    return Simulation(table, trials, f"{table.description} {story}", is_table=True)


def _with_new_errors(
    truth: Population, violation: str | None, strength: float, omit: str | None, plan: Plan
) -> Simulation:
    story = f"{truth.description} {errors_in_words(truth, violation, strength)}"
    ys = islice(responses(truth, violation, strength, plan.chance), plan.samples)
    model = truth
    if omit is not None:
        name = find_term(omit, truth.regressors)
        model = truth.fitted_without(name)
        story += f" Each sample is fitted without {name}."
    with refusals_by_name(model):
        regressors = FixedRegressors(model.rows)
    trials = Trials(model, plan)
    for y in ys:
        trials.add(regressors.regress(y))
    return Simulation(model, trials, story, is_table=False)


def _side_by_side(truth: Population, endogeneity: Endogeneity, plan: Plan) -> SideBySide:
    require_covariance_for_two_stages(plan.covariance)
    samples = islice(endogenous_samples(truth, endogeneity, plan.chance), plan.samples)
    by_ols, by_iv, f = by_both_estimators(truth, endogeneity.name, samples, plan)
    story = f"{truth.description} {endogeneity_in_words(truth, endogeneity)}"
    return SideBySide(endogeneity.name, by_ols, by_iv, f, story)


def _require_positive(name: str, value: object, below: float = math.inf) -> None:
    if not isinstance(value, int | float) or not 0 < value < below:
        bounds = "above 0" if below == math.inf else f"above 0 and below {below}"
        raise PyregError(f"{name}= must be a number {bounds}, not {quote(value)}.")


def _refuse(what: str, **options: object) -> None:
    if given := [f"{name}=" for name, value in options.items() if value is not None]:
        raise PyregError(f"Leave out {listing(given)}: it does not go with {what}.")
