"""The analysis-of-variance table of a fit."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ..errors import PyregError
from ..exact import rounded
from ..formula.design import Design
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number, p_value
from ..regression.inference import Inference, overall_f
from ..regression.linear import Regression


class AnovaRow(NamedTuple):
    ss: float
    df: int
    mean_square: float


class Anova(Printable):
    """The rows `model`, `residual` and `total`, with the overall `f` and its `p`."""

    def __init__(self, design: Design, regression: Regression, inference: Inference) -> None:
        covariance = inference.covariance
        if not covariance.is_classical:
            raise PyregError(
                "The F of an ANOVA table assumes independent errors of equal variance, but this "
                f"fit's errors are {covariance.description}. Use fit.f and fit.test(...), "
                "or fit again with the classical covariance."
            )
        self._design, self._is_centred, table = design, regression.is_centred, regression.variation
        self.model, self.residual, self.total = (
            AnovaRow(rounded(ss), df, rounded(ss / df) if df else math.nan)
            for ss, df in [
                (table.explained_ss, table.df_model),
                (table.residual_ss, table.df_residual),
                (table.total_ss, table.df_total),
            ]
        )
        outcome = overall_f(regression, inference)
        self.f, self.p = outcome.statistic, outcome.p

    def to_dict(self) -> dict[str, Any]:
        rows = {name: getattr(self, name)._asdict() for name in ("model", "residual", "total")}
        return rows | {"f": self.f, "p": self.p}

    def blocks(self) -> list[Block]:
        design = self._design
        f = [number(self.f), p_value(self.p) if math.isfinite(self.f) else ""]
        rows = [
            [name, number(row.ss, 7), str(row.df), number(row.mean_square, 7), *rest]
            for name, row, rest in [
                ("Model", self.model, f),
                ("Residual", self.residual, ["", ""]),
                ("Total", self.total, ["", ""]),
            ]
        ]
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
