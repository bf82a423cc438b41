"""The picture of a test: its distribution under H0, its rejection region and the value found."""

from __future__ import annotations

import math

from ..fitting.test import Test
from ..output.figure import Band, Curve, Figure, Layer, Tags
from ..output.numbers import number, p_value, percent
from .bins import evenly_spaced


def rejection_region(test: Test) -> Figure:
    law = test.outcome.distribution
    low, high = _range_drawn(test)
    is_on_scale = abs(test.statistic - (low + high) / 2) < high - low
    if is_on_scale:
        low, high = min(low, test.statistic), max(high, test.statistic)

    bounds = zip(("below", "above"), test.bounds)
    critical = {side: value for side, value in bounds if math.isfinite(value)}
    rule = " or ".join(f"{side} {number(value, 4)}" for side, value in critical.items())
    layers: list[Layer] = []
    for side, value in critical.items():
        along = evenly_spaced(value, low if side == "below" else high, 25)
        label = f"Reject at {percent(test.alpha)}: {rule}"
        layers.append(Band(along, [0.0] * len(along), list(map(law.pdf, along)), label, "accent"))

    start = low
    if law.df and law.df[0] < 2 and law.ppf(0.001) > 0:
        # With one degree of freedom, the density of χ² or F is infinite at zero.
        start = max(low, min(high / 100, test.bounds[1] / 2))
    along = evenly_spaced(start, high, 120)
    density = list(map(law.pdf, along))
    layers.append(Curve(along, density))

    peak = max(filter(math.isfinite, density))
    found = f"{law.symbol} = {number(test.statistic, 4)}"
    caption = f"The statistic's distribution under H0 ({test.null}). p-value {p_value(test.p)}."
    if is_on_scale:
        layers.append(Curve([test.statistic] * 2, [0, peak], found, "guide"))
    else:
        edge, text = (high, f"{found} →") if test.statistic > high else (low, f"← {found}")
        layers.append(Tags([edge], [peak / 3], [text]))
        caption += " The value found lies off the scale."
    return Figure(test.title, test.symbol, "Density", layers, caption)


def _range_drawn(test: Test) -> tuple[float, float]:
    """All but the far tails, or a few times the critical value if the tails are very long."""
    law, tail = test.outcome.distribution, min(0.001, test.alpha / 10)
    limit = 3 + 3 * max(abs(bound) for bound in test.bounds if math.isfinite(bound))
    return max(law.ppf(tail), -limit), min(law.isf(tail), limit)
