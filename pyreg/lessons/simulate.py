"""`pyreg.simulate`: what would other samples have given?

Real data are one sample from a population that we never see. Here the population is known, so we
can fit many samples and watch: do the estimates centre on the truth, do the standard errors match
their spread, and do 95% of the intervals hold the truth?
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from ..errors import (
    CollinearityError,
    PyregError,
    listing,
    quote,
    require_choice,
    require_level,
    shorten,
)
from ..estimators.iv.iv import require_covariance_for_two_stages
from ..estimators.iv.two_stage import TwoStageRegression
from ..estimators.ols.ols import ols
from ..exact import square_root
from ..fitting.absorbed import effect_dummies
from ..fitting.estimates import find_term
from ..fitting.fit import Fit, described
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums, SampleSums
from ..fitting.options import Options, require_whole
from ..formula.expression import NEED_ORDER
from ..formula.sample import Sample
from ..guard_digits import working_digits
from ..least_squares import least_squares_again
from ..numeric.column import Column
from ..numeric.groups import Groups, GroupTotals
from ..numeric.kernels import products_with
from ..numeric.products import ONE, RESPONSE, Products
from ..numeric.solver import Dependence, Solved, decimal_sums
from ..numeric.tolerances import FLOAT_MARGIN, SURE
from ..output.numbers import number
from ..tables.progress import with_progress
from . import simulated_samples as draw
from .simulated_samples import VIOLATIONS, Chance, Endogeneity, Population
from .simulation_results import Plan, SideBySide, Simulation, Trials

USUAL_N, USUAL_RELEVANCE = 50, 0.7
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
    strength: float = 0.7,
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
        _refuse('anything but violation="endogeneity"', relevance=relevance)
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
        truth = draw.of_equation(population, data, n or USUAL_N, sigma or 1, plan.chance)
    else:
        truth = _population_of(population, sigma)
        _refuse("a fit, whose own rows are used", n=n, data=data)

    if not isinstance(population, str) and population.design.formula.endogenous:
        _refuse("a fit of iv, which has its own endogeneity", violation=violation, omit=omit)
        return _side_by_side(truth, draw.of_two_stages(population, truth), plan)
    if violation and not truth.regressors:
        raise PyregError("violation= needs a regressor.")
    if violation == "endogeneity":
        _refuse("endogeneity", omit=omit)
        with _refusals_by_name(truth):
            regress_sample(truth.rows)  # drawing x afresh would hide any fault in it
        made_up = draw.of_first_regressor(
            truth, strength, relevance or USUAL_RELEVANCE, plan.chance
        )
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
    return draw.of_fit(fit, sigma)


def _from_table(formula: str, data: Any, n: int | None, plan: Plan) -> Simulation:
    fit = ols(formula, data, consecutive=True)  # so that a lag meets the refusal below, no other
    if fit.design.uses_any(NEED_ORDER):
        raise PyregError(
            "Rows that are drawn at random have no order, and so no lags, differences or trend. "
            "Simulate the fit instead: simulate(ols(formula, data, time=...))."
        )
    table = draw.of_fit(fit)._replace(rows=fit.sample)
    trials = Trials(table, plan)
    for _ in with_progress("sampling", range(plan.samples), plan.samples):
        rows = [int(plan.chance.uniform() * fit.n) for _ in range(n or fit.n)]
        try:
            with _refusals_by_name(table):
                trials.add(regress_sample(table.rows.take(rows)))
        except PyregError as why:  # such a sample, as one with a constant regressor, is skipped
            trials.skipped += 1
            if 2 * trials.skipped >= plan.samples:
                raise PyregError(f"Half the samples cannot be fitted; raise n=. {why}") from None
    story = f"Each sample is drawn, with replacement, from the table's {fit.n:,} rows."
    if n in (None, fit.n):
        story += " This is the bootstrap: the spread estimates each coefficient's standard error."
    return Simulation(table, trials, f"{table.description} {story}", is_table=True)


def _with_new_errors(
    truth: Population, violation: str | None, strength: float, omit: str | None, plan: Plan
) -> Simulation:
    story = f"{truth.description} {draw.errors_in_words(truth, violation, strength)}"
    ys = draw.responses(truth, violation, strength, plan.chance)
    model = truth
    if omit is not None:
        name = find_term(omit, truth.regressors)
        model = truth.fitted_without(name)
        story += f" Each sample is fitted without {name}."
    with _refusals_by_name(model):
        regressors = FixedRegressors(model.rows)
    trials = Trials(model, plan)
    for y in with_progress("sampling", ys, plan.samples):
        trials.add(regressors.regress(y))
    return Simulation(model, trials, story, is_table=False)


def _side_by_side(truth: Population, endogeneity: Endogeneity, plan: Plan) -> SideBySide:
    """Least squares and two stages on the same samples, and the first stage's F in each."""
    require_covariance_for_two_stages(plan.covariance)
    by_ols, by_iv, first_stage_f = Trials(truth, plan), Trials(truth, plan), []
    name, x = endogeneity.name, truth.keys[endogeneity.name]
    samples = draw.endogenous_samples(truth, endogeneity, plan.chance)
    for sample in with_progress("sampling", samples, plan.samples):
        sums = SampleSums.of(sample, with_likelihood=False)
        Z = [key for key in (*sample.X, *sample.instruments) if key != x]
        with _refusals_by_name(truth):
            one_stage = RegressionOnSums(sums, list(sample.X))
            two_stages = TwoStageRegression(sums, list(sample.X), Z)
        by_ols.add(RegressionOnRows(one_stage, sample))
        by_iv.add(RegressionOnRows(two_stages, sample))
        first_stage_f.append(two_stages.first_stage_f(x, plan.covariance, sample).statistic)
    story = (
        f"{truth.description} {endogeneity.description} Each sample draws afresh the error of "
        f"{truth.response} ({truth.errors_in_words}) and the part of {name} that no instrument "
        f"moves. Those two have a correlation of {number(endogeneity.correlation, 3)}, so {name} "
        "is endogenous."
    )
    return SideBySide(name, by_ols, by_iv, first_stage_f, story)


def _require_positive(name: str, value: object, below: float = math.inf) -> None:
    if not isinstance(value, int | float) or not 0 < value < below:
        bounds = "above 0" if below == math.inf else f"above 0 and below {below}"
        raise PyregError(f"{name}= must be a number {bounds}, not {quote(value)}.")


def _refuse(what: str, **options: object) -> None:
    if given := [f"{name}=" for name, value in options.items() if value is not None]:
        raise PyregError(f"Leave out {listing(given)}: it does not go with {what}.")


@contextmanager
def _refusals_by_name(population: Population) -> Iterator[None]:
    """A regression knows only keys. This names the columns that it finds collinear."""
    try:
        yield
    except Dependence as dependence:
        names = {key: name for name, key in population.keys.items()}
        name = shorten(names.get(dependence.key, "the instrument"))
        others = [names.get(key, "the instrument") for key in dependence.combination if key != ONE]
        fault = f"is a combination of {listing(others)}" if others else "does not vary"
        raise CollinearityError(
            f"In a sample, {name} {fault}, so its coefficient has no estimate. Drop that term, or "
            "use more rows."
        ) from None


class FixedRegressors:
    """Many responses on the same regressors: X'X is summed, and eliminated, only once.

    Raises `Dependence` if the columns are collinear, and `TooFewRows`.

    >>> X = {"one": Column([1, 1, 1]), "x": Column([0, 1, 2])}
    >>> fixed = FixedRegressors(Sample(y=Column([0, 0, 0]), X=X))
    >>> [float(fixed.regress(Column(y)).regression.b[1]) for y in ([1, 2, 4], [5, 2, 1])]
    [1.5, -2.0]
    """

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._first = regress_sample(sample._replace(y=Column.constant(0, sample.n))).regression
        columns = {ONE: Column.constant(1, sample.n), **sample.X, **effect_dummies(sample)}
        self._X = [columns[key] for key in self._first.sums.products.keys]
        self._groups = Groups(next(iter(sample.absorbed.values()), ()))

    def regress(self, y: Column) -> RegressionOnRows:
        first, w = self._first.sums, self._sample.weights
        *Xty, yty = products_with([*self._X, y], y, w)
        own = first.products.all_sums._replace(Xty=Xty, yty=yty)
        rounding = {**first.products.rounding, RESPONSE: y.rounding}
        products, totals = Products(first.products.keys, own, rounding), first.totals
        if totals is not None:
            y_totals = self._groups.totals(y if w is None else y * w.as_exact())
            totals = GroupTotals(self._groups.labels, totals.columns | {RESPONSE: y_totals})
        sums = SampleSums(products, first.likelihood_of_weights, first.factors, totals)
        return RegressionOnRows(_RegressionAgain(self._first, sums), self._sample._replace(y=y))


class _RegressionAgain(RegressionOnSums):
    """It takes all that depends on X alone from the `first` regression on those columns."""

    def __init__(self, first: RegressionOnSums, sums: SampleSums) -> None:
        self._first = first
        self.whole_inverse, self.constant = first.whole_inverse, first.constant
        self.partialled_regressors = first.partialled_regressors
        super().__init__(sums, first.keys)

    def _solved(self) -> Solved:
        sums, first = self.products.sums(self.all_keys), self._first.solved
        with working_digits(first.digits):
            again = least_squares_again(self.whole_inverse, decimal_sums(sums))
        residual_ss = Fraction(again.residual_ss)
        if residual_ss <= Fraction(FLOAT_MARGIN) * SURE * sums.yty:
            return super()._solved()  # a nearly exact fit needs more digits than the inverse has
        b = tuple(map(Fraction, again.b))
        return first._replace(
            estimate=first.estimate._replace(b=b, residual_ss=residual_ss),
            explained_ss=self._baseline_ss - residual_ss,
            solver_error=SURE * square_root(sums.yty),
        )
