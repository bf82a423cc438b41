"""The marks that a figure is made of, as SVG: its colours, lines, dots and lettering."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

from .characters import display_width, html_escape, visible
from .figure import Band, Bars, Curve
from .layout import wrap

Place: TypeAlias = tuple[float, float]  # pixels from the left, and from the top

# Each colour on a light background and on a dark one.
_COLOURS = {
    "paper": ("#fff", "#16191d"),
    "ink": ("#1f2328", "#e3e6ea"),
    "grid": ("#e4e7eb", "#30363d"),
    "dots": ("#44546a", "#b4c0d0"),
    "main": ("#0b62c4", "#5aa9ff"),
    "accent": ("#c2410c", "#ff9457"),
    "guide": ("#667080", "#98a2b0"),
    "faint": ("#667080", "#98a2b0"),
    "green": ("#0a8f6a", "#3fd0a4"),
    "purple": ("#a23ba8", "#e08ae6"),
    "gold": ("#c99700", "#f2d24b"),
}
# Groups take these in turn. The second round has dashed lines and hollow dots.
_GROUP_COLOURS = ("main", "accent", "green", "purple", "gold", "ink")
_STROKES = {
    "main": 'stroke-width="2"',
    "accent": 'stroke-width="2"',
    "guide": 'stroke-width="1.3" stroke-dasharray="5 4"',
    "faint": 'stroke-width="1" stroke-opacity=".4"',
}
_BAND_OPACITY = {"faint": 0.16, "main": 0.3, "accent": 0.5}
_MOST_CIRCLES, _MOST_DOTS, _MOST_CORNERS = 1000, 5000, 2000


def paint(part: str, colour: str) -> str:
    """The light colour is an attribute, which every viewer reads. `dark_style` overrides it."""
    return f'{part}="{_COLOURS[colour][0]}" class="pyreg-{part}-{colour}"'


def dark_style() -> str:
    rules = "".join(
        f".pyreg-{part}-{name}{{{part}:{dark}}}"
        for name, (_, dark) in _COLOURS.items()
        for part in ("fill", "stroke")
    )
    return f"<style>@media (prefers-color-scheme:dark){{{rules}}}</style>"


def _colour(group: int | None, usual: str) -> str:
    return usual if group is None else _GROUP_COLOURS[group % len(_GROUP_COLOURS)]


def _is_second_round(group: int | None) -> bool:
    return group is not None and group >= len(_GROUP_COLOURS)


def lettering(x: float, y: float, text: str, attributes: str = "", longest: int = 60) -> str:
    """Cut short if it has more than `longest` characters."""
    text = visible(text)
    if display_width(text) > longest:
        text = wrap(text.replace(" ", "\xa0"), longest - 1)[0] + "…"
    start = f'<text x="{x:.1f}" y="{y:.1f}" {paint("fill", "ink")} {attributes}>'
    return f"{start}{html_escape(text)}</text>"


def path_through(places: list[Place]) -> str:
    """SVG's notation for straight lines through these places."""
    if len(places) > _MOST_CORNERS:
        places = list(_visible_corners(places))
    corners = [corner for corner, _ in groupby(f"{x:.1f} {y:.1f}" for x, y in places)]
    return "M" + "L".join(corners) if corners else ""


def _visible_corners(places: Iterable[Place]) -> Iterator[Place]:
    """Within half a pixel's width, a line shows only where it enters, its extremes and its exit."""
    for _, neighbours in groupby(places, lambda place: round(2 * place[0])):
        run = list(neighbours)
        by_height = sorted(run, key=lambda place: place[1])
        yield from run if len(run) <= 4 else (run[0], by_height[0], by_height[-1], run[-1])


def shape(layer: Curve | Band | Bars, path: str) -> str:
    """The path, drawn in the manner of this layer."""
    if isinstance(layer, Bars):
        look = f'{paint("fill", "main")} fill-opacity=".4" stroke="#7d8a99" stroke-width=".7"'
    elif isinstance(layer, Band):
        colour = _colour(layer.group, layer.style)
        look = f'{paint("fill", colour)} fill-opacity="{_BAND_OPACITY[layer.style]}"'
    else:
        colour = _colour(layer.group, layer.style)
        look = f'fill="none" {paint("stroke", colour)} {_STROKES[layer.style]}'
        if _is_second_round(layer.group):
            look += ' stroke-dasharray="5 3"'
    return f'<path d="{path}" {look}/>'


def dots(places: list[Place], group: int | None) -> Iterator[str]:
    colour = _colour(group, "dots")
    if len(places) > _MOST_CIRCLES and not _is_second_round(group):
        yield from _crowd(places, colour)
        return
    radius = 2.6 if len(places) < 400 else 2
    if len(places) > _MOST_CIRCLES:
        places = list(_one_to_a_square(places, 4).values())
    circles = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}"/>' for x, y in places)
    if _is_second_round(group):
        yield f'<g fill="none" {paint("stroke", colour)} stroke-opacity=".8">{circles}</g>'
    else:
        yield f'<g {paint("fill", colour)} fill-opacity=".6">{circles}</g>'


def _one_to_a_square(places: list[Place], side: int) -> dict[Place, Place]:
    return {(x // side, y // side): (x, y) for x, y in places}


def _crowd(places: list[Place], colour: str) -> Iterator[str]:
    """One dot for each small square of the page that has any points, darker where it has more.

    A lone point has a square to itself, so no outlier is lost.
    """
    for side in range(1, 8):
        shown = _one_to_a_square(places, side)
        if len(shown) <= _MOST_DOTS:
            break
    counts = Counter((x // side, y // side) for x, y in places)
    fullest = max(2, *counts.values())
    dots_by_shade: dict[int, list[str]] = {}
    for square, (x, y) in shown.items():
        shade = round(4 * math.log(counts[square], fullest))  # from 0 to 4
        # A tiny line with round ends looks like a circle, and takes a third of the bytes.
        dots_by_shade.setdefault(shade, []).append(f"M{round(x)} {round(y)}h.1")
    for shade, tiny_lines in sorted(dots_by_shade.items()):
        yield (
            f'<path d="{"".join(tiny_lines)}" {paint("stroke", colour)} stroke-linecap="round" '
            f'stroke-width="{max(3.4, side + 1)}" stroke-opacity="{0.6 + 0.1 * shade:.1f}"/>'
        )
