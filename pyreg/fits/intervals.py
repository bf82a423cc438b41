"""A fit's confidence intervals, as a mapping that prints as a table."""

from __future__ import annotations

from typing import Any

from ..output.document import Block, Printable, Table
from ..output.numbers import number, percent
from ..regression.by_term import ByTerm
from ..regression.inference import Inference


class Intervals(Printable, ByTerm[tuple[float, float]]):
    """Each term's interval, as (low, high)."""

    def __init__(self, inference: Inference, level: float) -> None:
        intervals = inference.conf_int(level)
        super().__init__(intervals.keys(), intervals.values())
        self.level, self._estimates = level, inference.coef

    def blocks(self) -> list[Block]:
        share = percent(self.level)
        rows = [
            [name, number(self._estimates[name]), number(low), number(high)]
            for name, (low, high) in self.items()
        ]
        return [Table(["", "Estimate", f"{share} low", f"{share} high"], rows)]

    def to_dict(self) -> dict[str, Any]:
        return dict(self)
