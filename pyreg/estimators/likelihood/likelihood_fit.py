"""A fit by maximum likelihood, and what zeros and ones, or counts, add to it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...distributions import Normal
from ...errors import PyregError, counted, listing, quote, shorten
from ...fitting import printout
from ...fitting.estimates import Inference
from ...fitting.fit import Fit, described
from ...fitting.test import Test
from ...fitting.working_regression import WorkingRegression
from ...formula.sample import Sample
from ...inference import Outcome, aic, bic
from ...methods import likelihood as formulas
from ...methods.families import Binary, Family, Logit, Poisson, Probit
from ...methods.weights import weighted_mean
from ...numeric.column import Column
from ...numeric.products import ONE
from ...output.lesson import Lesson
from ...output.numbers import fixed, number, shown_as, whole_number
from .maximum import Top, rows_with_finite_effects

_FUNCTIONS = {Logit: "logit", Probit: "probit", Poisson: "poisson"}
_NOTABLE_DISPERSION = 1.2  # at which classical standard errors are a tenth too small
_ALL_BUT_CERTAIN = 1e-6  # the chance of the other outcome
WEIGHTS_COUNT_ROWS = (
    "These standard errors count each row as many times as its weight. "
    'For sampling weights, pass cov="HC0".'
)


class LikelihoodFit(Fit):
    """What `pyreg.maximum_likelihood` returns, for any family."""

    obstacle_to_forecast = "One new y has its family's law, which follows from its mean."
    not_assumed = ("equal variance", "normality")  # the model's own law takes their place
    error_variance = 1
    scalars: Sequence[str] = (
        *("n", "df_residual", "log_likelihood", "null_log_likelihood"),
        *("aic", "bic", "pseudo_r2", "iterations"),
    )

    def __init__(self, top: Top, inference: Inference) -> None:
        super().__init__(top.model, top.rows.regression, inference)
        self.top, self.family, self.iterations = top, top.law, top.steps
        y, weights = self.sample.y, self.sample.weights
        self.y, self.weights = y.floats(), None if weights is None else weights.floats()
        self.per_row = top.rows  # the regression of η + e on X, weighted by the information
        self.function = _FUNCTIONS.get(type(self.family), "maximum_likelihood")
        self.law, self.unit = f"a {self.family.name} model", self.family.unit
        if self.design.exposure:
            self.law += f" with the exposure {shorten(self.design.exposure.typed)}"
        self.exp_of_index, response = self.family.exp_of_index, self.design.formula.response
        if response.op == "==" and not response.args[1].typed:  # a category, recoded as a dummy
            self.level_of_one = response.args[1].value

    @property
    def estimator(self) -> str:
        return f"Fixed-effects {self.family.name}" if self.design.absorb else self.family.name

    @property
    def curve(self) -> Family:
        return self.family

    @cached_property
    def working_regression(self) -> WorkingRegression:
        return WorkingRegression(self, self.per_row, has_unit_variance=True)

    def steps(self) -> Lesson:
        from .iterations import Iterations

        return Iterations(self)

    # How well it fits.

    @property
    def df_residual(self) -> int:
        """An effect of −∞ is a parameter like any other, so the rows of its group count too."""
        return self.top.linear.df_residual

    @cached_property
    def log_likelihood(self) -> float:
        return self.top.log_likelihood(self.top.indices)

    @cached_property
    def null_log_likelihood(self) -> float:
        """That of the model with an intercept alone."""
        sample = self.sample
        index = formulas.null_index(self.family, sample.y, sample.weights, sample.exposure)
        return formulas.log_likelihood(self.family, self.y, index, self.weights)

    @property
    def aic(self) -> float:
        return aic(self.log_likelihood, self.n - self.df_residual)

    @property
    def bic(self) -> float:
        return bic(self.log_likelihood, self.n - self.df_residual, self.n)

    @property
    def pseudo_r2(self) -> float:
        """McFadden's."""
        if self.n - self.df_residual == 1 and self.regression.is_centred:
            return 0.0  # this is the null model, whatever the last digits of the two say
        return formulas.pseudo_r2(self.log_likelihood, self.null_log_likelihood)

    @cached_property
    def overall_test(self) -> Outcome | None:
        """That no regressor matters: by the likelihood ratio where that is valid, else Wald's."""
        if self.tests_by_ratio:
            q = len(self.coef) - 1
            return formulas.likelihood_ratio_test(self.null_log_likelihood, self.log_likelihood, q)
        return self.inference.slopes_test(self.regression.constant)

    @property
    def tests_by_ratio(self) -> bool:
        return self.covariance.is_classical and ONE in self.model.keys and len(self.coef) > 1

    # The rows.

    @cached_property
    def index(self) -> tuple[float, ...]:
        """x'b in each row used, with any absorbed effects and the log of any exposure."""
        if not self.design.absorb:
            return tuple(self.top.indices)
        found = dict(zip(rows_with_finite_effects(self.sample, self.sample), self.top.indices))
        return tuple(found.get(row, -math.inf) for row in range(self.n))

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        return tuple(map(self.family.mean, self.index))

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        return tuple(map(self.family.residual, self.y, self.index))

    def index_at(self, sample: Sample) -> Column:
        return super().index_at(sample) + sample.offset

    # The printout.

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", whole_number(self.n)]
        yield ["Log-likelihood", number(self.log_likelihood, 7)]
        yield ["Pseudo R²", fixed(self.pseudo_r2, 4)]
        yield from self._own_statistics()
        if self.overall_test:
            kind = "LR" if self.tests_by_ratio else "Wald"
            yield [f"Overall {kind} test", printout.in_brief(self.overall_test)]
        if self.design.absorb:
            yield ["Absorbed effects", ", ".join(self.design.absorb)]
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        return {"Pseudo R²": self.pseudo_r2, "Log-likelihood": self.log_likelihood}

    def notes(self) -> Iterator[str]:
        if (level := self.level_of_one) is not None:
            yield f"This models the probability that {shorten(self.response)} is {quote(level)}."
        yield from self.model.notes()
        if self.covariance.is_classical and self.design.weights:
            yield WEIGHTS_COUNT_ROWS
        yield from printout.near_collinearity(self.model, self.top.linear)

    def _own_statistics(self) -> Iterator[list[str]]:
        return iter(())


class BinaryFit(LikelihoodFit):
    """That of a logit, a probit, or any other family of zeros and ones."""

    family: Binary
    scalars = (*LikelihoodFit.scalars, "share_correct")

    @property
    def share_correct(self) -> float:
        """Of the rows, when 1 is predicted wherever its probability is above ½."""
        return self.family.share_correct(self.y, self.index, self.weights)

    def facts(self) -> dict[str, str | float]:
        return super().facts() | {"Correctly predicted": self.share_correct}

    def _own_statistics(self) -> Iterator[list[str]]:
        share, ones = self.share_correct, float(weighted_mean(self.sample.y, self.sample.weights))
        guess = f"always guessing {int(ones > 0.5)} gives {max(ones, 1 - ones):.1%}"
        yield ["Correctly predicted", shown_as(f"{share:.1%} ({guess})", share)]

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.covariance.is_classical and not (self.weights or self.sample.y.is_dummy()):
            yield (
                f"{shorten(self.response)} is a share, and these standard errors take each row for "
                'one trial. Pass the sizes of the groups as weights=, or else cov="HC0".'
            )
        # Leverages add up to one for each coefficient. Do the all but certain rows hold one?
        low, high = map(self.family.index_for, (_ALL_BUT_CERTAIN, 1 - _ALL_BUT_CERTAIN))
        certain = [row for row, index in enumerate(self.top.indices) if not low < index < high]
        if certain and self.per_row.leverages.take(certain).total() > 0.5:
            yield (
                "The data are nearly separated: some coefficients rest only on rows that are "
                "predicted almost surely. Their standard errors are huge, and their z tests "
                "say little. Test them with lr_test."
            )


class PoissonFit(LikelihoodFit):
    """Counts may vary more than their law says, and their groups' effects may be absorbed."""

    family: Poisson
    scalars = (*LikelihoodFit.scalars, "dispersion")
    own_checks = ("no overdispersion",)

    @cached_property
    def working_regression(self) -> WorkingRegression:
        """Its variance is estimated, unless each row stands for as many as its weight."""
        return WorkingRegression(self, self.per_row, has_unit_variance=bool(self.design.weights))

    @property
    def dispersion(self) -> float:
        """The variance of the counts, as a multiple of the one that Poisson's law gives them."""
        df = self.regression.df_residual
        return self.family.dispersion(self.y, self.fitted, df, self.weights) if df else math.nan

    def means_at(self, sample: Sample) -> list[float]:
        finite = self._with_finite_index(sample)
        means = dict(zip(finite, super().means_at(sample.take(finite))))
        return [means.get(row, 0.0) for row in range(sample.n)]

    def intervals_at(
        self, sample: Sample, level: float, is_for_new_y: bool = False
    ) -> list[tuple[float, float]]:
        finite = self._with_finite_index(sample)
        ends = dict(zip(finite, super().intervals_at(sample.take(finite), level)))
        return [ends.get(row, (math.nan, math.nan)) for row in range(sample.n)]

    def premises(self) -> Iterator[str]:
        if self.design.exposure:
            yield (
                f"Coefficients describe the rate per unit of {shorten(self.design.exposure.typed)}"
                ". A mean is that rate times each row's own exposure."
            )

    def _with_finite_index(self, new: Sample) -> Sequence[int]:
        finite, absorbed = rows_with_finite_effects(new, self.sample), self.regression.absorbed
        if finite and absorbed and not absorbed.are_connected:
            raise PyregError(
                "Without the groups whose counts are all 0, the absorbed factors fall into "
                "unconnected sets, so the data do not determine a new row's effects. "
                "Use fit.fitted, or absorb fewer."
            )
        return finite

    def _own_statistics(self) -> Iterator[list[str]]:
        if self.regression.df_residual:
            yield ["Dispersion", number(self.dispersion, 4)]

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if count := self.n - self.regression.n:
            yield (
                f"Groups of {listing(self.design.absorb)} whose counts are all 0 hold "
                f"{counted(count, 'row')}. Their fitted mean is 0, and they have no bearing on "
                "the coefficients."
            )
        if not self.covariance.is_classical:
            return
        if not all(map(float.is_integer, self.y)):
            yield (
                f"{shorten(self.response)} is not a whole number in every row. The coefficients "
                'stand, but these standard errors depend on its units: pass cov="HC0".'
            )
        elif self.dispersion > _NOTABLE_DISPERSION:
            yield (
                f"The counts vary {number(self.dispersion, 3)} times as much as Poisson's law "
                'allows, so these standard errors are too small. Pass cov="HC0".'
            )


def overdispersion(fit: PoissonFit, alpha: float = 0.05) -> Test:
    """Dean and Lawless's test of whether counts vary more than Poisson's law allows."""
    if not isinstance(fit, PoissonFit):
        raise PyregError(f"This needs a fit made by pyreg.poisson, not {described(fit)}.")
    if fit.weights is not None or not all(map(float.is_integer, fit.y)):
        raise PyregError("The test of overdispersion needs whole counts with no weights.")
    means, h = list(map(fit.family.mean, fit.top.indices)), fit.per_row.leverages.floats()
    outcome = Outcome(formulas.overdispersion_statistic(fit.top.y, means, h), Normal())
    null, alternative = "each count's variance is its mean", "it is larger"
    return Test("Overdispersion test", null, alternative, outcome, alpha)
