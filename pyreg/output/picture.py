"""One figure as a result of its own."""

from __future__ import annotations

import os
from importlib import import_module
from types import ModuleType
from typing import Any

from ..errors import PyregError
from .characters import with_references
from .document import PICTURE_FORMATS, Block, Printable
from .figure import Figure
from .files import write_whole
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
        """At about 300 dots to the inch. This and `to_pdf` need the extra pyreg[pictures]."""
        return bytes(require_converter().svg_to_png(self.to_svg(), scale=3))

    def to_pdf(self) -> bytes:
        return bytes(require_converter().svg_to_pdf(self.to_svg()))

    def _write(self, path: str | os.PathLike[str], form: str) -> None:
        if form in ("png", "pdf"):
            write_whole(path, self.to_png() if form == "png" else self.to_pdf())
        else:
            super()._write(path, form)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def require_converter() -> ModuleType:
    try:
        return import_module("vl_convert")
    except ImportError:
        raise PyregError(
            "PNG and PDF need a converter: pip install vl-convert-python. "
            "A name that ends in .svg needs nothing."
        ) from None
