"""`pyreg.report`: everything about a fit, on one page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ..diagnostics.check import check
from ..errors import PyregError, listing
from ..explore.plot import KINDS, plot
from ..explore.plotted_variables import main_axes
from ..fitting.fit import Fit, require_fit
from ..output.document import Block, Heading, Paragraph, Printable
from ..output.html import page
from .explain import explain
from .interpret import interpret

_MOST_CURVES = 4


def report(fit: Fit) -> Report:
    """One page on a fit: the estimates, their meaning, the checks, the plots and the work."""
    return Report(require_fit(fit, "report"))


class Report(Printable):
    """`parts` and `plots` hold the results by name, and `left_out` the reason for each missing."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.left_out = fit, dict[str, str]()
        self._blocks: dict[str, list[Block]] = {}
        lessons: list[Callable[[Any], Printable]] = [interpret, check, explain]
        self.parts = self._gather({part.__name__: partial(part, fit) for part in lessons})
        self._axes = main_axes(fit)
        plots = {f"fit: {x}": partial(plot, fit, x=x) for x in self._axes[:_MOST_CURVES]}
        plots |= {kind: partial(plot, fit, kind) for kind in KINDS if kind != "fit" or not plots}
        self.plots = self._gather(plots)

    def _gather(self, makers: Mapping[str, Callable[[], Printable]]) -> dict[str, Printable]:
        results = {}
        for name, make in makers.items():
            try:
                result = make()
                self._blocks[name], results[name] = result.blocks(), result
            except PyregError as refusal:
                self.left_out[name] = str(refusal)
        return results

    def blocks(self) -> list[Block]:
        title, *estimates = self.fit.blocks()
        return [
            *(title, Heading("Estimates", 2), *estimates),
            *self._section("What the estimates mean", "interpret"),
            *self._section("Checks of the assumptions", "check"),
            *self._plot_section(),
            *self._section("The work", "explain"),
        ]

    def _section(self, title: str, name: str) -> Iterator[Block]:
        """Under a new title, in place of its own."""
        yield Heading(title, 2)
        if name in self.left_out:
            yield Paragraph(f"Left out. {self.left_out[name]}")
        for place, block in enumerate(self._blocks.get(name, ())):
            if not isinstance(block, Heading):
                yield block
            elif place:
                yield block._replace(level=max(block.level + 1, 3))

    def _plot_section(self) -> Iterator[Block]:
        yield Heading("Plots", 2)
        yield from (block for name in self.plots for block in self._blocks[name])
        if others := self._axes[_MOST_CURVES:]:
            yield Paragraph(f"To draw the fit against {listing(others)}, use plot with x=.")
        refused: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            if name.split(":")[0] in KINDS:
                refused.setdefault(reason, []).append(name)
        for why, names in refused.items():
            yield Paragraph(f"Left out ({listing(names)}). {why}")

    def to_dict(self) -> dict[str, Any]:
        parts = {name: part.to_dict() for name, part in self.parts.items()}
        return {"fit": self.fit.to_dict(), **parts, "left_out": self.left_out}

    def to_html(self) -> str:
        """The whole page."""
        return page(self.fit.formula, self.blocks())
