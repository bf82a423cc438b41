"""One figure as a result of its own."""

from __future__ import annotations

from typing import Any

from .characters import with_references
from .document import PICTURE_FORMATS, Block, Printable
from .figure import Figure
from .files import require_library
from .svg import draw


class Plot(Printable):
    """Prints as SVG. `figure.layers` holds the numbers drawn, in the units of the data."""

    _formats = PICTURE_FORMATS

    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    def blocks(self) -> list[Block]:
        return [self.figure]

    def to_dict(self) -> dict[str, Any]:
        layers = [
            {"type": type(layer).__name__.lower(), **layer._asdict()}
            for layer in self.figure.layers
        ]
        return self.figure._asdict() | {"layers": layers}

    def to_svg(self) -> str:
        return draw(self.figure)

    def to_text(self, encoding: str | None = None) -> str:
        return with_references(self.to_svg(), encoding)

    def to_png(self) -> bytes:
        """At 288 dots to the inch. This and `to_pdf` need the extra pyreg[pictures]."""
        # The converter counts 72 of the SVG's pixels to an inch, where a browser counts 96.
        return bytes(require_library("png").svg_to_png(self.to_svg(), scale=72 / 96, ppi=288))

    def to_pdf(self) -> bytes:
        return bytes(require_library("pdf").svg_to_pdf(self.to_svg()))

    def _repr_svg_(self) -> str:
        return self.to_svg()
