"""The table of estimates that every fit prints, and the symbol of a statistic."""

from __future__ import annotations

from collections.abc import Mapping

from ..distributions import Distribution
from ..inference import t_distribution
from ..output.document import Table
from ..output.numbers import fixed, number, p_value, percent
from ..regression.inference import Figures, Inference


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
