"""All that a linear fit needs to know of its rows. The sums of blocks add up to the sample's."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ..formula.sample import Sample
from ..numeric.column import Column
from ..numeric.products import ONE, RESPONSE, Products

if TYPE_CHECKING:
    from ..numeric.groups import GroupTotals
    from .absorbed import Absorbed


class SampleSums:
    def __init__(
        self,
        products: Products,
        likelihood_of_weights: Fraction = Fraction(0),
        factors: Sequence[str] = (),
        totals: GroupTotals | None = None,
    ) -> None:
        self.products = products
        self.likelihood_of_weights = likelihood_of_weights
        self.factors = tuple(factors)  # the absorbed ones
        self.totals = totals  # of every column, in each group of the first factor

    @staticmethod
    def of(sample: Sample, with_likelihood: bool = True) -> SampleSums:
        """The column of ones is always among them: it gives n, the means and the groups' sizes.

        A regression whose log-likelihood nobody will ask for can spare the logs of its weights.
        """
        X = {ONE: Column.constant(1, sample.n), **sample.X, **sample.instruments}
        w, of_weights, totals = sample.weights, Fraction(0), None
        if w is not None and with_likelihood:
            from ..methods.weights import log_likelihood_of_weights

            of_weights = log_likelihood_of_weights(w)
        if sample.absorbed:
            from ..numeric.groups import Groups, GroupTotals
            from .absorbed import effect_dummies

            X |= effect_dummies(sample)
            groups, by_key = Groups(next(iter(sample.absorbed.values()))), {}
            for key, x in {**X, RESPONSE: sample.y}.items():
                by_key[key] = groups.totals(x if w is None else x.as_exact() * w.as_exact())
            totals = GroupTotals(groups.labels, by_key)
        return SampleSums(Products.of(sample.y, X, w), of_weights, list(sample.absorbed), totals)

    @property
    def n(self) -> int:
        return self.products.n

    def include(self, other: SampleSums) -> None:
        """Add the sums of further rows, which are left as they were."""
        self.products += other.products
        self.likelihood_of_weights += other.likelihood_of_weights
        if self.totals is not None and other.totals is not None:
            self.totals.include(other.totals)
        vars(self).pop("absorbed", None)

    def copy(self) -> SampleSums:
        totals = None
        if self.totals is not None:
            totals = type(self.totals)()
            totals.include(self.totals)
        return SampleSums(self.products, self.likelihood_of_weights, self.factors, totals)

    @cached_property
    def absorbed(self) -> Absorbed | None:
        """The fixed effects, if any, which all regressions on these sums share."""
        return self.absorb(exactly=False)

    def absorb(self, exactly: bool) -> Absorbed | None:
        if self.totals is None:
            return None
        from .absorbed import Absorbed

        return Absorbed(self.factors, self.products, self.totals, exactly)
