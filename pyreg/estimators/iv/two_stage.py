"""The instruments chapter at work on a sample's sums, and each first stage as a fit of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, cast

from ...errors import PyregError, SingularMatrixError
from ...exact import Number, square_root
from ...fitting.estimates import Covariance
from ...fitting.model import Model
from ...fitting.on_rows import RegressionOnRows
from ...fitting.on_sums import RegressionOnSums, SampleSums
from ...fitting.passes import Passes, Result
from ...formula.coding import Regressor
from ...formula.design import Design
from ...formula.expression import Node, node
from ...formula.rows import Rows
from ...formula.sample import Blocks, Sample
from ...formula.terms import Formula
from ...guard_digits import working_digits
from ...inference import Outcome, squared_distance
from ...matrix import Matrix
from ...methods import instruments as chapter
from ...methods.regression import Regress
from ...numeric.groups import GroupTotals
from ...numeric.products import RESPONSE, Combination, Key, Products
from ...numeric.solver import Solved, decimals, to_decimal
from ...numeric.tolerances import ZERO_SHARE
from ..ols.ols import OlsFit
from .mixtures import Made, MixtureRegression, Regressions


class TwoStageRegression(RegressionOnSums):
    """`instruments` names every column of Z. A regressor that is not among them is endogenous.

    `Dependence` is raised by a first stage if Z is collinear, and by the second if X̂ is.
    """

    minimises_squares = False

    def __init__(
        self,
        sums: SampleSums,
        keys: Sequence[Key],
        instruments: Sequence[Key],
        exactly: bool = False,
    ) -> None:
        self.instruments, self._regressions = tuple(instruments), Regressions(sums, exactly)
        self.column = self._regressions.column
        X, Z, y = [*map(self.column, keys)], [*map(self.column, instruments)], self.column(RESPONSE)
        regress = cast(Regress, partial(self._regressions.regress, may_drop=False))
        self.stages = chapter.two_stage_least_squares(X, Z, y, regress)
        self._second = cast(MixtureRegression, self.stages.second_stage)
        self.second_stage = self._second.regression
        super().__init__(sums, keys, RESPONSE, exactly)

    def in_fractions(self) -> TwoStageRegression:
        return TwoStageRegression(self.sums, self.keys, self.instruments, exactly=True)

    def _solved(self) -> Solved:
        second = self.second_stage
        b, residual_ss = second.solved.estimate.b, self.stages.estimate.residual_ss
        if not self.exactly:
            # X̂ is known only to the first stages' digits, so what should be zero is merely tiny.
            negligible = ZERO_SHARE * square_root(self.products[RESPONSE, RESPONSE])
            b = [
                value if value**2 * second.products[key, key] > negligible**2 else Fraction(0)
                for key, value in zip(second.all_keys, b)
            ]
            residual = dict(zip(self.all_keys, b)) | {RESPONSE: Fraction(-1)}
            if residual_ss <= (self.products.input_rounding(residual) + negligible) ** 2:
                residual_ss = Fraction(0)
        estimate = second.solved.estimate._replace(b=b, residual_ss=residual_ss)
        close = [list(map(regressor_of, keys)) for keys in second.solved.nearly_collinear]
        return second.solved._replace(estimate=estimate, nearly_collinear=close)

    @cached_property
    def whole_inverse(self) -> Matrix:
        return self.second_stage.whole_inverse

    @cached_property
    def partialled_regressors(self) -> list[Combination]:
        return list(map(self._second.in_sample_keys, self.second_stage.partialled_regressors))

    def _total_and_residual_ss(self) -> tuple[Fraction, Fraction]:
        """b does not minimise e'e, so the residual can exceed the total, and R² be negative."""
        total = self.second_stage.variation.total_ss if self.unreported else self._baseline_ss
        return total, self.residual_ss

    # The tests. A robust covariance goes through the blocks of rows.

    def regress(self, covariance: Covariance, blocks: Blocks) -> Any:
        return partial(self._regressions.regress, covariance=covariance, blocks=blocks)

    def first_stage_f(self, key: Key, covariance: Covariance, blocks: Blocks) -> Outcome:
        regress = self.regress(covariance, blocks)
        return chapter.first_stage_f(self.stages, self.column(key), regress)

    def score_distance(self, covariance: Covariance, blocks: Blocks, R: Any, e: Any) -> Number:
        """The chapter's, with the filling of any robust covariance."""
        on_R = self.regress(covariance, blocks)(R, e)
        fit = on_R.regression
        filling = covariance.filling(partial(_Scores, self, fit), on_R.blocks)
        matrix, clusters = filling.matrix, filling.covariance.cluster_count
        if clusters:  # J has none of the G/(G − 1) that standard errors have
            matrix *= Fraction(clusters - 1, clusters)
        with working_digits(self.digits), suppress(SingularMatrixError):
            totals = [to_decimal(fit.products[r.key, e.key]) for r in R]
            if not 0 < clusters <= len(R):
                return Fraction(squared_distance(totals, decimals(matrix)))
        raise PyregError(
            f"The covariance, {covariance.description}, is too nearly singular to judge so many "
            "instruments together. Use fewer instruments, or another covariance."
        )


class _Scores(RegressionOnRows):
    """Those of Hansen's test: the residuals of two stages, times another regression's columns."""

    def __init__(self, two_stages: RegressionOnSums, on_R: RegressionOnSums, rows: Sample) -> None:
        super().__init__(two_stages, rows)
        self.score_columns = list(map(RegressionOnRows(on_R, rows).within, on_R.keys))


def regressor_of(key: Key) -> Key:
    """The key of x, given that of x or of x̂."""
    return key.source if isinstance(key, Made) else key


def first_stage_fit(model: Model, x: Regressor, covariance: Covariance) -> OlsFit:
    """The regression of x on the exogenous regressors and the instruments."""
    design = model.design._replace(formula=_formula(model.design.formula, x))
    passes = _FirstStagePasses(design, model.passes, x.key)
    sums = _with_response(model.sums, x.key)
    return OlsFit(Model(design, model.census, sums, passes), covariance)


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
