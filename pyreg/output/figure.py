"""A chart, described in the units of its data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

MOST_GROUPS = 12  # that can be told apart by their colours and lines


class Points(NamedTuple):
    x: Sequence[float]
    y: Sequence[float]
    label: str = ""  # layers with a label are listed in the legend
    group: int | None = None  # counted from 0; the layers of one group share a colour


class Curve(NamedTuple):
    x: Sequence[float]
    y: Sequence[float]
    label: str = ""
    style: str = "main"  # or "accent", "guide" (dashed) or "faint" (one of many)
    group: int | None = None


class Band(NamedTuple):
    """The area between two curves."""

    x: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]
    label: str = ""
    style: str = "main"  # or "accent" or "faint"
    group: int | None = None


class Bars(NamedTuple):
    """A histogram: one more edge than heights."""

    edges: Sequence[float]
    heights: Sequence[float]
    label: str = ""


class Tags(NamedTuple):
    """Short texts, each set beside a point."""

    x: Sequence[float]
    y: Sequence[float]
    texts: Sequence[str]
    label: str = ""


Layer: TypeAlias = Points | Curve | Band | Bars | Tags


class Figure(NamedTuple):
    title: str
    x_label: str
    y_label: str
    layers: Sequence[Layer]  # drawn in order
    caption: str = ""  # how to read it
    x_names: Sequence[str] = ()  # for an axis of categories: the names of x = 0, 1, 2, ...
    x_is_date: bool = False  # then x counts days, as `date.toordinal` does
