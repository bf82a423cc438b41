"""A figure as SVG. It has its own background, light or dark as the reader's system is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from .axis import Axis
from .characters import display_width, html_escape, visible
from .figure import Band, Bars, Curve, Figure, Layer, Points, Tags
from .layout import wrap

FIGURE_WIDTH, PLOT_HEIGHT = 520, 260
_LETTER = 7.6  # the width of a character, with a little to spare
_MOST_CIRCLES, _MOST_DOTS = 1000, 5000
# Light colours are attributes, which every viewer reads; dark ones override them by class.
_COLOURS = {
    "paper": ("#fff", "#16191d"),
    "ink": ("#1f2328", "#e3e6ea"),
    "grid": ("#e4e7eb", "#30363d"),
    "dots": ("#44546a", "#b4c0d0"),
    "main": ("#0b62c4", "#5aa9ff"),
    "accent": ("#c2410c", "#ff9457"),
    "guide": ("#667080", "#98a2b0"),
    "faint": ("#667080", "#98a2b0"),
}
_STROKES = {
    "guide": 'stroke-width="1.3" stroke-dasharray="5 4"',
    "faint": 'stroke-width="1" stroke-opacity=".4"',
}


def draw(figure: Figure) -> str:
    legend, top = _legend(figure.layers)
    frame = _Frame(figure, top)
    middle, height = (frame.left + frame.right) / 2, frame.bottom + frame.names_height + 28
    sideways = f'text-anchor="middle" transform="rotate(-90 16 {top + PLOT_HEIGHT // 2})"'
    body = [
        f'<rect width="{FIGURE_WIDTH}" height="{height}" rx="6" {_paint("fill", "paper")}/>',
        _lettering(8, 22, figure.title, 'font-size="15" font-weight="600"', room=52),
        *legend,
        *frame.grid(),
        *(shape for layer in figure.layers for shape in _shapes(layer, frame)),
        _lettering(middle, height - 9, figure.x_label, 'text-anchor="middle"', room=52),
        _lettering(16, top + PLOT_HEIGHT // 2, figure.y_label, sideways, room=42),
    ]
    dark = "".join(
        f".pyreg-{part}-{name}{{{part}:{colour}}}"
        for name, (_, colour) in _COLOURS.items()
        for part in ("fill", "stroke")
    )
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {FIGURE_WIDTH} {height}" '
        f'width="{FIGURE_WIDTH}" height="{height}" style="max-width:100%;height:auto" role="img" '
        'font-size="13" font-family="Helvetica,Arial,sans-serif" stroke-linejoin="round">'
        f"<title>{html_escape(figure.title)}</title><desc>{html_escape(figure.caption)}</desc>"
        f"<style>@media (prefers-color-scheme:dark){{{dark}}}</style>"
    )
    return "\n".join([head, *body, "</svg>"])


class _Frame:
    """The rectangle that holds the data, with as much room around it as its labels need."""

    def __init__(self, figure: Figure, top: int) -> None:
        extents = list(map(_extent, figure.layers))
        self._x, self._y = (_axis(part for e in extents for part in e[i]) for i in (0, 1))
        self.top, self.bottom = top, top + PLOT_HEIGHT
        self._y_ticks = self._y.ticks(8)
        self.left, self.right = round(34 + _room(self._y_ticks)), FIGURE_WIDTH - 16
        length = self.right - self.left
        self._x_ticks = list(zip(self._x.positions(range(len(figure.x_names))), figure.x_names))
        if not figure.x_names:
            choices = map(self._x.ticks, range(9, 1, -1))
            self._x_ticks = next((t for t in choices if len(t) * (_room(t) + 16) < length), [])
        self._is_slanted = len(self._x_ticks) * _room(self._x_ticks) > 0.9 * length
        self.names_height = 76 if self._is_slanted else 20
        self._x_ticks = self._x_ticks[:: len(self._x_ticks) // 21 + 1]

    def places(self, x: Iterable[float], y: Iterable[float]) -> list[tuple[float, float]]:
        """On the page. A point that is not finite has no place."""
        across = self._x.positions(x, self.left, self.right - self.left)
        up = self._y.positions(y, self.bottom, -PLOT_HEIGHT)
        return [(a, b) for a, b in zip(across, up) if math.isfinite(a + b)]

    def grid(self) -> Iterator[str]:
        lines = ""
        for share, label in self._y_ticks:
            y = self.bottom - PLOT_HEIGHT * share
            lines += f"M{self.left} {y:.1f}H{self.right}"
            yield _lettering(self.left - 6, y + 4.5, label, 'text-anchor="end"')
        for share, label in self._x_ticks:
            x, y = self.left + (self.right - self.left) * share, self.bottom + 18
            lines += f"M{x:.1f} {self.top}V{self.bottom + 4}"
            if self._is_slanted:
                slant = f'text-anchor="end" transform="rotate(-35 {x:.1f} {y})"'
                yield _lettering(x, y, label, slant, room=15)
            else:
                x = min(x, FIGURE_WIDTH - display_width(label) * _LETTER / 2)
                yield _lettering(x, y, label, 'text-anchor="middle"')
        yield f'<path d="{lines}" {_paint("stroke", "grid")}/>'
        corner = f"M{self.left} {self.top}V{self.bottom}H{self.right}"
        yield f'<path d="{corner}" fill="none" {_paint("stroke", "guide")}/>'


def _extent(layer: Layer) -> tuple[list[Sequence[float]], list[Sequence[float]]]:
    if isinstance(layer, Bars):
        return [layer.edges], [layer.heights, [0.0]]
    return [layer.x], [layer.low, layer.high] if isinstance(layer, Band) else [layer.y]


def _axis(columns: Iterable[Sequence[float]]) -> Axis:
    values = [value for column in columns for value in filter(math.isfinite, column)]
    return Axis(float(min(values, default=0)), float(max(values, default=0)))


def _room(ticks: list[tuple[float, str]]) -> float:
    return _LETTER * max((display_width(label) for _, label in ticks), default=0)


def _shapes(layer: Layer, frame: _Frame) -> Iterator[str]:
    if isinstance(layer, Points):
        yield from _dots(frame.places(layer.x, layer.y))
    elif isinstance(layer, Tags):
        taken: list[tuple[float, float]] = []
        for (x, y), text in zip(frame.places(layer.x, layer.y), layer.texts):
            if all(abs(x - a) > 60 or abs(y - b) > 12 for a, b in taken):
                dx, anchor = (-7, "end") if x > FIGURE_WIDTH - 120 else (7, "start")
                yield _lettering(
                    x + dx, y + 4, text, f'font-size="12" text-anchor="{anchor}"', room=16
                )
                taken.append((x, y))
    elif isinstance(layer, Curve):
        yield _mark(layer, _path(frame.places(layer.x, layer.y)))
    elif isinstance(layer, Band):
        low, high = (frame.places(layer.x, edge) for edge in (layer.low, layer.high))
        yield _mark(layer, _path(low + high[::-1]))
    else:
        bars = zip(layer.edges, layer.edges[1:], layer.heights)
        outlines = (frame.places([a, a, b, b], [0, h, h, 0]) for a, b, h in bars if h)
        yield _mark(layer, "".join(map(_path, outlines)))


def _path(places: Iterable[tuple[float, float]]) -> str:
    steps = "L".join(step for step, _ in groupby(f"{x:.1f} {y:.1f}" for x, y in places))
    return steps and "M" + steps


def _mark(layer: Curve | Band | Bars, path: str) -> str:
    if isinstance(layer, Bars):
        look = f'{_paint("fill", "main")} fill-opacity=".4" stroke="#7d8a99" stroke-width=".7"'
    elif isinstance(layer, Band):
        opacity = {"faint": 0.16, "main": 0.3, "accent": 0.5}[layer.style]
        look = f'{_paint("fill", layer.style)} fill-opacity="{opacity}"'
    else:
        stroke = _STROKES.get(layer.style, 'stroke-width="2"')
        look = f'fill="none" {_paint("stroke", layer.style)} {stroke}'
    return f'<path d="{path}" {look}/>'


def _dots(places: list[tuple[float, float]]) -> Iterator[str]:
    """A crowd is drawn as one dot for each small square that it occupies, darker where fuller.

    A lone point has a square to itself, so no outlier is lost.
    """
    if len(places) <= _MOST_CIRCLES:
        radius = 2.6 if len(places) < 400 else 2
        circles = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}"/>' for x, y in places)
        yield f'<g {_paint("fill", "dots")} fill-opacity=".6">{circles}</g>'
        return
    for side in range(1, 8):
        squares = [y // side * FIGURE_WIDTH + x // side for x, y in places]
        counts = Counter(squares)
        if len(counts) <= _MOST_DOTS:
            break
    fullest = max(2, *counts.values())
    shade_of = {count: round(4 * math.log(count, fullest)) for count in set(counts.values())}
    shades: dict[int, list[str]] = {}
    for square, (x, y) in dict(zip(squares, places)).items():
        shades.setdefault(shade_of[counts[square]], []).append(f"M{round(x)} {round(y)}h.1")
    for shade, dots in sorted(shades.items()):
        yield (
            f'<path d="{"".join(dots)}" {_paint("stroke", "dots")} stroke-linecap="round" '
            f'stroke-width="{max(3.4, side + 1)}" stroke-opacity="{0.6 + 0.1 * shade:.1f}"/>'
        )


def _legend(layers: Sequence[Layer]) -> tuple[list[str], int]:
    """Its entries, in rows beneath the title, and the height at which the plot can start."""
    parts: list[str] = []
    x, y = 8.0, 44
    for label, layer in {layer.label: layer for layer in layers if layer.label}.items():
        width = 36 + min(display_width(label), 60) * _LETTER
        if parts and x + width > FIGURE_WIDTH + 20:
            x, y = 8.0, y + 19
        if isinstance(layer, Points | Tags):
            parts += _dots([(x + 9, y - 4)])
        else:
            outline = "m0 5h18" if isinstance(layer, Curve) else "h18v10h-18z"
            parts.append(_mark(layer, f"M{x:.0f} {y - 9}{outline}"))
        parts.append(_lettering(x + 23, y, label, room=60))
        x += width
    return parts, y + 14


def _paint(part: str, colour: str) -> str:
    return f'{part}="{_COLOURS[colour][0]}" class="pyreg-{part}-{colour}"'


def _lettering(x: float, y: float, text: str, look: str = "", room: int = 60) -> str:
    """Cut short if it has more than `room` characters."""
    text = visible(text)
    if display_width(text) > room:
        text = wrap(text.replace(" ", "\xa0"), room - 1)[0] + "…"
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" {_paint("fill", "ink")} {look}>{html_escape(text)}</text>'
    )
