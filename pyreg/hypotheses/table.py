"""The table of estimates, t tests and intervals that every fit prints."""

from __future__ import annotations

from ..inference import t_distribution
from ..output.document import Table
from ..output.numbers import fixed, number, p_value, percent
from ..regression.inference import Inference


def coefficient_table(inference: Inference, level: float = 0.95) -> Table:
    coef, se = inference.coef, inference.se
    if not any(se.values()):  # an exact fit
        return Table(["", "Estimate"], [[name, number(b, 12)] for name, b in coef.items()])
    rows = []
    for name, (low, high) in inference.conf_int(level).items():
        test = [fixed(inference.t[name]), p_value(inference.p[name])]
        ends = [number(low, 4), number(high, 4)]
        rows.append([name, number(coef[name]), number(se[name]), *test, *ends])
    symbol, share = t_distribution(inference.df).symbol, percent(level)
    return Table(["", "Estimate", "Std. error", symbol, "p", f"{share} low", f"{share} high"], rows)
