"""A first stage as a linear fit of its own, on just the rows and the sums of the two stages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from ...fitting.estimates import Covariance
from ...fitting.model import Model
from ...fitting.on_sums import SampleSums
from ...fitting.passes import Passes, Result
from ...formula.coding import Regressor
from ...formula.design import Design
from ...formula.expression import Node, node
from ...formula.rows import Rows
from ...formula.terms import Formula
from ...numeric.groups import GroupTotals
from ...numeric.products import RESPONSE, Key, Products
from ..ols.ols import OlsFit


def first_stage_fit(model: Model, x: Regressor, covariance: Covariance) -> OlsFit:
    """The regression of x on the exogenous regressors and the instruments."""
    design = model.design._replace(formula=_formula(model.design.formula, x))
    passes = _FirstStagePasses(design, model.passes, x.key)
    stage = Model(design, model.census, _with_response(model.sums, x.key), model.table, passes)
    regression = stage.least_squares()
    return OlsFit(stage, regression, stage.linear_inference(regression, covariance))


def _formula(whole: Formula, x: Regressor) -> Formula:
    terms = (*(term for term in whole.terms if term not in whole.endogenous), *whole.instruments)
    right = [term.name for term in terms]
    if not whole.has_intercept:
        right.insert(0, "0")
    return Formula(f"{x.name} ~ {' + '.join(right)}", _expression(x), terms, whole.has_intercept)


def _expression(x: Regressor) -> Node:
    """A regressor is a product of numeric factors and of dummies, each of which is a condition."""
    product = None
    for factor in x.term.factors:
        if factor.key in x.levels:
            level, category = x.levels[factor.key], factor.without_C()
            factor = node("==", x.name, category, node("text", level, value=level))
        product = factor if product is None else node("*", x.name, product, factor)
    assert product
    return product


def _with_response(sums: SampleSums, key: Key) -> SampleSums:
    raw, totals = sums.products, sums.totals
    rounding = {**raw.rounding, RESPONSE: raw.rounding[key]}
    if totals is not None:
        totals = GroupTotals(list(totals.index), totals.columns | {RESPONSE: totals.columns[key]})
    products = Products(raw.keys, raw.sums(raw.keys, key), rounding)
    return SampleSums(products, sums.likelihood_of_weights, sums.factors, totals)


class _FirstStagePasses(Passes):
    """The whole model chooses the rows, so that one which lacks y is left out here too."""

    def __init__(self, design: Design, whole_model: Passes, key: Key) -> None:
        super().__init__(design, whole_model.source, whole_model.workers)
        self._whole_model, self._key = whole_model, key

    def each(self, job: Callable[[Rows], Result]) -> Iterable[Result]:
        return self._whole_model.each(partial(_on_first_stage, job, self.design, self._key))

    def all_rows(self) -> Rows:
        return _first_stage_rows(self.design, self._key, self._whole_model.all_rows())


def _on_first_stage(job: Callable[[Rows], Result], design: Design, key: Key, rows: Rows) -> Result:
    return job(_first_stage_rows(design, key, rows))


def _first_stage_rows(design: Design, key: Key, rows: Rows) -> Rows:
    sample = rows.sample.with_regressors(rows.sample.instruments)
    return rows._replace(
        design=design, sample=sample._replace(y=sample.column(key), instruments={})
    )
