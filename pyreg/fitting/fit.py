"""What every fit gives, whatever its estimator.

Nothing outside estimators/ asks what kind a fit is. It asks the fit for one of four things:

    its estimates and their covariance     for tables, tests and intervals;
    the mean of y at given regressors      for predictions, marginal effects and curves;
    its working regression                 for the tests and plots of its residuals;
    its steps                              for `explain`.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import PyregError, listing, quote, require_choice, require_level
from ..exact import Number
from ..formula.coding import Regressor
from ..formula.design import Design
from ..formula.expression import Node
from ..formula.rows import Rows
from ..formula.sample import Sample
from ..formula.variables import declared_style
from ..inference import prediction_variances
from ..numeric.column import Column
from ..numeric.products import Products
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..tables.labels import in_order
from ..tables.source import Source
from .estimates import Covariance, Inference
from .model import Model
from .on_sums import RegressionOnSums
from .printout import Intervals, coefficient_table

if TYPE_CHECKING:
    from ..methods.marginal_effects import Curve
    from ..output.lesson import Lesson
    from .new_rows import NewRows
    from .on_rows import RegressionOnRows
    from .ready_made import ReadyMade
    from .test import Test
    from .working_regression import WorkingRegression


class NotOffered(PyregError, AttributeError):
    """Something that this kind of fit does not have."""


class Fit(Printable):
    """A fitted model, as every estimator returns it: estimates, tests and predictions."""

    function: str  # the name of the one in pyreg that makes such a fit
    scalars: Sequence[str] = ("n",)  # the attributes that `to_dict` gives beside the estimates
    unit = "level"  # of y's mean: or "probability", "count" or "amount"
    exp_of_index = ""  # "odds" or "mean", if exp(coefficient) multiplies that
    level_of_one: str | None = None  # the label that counts as 1, if y was given as a category
    law = ""  # whose likelihood it maximises, in words, if it has a `log_likelihood`
    obstacle_to_forecast = ""  # why one new y has no interval, if it has none
    own_checks: Sequence[str] = ()  # what `check` looks into, beyond the usual assumptions
    has_sums = True  # all of them, which a fit from a few typed numbers may not have
    tau_is_tabulated = False  # whether Dickey and Fuller's law can hold for its t statistics
    not_assumed: Sequence[str] = ()  # the usual assumptions that this estimator does without

    def __init__(self, model: Model, regression: RegressionOnSums, inference: Inference) -> None:
        self.model, self.regression, self.inference = model, regression, inference

    if not TYPE_CHECKING:  # which would take any misspelt attribute for a real one

        def __getattr__(self, name):
            if name.startswith("_") or hasattr(type(self), name) or "model" not in vars(self):
                return object.__getattribute__(self, name)
            raise NotOffered(
                f"A fit by {quote(self.estimator)} has no {quote(name)}. Beside its estimates and "
                f"their tests, it has {listing(self.scalars, 20)}."
            )

    # The model.

    @property
    def estimator(self) -> str:
        """Its name, as the printout gives it."""
        raise NotImplementedError

    @property
    def design(self) -> Design:
        return self.model.design

    @property
    def own_options(self) -> dict[str, object]:
        """The keywords that a refit needs, beyond those of `ols`."""
        return {}

    @property
    def formula(self) -> str:
        return self.design.formula.text

    @property
    def response(self) -> str:
        return self.design.formula.response.typed

    @property
    def regressors(self) -> list[Regressor]:
        """What each coefficient's column is made of."""
        return self.model.regressors

    @property
    def levels(self) -> Mapping[str, set[str]]:
        """Those of each categorical factor, by its key."""
        return self.model.census.levels

    def levels_in_order(self, factor: Node, labels: Collection[str]) -> list[str]:
        """Some labels of a factor, in any order that the data declare."""
        return in_order(labels, declared_style(factor, self.model.census.spelling.styles).levels)

    @property
    def lagged_response(self) -> str:
        """The first lag of the response that the formula writes, or nothing."""
        return next((part.typed for part in self.design.lags_of_response), "")

    @cached_property
    def ready_made(self) -> ReadyMade:
        """The columns, such as expersq, that the table shows to be made from others."""
        from .ready_made import ReadyMade

        return ReadyMade(self)

    def linear_terms(self) -> list[tuple[str, Fraction, Node]]:
        """The terms of y's equation that are a coefficient times a number times one expression.

        Each names its coefficient, or has "" if it has none.
        """
        return []

    # The estimates.

    @property
    def coef(self) -> Mapping[str, float]:
        return self.inference.coef

    @property
    def se(self) -> Mapping[str, float]:
        return self.inference.se

    @property
    def t(self) -> Mapping[str, float]:
        return self.inference.t

    @property
    def p(self) -> Mapping[str, float]:
        return self.inference.p

    @property
    def covariance(self) -> Covariance:
        """The kind of standard errors."""
        return self.inference.covariance

    def conf_int(self, level: float = 0.95) -> Intervals:
        return Intervals(self.inference, level)

    def test(self, hypothesis: str, alternative: str = "two-sided", alpha: float = 0.05) -> Test:
        """A t test of one linear restriction ("educ = 0.1"), or an F test of several."""
        from .hypotheses import hypothesis_test

        return hypothesis_test(self, hypothesis, alternative, alpha)

    # The rows.

    @property
    def n(self) -> int:
        return self.model.sums.n

    @property
    def df_residual(self) -> int:
        return self.regression.df_residual

    @cached_property
    def dropped(self) -> tuple[int, ...]:
        """The positions of the rows left out, counting from 0."""
        return tuple(self.model.census.dropped)

    @property
    def left_out(self) -> str:
        """A sentence on those rows, or nothing."""
        return self.model.census.left_out

    @property
    def has_rows(self) -> bool:
        """False for a fit from sums, as an Accumulator's is, or from a printed table."""
        return self.model.has_rows

    @property
    def table(self) -> Source | None:
        """The data with all their rows and columns, if there are any."""
        return self.model.passes.source if self.has_rows else None

    @property
    def sums(self) -> Products:
        """Those of the products of the model's columns, before any effect or transformation."""
        if not self.has_sums:
            raise PyregError("This needs the sum of each variable, and of each square and product.")
        return self.model.sums.products

    @property
    def sample(self) -> Sample:
        """All the rows used, as exact columns: what diagnostics and lessons work from."""
        return self.model.sample

    def first_rows(self, count: int) -> Sample:
        """The start of the sample, for which only the first block of a long file is read."""
        blocks = self.model.passes.each_block(partial(Sample.first_rows, count=count))
        return next(block for block in blocks if block.n)

    @property
    def rows(self) -> Rows:
        """The same rows as the table has them: their labels, and any expression's values."""
        return self.model.passes.all_rows()

    @property
    def fitted(self) -> tuple[float, ...]:
        return tuple(self.means_at(self.sample))

    @property
    def residuals(self) -> tuple[float, ...]:
        return tuple(y - mean for y, mean in zip(self.sample.y.floats(), self.fitted))

    # The mean of y. It is a curve of an index, which in most models is x'b.

    @property
    def curve(self) -> Curve:
        from ..methods.marginal_effects import StraightLine

        return StraightLine()

    def index_at(self, sample: Sample) -> Column:
        """In each of any rows, with its absorbed effects."""
        return self._applied_to(sample).fitted

    def gradient_at(self, sample: Sample) -> list[Column]:
        """The index's derivative in each coefficient."""
        return list(map(sample.column, self.model.keys))

    def means_at(self, sample: Sample) -> list[float]:
        return list(map(self.curve.mean, self.index_at(sample).floats()))

    def intervals_at(
        self, sample: Sample, level: float, is_for_new_y: bool = False
    ) -> list[tuple[float, float]]:
        """That of the index, carried through the curve. A new y adds an error of its own."""
        if self.design.absorb:
            self.require_classical("an absorbed effect")
            variances = self.error_variance * self._applied_to(sample).mean_variances
        else:
            variances = self.inference.variances(self.gradient_at(sample))
        if is_for_new_y:
            from ..methods.weights import error_variances

            sigma2, w = self.error_variance, sample.weights
            own = sigma2 if w is None else error_variances(sigma2, w)
            variances = prediction_variances(variances, own)
        ends = self.inference.intervals(self.index_at(sample), variances, level)
        mean = self.curve.mean
        return [(mean(low), mean(high)) for low, high in ends]

    @property
    def error_variance(self) -> Number:
        """σ̂², for a row of weight 1 in the last regression."""
        return self.regression.variation.error_variance

    def require_classical(self, unknown: str) -> None:
        if not self.covariance.is_classical:
            raise PyregError(
                f"This interval needs the variance of {unknown}, which errors that are "
                f"{self.covariance.description} leave unknown. Fit again with the classical "
                "covariance."
            )

    def _applied_to(self, sample: Sample) -> RegressionOnRows:
        from .on_rows import RegressionOnRows

        return RegressionOnRows(self.regression, sample)

    def predict(self, new: Any) -> list[float]:
        """The fitted mean of y for each row of new data; nan where an input is missing."""
        rows = self.new_rows(new).read()
        return rows.among_all(self.means_at(rows.sample), math.nan)

    def interval(
        self, new: Any, kind: str = "mean", level: float = 0.95
    ) -> list[tuple[float, float]]:
        """For the mean of y at each new row or, with kind="prediction", for one new y there."""
        require_choice("kind", kind, ("mean", "prediction"))
        require_level(level)
        is_for_new_y = kind == "prediction"
        if is_for_new_y and self.obstacle_to_forecast:
            raise PyregError(f'{self.obstacle_to_forecast} For that of the mean, use kind="mean".')
        if is_for_new_y:
            self.require_classical("one new error")
        rows = self.new_rows(new).read(with_weights=is_for_new_y and bool(self.design.weights))
        ends = self.intervals_at(rows.sample, level, is_for_new_y) if rows.sample.n else []
        return rows.among_all(ends, (math.nan, math.nan))

    def new_rows(self, new: Any) -> NewRows:
        """New data, opened once, to be read as the fit read its own."""
        from .new_rows import NewRows

        return NewRows(self, new)

    # The work behind it.

    @cached_property
    def per_row(self) -> RegressionOnRows:
        """Fitted values, residuals, leverage and scores of all the rows, as exact columns."""
        return self._applied_to(self.sample)

    @cached_property
    def working_regression(self) -> WorkingRegression:
        from .working_regression import WorkingRegression

        return WorkingRegression(self, self.per_row)

    def steps(self) -> Lesson:
        """How the estimates were found, as a student would hand it in."""
        raise PyregError(f"explain has no steps to show for {described(self)}.")

    # The printout.

    def statistics(self) -> Iterator[list[str]]:
        """The label and text of each line below the table of coefficients."""
        raise NotImplementedError

    def facts(self) -> dict[str, str | float]:
        """This kind of fit's own rows at the foot of `compare`'s table, such as its R²."""
        return {}

    def premises(self) -> Iterator[str]:
        """What the estimates rest on, where that goes beyond least squares or a likelihood."""
        return iter(())

    def notes(self) -> Iterator[str]:
        yield from self.model.notes()
        if self.lagged_response:
            from .unit_root import unit_root_notes

            yield from unit_root_notes(self)

    def blocks(self, level: float = 0.95) -> list[Block]:
        return [
            Heading(f"{self.estimator}: {self.formula}"),
            coefficient_table(self.inference, level),
            Table((), list(self.statistics()), "ll"),
            *map(Paragraph, self.notes()),
        ]

    def to_dict(self) -> dict[str, Any]:
        """The attributes of a fit, less those per row. A number that fits no float is nan."""
        numbers: dict[str, Any] = {"formula": self.formula}
        numbers["covariance"] = self.covariance.description
        numbers.update({name: dict(getattr(self, name)) for name in ("coef", "se", "t", "p")})
        numbers["conf_int"] = dict(self.conf_int())
        for name in self.scalars:
            try:
                numbers[name] = getattr(self, name)
            except PyregError:
                numbers[name] = math.nan
        return numbers | {"notes": list(self.notes())}


def require_fit(fit: object, function: str) -> Fit:
    if not isinstance(fit, Fit):
        raise PyregError(f"{function} takes a fit, made by ols or the like, not {described(fit)}.")
    return fit


def described(fit: object) -> str:
    """What was passed in place of the right kind of fit."""
    return f"a fit by {quote(fit.estimator)}" if isinstance(fit, Fit) else f"a {type(fit).__name__}"
