"""Groups of rows that a plot tells apart by colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..output.figures.figure import Band


class Group(NamedTuple):
    """A plot without groups has one, with no label and no colour of its own."""

    label: str  # for the legend
    colour: int | None
    rows: Sequence[int]

    def band(
        self,
        x: Sequence[float],
        low: Sequence[float],
        high: Sequence[float],
        label: str,
        style: str = "main",
    ) -> Band:
        """Among several groups it is faint, and only the group's curve is in the legend."""
        if self.colour is None:
            return Band(x, low, high, label, style)
        return Band(x, low, high, style="faint", group=self.colour)


def group_label(name: str, level: str) -> str:
    """A word such as "north" explains itself in a legend, but a number or a "yes" does not."""
    if level in ("0", "1") and any(sign in name for sign in "<>="):
        return name if level == "1" else f"not {name}"
    explains_itself = level[:1].isalpha() and level.lower() not in ("yes", "no", "true", "false")
    return level if explains_itself else f"{name} = {level}"


def side_by_side(place: int, count: int) -> tuple[float, float]:
    """The shift and half-width of one group's share of the room above a category's name."""
    half_width = 0.3 / count
    return (2 * place + 1 - count) * half_width, half_width
