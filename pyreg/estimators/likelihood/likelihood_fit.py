"""A logit, probit or Poisson fit: the numbers it holds, and what can be asked of it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...errors import PyregError, counted, listing, quote, shorten
from ...fitting import printout
from ...fitting.estimates import Inference, slopes_test
from ...fitting.fit import Fit, WorkingRegression
from ...fitting.model import Model
from ...fitting.on_rows import RegressionOnRows
from ...formula.sample import Sample
from ...inference import Outcome, aic, bic
from ...methods import likelihood as formulas
from ...methods.families import Binary, Family
from ...methods.weights import weighted_mean
from ...numeric.products import ONE
from ...output.lesson import Lesson
from ...output.numbers import fixed, number, shown_as, whole_number
from .maximum import rows_with_finite_effects
from .response import level_of_one
from .reweighted import Top

_NOTABLE_DISPERSION = 1.2  # at which classical standard errors are a tenth too small
_ALL_BUT_CERTAIN = 1e-6  # the curve's slope, which is about the chance of the other outcome


class LikelihoodFit(Fit):
    """What `pyreg.logit`, `probit` and `poisson` return."""

    obstacle_to_forecast = "One new y is a whole number, whose law follows from its mean."
    not_assumed = ("equal variance", "normality")  # the model's own law takes their place

    def __init__(self, model: Model, top: Top, inference: Inference) -> None:
        super().__init__(model, top.rows.regression, inference)
        self.top, self.function = top, top.likelihood.family.name.lower()
        self.unit, self.exp_of_index = self.family.unit, self.family.exp_of_index
        self.level_of_one = level_of_one(self.design)
        self.own_checks = () if self.is_binary else ("no overdispersion",)
        own = "share_correct" if self.is_binary else "dispersion"
        self.scalars = (
            *("n", "df_residual", "log_likelihood", "null_log_likelihood"),
            *("aic", "bic", "pseudo_r2", own, "iterations"),
        )

    @property
    def family(self) -> Family:
        return self.top.likelihood.family

    @property
    def is_binary(self) -> bool:
        return isinstance(self.family, Binary)

    @property
    def estimator(self) -> str:
        return f"Fixed-effects {self.family.name}" if self.design.absorb else self.family.name

    @property
    def iterations(self) -> int:
        return self.top.steps

    @property
    def per_row(self) -> RegressionOnRows:
        """The last weighted regression: that of z on X, with the information for weights."""
        return self.top.rows

    @property
    def curve(self) -> Family:
        return self.family

    @property
    def error_variance(self) -> int:
        return 1

    @cached_property
    def working_regression(self) -> WorkingRegression:
        """Counts often vary more than their law says, so theirs is a variance to estimate.

        That cannot be done if each row stands for as many as its weight.
        """
        is_known = self.is_binary or bool(self.design.weights)
        return WorkingRegression(self.per_row, has_unit_variance=is_known)

    def steps(self) -> Lesson:
        from .iterations import Iterations

        return Iterations(self)

    # How well it fits.

    @cached_property
    def df_residual(self) -> int:
        """An effect of −∞ is a parameter like any other, so the rows of its group count too."""
        return self.top.likelihood.linear.df_residual

    @cached_property
    def log_likelihood(self) -> float:
        return self.top.likelihood.at(self.top.indices)

    @cached_property
    def null_log_likelihood(self) -> float:
        """That of the model with an intercept alone."""
        index = formulas.null_index(self.family, self.y, self.weights)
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

    @property
    def share_correct(self) -> float:
        """Of the rows, when 1 is predicted wherever its probability is above ½."""
        if not self.is_binary:
            raise PyregError("The share correctly predicted belongs to logit and probit.")
        return formulas.share_correct(self.y, self.index, self.weights)

    @property
    def dispersion(self) -> float:
        """The variance of the counts, as a multiple of the one that Poisson's law gives them."""
        if self.is_binary:
            raise PyregError("The dispersion belongs to poisson: a 0/1 variance is always p(1-p).")
        df = self.regression.df_residual
        return formulas.dispersion(self.y, self.fitted, df, self.weights) if df else math.nan

    @cached_property
    def overall_test(self) -> Outcome | None:
        """That no regressor matters: by the likelihood ratio where that is valid, else Wald's."""
        if self.tests_by_ratio:
            q = len(self.coef) - 1
            return formulas.likelihood_ratio_test(self.null_log_likelihood, self.log_likelihood, q)
        return slopes_test(self.inference, self.regression.constant)

    @property
    def tests_by_ratio(self) -> bool:
        return self.covariance.is_classical and ONE in self.model.keys and len(self.coef) > 1

    # The rows.

    @cached_property
    def y(self) -> Sequence[float]:
        return self.sample.y.floats()

    @cached_property
    def weights(self) -> Sequence[float] | None:
        return None if self.sample.weights is None else self.sample.weights.floats()

    @cached_property
    def index(self) -> tuple[float, ...]:
        """x'b in each row used, with any absorbed effects."""
        found = dict(zip(rows_with_finite_effects(self.sample, self.sample), self.top.indices))
        return tuple(found.get(row, -math.inf) for row in range(self.n))

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        return tuple(map(self.family.mean, self.index))

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        """y less its fitted mean. Where that is near 1, the difference keeps all its digits."""
        return tuple(
            self.family.mean(-index) if self.is_binary and y else y - self.family.mean(index)
            for y, index in zip(self.y, self.index)
        )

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

    def _with_finite_index(self, new: Sample) -> Sequence[int]:
        finite, absorbed = rows_with_finite_effects(new, self.sample), self.regression.absorbed
        if finite and absorbed and not absorbed.are_connected:
            raise PyregError(
                "Without the groups whose counts are all 0, the absorbed factors fall into "
                "unconnected sets, so the data do not determine a new row's effects. "
                "Use fit.fitted, or absorb fewer."
            )
        return finite

    # The printout.

    def statistics(self) -> Iterator[list[str]]:
        yield ["Observations", whole_number(self.n)]
        yield ["Log-likelihood", number(self.log_likelihood, 7)]
        yield ["Pseudo R²", fixed(self.pseudo_r2, 4)]
        if self.is_binary:
            ones = weighted_mean(self.y, self.weights)
            guess = f"always guessing {int(ones > 0.5)} gives {max(ones, 1 - ones):.1%}"
            share = self.share_correct
            yield ["Correctly predicted", shown_as(f"{share:.1%} ({guess})", share)]
        elif self.regression.df_residual:
            yield ["Dispersion", number(self.dispersion, 4)]
        if self.overall_test:
            kind = "LR" if self.tests_by_ratio else "Wald"
            yield [f"Overall {kind} test", printout.in_brief(self.overall_test)]
        if self.design.absorb:
            yield ["Absorbed effects", ", ".join(self.design.absorb)]
        yield from printout.options_used(self.design, self.inference)

    def facts(self) -> dict[str, str | float]:
        facts: dict[str, str | float] = {"Pseudo R²": self.pseudo_r2}
        facts["Log-likelihood"] = self.log_likelihood
        if self.is_binary:
            facts["Correctly predicted"] = self.share_correct
        return facts

    def notes(self) -> Iterator[str]:
        if (level := level_of_one(self.design)) is not None:
            yield f"This models the probability that {shorten(self.response)} is {quote(level)}."
        yield from self.model.notes()
        if count := self.n - self.regression.n:
            yield (
                f"Groups of {listing(self.design.absorb)} whose counts are all 0 hold "
                f"{counted(count, 'row')}. Their fitted mean is 0, and they have no bearing on "
                "the coefficients."
            )
        if self.covariance.is_classical:
            yield from self._doubts_on_standard_errors()
        if self._is_nearly_separated():
            yield (
                "The data are nearly separated: some coefficients rest only on rows that are "
                "predicted almost surely. Their standard errors are huge, and their z tests "
                "say little. Test them with lr_test."
            )
        yield from printout.near_collinearity(self.model, self.top.likelihood.linear)

    def _is_nearly_separated(self) -> bool:
        """Leverages add up to one for each coefficient. Do the all but certain rows hold one?"""
        slopes = (self.family.mean_derivatives(index)[0] for index in self.top.indices)
        certain = [row for row, slope in enumerate(slopes) if slope < _ALL_BUT_CERTAIN]
        if not (certain and self.is_binary):
            return False
        return bool(self.per_row.leverages.take(certain).total() > 0.5)

    def _doubts_on_standard_errors(self) -> Iterator[str]:
        if self.design.weights:
            yield (
                "These standard errors count each row as many times as its weight. "
                'For sampling weights, pass cov="HC0".'
            )
        if self.is_binary:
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
