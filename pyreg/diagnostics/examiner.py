"""Which tests suit a fit, and what does their evidence mean for it?

The fit's options and counts choose the tests, which are made on its working regression. What a
failure means depends on what the fit already does: unequal variances, say, are no threat to robust
errors. Only what is in doubt gets advice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..errors import PyregError, counted, listing, quote
from ..estimators.iv.instrument_tests import first_stage_f, sargan, wu_hausman
from ..estimators.likelihood.likelihood_fit import overdispersion
from ..estimators.panel_tests import hausman, wooldridge
from ..fitting.fit import Fit
from ..fitting.test import Test
from ..fitting.working_regression import WorkingRegression, examined
from ..formula.design import columns_in
from ..formula.expression import LAGS
from ..formula.terms import Term
from ..numeric.products import ONE
from ..output.numbers import fixed, number
from .autocorrelation import breusch_godfrey, durbin_watson
from .collinearity import LARGE_VIF, vif
from .heteroskedasticity import breusch_pagan, white
from .influence import influence
from .next_steps import Calls, drifting_series, has_trend, in_logs, with_square
from .normality import jarque_bera, shapiro_wilk
from .specification import group_effects, reset

CLEAR = "no evidence against"
DOUBTFUL = "doubtful"
ALLOWED = "doubtful, but allowed for"
UNTESTED = "not tested"
UNTESTABLE = "cannot be tested"
INAPPLICABLE = "does not apply"
# For what is a matter of degree, and no test:
SLIGHT = "no cause for concern"
STRONG = "worth a look"

_FEWEST_DF = 4
_LARGE_DF = 50  # from which t and F tests hardly need normal errors
_MANY_CLUSTERS = 30
_MOST_FOR_FULL_WHITE = 5  # slopes; the cost grows as the fourth power of their number
_FEW_INTERCEPTS = 4  # that distort no test, however few the rows
_SHORT_GROUP = 6  # rows to an intercept, below which each residual is a blend of several errors
_FEWEST_FOR_WOOLDRIDGE = 60  # rows; with fewer, even half of alpha is too much for it
_LONG_PANEL = 20  # periods, from which a lagged response is little biased by the units' effects
_MANY_DUMMIES = "With so many dummies, a test by nR² rejects too often."
_SHORT_GROUPS = "With so few rows to each intercept, the tests would mislead."

_USUAL = (
    *("linearity", "independence", "equal variance", "no autocorrelation", "normality"),
    *("collinearity", "influential rows", "zero conditional mean"),
)


class Finding(NamedTuple):
    """What `check` says of one assumption."""

    verdict: str
    advice: str
    next: Sequence[str] = ()  # what to type
    tests: Sequence[Test] = ()
    left_out: Sequence[str] = ()  # why each test that does not suit the fit does not
    figure: str = ""  # the evidence in a few words, where it is no test

    def advised(self, advice: str, *commands: str) -> Finding:
        return self._replace(advice=advice.strip(), next=commands)

    def allowed_for(self, advice: str) -> Finding:
        return self._replace(verdict=ALLOWED).advised(advice)


def left_out(reason: object) -> Finding:
    return Finding(UNTESTED, "", left_out=[str(reason)])


class Examiner:
    """A method for each assumption, and named after it. It gives None if the matter does not arise.

    A fit's `own_checks` come before the usual ones, and its `not_assumed` are skipped.
    """

    def __init__(self, fit: Fit, alpha: float, commands: Calls) -> None:
        self.fit, self.alpha, self.commands = fit, alpha, commands
        self.design, self.errors = fit.design, fit.covariance
        self.dummies = sum(len(x.levels) == len(x.term.factors) > 0 for x in fit.regressors)

    def findings(self) -> dict[str, Finding]:
        found = {}
        for name in (*self.fit.own_checks, *_USUAL):
            if name in self.fit.not_assumed:
                found[name] = Finding(INAPPLICABLE, "")
                continue
            try:
                finding = getattr(self, name.replace(" ", "_"))()
            except PyregError as reason:
                finding = left_out(reason)
            if finding:
                found[name] = finding
        return found

    @cached_property
    def subject(self) -> WorkingRegression:
        """The working regression. If its residuals cannot be tested, an error says why."""
        if not self.fit.has_rows:
            raise PyregError("This fit has no rows, and so no residuals to test. Use pyreg.ols.")
        subject = examined(self.fit)
        if subject.regression.is_exact:
            raise PyregError("The fit is exact, so there are no residuals to test.")
        if subject.df_residual < _FEWEST_DF:
            spare = counted(subject.df_residual, "degree")
            raise PyregError(f"With {spare} of freedom, the residuals say too little to test.")
        entity, lag = self.design.entity, self.fit.lagged_response
        if lag and self.has_effects(entity) and subject.timeline.longest < _LONG_PANEL:
            raise PyregError(
                f"With an effect for each {entity} and few periods, {quote(lag)} biases the "
                "estimates however many units there are (Nickell's bias), and tests would mislead."
            )
        return subject

    def run(self, *makers: Callable[[Any], Test] | str, is_rash: bool = False) -> Finding:
        """The tests that can be made, and their verdict, as yet without advice.

        Two tests at 5% would raise a false alarm up to 10% of the time, so they share `alpha`.
        A rash test gets half, as it rejects too often. A sentence says why a test is left out.
        """
        tests, reasons = [], []
        for make in makers:
            if isinstance(make, str):
                reasons.append(make)
                continue
            try:
                tests.append(make(self.fit))
            except PyregError as reason:
                reasons.append(str(reason))
        for test in tests:
            test.alpha = self.alpha / (2 if is_rash else len(tests))
        if not tests:
            verdict = UNTESTED
        elif any(test.rejects for test in tests):
            verdict = DOUBTFUL
        else:
            verdict = CLEAR
        return Finding(verdict, "", (), tests, list(dict.fromkeys(reasons)))

    # The usual assumptions.

    def linearity(self) -> Finding:
        subject, is_robust = self.subject, not self.errors.is_classical
        if self.has_many_dummies and (is_robust or not subject.is_least_squares):
            return left_out("RESET would mislead, as so many dummies put the errors into ŷ.")
        found = self.run(partial(reset, form="lm" if is_robust else "wald"))
        if found.verdict != DOUBTFUL:
            return found
        plot = self.commands.plot("residuals")
        if self.drifting:
            advice = "A missing trend or a unit root looks like a curve. Deal with those first."
            return found.advised(advice, plot)
        cures = {"logs": self.logs, "a square": with_square(subject)}
        cures = {name: formula for name, formula in cures.items() if formula}
        advice = (
            "The model seems to miss a curve or an interaction. Mend this first, as a wrong form "
            f"can fail other tests too. Try {' or '.join(cures) or 'other terms'}."
        )
        return found.advised(advice, plot, *map(self.commands.refit, cures.values()))

    def independence(self) -> Finding:
        subject, name = self.subject, self.design.cluster or self.unit
        if not name:
            cluster = self.commands.option("cluster")
            return left_out(f"Name groups of rows with {cluster}.")
        has_effects = self.design.absorb or self.has_effects(name)
        if has_effects or subject.transform or not subject.is_least_squares:
            return left_out(
                f"The test is for plain least squares, and errors clustered by {name} do without."
            )
        found = self.run(partial(group_effects, name=name))
        if found.verdict != DOUBTFUL:
            return found
        advice = (
            f"The rows of one {name} share part of their error, so they hold less information "
            "than as many independent rows. Clustered standard errors allow for that."
        )
        if (count := len(set(self.fit.rows.groups[name]))) < _MANY_CLUSTERS:
            advice += f" With only {count} clusters they are rough."
        if self.design.cluster:
            return found.allowed_for(advice)
        return found.advised(advice, self.commands.refit(cluster=name))

    def equal_variance(self) -> Finding:
        found = self.run(*self.tests_of_variance())
        if self.is_binary:
            found = found._replace(verdict=DOUBTFUL)
            advice = "Whatever a test says, a 0/1 response has the variance p(1 - p), which varies"
        elif found.verdict == DOUBTFUL:
            advice = "The spread of the residuals seems to change with the regressors"
        else:
            return found
        advice += ", even after weighting. " if self.design.weights else ". "
        if not self.errors.is_classical:
            return found.allowed_for(
                advice + "The standard errors allow for that, but prediction intervals do not."
            )
        advice += "That biases no coefficient, but the standard errors may be off. Use robust ones."
        # HC3 is the safest in a small sample, but is undefined where a leverage is 1.
        has_hc3 = (
            self.is_line and not self.subject.transform and max(influence(self.fit).leverage) < 1
        )
        errors = {"cov": "HC3" if has_hc3 else "HC1"}
        if self.unit or self.autocorrelation.verdict == DOUBTFUL:
            errors = self.serial_errors  # one choice that serves for both troubles
        plot = self.commands.plot("scale-location")
        return found.advised(advice, self.commands.refit(**errors), plot)

    def tests_of_variance(self) -> list[Callable[[Any], Test] | str]:
        subject, on_fitted = self.subject, partial(white, form="fitted")
        if self.errors.allows_correlation:
            return ["The tests take rows to be independent, as this fit does not."]
        if self.has_short_groups:
            return [_SHORT_GROUPS]
        if self.design.formula.instruments:
            return [_MANY_DUMMIES if self.has_many_dummies else breusch_pagan]
        if subject.curve or self.has_many_dummies:
            return [on_fitted]
        k = sum(key != ONE for key in subject.X)
        has_room = k <= _MOST_FOR_FULL_WHITE and (k + 1) * (k + 2) // 2 < subject.n
        return [breusch_pagan, white if has_room else on_fitted]

    def no_autocorrelation(self) -> Finding:
        found, plot = self.autocorrelation, self.commands.plot("order")
        if found.verdict != DOUBTFUL:
            return found
        advice = "One period's error seems to carry over to the next. "
        if self.subject.lags_removed:
            advice = "More carries over than ρ times the last error. "
        if self.fit.lagged_response:
            advice += "With a lag of the response, that biases the coefficients too. Try more lags."
            return found.advised(advice, plot)
        clusters, pairs = self.subject.sample.clusters, self.subject.timeline.pairs
        if self.errors.follows_time or (
            clusters and all(clusters[a] == clusters[b] for a, b in pairs)
        ):
            return found.allowed_for(advice + "The standard errors allow for that.")
        advice += "The standard errors are then off, and usually too small. "
        advice += f"Cluster them by {self.unit}." if self.unit else "Use Newey-West ones."
        # Granger and Newbold's rule of thumb.
        if any(t.symbol == "d" and t.statistic < self.subject.regression.r2 for t in found.tests):
            advice += " With d so low, a high R² may be spurious: try diff() of each variable."
        return found.advised(advice, self.commands.refit(**self.serial_errors), plot)

    @cached_property
    def autocorrelation(self) -> Finding:
        subject, design = self.subject, self.design
        if not design.has_order:
            time = self.commands.option("time")
            return left_out(f"State the order of the rows with {time}.")
        if not subject.is_least_squares:
            return left_out("The tests are for least squares.")
        if self.has_effects(design.entity) and not subject.lags_removed:
            if subject.n < _FEWEST_FOR_WOOLDRIDGE:
                return left_out("Wooldridge's test rejects too often in so small a panel.")
            return self.run(wooldridge, is_rash=True)
        # A transform leaves nothing at the lags that it removed, so the next is what can tell.
        order = subject.lags_removed + 1
        tests: list[Callable[[Any], Test] | str] = []
        if self.errors.is_classical and order == 1 and not self.fit.lagged_response:
            tests.append(durbin_watson)
        if self.has_many_dummies:
            return self.run(*tests, _MANY_DUMMIES)
        return self.run(*tests, partial(breusch_godfrey, order=order))

    def normality(self) -> Finding:
        subject = self.subject
        if self.is_binary:
            return Finding(INAPPLICABLE, "")
        if not self.errors.is_classical:
            return left_out("Robust errors rest on a large sample instead.")
        if self.has_short_groups:
            return left_out(_SHORT_GROUPS)
        found = self.run(shapiro_wilk, jarque_bera)
        if found.verdict != DOUBTFUL:
            return found
        advice = "The residuals do not look normal. That biases no coefficient"
        if subject.df_residual >= _LARGE_DF:
            advice += f", and with {self.fit.n:,} rows only prediction intervals rely on it."
        else:
            advice += ", but with so few rows the p-values and intervals are only rough."
        plot = self.commands.plot("qq")
        if not self.logs:
            return found.advised(advice, plot)
        return found.advised(f"{advice} Logs often help.", plot, self.commands.refit(self.logs))

    def collinearity(self) -> Finding:
        """A variable is bound to move with its own powers and products, so those are let be."""
        fit, factors = self.fit, vif(self.fit)
        terms = self.design.formula.terms
        written_out = {term: term for term in terms}
        if max(factors.values()) > LARGE_VIF:  # only then is it worth a search for such as expersq
            spell = fit.ready_made.written_out
            written_out = {t: t._replace(factors=tuple(map(spell, t.factors))) for t in terms}
        uses = Counter(name for term in written_out.values() for name in _variables(term))
        lone = [t for t in terms if {uses[name] for name in _variables(written_out[t])} == {1}]
        alone = [x.name for x in fit.regressors if x.term in lone]
        if not alone:
            return Finding(SLIGHT, "")
        alone.sort(key=factors.__getitem__, reverse=True)
        found = Finding(SLIGHT, "", figure=f"VIF up to {fixed(factors[alone[0]], 1)}")
        large = [f"{x} ({fixed(factors[x], 1)})" for x in alone if factors[x] > LARGE_VIF]
        if not large:
            return found
        advice = (
            f"The variance inflation factor is over {LARGE_VIF} for {listing(large, 5)}. The data "
            "say little about such a term apart from the others, as its standard error shows. "
            "Test related terms jointly; dropping one that matters would bias the rest."
        )
        return found._replace(verdict=STRONG).advised(advice, self.commands.table("vif"))

    def influential_rows(self) -> Finding:
        measures, commands = influence(self.subject.fit), self.commands
        [row] = measures.most_influential(1)
        cook = measures.cooks_distance[row]
        found = Finding(SLIGHT, "", figure=f"Cook's D up to {fixed(cook)}")
        if cook < 1:
            return found
        advice = (
            f"Leaving out {measures.place(row)} would change the estimates markedly, and it may "
            "be behind failed tests. Unless it is an error, report the fit with and without it."
        )
        steps = commands.table("influence"), commands.plot("leverage"), commands.without(row)
        return found._replace(verdict=STRONG).advised(advice, *steps)

    def zero_conditional_mean(self) -> Finding | None:
        return None if self.design.formula.instruments else Finding(UNTESTABLE, "")

    # Those that a fit names among its `own_checks`, and so has the attributes for.

    def fitted_probabilities(self) -> Finding | None:
        if not self.is_binary:
            return None
        below, above = sum(p < 0 for p in self.fit.fitted), sum(p > 1 for p in self.fit.fitted)
        if not below and not above:
            return Finding(SLIGHT, "", figure="All from 0 to 1")
        advice = (
            f"This is a linear probability model. Of its {self.fit.n:,} fitted values, {below:,} "
            f"lie below 0 and {above:,} above 1. A logit or a probit keeps them between."
        )
        if self.design.absorb:
            return Finding(STRONG, advice)
        is_white = not self.errors.is_classical and not self.errors.allows_correlation
        errors = {"cov": "HC0"} if is_white else {}
        return Finding(STRONG, advice, [self.commands.refit(by="logit", **errors)])

    def trends(self) -> Finding | None:
        if not self.drifting:
            return None
        advice = (
            f"{listing(self.drifting)} drift over time. Such series move together even if they "
            "are unrelated, so the regression may be spurious. "
        )
        commands = [self.commands.unit_root(series) for series in self.drifting[:3]]
        if not has_trend(self.subject):
            advice += "Add trend(). "
            commands.insert(0, self.commands.refit(f"{self.fit.formula} + trend()"))
        advice += "Test each for a unit root. If they have one, fit their changes with diff()."
        return Finding(STRONG, advice, commands)

    def uncorrelated_effects(self) -> Finding:
        fit: Any = self.fit
        entity, count = self.design.entity, sum(key != ONE for key in self.subject.X)
        if 0 < self.fit.covariance.cluster_count < _MANY_CLUSTERS:
            return left_out("Hausman's test rejects too often with so few clusters.")
        found = self.run(partial(hausman, form="means"), is_rash=self.errors.allows_correlation)
        if found.verdict != DOUBTFUL:
            return found
        advice = (
            f"The effects of {entity} seem to be correlated with the regressors, which biases "
            "random effects. Use fixed effects, with those terms that vary within a unit."
        )
        can_absorb = len(fit.within_keys) == count
        refits = [self.commands.refit(by="ols", absorb=entity)] if can_absorb else []
        return found.advised(advice, *refits)

    def strong_instruments(self) -> Finding:
        fit: Any = self.fit
        found = self.run(*(partial(first_stage_f, term=x.name) for x in fit.endogenous))
        if fit.weaknesses:
            advice = " ".join([*fit.warning_if_weak(), "Look for stronger instruments."])
            return found._replace(verdict=DOUBTFUL).advised(advice)
        if found.left_out:
            return left_out(found.left_out[0])
        least = min(test.statistic for test in found.tests)
        return found._replace(verdict=SLIGHT, figure=f"First-stage F {number(least, 3)}")

    def valid_instruments(self) -> Finding:
        fit: Any = self.fit
        if len(fit.instruments) == len(fit.endogenous):
            return Finding(UNTESTABLE, "", left_out=["Sargan's test needs a spare instrument."])
        found = self.run(fit.sargan_advice or sargan)
        advice = "The instruments disagree, so at least one seems to be correlated with the error."
        return found.advised(advice) if found.verdict == DOUBTFUL else found

    def need_for_instruments(self) -> Finding:
        found = self.run(wu_hausman)
        if found.verdict == CLEAR:
            return found._replace(verdict="not shown").advised(
                "Least squares differs by no more than chance, and is more precise. Report both."
            )
        return found._replace(verdict="needed") if found.verdict == DOUBTFUL else found

    def no_overdispersion(self) -> Finding:
        fit: Any = self.subject.fit
        found = self.run(overdispersion)
        if found.verdict != DOUBTFUL:
            return found
        advice = (
            f"The counts vary {number(fit.dispersion, 3)} times as much as Poisson's law "
            "allows. That biases no coefficient"
        )
        if not self.errors.is_classical:
            return found.allowed_for(f"{advice}, and the standard errors allow for it.")
        errors = {"cluster": self.unit} if self.unit else {"cov": "HC0"}
        advice += ", but the standard errors are too small. Use robust ones."
        return found.advised(advice, self.commands.refit(**errors))

    # The options and counts that choose the tests.

    def has_effects(self, name: str | None) -> bool:
        """Whether each group of this column has an effect: absorbed, random, or by its dummy."""
        is_random = "uncorrelated effects" in self.fit.own_checks and name == self.design.entity
        return is_random or self.fit.model.has_effects(name)

    @property
    def has_many_dummies(self) -> bool:
        """Each dummy moves a test by about 1/√n of its standard error."""
        return self.dummies > _FEW_INTERCEPTS and self.dummies**2 > self.fit.n / 2

    @property
    def has_short_groups(self) -> bool:
        intercepts = self.dummies + (self.subject.regression.effect_count or 1)
        return intercepts > _FEW_INTERCEPTS and self.fit.n < _SHORT_GROUP * intercepts

    # What the advice draws on.

    @property
    def has_residuals(self) -> bool:
        try:
            return bool(self.subject)
        except PyregError:
            return False

    @property
    def is_line(self) -> bool:
        """Whether the fit is least squares of y itself on a sum of terms."""
        return self.subject.is_least_squares and not self.subject.curve

    @cached_property
    def is_binary(self) -> bool:
        """Whether it is a linear probability model."""
        is_linear = self.has_residuals and self.fit.unit == "level" and not self.subject.curve
        return is_linear and self.fit.sample.y.is_dummy()

    @cached_property
    def drifting(self) -> list[str]:
        """In one time series, the response and the regressors that drift with it."""
        is_series = self.design.has_order and not self.design.entity
        if is_series and self.has_residuals and self.subject.is_least_squares:
            return drifting_series(self.subject)
        return []

    @cached_property
    def logs(self) -> str:
        """The log of y would need another curve, or another law."""
        return in_logs(self.subject) if self.is_line else ""

    @cached_property
    def unit(self) -> str | None:
        """The column that groups the rows of a panel, if it has enough groups to cluster by."""
        name = self.design.entity or next(iter(self.design.absorb), None)
        return name if name and len(set(self.fit.rows.groups[name])) > 2 else None

    @property
    def serial_errors(self) -> dict[str, str]:
        return {"cluster": self.unit} if self.unit else {"cov": "HAC"}


def _variables(term: Term) -> list[str]:
    """The columns that a term is made of. A lag counts as a variable of its own."""
    lags = [factor.key for factor in term.factors if factor.op in LAGS]
    others = (part for factor in term.factors if factor.op not in LAGS for part in factor.walk())
    return [*lags, *dict.fromkeys(columns_in(others))]
