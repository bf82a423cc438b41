"""A figure as SVG. It has its own background, light or dark as the reader's system is."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from .axis import Axis, Tick
from .characters import display_width, html_escape
from .figure import Band, Bars, Curve, Figure, Layer, Points, Tags
from .svg_marks import Place, dark_style, dots, lettering, paint, path_through, shape

# All lengths are in pixels.
FIGURE_WIDTH, PLOT_HEIGHT = 520, 260
_CHARACTER_WIDTH = 7.6  # with a little to spare
_MOST_NAMES_ON_AXIS = 20
_CENTRED = 'text-anchor="middle"'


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
        self._x = _axis(value for layer in figure.layers for value in _x_values(layer))
        self._y = _axis(value for layer in figure.layers for value in _y_values(layer))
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


def _x_values(layer: Layer) -> Sequence[float]:
    return layer.edges if isinstance(layer, Bars) else layer.x


def _y_values(layer: Layer) -> Sequence[float]:
    if isinstance(layer, Bars):
        return [0.0, *layer.heights]
    return [*layer.low, *layer.high] if isinstance(layer, Band) else layer.y


def _axis(values: Iterable[float]) -> Axis:
    finite = list(filter(math.isfinite, values))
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
        if x > FIGURE_WIDTH - 120:
            yield lettering(x - 7, y + 4, text, 'font-size="12" text-anchor="end"', longest=16)
        else:
            yield lettering(x + 7, y + 4, text, 'font-size="12" text-anchor="start"', longest=16)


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
