"""`pyreg.iv`: as `ols`, one pass for the sums, and a second only for robust errors."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ...errors import CollinearityError, FormulaError, PyregError, counted, listing, shorten
from ...fitting import printout
from ...fitting.estimates import ByTerm, Covariance
from ...fitting.model import Model, collinearity_error, read_model
from ...fitting.options import options_and_reading
from ...inference import Outcome, f_outcome
from ...methods import instruments as chapter
from ...methods.instruments import WEAK_BELOW
from ...numeric.products import ONE
from ...numeric.solver import Dependence
from ...numeric.tolerances import ZERO_SHARE
from ...output.numbers import number
from ...tables.reading import is_file
from ..linear import ExactFit, LinearFit
from ..ols.ols import OlsFit
from .mixtures import Made
from .two_stage import TwoStageRegression, first_stage_fit

if TYPE_CHECKING:
    from ...output.lesson import Lesson

_NO_RESIDUALS = "The fit is exact, so it has no residuals to test."


def iv(formula: str, data: Any, **options: Any) -> TwoStageFit:
    """Fit a linear model by two-stage least squares. The data and options are those of `ols`.

    In "y ~ w + [x ~ z1 + z2]", x is endogenous, z1 and z2 instrument it, and w is exogenous.

    >>> iv("y ~ [x ~ z]", {"z": [0, 0, 1, 1], "x": [1, 3, 3, 5], "y": [2, 4, 9, 7]}).coef["x"]
    2.5
    """
    chosen, reading = options_and_reading("iv", options)
    require_covariance_for_two_stages(chosen.covariance())
    model = read_model(formula, data, chosen, reading, with_instruments=True)
    fit = TwoStageFit(model, model.covariance(chosen))
    if is_file(data):
        model.passes.forget_rows()
    return fit


def require_covariance_for_two_stages(covariance: Covariance) -> None:
    if covariance.uses_leverage:
        raise PyregError(
            f"{covariance.label} corrects by leverage, which has that meaning only in least "
            'squares. With iv, use cov="HC1".'
        )


def _two_stages(model: Model) -> TwoStageRegression:
    endogenous = [x.name for x in model.endogenous]
    if not endogenous:
        raise FormulaError("The endogenous terms add no column to the model. Use ols.")
    instruments = listing(z.name for z in model.instruments)
    if len(model.instruments) < len(endogenous):
        raise FormulaError(
            f"Too few instruments: {counted(len(endogenous), 'endogenous regressor')} "
            f"({listing(endogenous)}), but {counted(len(model.instruments), 'instrument')} "
            f"({instruments or 'none adds a column'}). Each endogenous regressor needs its own."
        )
    columns = [*model.regressors, *model.instruments]
    Z = [z.key for z in columns if z not in model.endogenous]
    with model.refusals_by_name():
        try:
            return TwoStageRegression(model.sums, model.keys, Z)
        except Dependence as dependence:
            model.least_squares()  # the regressors themselves may be at fault
            involved = [dependence.key, *dependence.combination]
            fitted = [key.source for key in involved if isinstance(key, Made)]
            if not fitted:  # so it was a first stage that failed, on Z
                problem = collinearity_error(dependence, columns, model.design)
                raise CollinearityError(f"An instrument adds nothing. {problem}") from None
            names = [x.name for x in model.endogenous if x.key in fitted]
            raise CollinearityError(
                f"The instruments ({instruments}) are irrelevant in this sample: they do not move "
                f"{listing(names)} apart from the other regressors, so the coefficients have no "
                "estimate. Find an instrument that does."
            ) from None


class TwoStageFit(LinearFit):
    """What `pyreg.iv` returns. Its residuals are y − Xb, with the regressors themselves."""

    function = "iv"
    own_checks = ("strong instruments", "valid instruments", "need for instruments")
    not_assumed = ("linearity", "normality", "collinearity", "influential rows")
    regression: TwoStageRegression
    obstacle_to_forecast = (
        "Two stages estimate the effect of changing x. They do not forecast y, since a new row's "
        "error is correlated with its x; ols does."
    )

    def __init__(self, model: Model, covariance: Covariance) -> None:
        regression = _two_stages(model)
        super().__init__(model, regression, model.linear_inference(regression, covariance))
        self.endogenous = model.endogenous
        self.instruments = model.instruments  # the excluded ones: those that are not regressors
        title = "Sargan test" if covariance.is_classical else "Sargan-Hansen J test"
        self.overidentification_title = title

    @property
    def estimator(self) -> str:
        return "2SLS with fixed effects" if self.design.absorb else "2SLS"

    @cached_property
    def first_stage(self) -> Mapping[str, OlsFit]:
        """For each endogenous regressor, its fit on all the instruments, with this covariance."""
        fits = [first_stage_fit(self.model, x, self.covariance) for x in self.endogenous]
        return ByTerm([x.name for x in self.endogenous], fits)

    @cached_property
    def exact(self) -> ExactFit:
        return ExactFit(self)

    @cached_property
    def overall_test(self) -> Outcome:
        """With classical errors, Wald's F is what the second stage explains, measured by σ̂²."""
        regression, q = self.regression, self.regression.variation.df_model
        has_constant = ONE in regression.keys or regression.absorbed
        if not (self.covariance.is_classical and has_constant and q and any(self.se.values())):
            return super().overall_test
        f = regression.second_stage.variation.explained_ss / q / regression.variation.error_variance
        return f_outcome(f if f > ZERO_SHARE else 0, q, self.df_residual)

    # The tests of the instruments. Each is an Outcome or, if it cannot be made, the reason why.

    @property
    def _regress(self) -> Any:
        return self.regression.regress(self.covariance, self.model.passes)

    @cached_property
    def first_stage_tests(self) -> Mapping[str, Outcome | str]:
        test, how = self.regression.first_stage_f, (self.covariance, self.model.passes)
        tests = [_outcome_or_reason(test, x.key, *how) for x in self.endogenous]
        return ByTerm([x.name for x in self.endogenous], tests)

    @cached_property
    def endogeneity_test(self) -> Outcome | str:
        stages = self.regression.stages
        if self.is_exact:
            return _NO_RESIDUALS
        if not any(self._regress(stages.Z, x).residual_ss for x in stages.endogenous):
            return (
                "The instruments give the endogenous regressors exactly, so two stages are just "
                "least squares, and there is no difference to test."
            )
        return _outcome_or_reason(chapter.wu_hausman, stages, self._regress)

    @cached_property
    def overidentification_test(self) -> Outcome | str:
        """Sargan's test or, if the covariance is robust, Hansen's."""
        if self.is_exact:
            return _NO_RESIDUALS
        if len(self.instruments) == len(self.endogenous):
            return (
                "There are just as many instruments as endogenous regressors, so the residuals are "
                "unrelated to them by construction. The test needs at least one more instrument."
            )
        if self.covariance.is_classical:
            return _outcome_or_reason(chapter.sargan, self.regression.stages, self._regress)
        distance = partial(self.regression.score_distance, self.covariance, self.model.passes)
        return _outcome_or_reason(chapter.hansen, self.regression.stages, distance, self._regress)

    @property
    def sargan_advice(self) -> str:
        """Residuals sum to zero in each group that has an intercept, but nR² counts every row."""
        groups = sum(len(x.levels) == len(x.term.factors) > 0 for x in self.regressors)
        groups += max(self.regression.effect_count - 1, 0)  # one effect stands for the intercept
        if 10 * groups <= self.n or self.covariance.cluster_count:
            return ""
        return "In so many short groups, Sargan's test rejects too often. Cluster by the groups."

    @cached_property
    def weaknesses(self) -> list[str]:
        """A clause for each regressor whose instruments are weak."""
        clauses = []
        for x, outcome in zip(self.endogenous, self.first_stage_tests.values()):
            if isinstance(outcome, str):
                continue
            kind, f = "first-stage F", outcome.statistic
            if f >= WEAK_BELOW and len(self.endogenous) > 1:
                kind = "F given the other endogenous regressors (Sanderson-Windmeijer)"
                with suppress(PyregError):  # a robust covariance may be unable to judge it
                    stages, column = self.regression.stages, self.regression.column(x.key)
                    f = chapter.conditional_f(stages, column, self._regress)
            if f < WEAK_BELOW:
                clauses.append(f"for {shorten(x.name)} the {kind} is {number(f, 3)}")
        return clauses

    def steps(self) -> Lesson:
        from .stages_shown import StagesShown

        return StagesShown(self)

    # The printout.

    def _printed_tests(self) -> dict[str, Outcome | str]:
        tests = {f"First stage of {name}": test for name, test in self.first_stage_tests.items()}
        tests["Wu-Hausman test"] = self.endogeneity_test
        if len(self.instruments) > len(self.endogenous):
            tests[self.overidentification_title] = self.overidentification_test
        return tests

    def statistics(self) -> Iterator[list[str]]:
        yield from self.goodness_of_fit()
        yield ["Endogenous", listing(x.name for x in self.endogenous)]
        yield ["Instruments", listing(z.name for z in self.instruments)]
        for label, test in self._printed_tests().items():
            if isinstance(test, str):
                yield [label, "none (see below)"]
            else:
                yield [label, "exact" if math.isinf(test.statistic) else printout.in_brief(test)]
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        facts: dict[str, str | float] = {self.r2_name: self.r2}
        facts["Instruments"] = listing((z.name for z in self.instruments), most=3)
        for name, test in self.first_stage_tests.items():
            if not isinstance(test, str):
                facts[f"First-stage F, {name}"] = test.statistic
        return facts

    def premises(self) -> Iterator[str]:
        endogenous = listing(x.name for x in self.endogenous)
        instruments = listing(z.name for z in self.instruments)
        yield (
            f"Two stages estimate the effect of changing {endogenous}, from only the variation "
            f"that goes with {instruments}. That rests on two things. Each instrument must be "
            f"unrelated to the error, and so bear on {self.response} only through the regressors, "
            f"which the data cannot prove. And the instruments must move {endogenous}, which the "
            "first stage tests. If the effect differs between rows, this is the effect for those "
            "that the instruments move."
        )
        yield from self.warning_if_weak()

    def warning_if_weak(self) -> Iterator[str]:
        if self.weaknesses:
            yield (
                f"The instruments are weak: {'; '.join(self.weaknesses)}, below the rule of thumb "
                f"of {WEAK_BELOW}. The estimates may be biased towards those of least squares, "
                "and their tests and intervals are unreliable."
            )

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        yield from self.warning_if_weak()
        if self.r2 < 0:
            yield "R² is negative, which is no fault: two stages do not minimise the residuals."
        if len(self.instruments) > len(self.endogenous) and self.sargan_advice:
            yield self.sargan_advice
        tests = self._printed_tests().values()
        yield from dict.fromkeys(test for test in tests if isinstance(test, str))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "instruments": [z.name for z in self.instruments],
            "first_stage_f": {x: _numbers(test) for x, test in self.first_stage_tests.items()},
            "wu_hausman": _numbers(self.endogeneity_test),
            "sargan": _numbers(self.overidentification_test),
        }


def _outcome_or_reason(test: Callable[..., Outcome], *arguments: Any) -> Outcome | str:
    """A statistic that is no more than the solver's last digits is zero."""
    try:
        outcome = test(*arguments)
    except PyregError as obstacle:
        return str(obstacle)
    return outcome if outcome.statistic > ZERO_SHARE else outcome._replace(statistic=0.0)


def _numbers(test: Outcome | str) -> dict[str, Any] | None:
    if isinstance(test, str):
        return None
    return {"statistic": test.statistic, "df": test.distribution.df, "p": test.p}
