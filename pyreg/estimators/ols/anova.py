"""Two splits of a least-squares fit's variation: the ANOVA table, and the absorbed effects."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import PyregError, listing
from ...exact import rounded
from ...fitting.estimates import Inference, nested_f, require_residuals
from ...fitting.on_sums import RegressionOnSums, SampleSums
from ...fitting.printout import in_brief
from ...fitting.test import Test
from ...numeric.products import ONE
from ...output.document import Block, Heading, Paragraph, Printable, Table
from ...output.numbers import fixed, number, p_value
from .ols import OlsFit


class AnovaRow(NamedTuple):
    ss: float
    df: int
    mean_square: float


class Anova(Printable):
    """The rows `model`, `residual` and `total`, with the overall `f` and its `p`."""

    def __init__(self, fit: OlsFit) -> None:
        covariance = fit.covariance
        if not covariance.is_classical:
            raise PyregError(
                "The F of an ANOVA table assumes independent errors of equal variance, but this "
                f"fit's errors are {covariance.description}. Use fit.f and fit.test(...), "
                "or fit again with the classical covariance."
            )
        self._design, self._is_centred, table = fit.design, fit.is_centred, fit.variation
        self.model, self.residual, self.total = (
            AnovaRow(rounded(ss), df, rounded(ss / df) if df else math.nan)
            for ss, df in [
                (table.explained_ss, table.df_model),
                (table.residual_ss, table.df_residual),
                (table.total_ss, table.df_total),
            ]
        )
        self.f, self.p = fit.f, fit.f_p

    def to_dict(self) -> dict[str, Any]:
        rows = {name: getattr(self, name)._asdict() for name in ("model", "residual", "total")}
        return rows | {"f": self.f, "p": self.p}

    def blocks(self) -> list[Block]:
        design = self._design
        parts = {"Model": self.model, "Residual": self.residual, "Total": self.total}
        rows = [
            [name, number(row.ss, 7), str(row.df), number(row.mean_square, 7), "", ""]
            for name, row in parts.items()
        ]
        rows[0][-2:] = number(self.f), p_value(self.p) if math.isfinite(self.f) else ""
        notes = {
            "The sums are of what is left once the effects are absorbed.": design.absorb,
            "The squares are weighted.": design.weights,
            "With no constant, the sums are uncentred.": not self._is_centred,
        }
        return [
            Heading(f"Analysis of variance: {design.formula.text}"),
            Table(["", "Sum of squares", "df", "Mean square", "F", "p"], rows, rules=[2]),
            *(Paragraph(note) for note, applies in notes.items() if applies),
        ]


class Effects:
    """`count` parameters were absorbed; `r2` is that of the regression with a dummy for each."""

    def __init__(self, regression: RegressionOnSums, inference: Inference) -> None:
        if not regression.absorbed:
            raise PyregError("This fit has no absorbed effects. Name a factor with absorb=.")
        self._regression, self._inference = regression, inference
        self._factors = listing(regression.absorbed.factors)
        self.count = regression.effect_count
        raw, y = regression.products.raw, regression.response
        total_ss = raw.centred(y, y)
        variation = regression.variation._replace(total_ss=total_ss)
        self.r2 = float(variation.r2) if total_ss else math.nan

    def __repr__(self) -> str:
        return f"Effects(count={self.count}, r2={self.r2})"

    def test(self, alpha: float = 0.05) -> Test:
        """The F test of this fit against pooled OLS, which has one intercept for all."""
        regression = self._regression
        require_residuals(self._inference)
        if obstacle := self._obstacle_to_test():
            raise PyregError(obstacle)
        without_effects = SampleSums(regression.products.raw)
        pooled = RegressionOnSums(without_effects, [ONE, *regression.keys], regression.response)
        null = f"the effects of {self._factors} are all equal"
        outcome = nested_f(pooled, regression)
        return Test("F test of the fixed effects", null, "they differ", outcome, alpha)

    def statistics(self) -> Iterator[list[str]]:
        """The lines that the effects add to the printout."""
        yield ["R² with effects", fixed(self.r2, 4)]
        if not (self._regression.is_exact or self._obstacle_to_test()):
            yield ["F test of effects", in_brief(self.test().outcome)]

    def _obstacle_to_test(self) -> str:
        if not self._inference.covariance.is_classical:
            return (
                "The F test of the effects assumes independent errors of equal variance. "
                "Fit again without cov= or cluster= to get it."
            )
        if self.count < 2:
            return "The absorbed factor has a single level, so there is nothing to test."
        return ""
