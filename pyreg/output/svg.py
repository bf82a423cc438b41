"""A figure as SVG. It has its own background, light or dark as the reader's system is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from .axis import Axis, Tick
from .characters import display_width, html_escape, visible
from .figure import Band, Bars, Curve, Figure, Layer, Points, Tags
from .text import wrap

# All lengths are in pixels.
FIGURE_WIDTH, PLOT_HEIGHT = 520, 260
_CHARACTER_WIDTH = 7.6  # with a little to spare
_MOST_NAMES_ON_AXIS = 20
_CENTRED = 'text-anchor="middle"'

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


def draw(figure: Figure) -> str:
    legend, top = _legend(figure.layers)
    frame = _Frame(figure, top)
    height = frame.bottom + frame.x_labels_height + 28
    middle_x, middle_y = (frame.left + frame.right) / 2, top + PLOT_HEIGHT // 2
    title_size = 15 if display_width(figure.title) <= 52 else 12
    sideways = f'{_CENTRED} transform="rotate(-90 16 {middle_y})"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {FIGURE_WIDTH} {height}" '
        f'width="{FIGURE_WIDTH}" height="{height}" style="max-width:100%;height:auto" role="img" '
        'font-size="13" font-family="Helvetica,Arial,sans-serif" stroke-linejoin="round">'
        f"<title>{html_escape(figure.title)}</title><desc>{html_escape(figure.caption)}</desc>"
        f"{dark_style()}"
    )
    body = [
        f'<rect width="{FIGURE_WIDTH}" height="{height}" {paint("fill", "paper")}/>',
        lettering(8, 22, figure.title, f'font-size="{title_size}" font-weight="600"', longest=70),
        *legend,
        *frame.grid(),
        *(element for layer in figure.layers for element in _elements(layer, frame)),
        lettering(middle_x, height - 9, figure.x_label, _CENTRED, longest=52),
        lettering(16, middle_y, figure.y_label, sideways, longest=42),
    ]
    return "\n".join([head, *body, "</svg>"])


class _Frame:
    """The rectangle that holds the data, with as much room around it as its labels need."""

    def __init__(self, figure: Figure, top: int) -> None:
        self._x = _axis(part.edges if isinstance(part, Bars) else part.x for part in figure.layers)
        self._y = _axis(map(_y_values, figure.layers))
        self._y_ticks = self._y.ticks(8)
        self.top, self.bottom = top, top + PLOT_HEIGHT
        self.left, self.right = round(34 + _widest_label(self._y_ticks)), FIGURE_WIDTH - 16
        self.width = self.right - self.left
        ticks = self._ticks_along_x(figure)
        self._are_labels_slanted = len(ticks) * _widest_label(ticks) > 0.9 * self.width
        self.x_labels_height = 76 if self._are_labels_slanted else 20
        self._x_ticks = ticks[:: max(1, math.ceil(len(ticks) / _MOST_NAMES_ON_AXIS))]

    def _ticks_along_x(self, figure: Figure) -> list[Tick]:
        """The names of the categories, or else as many round values as fit side by side."""
        if figure.x_names:
            return list(zip(self._x.positions(range(len(figure.x_names))), figure.x_names))
        for most in range(9, 1, -1):
            ticks = self._x.date_ticks(most) if figure.x_is_date else self._x.ticks(most)
            if len(ticks) * (_widest_label(ticks) + 16) < self.width:
                return ticks
        return []

    def places(self, x: Iterable[float], y: Iterable[float]) -> list[Place]:
        """On the page. A point that is not finite has no place."""
        across = self._x.positions(x, self.left, self.width)
        down = self._y.positions(y, self.bottom, -PLOT_HEIGHT)
        return [(a, b) for a, b in zip(across, down) if math.isfinite(a + b)]

    def grid(self) -> Iterator[str]:
        lines = ""
        for share, label in self._y_ticks:
            y = self.bottom - PLOT_HEIGHT * share
            lines += f"M{self.left} {y:.1f}H{self.right}"
            yield lettering(self.left - 6, y + 4.5, label, 'text-anchor="end"')
        for share, label in self._x_ticks:
            x, y = self.left + self.width * share, self.bottom + 18
            lines += f"M{x:.1f} {self.top}V{self.bottom + 4}"
            if self._are_labels_slanted:
                slanted = f'text-anchor="end" transform="rotate(-35 {x:.1f} {y})"'
                yield lettering(x, y, label, slanted, longest=15)
            else:
                rightmost = FIGURE_WIDTH - display_width(label) * _CHARACTER_WIDTH / 2
                yield lettering(min(x, rightmost), y, label, _CENTRED)
        yield f'<path d="{lines}" {paint("stroke", "grid")}/>'
        axes = f"M{self.left} {self.top}V{self.bottom}H{self.right}"
        yield f'<path d="{axes}" fill="none" {paint("stroke", "guide")}/>'


def _y_values(layer: Layer) -> Sequence[float]:
    if isinstance(layer, Bars):
        return [0.0, *layer.heights]
    return [*layer.low, *layer.high] if isinstance(layer, Band) else layer.y


def _axis(values_by_layer: Iterable[Sequence[float]]) -> Axis:
    finite = [value for values in values_by_layer for value in values if math.isfinite(value)]
    return Axis(float(min(finite, default=0)), float(max(finite, default=0)))


def _widest_label(ticks: list[Tick]) -> float:
    return _CHARACTER_WIDTH * max((display_width(label) for _, label in ticks), default=0)


def _elements(layer: Layer, frame: _Frame) -> Iterator[str]:
    if isinstance(layer, Points):
        yield from dots(frame.places(layer.x, layer.y), layer.group)
    elif isinstance(layer, Tags):
        yield from _tags(frame.places(layer.x, layer.y), layer.texts)
    elif isinstance(layer, Curve):
        yield shape(layer, path_through(frame.places(layer.x, layer.y)))
    elif isinstance(layer, Band):
        low, high = frame.places(layer.x, layer.low), frame.places(layer.x, layer.high)
        yield shape(layer, path_through(low + high[::-1]))
    else:
        outlines = [
            path_through(frame.places([left, left, right, right], [0, height, height, 0]))
            for left, right, height in zip(layer.edges, layer.edges[1:], layer.heights)
            if height
        ]
        yield shape(layer, "".join(outlines))


def _tags(places: list[Place], texts: Sequence[str]) -> Iterator[str]:
    """Each beside its point, unless it would overlap an earlier one."""
    taken: list[Place] = []
    for (x, y), text in zip(places, texts):
        if any(abs(x - other_x) <= 60 and abs(y - other_y) <= 12 for other_x, other_y in taken):
            continue
        taken.append((x, y))
        shift, anchor = (-7, "end") if x > FIGURE_WIDTH - 120 else (7, "start")
        yield lettering(x + shift, y + 4, text, f'font-size="12" text-anchor="{anchor}"', 16)


def _legend(layers: Sequence[Layer]) -> tuple[list[str], int]:
    """Its entries, in rows beneath the title, and the height at which the plot can start."""
    elements: list[str] = []
    x, y = 8.0, 44
    for label, layer in {layer.label: layer for layer in layers if layer.label}.items():
        width = 36 + min(display_width(label), 60) * _CHARACTER_WIDTH
        if elements and x + width > FIGURE_WIDTH + 4:
            x, y = 8.0, y + 19
        if isinstance(layer, Points):
            elements += dots([(x + 9, y - 4)], layer.group)
        elif isinstance(layer, Curve):
            elements.append(shape(layer, f"M{x:.0f} {y - 4}h18"))
        elif isinstance(layer, Band | Bars):
            elements.append(shape(layer, f"M{x:.0f} {y - 9}h18v10h-18z"))
        elements.append(lettering(x + 23, y, label))
        x += width
    return elements, y + 14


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
