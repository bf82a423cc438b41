"""The parts of a fit's printout: its table of estimates, and the lines below it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ..distributions import Distribution
from ..errors import counted, listing
from ..formula.design import Design
from ..inference import Outcome, t_distribution
from ..output.document import Block, Printable, Table
from ..output.numbers import fixed, number, p_value, percent
from .estimates import ByTerm, Figures, Inference
from .model import Model
from .on_sums import RegressionOnSums


def in_brief(outcome: Outcome) -> str:
    """F(1, 233) = 1140.5, p-value 9.9e-92"""
    symbol = symbol_with_df(outcome.distribution)
    return f"{symbol} = {number(outcome.statistic)}, p-value {p_value(outcome.p)}"


def with_freedom(sigma: float, df: int) -> str:
    return f"{number(sigma)} on {counted(df, 'degree')} of freedom"


def overall_f_line(overall: Outcome) -> Iterator[list[str]]:
    if math.isfinite(overall.statistic):
        yield ["Overall F test", in_brief(overall)]


def options_used(design: Design, inference: Inference) -> Iterator[list[str]]:
    if design.weights:
        yield ["Weights", design.weights]
    if design.exposure:
        yield ["Exposure", design.exposure.typed]
    within = f", within {design.entity}" if design.entity else ""
    if design.calendar:
        yield ["Time", f"{design.time}, in steps of {design.calendar.period}{within}"]
    elif design.time:
        yield ["Time", f"{design.time}, each row the next period{within}"]
    elif design.uses_order or inference.covariance.follows_time:
        rising = f", in which {design.shown_by} rises" if design.shown_by else ""
        yield ["Time", f"row order{within}{rising}"]
    if not inference.is_exact:
        yield ["Standard errors", inference.covariance.description]


def near_collinearity(model: Model, regression: RegressionOnSums) -> Iterator[str]:
    names = {column.key: column.name for column in model.regressors}
    for keys in regression.solved.nearly_collinear[:3]:
        columns = listing(names[key] for key in keys if key in names)
        yield (
            f"Nearly collinear, to about 7 digits: {columns}. If one was computed from the others "
            "and then rounded, their coefficients are noise: drop it."
        )


def coefficient_table(inference: Inference, level: float = 0.95) -> Table:
    columns = inference.coef, inference.se, inference.t, inference.p, inference.conf_int(level)
    rows = {name: Figures._make(column[name] for column in columns) for name in inference.names}
    return estimates_table(rows, inference.df, level)


def estimates_table(rows: Mapping[str, Figures], df: float, level: float) -> Table:
    if not any(row.se for row in rows.values()):  # an exact fit
        cells = [[name, number(row.estimate, 12)] for name, row in rows.items()]
        return Table(["", "Estimate"], cells)
    cells = [
        [name, number(estimate), number(se), fixed(t), p_value(p), number(low, 4), number(high, 4)]
        for name, (estimate, se, t, p, (low, high)) in rows.items()
    ]
    symbol, share = t_distribution(df).symbol, percent(level)
    header = ["", "Estimate", "Std. error", symbol, "p", f"{share} low", f"{share} high"]
    return Table(header, cells)


def symbol_with_df(law: Distribution) -> str:
    """A statistic's letter, with its degrees of freedom: F(2, 82)."""
    return f"{law.symbol}({', '.join(map(str, law.df))})" if law.df else law.symbol


class Intervals(Printable, ByTerm[tuple[float, float]]):
    """Each term's interval, as (low, high)."""

    def __init__(self, inference: Inference, level: float) -> None:
        intervals = inference.conf_int(level)
        super().__init__(intervals.keys(), intervals.values())
        self.level, self._estimates = level, inference.coef

    def blocks(self) -> list[Block]:
        share = percent(self.level)
        rows = [
            [name, number(self._estimates[name]), number(low), number(high)]
            for name, (low, high) in self.items()
        ]
        return [Table(["", "Estimate", f"{share} low", f"{share} high"], rows)]

    def to_dict(self) -> dict[str, Any]:
        return dict(self)
