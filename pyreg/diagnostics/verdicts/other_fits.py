"""The checks of the other estimators. Each ends in a regression, whose residuals can be tested."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any

from ...distributions import Normal
from ...errors import PyregError, listing
from ...estimators.prais_winsten import PraisWinstenFit
from ...estimators.random_effects import RandomEffectsFit
from ...estimators.two_stage_fit import TwoStageFit
from ...hypotheses.test import Test
from ...inference import Outcome
from ...likelihood.fit import LikelihoodFit
from ...methods.instruments import WEAK_BELOW
from ...methods.likelihood import overdispersion_statistic
from ...methods.panels import group_means
from ...methods.serial_correlation import carried_over, quasi_differences
from ...methods.weights import equalised
from ...nonlinear.fit import NonlinearFit
from ...numeric.column import Column
from ...numeric.tolerances import DOUBLE
from ...output.numbers import number
from ...regression.linear import Regression
from ..autocorrelation import breusch_godfrey_of, wooldridge
from ..auxiliary import added_keys, outcome_of_added, with_added
from ..examined import Examined, carried_through, in_handy_units
from ..form import try_powers
from ..heteroskedasticity import slopes, variance_test, white_on_fitted
from ..instruments import first_stage_f, sargan, wu_hausman
from .examiner import Examiner
from .findings import (
    CLEAR,
    DOUBTFUL,
    INAPPLICABLE,
    SLIGHT,
    UNTESTABLE,
    UNTESTED,
    Finding,
    evidence,
    left_out,
)
from .respecify import with_square


class _OfLastRegression(Examiner):
    """The tests of least squares, made on the regression in which another estimator ends."""

    @property
    def regression(self) -> Regression:
        return self.subject.regression

    @cached_property
    def index(self) -> Column:
        """ŷ, or for a model with a link, Xb."""
        return self.subject.index(without=self.subject.effect_dummies)

    def evidence_on_form(self) -> Finding:
        return self.run(lambda: try_powers(self.subject, self.index, self.alpha))

    def evidence_on_variance(self) -> Finding:
        subject, title = self.subject, "Breusch-Pagan test"
        return self.run(
            partial(variance_test, subject, title, slopes(subject), "the regressors", self.alpha),
            lambda: white_on_fitted(subject, self.index, self.alpha),
        )

    def untested_autocorrelation(self) -> Finding:
        found = left_out("The usual tests are for least squares.")
        if not self.design.time or self.errors in ("HAC", "cluster"):
            return found
        advice = "In data over time, it is safer to use standard errors that allow for it."
        return found.advised(advice, self.commands.refit(**self.serial_errors))

    @property
    def white_errors(self) -> dict[str, Any]:
        return {"cov": "HC1"}


class NonlinearExaminer(_OfLastRegression):
    """Near the estimates the model is linear, with its derivatives for regressors."""

    fit: NonlinearFit

    @cached_property
    def subject(self) -> Examined:
        weights = self.fit.sample.weights
        transform = None if weights is None else partial(equalised, weights=weights)
        return Examined(self.fit, self.fit.linearised, transform)

    @cached_property
    def index(self) -> Column:
        fitted = Column.from_floats(self.fit.fitted)
        return in_handy_units(fitted, rounding=(fitted * DOUBLE).largest())

    def evidence_on_variance(self) -> Finding:
        return self.run(lambda: white_on_fitted(self.subject, self.index, self.alpha))

    def collinearity(self) -> Finding:
        return Finding(INAPPLICABLE, "A parameter of a curve has no regressor of its own.")

    @cached_property
    def is_binary(self) -> bool:
        return False  # the curve may well keep its fitted values inside 0 to 1

    @cached_property
    def logs(self) -> str:
        return ""  # the log of y would need another curve


class PraisWinstenExaminer(_OfLastRegression):
    fit: PraisWinstenFit

    @cached_property
    def subject(self) -> Examined:
        series = self.fit.series
        carried = carried_over(self.fit.rho, series.gaps)
        transform = partial(quasi_differences, last_seen=series.last_seen, carried=carried)
        return Examined(self.fit, self.fit.transformed, transform)

    @cached_property
    def evidence_on_autocorrelation(self) -> Finding:
        """ρ was chosen to leave nothing at the first lag, so the second is what can tell."""
        return self.run(partial(breusch_godfrey_of, self.subject, self.alpha, order=2))

    def no_autocorrelation(self) -> Finding:
        found = self.evidence_on_autocorrelation
        if found.verdict == UNTESTED:
            return found
        if found.verdict == CLEAR:
            return found.advised("Once ρ times the last error is taken off, no more carries over.")
        advice = "More carries over than ρ times the last error. "
        if self.errors in ("HAC", "cluster"):
            return found.allowed_for().advised(advice + "The standard errors allow for that.")
        refit = self.commands.refit(**self.serial_errors)
        return found.advised(advice + "Use standard errors that allow for it.", refit)

    def shared_errors(self, name: str) -> Finding:
        return Finding(UNTESTED, f"ρ allows for some of what the rows of one {name} share.")


class RandomEffectsExaminer(_OfLastRegression):
    fit: RandomEffectsFit

    @cached_property
    def subject(self) -> Examined:
        return Examined(self.fit, self.fit.transformed, self.fit.components.transform)

    def findings(self) -> dict[str, Finding]:
        return {"uncorrelated effects": self.uncorrelated_effects()} | super().findings()

    def uncorrelated_effects(self) -> Finding:
        found, entity = self.run(self._test_of_means), self.design.entity
        if found.verdict == CLEAR:
            return found.advised("Random and fixed effects agree, up to chance.")
        if found.verdict == UNTESTED:
            return found
        advice = (
            f"The effects of {entity} seem to be correlated with the regressors, which biases "
            "random effects. Use fixed effects, with those terms that vary within a unit."
        )
        can_absorb = len(self.fit.components.within.keys) == len(slopes(self.subject))
        return found.advised(
            advice, self.commands.refit(by="ols", absorb=entity) if can_absorb else ""
        )

    def _test_of_means(self) -> Test:
        """Hausman's test in Mundlak's form, which needs no second fit."""
        parts, subject = self.fit.components, self.subject

        def unit_means(x: Column) -> Column:
            return parts.groups.by_row(group_means(parts.groups.totals(x), parts.one_over_size))

        means = [subject.as_regressor(carried_through(unit_means, x)) for x in slopes(subject)]
        larger = with_added(subject, dict(enumerate(means)), "The test of the units' means")
        if not added_keys(subject, larger):
            raise PyregError("No regressor varies both within units and between them.")
        null = f"the effects of {self.design.entity} are uncorrelated with the regressors"
        outcome = outcome_of_added(subject, larger)
        return Test(
            "Hausman test by units' means", null, "they are correlated", outcome, self.alpha
        )

    @cached_property
    def evidence_on_autocorrelation(self) -> Finding:
        return self.run(partial(wooldridge, self.subject, self.alpha))

    def shared_errors(self, name: str) -> Finding:
        return Finding(
            UNTESTED,
            f"Random effects allow for what the rows of one {self.design.entity} share, but only "
            "the part that is the same in all of them.",
        )


class TwoStageExaminer(_OfLastRegression):
    fit: TwoStageFit

    @cached_property
    def subject(self) -> Examined:
        return Examined(self.fit, self.fit.per_row)

    def findings(self) -> dict[str, Finding]:
        not_for_two_stages = left_out("The usual check needs regressors that are exogenous.")
        return {
            "strong instruments": self.strong_instruments(),
            "valid instruments": self.valid_instruments(),
            "need for instruments": self.need_for_instruments(),
            "linearity": not_for_two_stages,
            "independence": self.independence(),
            "equal variance": self.equal_variance(),
            "no autocorrelation": self.untested_autocorrelation(),
            "normality": Finding(INAPPLICABLE, "Two stages rest on a large sample in any case."),
            "collinearity": Finding(
                INAPPLICABLE, "What counts is the strength of the instruments."
            ),
            "influential rows": not_for_two_stages,
        }

    def strong_instruments(self) -> Finding:
        fit = self.fit
        found = evidence(self.alpha, *(partial(first_stage_f, fit, x.name) for x in fit.endogenous))
        if fit.weaknesses:
            return found._replace(verdict=DOUBTFUL).advised(
                f"The instruments are weak: {'; '.join(fit.weaknesses)}, below the rule of thumb "
                f"of {WEAK_BELOW}. The estimates may be biased towards those of least squares, and "
                "every test is unreliable, those below included. Look for stronger instruments."
            )
        if found.left_out:
            return found._replace(verdict=UNTESTED)
        advice = f"Each first-stage F is above the rule of thumb of {WEAK_BELOW}."
        return found._replace(verdict=SLIGHT).advised(advice)

    def valid_instruments(self) -> Finding:
        if len(self.fit.instruments) == len(self.fit.endogenous):
            return Finding(
                UNTESTABLE,
                "With no instrument to spare, the fit makes each uncorrelated with the residuals, "
                "so Sargan's test is impossible. Only an argument can show that the instruments "
                "act on y through the endogenous regressors alone.",
            )
        found = evidence(self.alpha, partial(sargan, self.fit))
        if found.verdict == DOUBTFUL:
            return found.advised(
                "The instruments disagree, so at least one seems to be correlated with the error. "
                "The test cannot say which."
            )
        if found.verdict == CLEAR:
            return found.advised("The instruments agree. They could still all be wrong alike.")
        return found

    def need_for_instruments(self) -> Finding:
        found = evidence(self.alpha, partial(wu_hausman, self.fit))
        names = listing(x.name for x in self.fit.endogenous)
        if found.verdict == DOUBTFUL:
            return found._replace(verdict="needed").advised(
                f"If the instruments are valid, the error is correlated with {names}, and least "
                "squares would be biased."
            )
        if found.verdict == CLEAR:
            return found._replace(verdict="not shown").advised(
                "The estimates differ from those of least squares by no more than chance, and "
                "least squares is the more precise. Report both."
            )
        return found

    def evidence_on_variance(self) -> Finding:
        subject = self.subject
        keys = [z for z in self.fit.regression.instruments if z not in subject.effect_dummies]
        Z = list(map(subject.sample.column, keys))
        title = "Breusch-Pagan test"
        return self.run(partial(variance_test, subject, title, Z, "the instruments", self.alpha))

    @cached_property
    def evidence_on_autocorrelation(self) -> Finding:
        return Finding(UNTESTED, "")

    def shared_errors(self, name: str) -> Finding:
        return Finding(UNTESTED, "")


class LikelihoodExaminer(_OfLastRegression):
    fit: LikelihoodFit

    @cached_property
    def subject(self) -> Examined:
        """Counts often vary more than their law says, so theirs is a variance to estimate.

        That cannot be done if each row stands for as many as its weight.
        """
        is_known = self.fit.is_binary or bool(self.design.weights)
        return Examined(self.fit, self.fit.per_row, has_unit_variance=is_known)

    def findings(self) -> dict[str, Finding]:
        law = "p(1 - p)" if self.fit.is_binary else "its mean"
        found = {"linearity": self.linearity()}
        if not self.fit.is_binary:
            found["no overdispersion"] = self.no_overdispersion()
        return found | {
            "independence": self.independence(),
            "equal variance": Finding(
                INAPPLICABLE, f"The model takes the variance of y to be {law}."
            ),
            "no autocorrelation": self.untested_autocorrelation(),
            "normality": Finding(INAPPLICABLE, "The response is not meant to be normal."),
            "collinearity": self.collinearity(),
            "influential rows": self.influential_rows(),
            "zero conditional mean": self.zero_conditional_mean(),
        }

    def evidence_on_form(self) -> Finding:
        if self.fit.is_binary and self.subject.has_short_groups:
            return left_out("With an intercept for each of many short groups, the fit is biased.")
        return super().evidence_on_form()

    def no_overdispersion(self) -> Finding:
        found = self.run(self._test_of_dispersion)
        if found.verdict == CLEAR:
            return found.advised("The counts vary no more than Poisson's law allows.")
        if found.verdict == UNTESTED:
            return found
        advice = (
            f"The counts vary {number(self.fit.dispersion, 3)} times as much as Poisson's law "
            "allows. That biases no coefficient"
        )
        if self.errors != "classical":
            return found.allowed_for().advised(f"{advice}, and the standard errors allow for it.")
        errors = {"cluster": self.unit} if self.unit else {"cov": "HC0"}
        advice += ", but the standard errors are too small. Use robust ones."
        return found.advised(advice, self.commands.refit(**errors))

    def _test_of_dispersion(self) -> Test:
        fit = self.fit
        if fit.weights is not None or not all(map(float.is_integer, fit.y)):
            raise PyregError("The test of overdispersion needs whole counts with no weights.")
        means = list(map(fit.mean_at, fit.top.indices))
        z = overdispersion_statistic(fit.top.likelihood.y, means, fit.per_row.leverages.floats())
        null, alternative = "each count's variance is its mean", "it is larger"
        return Test("Overdispersion test", null, alternative, Outcome(z, Normal()), self.alpha)

    def influential_rows(self) -> Finding:
        if self.subject.n < self.fit.n:
            return left_out("Some groups have only zeros, and so no finite effect.")
        return super().influential_rows()

    def shared_errors(self, name: str) -> Finding:
        return Finding(UNTESTED, "")

    def cures(self) -> dict[str, str]:
        return {"a square": with_square(self.subject)}

    @cached_property
    def drifting(self) -> list[str]:
        return []


EXAMINERS: dict[type, type[Examiner]] = {
    NonlinearFit: NonlinearExaminer,
    PraisWinstenFit: PraisWinstenExaminer,
    RandomEffectsFit: RandomEffectsExaminer,
    TwoStageFit: TwoStageExaminer,
    LikelihoodFit: LikelihoodExaminer,
}
