"""What the lessons share: a result that prints, and whose numbers a program can read."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..errors import PyregError
from ..exact import rounded
from .document import Block, Printable


class Lesson(Printable):
    """Its public attributes are its numbers, and `to_dict` gives just those."""

    _blocks: list[Block]

    def blocks(self) -> list[Block]:
        return list(self._blocks)

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items() if name[0] != "_"}


def _plain(value: Any) -> Any:
    if isinstance(value, Printable):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    try:
        return rounded(value) if isinstance(value, Fraction) else value
    except PyregError:  # no float holds it
        return math.nan
