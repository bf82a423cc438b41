"""What every fit has, whatever its estimator: a model, an inference, and a printout."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..errors import PyregError
from ..formula.coding import Regressor
from ..formula.design import Design
from ..formula.expression import Node
from ..formula.rows import Rows
from ..formula.sample import Sample
from ..formula.variables import declared_levels
from ..numeric.products import Products
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..tables.labels import in_order
from ..tables.source import Source
from .estimates import Covariance, Inference
from .model import Model
from .printout import coefficient_table

if TYPE_CHECKING:
    from .new_rows import NewRows
    from .printout import Intervals
    from .test import Test


class Fit(Printable):
    """An estimator's own class adds its statistics and its predictions."""

    function: str  # the name of the one in pyreg that makes such a fit
    scalars: Sequence[str] = ("n",)  # the attributes that `to_dict` gives beside the estimates

    def __init__(self, model: Model, inference: Inference) -> None:
        self.model, self.inference = model, inference
        self.examined: Any = None  # kept for diagnostics/, whose tests all start from one

    # The model.

    @property
    def estimator(self) -> str:
        """Its name, as the printout gives it."""
        raise NotImplementedError

    @property
    def design(self) -> Design:
        return self.model.design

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
        return in_order(labels, declared_levels(factor, self.model.census.spelling.styles))

    @property
    def lagged_response(self) -> str:
        """The first lag of the response that the formula writes, or nothing."""
        return next((part.typed for part in self.design.lags_of_response), "")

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
        from .printout import Intervals

        return Intervals(self.inference, level)

    def test(self, hypothesis: str, alternative: str = "two-sided", alpha: float = 0.05) -> Test:
        """A t test of one linear restriction ("educ = 0.1"), or an F test of several."""
        from .hypotheses import hypothesis_test

        categories = {x.name: x.term.name for x in self.regressors if x.levels}
        return hypothesis_test(self, hypothesis, alternative, alpha, categories)

    # The rows.

    @property
    def n(self) -> int:
        return self.model.sums.n

    @cached_property
    def dropped(self) -> tuple[int, ...]:
        """The positions of the rows left out, counting from 0."""
        return tuple(self.model.census.dropped)

    @property
    def left_out(self) -> str:
        """A sentence on those rows, or nothing."""
        return self.model.census.left_out

    @property
    def passed_over(self) -> Sequence[str]:
        """Sentences on the lines of the data that were no rows, such as a title or a total."""
        return self.model.census.spelling.passed_over

    @property
    def has_rows(self) -> bool:
        """False for the fit of an Accumulator, which keeps only sums."""
        return self.model.has_rows

    @property
    def table(self) -> Source | None:
        """The data with all their rows and columns, if there are any."""
        return self.model.table

    @property
    def sums(self) -> Products:
        """Those of the products of the model's columns, before any effect or transformation."""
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
        raise NotImplementedError

    @property
    def residuals(self) -> tuple[float, ...]:
        raise NotImplementedError

    def predict(self, new: Any) -> list[float]:
        """The fitted value for each row of new data; nan where an input is missing."""
        raise NotImplementedError

    def interval(
        self, new: Any, kind: str = "mean", level: float = 0.95
    ) -> list[tuple[float, float]]:
        raise NotImplementedError

    def new_rows(self, new: Any) -> NewRows:
        """New data, opened once, to be read as the fit read its own."""
        from .new_rows import NewRows

        return NewRows(self.model, new)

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
