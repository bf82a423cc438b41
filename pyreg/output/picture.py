"""One figure as a result of its own."""

from __future__ import annotations

import os
from typing import Any

from ..errors import PyregError, quote
from .document import Block, Printable
from .figure import Figure
from .files import write_whole
from .svg import draw


class Plot(Printable):
    """Prints as SVG. `figure.layers` holds the numbers drawn, in the units of the data."""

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
        """SVG is read as UTF-8, so in any other encoding only ASCII is safe."""
        if encoding is None or "é".encode(encoding, "ignore") == "é".encode():
            return self.to_svg()
        return self.to_svg().encode("ascii", "xmlcharrefreplace").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        require_svg_name(path)
        write_whole(path, self.to_svg() + "\n")

    def _repr_svg_(self) -> str:
        return self.to_svg()


def require_svg_name(path: object) -> None:
    if str(path).lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps")):
        raise PyregError(
            f"A plot is saved as SVG, so {quote(path)} would not open. End it in .svg."
        )
