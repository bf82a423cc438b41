"""What does the evidence on each assumption mean for a fit by least squares?

That depends on what the fit already does: unequal variances, say, are no threat to robust errors.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from ...errors import PyregError, counted, listing, quote
from ...fits.fit import Fit
from ...fits.linear_fit import require_linear
from ...formula.design import columns_in
from ...hypotheses.test import Test
from ...output.numbers import fixed, number
from ...regression.linear import Regression
from ..autocorrelation import breusch_godfrey_of, durbin_watson_of, sum_to_zero, wooldridge
from ..collinearity import LARGE_VIF, inflation_in
from ..examined import Examined, examined
from ..form import reset
from ..heteroskedasticity import breusch_pagan, slopes, white
from ..independence import group_effects
from ..influence import influence_of
from ..normality import jarque_bera_of, shapiro_wilk_of
from .commands import Calls
from .findings import (
    CLEAR,
    DOUBTFUL,
    INAPPLICABLE,
    SLIGHT,
    STRONG,
    UNORDERED,
    UNTESTABLE,
    UNTESTED,
    Finding,
    evidence,
    left_out,
)
from .respecify import drifting_series, has_trend, in_logs, with_square

_FEWEST_DF = 4
_MANY_CLUSTERS = 30
_MOST_FOR_FULL_WHITE = 5  # slopes; the cost grows as the fourth power of their number
_LARGE_DF = 50  # from which t and F tests hardly need normal errors


class Examiner:
    """One method for each assumption. That of another estimator replaces those that differ."""

    def __init__(self, fit: Fit, alpha: float, commands: Calls) -> None:
        self.fit, self.alpha, self.commands = fit, alpha, commands
        self.design, self.errors = fit.design, fit.covariance.name

    def findings(self) -> dict[str, Finding]:
        found = {}
        if self.is_binary:
            found["fitted probabilities"] = self.fitted_probabilities()
        if self.drifting:
            found["trends"] = self.trends()
        return found | {
            "linearity": self.linearity(),
            "independence": self.independence(),
            "equal variance": self.equal_variance(),
            "no autocorrelation": self.no_autocorrelation(),
            "normality": self.normality(),
            "collinearity": self.collinearity(),
            "influential rows": self.influential_rows(),
            "zero conditional mean": self.zero_conditional_mean(),
        }

    # What is tested, and by which tests.

    @cached_property
    def subject(self) -> Examined:
        return examined(self.fit)

    @property
    def regression(self) -> Regression:
        """Which, unlike the residuals, even an Accumulator's fit has."""
        return require_linear(self.fit).regression

    @cached_property
    def obstacle(self) -> str:
        """Why the residuals cannot be tested at all, or nothing."""
        if not self.fit.has_rows:
            return "An Accumulator keeps no residuals. Fit with pyreg.ols to test them."
        subject = self.subject
        if subject.regression.is_exact:
            return "The fit is exact, so there are no residuals to test."
        if subject.df_residual < _FEWEST_DF:
            spare = counted(subject.df_residual, "degree")
            return f"With {spare} of freedom, the residuals say too little to test."
        if subject.has_short_groups and subject.unit_effects and self.fit.lagged_response:
            return (
                f"With an intercept for each {subject.unit_effects.name} and few periods, "
                f"{quote(self.fit.lagged_response)} biases the estimates however many units there "
                "are (Nickell's bias), and tests of the residuals would mislead."
            )
        return ""

    @property
    def obstructed(self) -> Finding:
        return Finding(UNTESTED, "", left_out=[self.obstacle])

    def run(self, *tests: Callable[[], Test]) -> Finding:
        if self.obstacle:
            return self.obstructed
        return evidence(self.alpha, *tests)

    def evidence_on_form(self) -> Finding:
        return self.run(partial(reset, self.fit))

    def evidence_on_variance(self) -> Finding:
        if self.obstacle:
            return self.obstructed
        form = None if len(slopes(self.subject)) <= _MOST_FOR_FULL_WHITE else "fitted"
        return self.run(partial(breusch_pagan, self.fit), partial(white, self.fit, form))

    @cached_property
    def evidence_on_autocorrelation(self) -> Finding:
        if self.obstacle:
            return self.obstructed
        subject, design, alpha = self.subject, self.design, self.alpha
        units = subject.unit_effects
        if units and design.entity:
            return self.run(partial(wooldridge, subject, alpha))
        if units:
            return left_out(sum_to_zero(units.name))
        if design.cluster and not design.uses_order:
            return left_out(
                f"The rows are in groups of {design.cluster} and have no order in time. The "
                "standard errors allow for any dependence within a group."
            )
        breusch_godfrey = partial(breusch_godfrey_of, subject, alpha)
        if self.errors == "classical":
            return self.run(partial(durbin_watson_of, subject, alpha), breusch_godfrey)
        found = self.run(breusch_godfrey)
        reason = (
            "Left out: Durbin-Watson assumes the equal variances that robust errors put in doubt."
        )
        return found._replace(left_out=[*found.left_out, reason])

    # The verdicts.

    def fitted_probabilities(self) -> Finding:
        below = sum(p < 0 for p in self.fit.fitted)
        above = sum(p > 1 for p in self.fit.fitted)
        advice = "The response is 0 or 1, so this is a linear probability model. "
        if not below and not above:
            return Finding(SLIGHT, advice + "Every fitted value lies between 0 and 1.")
        advice += (
            f"Of its {self.fit.n:,} fitted values, {below:,} lie below 0 and {above:,} above 1, "
            "outside the range of a probability. A logit or a probit keeps them inside it."
        )
        if self.design.absorb:
            return Finding(STRONG, advice)
        errors = {"cov": "HC0"} if self.errors in ("HC1", "HC2", "HC3") else {}
        return Finding(STRONG, advice, [self.commands.refit(by="logit", **errors)])

    def trends(self) -> Finding:
        advice = (
            f"{listing(self.drifting)} drift over time. Such series move together even if they "
            "are unrelated, so the regression may be spurious. "
        )
        commands = [self.commands.unit_root(series) for series in self.drifting[:3]]
        if self.with_trend:
            advice += "Add trend(), to compare their movements about their trends. "
            commands.insert(0, self.commands.refit(self.with_trend))
        advice += (
            "Test each for a unit root, which no trend removes. If they have one, fit their "
            "changes with diff()."
        )
        return Finding(STRONG, advice, commands)

    def linearity(self) -> Finding:
        found, plot = self.evidence_on_form(), self.commands.plot("residuals")
        if found.verdict == UNTESTED:
            return found
        if found.verdict == CLEAR:
            return found.advised("RESET finds no missed curve. A plot may show one.", plot)
        advice = "Powers of the fitted values explain part of the residuals"
        if self.drifting:
            advice += ". But in series that drift, a missing trend or a unit root does that too. "
            advice += "Deal with those first, as above, and check again."
            refit = self.commands.refit(self.with_trend) if self.with_trend else ""
            return found.advised(advice, plot, refit)
        cures = {name: formula for name, formula in self.cures().items() if formula}
        advice += (
            ", so the model seems to miss a curve or an interaction. Mend this first: a wrong form "
            f"can fail other tests too. Try {' or '.join(cures) or 'other terms'}, and check again."
        )
        return found.advised(advice, plot, *map(self.commands.refit, cures.values()))

    def independence(self) -> Finding:
        design, name = self.design, self.design.cluster or self.unit
        if not name and design.time and not design.entity:
            return Finding(UNTESTED, "In one time series, this is a matter of autocorrelation.")
        if not name:
            return Finding(
                UNTESTED,
                "This rests on how the rows were sampled, which residuals cannot show. If they "
                "come in groups, such as pupils in schools or years of a firm, name that column "
                f"with {self.commands.option('cluster')}.",
            )
        found = self.shared_errors(name)
        if self.obstacle or (found.verdict == CLEAR and not design.cluster):
            return found
        allowance = f"standard errors allow for any dependence within one {name}."
        if (count := self.group_count(name)) < _MANY_CLUSTERS:
            allowance += f" With only {count} clusters they are rough."
        if design.cluster:
            return found.allowed_for().advised(f"{found.advice} The {allowance}")
        refit = self.commands.refit(cluster=name)
        return found.advised(f"{found.advice} Clustered {allowance}", refit)

    def shared_errors(self, name: str) -> Finding:
        units = self.subject.unit_effects
        if units or self.design.absorb:
            return Finding(
                UNTESTED,
                "The effects take out what the rows of one "
                f"{units.name if units else self.design.absorb[0]} share, but only the part that "
                "is the same in all of them.",
            )
        found = self.run(partial(group_effects, self.subject, name, self.alpha))
        if found.verdict == DOUBTFUL:
            return found.advised(
                f"The rows of one {name} share part of their error, so they hold less information "
                "than as many independent rows."
            )
        if found.verdict == CLEAR:
            return found.advised(f"The rows of one {name} show no common error.")
        return found

    def equal_variance(self) -> Finding:
        found, plot = self.evidence_on_variance(), self.commands.plot("scale-location")
        if found.verdict == UNTESTED:
            return found
        if found.verdict == CLEAR and not self.is_binary:
            advice = "The spread of the residuals does not seem to change with the regressors."
            return found.advised(advice, plot)
        if self.is_binary:
            found = found._replace(verdict=DOUBTFUL)
            advice = "Whatever a test says, a 0/1 response has the variance p(1 - p), which "
            advice += "changes with the regressors if p does"
        else:
            advice = "The spread of the residuals seems to change with the regressors"
        advice += ", even after weighting. " if self.design.weights else ". "
        if self.errors != "classical":
            advice += "The standard errors already allow for that, but prediction intervals do not."
            return found.allowed_for().advised(advice, plot)
        advice += "That biases no coefficient, but the standard errors may be off. Use robust ones."
        errors = self.white_errors
        if self.unit or (self.design.time and self.evidence_on_autocorrelation.verdict == DOUBTFUL):
            errors = self.serial_errors  # one choice that serves for both troubles
        return found.advised(advice, self.commands.refit(**errors), plot)

    def no_autocorrelation(self) -> Finding:
        found, design = self.evidence_on_autocorrelation, self.design
        if found.verdict == UNTESTED:
            return found
        if not design.uses_order and self.errors != "HAC":
            return self._if_in_time_order(found)
        advice = "" if design.time else "This means something only if the rows are in time order. "
        plot = self.commands.plot("order")
        if found.verdict == CLEAR:
            return found.advised(advice + "One period's error does not seem to carry over.", plot)
        advice += "One period's error seems to carry over to the next. "
        if self.fit.lagged_response:
            advice += (
                "With a lag of the response as a regressor, that biases the coefficients too, and "
                "no standard errors mend it. Try more lags."
            )
            return found.advised(advice, plot)
        if self.errors == "HAC" or (design.cluster and self.clusters_hold_neighbours):
            advice += "The standard errors already allow for that"
            advice += ", within their window of lags." if self.errors == "HAC" else "."
            return found.allowed_for().advised(advice, plot)
        advice += "The standard errors are then off, and usually too small. "
        advice += f"Cluster them by {self.unit}." if self.unit else "Use Newey-West ones."
        # Granger and Newbold's rule of thumb.
        if any(t.symbol == "d" and t.statistic < self.regression.r2 for t in found.tests):
            advice += " With d so low, a high R² may be spurious: try diff() of each variable."
        return found.advised(advice, self.commands.refit(**self.serial_errors), plot)

    def _if_in_time_order(self, found: Finding) -> Finding:
        option, unordered = self.commands.option, found._replace(verdict=UNORDERED)
        advice = (
            "These tests take the rows as consecutive periods. In a cross-section the order is "
            "arbitrary, and they mean nothing: sorting the rows would change them. For data "
            f"over time, name the period's column with {option('time')}, and a panel's unit "
            f"with {option('entity')}. "
        )
        if found.verdict == CLEAR:
            return unordered.advised(advice)
        advice += "If the rows are one series in time order, use Newey-West standard errors."
        return unordered.advised(advice, self.commands.refit(cov="HAC"))

    def normality(self) -> Finding:
        if self.is_binary:
            return Finding(INAPPLICABLE, "The error of a 0/1 response is never normal.")
        if self.errors != "classical" and not self.obstacle:
            return left_out(
                "Robust standard errors rest on a large sample, not on normal errors. And errors "
                "that are correlated or of unequal variance fail these tests even if normal."
            )
        found = self.run(
            lambda: shapiro_wilk_of(self.subject, self.alpha),
            lambda: jarque_bera_of(self.subject, self.alpha),
        )
        plot = self.commands.plot("qq")
        if found.verdict == UNTESTED:
            return found
        if found.verdict == CLEAR:
            return found.advised("The residuals could have come from normal errors.", plot)
        advice = "The residuals do not look normal. That biases no coefficient"
        if self.subject.df_residual >= _LARGE_DF:
            advice += f", and with {self.fit.n:,} rows t and F tests should still be about right."
            advice += " Prediction intervals do rely on it."
        else:
            advice += ", but with so few rows the p-values and intervals are only rough."
        if not self.logs:
            return found.advised(advice, plot)
        return found.advised(f"{advice} Logs often help.", plot, self.commands.refit(self.logs))

    def collinearity(self) -> Finding:
        try:
            factors = inflation_in(self.regression, list(self.fit.coef))
        except PyregError as reason:
            return Finding(UNTESTED, str(reason))
        ranked = sorted(factors, key=factors.__getitem__, reverse=True)
        large = [f"{x} ({fixed(factors[x], 1)})" for x in ranked if factors[x] > LARGE_VIF]
        if not large:
            largest = f"{fixed(factors[ranked[0]])}, for {ranked[0]}"
            return Finding(SLIGHT, f"The largest variance inflation factor (VIF) is {largest}.")
        advice = (
            f"The variance inflation factor (VIF) is over {LARGE_VIF} for {listing(large, 5)}. The "
            "data say little about such a term apart from the others, as its standard error "
            "shows. Test related terms jointly; dropping one that matters would bias the rest."
        )
        factors_used = (factor for term in self.design.formula.terms for factor in term.factors)
        uses = columns_in(part for factor in factors_used for part in factor.walk())
        if len(set(uses)) < len(uses):
            advice += " Among a variable's own powers or interactions, it is harmless."
        return Finding(STRONG, "").advised(advice, self.commands.table("vif"))

    def influential_rows(self) -> Finding:
        if self.obstacle:
            return Finding(UNTESTED, self.obstacle)
        measures, commands = influence_of(self.subject), self.commands
        [row] = measures.most_influential(1)
        cook = measures.cooks_distance[row]
        advice = f"The largest Cook's distance is {number(cook, 3)}, in {measures.place(row)}."
        if cook < 1:
            return Finding(SLIGHT, f"{advice} A distance over 1 would be a concern.")
        advice += (
            " Leaving out that one row would change the estimates markedly, and it may be behind "
            "failed tests above. Unless it is an error, report the fit with and without it."
        )
        steps = commands.table("influence"), commands.plot("leverage"), commands.without(row)
        return Finding(STRONG, "").advised(advice, *steps)

    def zero_conditional_mean(self) -> Finding:
        return Finding(
            UNTESTABLE,
            "The fit makes the residuals uncorrelated with the regressors whether or not the "
            "errors are, so this cannot be tested from residuals. Ask what is left out that moves "
            "with a regressor, whether y acts on one, or one is badly measured. Any of these "
            "biases the estimates, however well the checks above went.",
        )

    # What the advice draws on.

    @cached_property
    def is_binary(self) -> bool:
        return not self.obstacle and self.fit.sample.y.is_dummy()

    @cached_property
    def drifting(self) -> list[str]:
        """In one time series, the response and the regressors that drift with it."""
        if self.obstacle or self.design.entity or not self.design.time:
            return []
        return drifting_series(self.subject)

    @cached_property
    def with_trend(self) -> str:
        return "" if has_trend(self.subject) else f"{self.fit.formula} + trend()"

    @cached_property
    def logs(self) -> str:
        return in_logs(self.subject)

    def cures(self) -> dict[str, str]:
        """Other formulas to try for a curve."""
        return {"logs": self.logs, "a square": with_square(self.subject)}

    @cached_property
    def unit(self) -> str | None:
        """The column that groups the rows of a panel, if it has enough groups to cluster by."""
        if not self.fit.has_rows:
            return None
        units = self.subject.unit_effects
        name = self.design.entity or (units.name if units else None)
        return name if name and self.group_count(name) > 2 else None

    def group_count(self, name: str) -> int:
        groups, units = self.fit.rows.groups, self.subject.unit_effects
        return len(set(units.labels if units and name not in groups else groups[name]))

    @property
    def white_errors(self) -> dict[str, Any]:
        """HC3 is the safest in a small sample, but is undefined where a leverage is 1."""
        return {"cov": "HC1" if max(influence_of(self.subject).leverage) == 1 else "HC3"}

    @property
    def serial_errors(self) -> dict[str, Any]:
        return {"cluster": self.unit} if self.unit else {"cov": "HAC"}

    @property
    def clusters_hold_neighbours(self) -> bool:
        clusters = self.subject.sample.clusters
        return all(clusters[row] == clusters[before] for row, before in self.subject.pairs)
