"""The pictures of a simulation: the lines that the samples gave, and histograms of estimates."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from ..errors import counted, listing
from ..exact import rounded
from ..formula.coding import INTERCEPT
from ..output.figures.figure import Bars, Curve, Figure, Layer, Points
from .population import Population

_MOST_LINES = 40
_BINS = 25


def sample_lines(
    population: Population,
    estimates: Mapping[str, Sequence[float]],
    conditional_means: Mapping[float, float],
) -> Iterator[Figure]:
    """Against the first regressor. With absorbed effects there is no one line, and no figure."""
    regressors, rows = population.regressors, population.rows
    if not regressors or rows.absorbed:
        return
    x, *others = regressors
    values = regressors[x].floats()
    ends = [min(values), max(values)]
    held_at = {name: rounded(regressors[name].mean()) for name in others}
    held_at[INTERCEPT] = 1.0

    def line(b: Mapping[str, float], label: str, style: str) -> Curve:
        start = math.fsum(value * held_at[name] for name, value in b.items() if name != x)
        return Curve(ends, [start + b[x] * end for end in ends], label, style)

    layers: list[Layer] = []
    for sample in range(min(_MOST_LINES, len(estimates[x]))):
        b = {name: values[sample] for name, values in estimates.items()}
        layers.append(line(b, "Sample lines" if sample == 0 else "", "faint"))
    caption = f"The first {len(layers)} samples."
    if others:
        caption += f" Held at their means: {listing(others)}."
    layers.append(line(population.truth, "Population line", "accent"))
    if conditional_means:
        xs, ys = zip(*conditional_means.items())
        layers.append(Points(xs, ys, "Conditional means"))
    yield Figure("Sample lines around the population line", x, population.response, layers, caption)


def histogram(
    title: str, name: str, estimates: Sequence[float], truth: float, low: float, high: float
) -> Figure:
    """Of the estimates that lie from `low` to `high`. The caption counts any others."""
    inside = [value for value in estimates if low <= value <= high]
    width = (high - low) / _BINS or 1.0
    heights = [0] * _BINS
    for value in inside:
        heights[min(int((value - low) / width), _BINS - 1)] += 1
    bars = Bars([low + i * width for i in range(_BINS + 1)], heights, "Estimates")
    mark = Curve([truth, truth], [0, max(heights)], "Truth", "accent")
    outside = len(estimates) - len(inside)
    caption = f"Beyond the axis: {counted(outside, 'estimate')}." if outside else ""
    return Figure(title, f"Coefficient of {name}", "Samples", [bars, mark], caption)
