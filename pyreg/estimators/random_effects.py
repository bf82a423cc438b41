"""`pyreg.random_effects`: two variances from the within and between fits, and then GLS."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..descriptive import mean
from ..errors import DataError, PyregError, counted, quote, shorten
from ..exact import rounded
from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.fit import WorkingRegression
from ..fitting.model import Model, read_model
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import RegressionOnSums, TooFewRows, independent_keys
from ..fitting.options import Options, require_known
from ..fitting.sums import SampleSums
from ..formula.expression import NEED_ORDER
from ..formula.sample import Sample
from ..inference import standard_error
from ..methods.panels import group_means
from ..methods.random_effects import effect_variance, quasi_demeaned, theta
from ..numeric.column import Column, binary_exponent
from ..numeric.groups import Groups, GroupTotals
from ..numeric.products import ONE, RESPONSE, Products
from ..numeric.tolerances import THETA_BITS, Rounding
from ..output.numbers import fixed, number
from .gls import GlsFit, regress_transformed

if TYPE_CHECKING:
    from ..output.lesson import Lesson


def random_effects(
    formula: str,
    data: Any,
    *,
    entity: str | None = None,
    where: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    cluster: str | None = None,
    time: str | None = None,
    consecutive: bool = False,
    labels: str | None = None,
    **reading: Any,
) -> RandomEffectsFit:
    """Fit a panel whose units' effects are uncorrelated with the regressors.

    `entity` names the column of the units. The data and the other options are those of `ols`.

    >>> from pyreg import example
    >>> round(random_effects("invest ~ value", example("grunfeld"), entity="firm").theta, 2)
    0.75
    """
    require_known(
        reading, ("entity", "where", "cov", "lags", "cluster", "time", "consecutive", "labels")
    )
    if entity is None:
        raise PyregError("Random effects need a panel. Name the column of its units with entity=.")
    options = Options(
        cov=cov,
        lags=lags,
        cluster=cluster,
        entity=entity,
        time=time,
        labels=labels,
        where=where,
        consecutive=consecutive,
    ).checked()
    model = read_model(formula, data, options, reading)
    model.least_squares()  # collinearity is best described before the rows are transformed
    return RandomEffectsFit(model, Components(model), model.covariance(options))


class Components:
    """The variances of the errors and of the effects, and the two regressions that give them."""

    def __init__(self, model: Model) -> None:
        self.entity, sample = model.design.entity or "", model.sample
        self.groups = Groups(model.passes.all_rows().groups[self.entity])
        self._columns = {ONE: Column.constant(1, sample.n), **sample.X, RESPONSE: sample.y}
        self._totals = {key: self.groups.totals(x) for key, x in self._columns.items()}
        self.sizes = self._totals[ONE]
        self.one_over_size: Column = 1 / self.sizes
        self.within, self.between = self._within(model), self._between(model)
        self.error_variance: Fraction = self.within.variation.error_variance
        self.unadjusted_effect_variance: Fraction = effect_variance(
            self.between.regression.estimate,
            self.between.leverages,
            self.sizes,
            self.error_variance,
        )
        self.effect_variance = max(self.unadjusted_effect_variance, Fraction(0))
        thetas = theta(self.error_variance, self.effect_variance, self.sizes)
        self.thetas = thetas.to_nearest(binary_exponent(1 - thetas.largest()) - THETA_BITS)

    def transform(self, x: Column) -> Column:
        means = group_means(self.groups.totals(x), self.one_over_size)
        return quasi_demeaned(x, means, self.thetas, self.groups)

    def _within(self, model: Model) -> RegressionOnSums:
        """It leaves out what does not vary within units."""
        products, totals = model.sums.products, GroupTotals(self.groups.labels, self._totals)
        keys = [key for key in self._totals if key != RESPONSE]
        raw = Products(keys, products.sums(keys), products.rounding)
        sums = SampleSums(raw, factors=[self.entity], totals=totals)
        try:
            within = RegressionOnSums(sums, independent_keys(sums, model.keys))
        except TooFewRows as lack:
            raise DataError(
                f"Too few units of {quote(self.entity)} are seen more than once to tell the "
                f"effects from the errors: {counted(lack.n, 'row')} for "
                f"{counted(len(totals), 'unit')}. Use ols, or check that entity= names the units."
            ) from None
        if within.is_exact:
            raise DataError(
                f"Within each {shorten(self.entity)} the model leaves no error, so θ would be 1. "
                "Use ols with absorb=, or on one row for each unit."
            )
        return within

    def _between(self, model: Model) -> RegressionOnRows:
        """It leaves out what does not vary between units, such as the dummies of the periods.

        Means with the weights T give the same fit as totals with the weights 1/T, which are exact.
        """
        longest, totals = self.sizes.largest(), {}
        for key, total in self._totals.items():
            rounding = Rounding({}, longest * self._columns[key].largest_error())
            totals[key] = Column(total.numerators, total.denominator, rounding)
        X = {key: totals[key] for key in model.keys}
        try:
            return regress_sample(
                Sample(totals[RESPONSE], X, self.one_over_size), drop_redundant=True
            )
        except TooFewRows:
            raise DataError(
                f"{quote(self.entity)} has {counted(len(self.groups), 'unit')}, and their means "
                "are fitted exactly, which leaves nothing to estimate the variance of the effects "
                "from. Drop terms, or use ols with absorb=."
            ) from None


class RandomEffectsFit(GlsFit):
    """What `pyreg.random_effects` returns. A residual holds both the effect and the error."""

    function = "random_effects"
    own_checks = ("uncorrelated effects", "fitted probabilities")
    scalars = (*GlsFit.scalars, "sigma_effects", "theta")

    def __init__(self, model: Model, components: Components, covariance: Covariance) -> None:
        super().__init__(model, regress_transformed(model.sample, components.transform), covariance)
        self.components = components

    @property
    def estimator(self) -> str:
        return "Random effects"

    @property
    def sigma(self) -> float:
        """The standard deviation of the errors, apart from the effects."""
        return standard_error(self.components.error_variance)

    @property
    def sigma_effects(self) -> float:
        return standard_error(self.components.effect_variance)

    @cached_property
    def thetas(self) -> Mapping[str, float]:
        """Each unit's θ, which grows with its number of rows."""
        return dict(zip(self.components.groups.labels, self.components.thetas.floats()))

    @property
    def theta(self) -> float:
        """In an unbalanced panel, the mean of the units' `thetas`."""
        return rounded(mean(self.components.thetas.fractions()))

    @cached_property
    def working_regression(self) -> WorkingRegression:
        return WorkingRegression(self.transformed, self.components.transform)

    def steps(self) -> Lesson:
        from .transformed_rows import RandomEffectsWork

        return RandomEffectsWork(self)

    def statistics(self) -> Iterator[list[str]]:
        sizes, thetas = self.components.sizes.numerators, self.thetas.values()
        rows, share = counted(max(sizes), "row"), fixed(self.theta, 4)
        if min(sizes) < max(sizes):
            rows = f"{min(sizes):,} to {rows}"
            share += f" on average, from {fixed(min(thetas), 4)} to {fixed(max(thetas), 4)}"
        yield ["Observations", f"{self.n:,}"]
        yield ["Units", f"{len(sizes):,} of {self.components.entity}, with {rows} each"]
        yield ["Std. dev. of effects", number(self.sigma_effects)]
        yield ["Std. dev. of errors", number(self.sigma)]
        yield ["θ", share]
        yield from self.goodness_of_transformed_fit()
        nodes = self.design.nodes()
        if self.covariance.follows_time or any(part.op in NEED_ORDER for part in nodes):
            yield from printout.options_used(self.design, self.inference)
        else:  # the order of the rows plays no part
            yield ["Standard errors", self.covariance.description]

    def facts(self) -> dict[str, str | float]:
        return {"Units": len(self.components.groups), "θ": self.theta}

    def premises(self) -> Iterator[str]:
        yield (
            f"Random effects blend comparisons within each {self.design.entity} with comparisons "
            f"between them. That rests on the effect of each {self.design.entity} being unrelated "
            "to the regressors, which pyreg.hausman tests. A prediction is for one whose own "
            "effect is zero."
        )

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.components.unadjusted_effect_variance < 0:
            yield (
                "The estimated variance of the effects is negative: the units' means differ less "
                "than the errors alone would make them. It is taken as zero, so θ is 0 and this "
                "fit is pooled least squares."
            )
        if self.lagged_response:
            yield (
                "A lag of the response holds the unit's effect, and so cannot be uncorrelated with "
                "it. If there are effects at all, these estimates are biased."
            )
