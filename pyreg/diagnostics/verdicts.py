"""What does the evidence on each assumption mean for this fit, and what should be done?

That depends on what the fit already does: unequal variances, say, are no threat to robust errors.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..errors import PyregError, counted, listing
from ..formula.design import columns_in
from ..hypotheses.test import Test
from ..models.linear_fit import LinearFit
from ..output.numbers import fixed, number
from .autocorrelation import breusch_godfrey, durbin_watson, lagged_response, neighbours, wooldridge
from .collinearity import LARGE_VIF, vif
from .commands import Python
from .form import reset
from .heteroskedasticity import breusch_pagan, white
from .independence import group_effects
from .influence import influence
from .normality import jarque_bera, shapiro_wilk
from .respecify import in_logs, with_square

CLEAR, DOUBTFUL, UNTESTED = "no evidence against", "doubtful", "not tested"
ALLOWED, UNORDERED = "doubtful, but allowed for", "meaningful only if the rows are in time order"
SLIGHT, STRONG = "no cause for concern", "worth a look"  # of what is a matter of degree
_FEWEST_DF = 4
_MANY_GROUPS = 30


class Finding(NamedTuple):
    verdict: str
    advice: str
    next: Sequence[str] = ()  # what to type
    tests: Sequence[Test] = ()
    left_out: Sequence[str] = ()  # why each test that does not suit the fit does not


class Examiner:
    """One method for each assumption."""

    def __init__(self, fit: LinearFit, alpha: float, commands: Python) -> None:
        self.fit, self.alpha, self.commands = fit, alpha, commands
        self.design, self.errors = fit.design, fit.covariance.name
        self.obstacle = ""  # to every test of the residuals
        if not fit.has_rows:
            self.obstacle = "An Accumulator keeps no residuals. Fit with pyreg.ols to test them."
        elif not fit.sample or fit.is_exact:  # reading now lets a changed file raise
            self.obstacle = "The fit is exact, so there are no residuals to test."
        elif fit.df_residual < _FEWEST_DF:
            spare = counted(fit.df_residual, "degree")
            self.obstacle = f"With {spare} of freedom, the residuals say too little to test."

    def run(self, *tests: Callable[..., Test]) -> Finding:
        """The evidence and its verdict, as yet without advice."""
        done, reasons = [], [self.obstacle] if self.obstacle else []
        for test in () if self.obstacle else tests:
            try:
                done.append(test(self.fit, alpha=self.alpha))
            except PyregError as reason:
                reasons.append(f"Left out: {reason}")
        verdict = DOUBTFUL if any(t.rejects for t in done) else CLEAR if done else UNTESTED
        return Finding(verdict, "", (), done, list(dict.fromkeys(reasons)))

    def linearity(self) -> Finding:
        found, plot = self.run(reset), self.commands.plot("residuals")
        if found.verdict == CLEAR:
            return _advised(found, "RESET finds no missed curve. A plot may show one.", plot)
        if found.verdict == UNTESTED:
            return found
        cures = {"logs": self.logs, "a square": with_square(self.fit)}
        cures = {name: formula for name, formula in cures.items() if formula}
        advice = (
            "Powers of the fitted values explain part of the residuals, so the model seems to miss "
            "a curve or an interaction. Mend this first: a wrong form can fail other tests too. "
            f"Look at the residuals, try {' or '.join(cures) or 'other terms'}, and check again."
        )
        return _advised(found, advice, plot, *map(self.commands.refit, cures.values()))

    def independence(self) -> Finding:
        design = self.design
        name = design.cluster or self.unit
        if not name and design.time:
            return Finding(UNTESTED, "In one time series, this is a matter of autocorrelation.")
        if not name:
            return Finding(
                UNTESTED,
                "This rests on how the rows were sampled, which residuals cannot show. If they "
                "come in groups, such as pupils in schools or years of a firm, name that column "
                f"with {self.commands.option('cluster')}.",
            )
        if design.absorb:
            found = Finding(UNTESTED, "")
            advice = f"The effects take out what the rows of one {design.absorb[0]} share, "
            advice += "but only the part that is the same in all of them. "
        else:
            found = self.run(partial(group_effects, name=name))
            advice = {
                DOUBTFUL: f"The rows of one {name} share part of their error, so they hold less "
                "information than as many independent rows. ",
                CLEAR: f"The rows of one {name} show no common error. ",
            }.get(found.verdict, "")
        if self.obstacle or (found.verdict == CLEAR and not design.cluster):
            return _advised(found, advice)
        count = len(set(self.fit.rows.groups[name]))
        few = f" With only {count} clusters they are rough." if count < _MANY_GROUPS else ""
        if design.cluster:
            advice += f"The standard errors allow for any dependence within one {name}.{few}"
            return _advised(_allowed(found), advice)
        advice += f"Clustered standard errors allow for any dependence within one {name}.{few}"
        return _advised(found, advice, self.commands.refit(cluster=name))

    def equal_variance(self) -> Finding:
        # The full test's cost grows as the fourth power of the number of regressors.
        is_small = len(self.fit.coef) <= 6
        found = self.run(breusch_pagan, partial(white, form=None if is_small else "fitted"))
        plot = self.commands.plot("scale-location")
        if found.verdict != DOUBTFUL:
            advice = "The spread of the residuals does not seem to change with the regressors."
            return found if found.verdict == UNTESTED else _advised(found, advice, plot)
        advice = "The spread of the residuals seems to change with the regressors"
        advice += ", even after weighting. " if self.design.weights else ". "
        if self.errors != "classical":
            advice += "The standard errors already allow for that, but prediction intervals do not."
            return _advised(_allowed(found), advice, plot)
        advice += "That biases no coefficient, but the standard errors may be off. Use robust ones."
        errors: dict[str, Any] = {"cov": "HC1" if max(influence(self.fit).leverage) == 1 else "HC3"}
        if self.unit or (self.design.time and self.serial.verdict == DOUBTFUL):
            errors = self.serial_errors  # one choice that serves for both troubles
        return _advised(found, advice, self.commands.refit(**errors), plot)

    def no_autocorrelation(self) -> Finding:
        found, design, option = self.serial, self.design, self.commands.option
        if found.verdict == UNTESTED:
            return found
        is_ordered = design.uses_order or self.errors == "HAC"
        if not is_ordered:
            advice = (
                "These tests take the rows as consecutive periods. In a cross-section the order is "
                "arbitrary, and they mean nothing: sorting the rows would change them. For data "
                f"over time, name the period's column with {option('time')}, and a panel's unit "
                f"with {option('entity')}. "
            )
            if found.verdict == CLEAR or self.errors == "cluster":
                return _advised(found._replace(verdict=UNORDERED), advice)
            found = found._replace(verdict=UNORDERED)
            advice += "If the rows are one series in time order, use Newey-West standard errors."
            return _advised(found, advice, self.commands.refit(cov="HAC"))
        advice = "" if design.time else "This means something only if the rows are in time order. "
        plot = self.commands.plot("order")
        if found.verdict == CLEAR:
            return _advised(found, advice + "One period's error does not seem to carry over.", plot)
        advice += "One period's error seems to carry over to the next. "
        if lagged_response(self.fit):
            advice += (
                "With a lag of the response as a regressor, that biases the coefficients too, "
            )
            return _advised(found, advice + "and no standard errors mend it. Try more lags.", plot)
        if self.errors == "HAC" or (design.cluster and self.clusters_hold_neighbours):
            advice += "The standard errors already allow for that"
            advice += ", within their window of lags." if self.errors == "HAC" else "."
            return _advised(_allowed(found), advice, plot)
        advice += "The standard errors are then off, and usually too small. "
        advice += f"Cluster them by {self.unit}." if self.unit else "Use Newey-West ones."
        if any(t.symbol == "d" and t.statistic < min(1, self.fit.r2) for t in found.tests):
            advice += " With d so low, a high R² may be spurious: try diff() of each variable."
        return _advised(found, advice, self.commands.refit(**self.serial_errors), plot)

    def normality(self) -> Finding:
        found, plot = self.run(shapiro_wilk, jarque_bera), self.commands.plot("qq")
        if found.verdict != DOUBTFUL:
            advice = "The residuals could have come from normal errors."
            return found if found.verdict == UNTESTED else _advised(found, advice, plot)
        advice = "The residuals do not look normal. That biases no coefficient"
        if self.fit.df_residual >= 50:
            advice += f", and with {self.fit.n:,} rows t and F tests should still be about right."
            advice += " Prediction intervals do rely on it."
        else:
            advice += ", but with so few rows the p-values and intervals are only rough."
        if not self.logs:
            return _advised(found, advice, plot)
        return _advised(found, f"{advice} Logs often help.", plot, self.commands.refit(self.logs))

    def collinearity(self) -> Finding:
        try:
            factors = vif(self.fit)
        except PyregError as reason:
            return Finding(UNTESTED, str(reason))
        ranked = sorted(factors, key=factors.__getitem__, reverse=True)
        large = [
            f"{name} ({fixed(factors[name], 1)})" for name in ranked if factors[name] > LARGE_VIF
        ]
        if not large:
            largest = f"{fixed(factors[ranked[0]])}, for {ranked[0]}"
            return Finding(SLIGHT, f"The largest variance inflation factor (VIF) is {largest}.")
        advice = (
            f"The variance inflation factor (VIF) is over {LARGE_VIF} for {listing(large, 5)}. The "
            "data say little about such a term apart from the others, as its standard error "
            "shows. Test related terms jointly; dropping one that matters would bias the rest."
        )
        uses = columns_in(
            part for term in self.design.formula.terms for f in term.factors for part in f.walk()
        )
        if len(set(uses)) < len(uses):
            advice += " Among a variable's own powers or interactions, it is harmless."
        return Finding(STRONG, advice, [self.commands.call("vif")])

    def dominant_rows(self) -> Finding:
        if self.obstacle or not (rows := (found := influence(self.fit)).most_influential(1)):
            return Finding(UNTESTED, self.obstacle)
        cook, plot = found.cooks_distance[rows[0]], self.commands.plot("leverage")
        advice = f"The largest Cook's distance is {number(cook, 3)}, in {found.place(rows[0])}."
        if cook < 1:
            return Finding(SLIGHT, f"{advice} A distance over 1 would be a concern.")
        advice += (
            " Leaving out that one row would change the estimates markedly, and it may be behind "
            "failed tests above. Unless it is an error, report the fit with and without it."
        )
        steps = [self.commands.call("influence"), plot, self.commands.without(rows[0])]
        return Finding(STRONG, advice, steps)

    @cached_property
    def serial(self) -> Finding:
        if self.design.entity in self.design.absorb:
            return self.run(wooldridge)
        return self.run(durbin_watson, breusch_godfrey)

    @cached_property
    def unit(self) -> str | None:
        """The column that groups the rows of a panel, if it has enough groups to cluster by."""
        name = self.design.entity or next(iter(self.design.absorb), None)
        if not name or not self.fit.has_rows:
            return None
        return name if len(set(self.fit.rows.groups[name])) > 2 else None

    @property
    def serial_errors(self) -> dict[str, Any]:
        return {"cluster": self.unit} if self.unit else {"cov": "HAC"}

    @property
    def clusters_hold_neighbours(self) -> bool:
        clusters = self.fit.rows.groups[str(self.design.cluster)]
        return all(clusters[row] == clusters[before] for row, before in neighbours(self.fit))

    @cached_property
    def logs(self) -> str:
        return in_logs(self.fit)


def _advised(found: Finding, advice: str, *commands: str) -> Finding:
    return found._replace(advice=advice.strip(), next=commands)


def _allowed(found: Finding) -> Finding:
    return found._replace(verdict=ALLOWED) if found.verdict == DOUBTFUL else found
